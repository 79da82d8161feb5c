//! Whole steps beside the baseline, for each character and frame.

use timeline_benches::Error;
use timeline_benches::pose::{Race, Workload};
use timeline_benches::table::{Row, Target};
use timeline_benches::timing::{Rounds, turn};

/// About this many characters are posed in a try: few, so that some tries are undisturbed.
const POSES_PER_TRY: usize = 200;

pub fn humanoids(name: &str, characters: usize, seeks: bool, target: f64) -> Result<(), Error> {
    report(name, &Workload::humanoid(characters, seeks)?, target)
}

/// A file of the corpus; the animation of its animator, and the two that cross-fade.
pub type Model = (&'static str, [&'static str; 3]);

pub fn model(
    name: &str,
    (file, clips): Model,
    characters: usize,
    target: f64,
) -> Result<(), Error> {
    let Some(shared) = timeline_fixtures::shared() else { return Ok(()) };
    report(
        name,
        &Workload::cross_fade(&shared.join("corpus/gltf").join(file), clips)?.times(characters),
        target,
    )
}

fn report(work: &str, workload: &Workload, target: f64) -> Result<(), Error> {
    let mut race = Race::new(workload)?;
    let frames = POSES_PER_TRY.div_ceil(race.characters());
    let (poses, mut difference) = (frames * race.characters(), 0.0f32);
    let rounds = Rounds::run(|| {
        let times =
            [turn(poses, || race.run_ours(frames)), turn(poses, || race.run_baseline(frames))];
        difference = difference.max(race.largest_difference());
        times
    });
    if difference >= Race::TOLERANCE {
        return Err(
            format!("{work}: the matrices differ from the baseline's by {difference}").into()
        );
    }
    let (sides, ratio) = ((rounds.time(0), Some(rounds.time(1))), Some(rounds.ratio(1, 0)));
    println!("{}", Row { work, sides, unit: "ns", ratio, target: Target::AtLeast(target) });
    Ok(())
}
