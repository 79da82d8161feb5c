//! Times whole steps of characters beside the baseline, and prints a table of ratios.
//!
//! `cargo run --release -p timeline-benches --bin pose [-- NAME…]`

use std::time::Instant;

use timeline_benches::pose::{Error, Race, Workload};

const ROUNDS: usize = 21;
const TRIES: usize = 3;
/// About this many characters are posed in a try: few, so that some tries are undisturbed.
const POSES_PER_TRY: usize = 100;
/// The most that a matrix may differ from the baseline's, relative to the character's size.
const TOLERANCE: f32 = 1e-4;

const CHARACTERS: [(&str, &str, [&str; 3]); 3] = [
    ("Fox", "Fox.glb", ["Survey", "Walk", "Run"]),
    ("Knight", "Knight.glb", ["Idle", "Walking_A", "Running_A"]),
    ("mannequiny", "mannequiny-0.3.0.glb", ["idle", "run", "fight_kick"]),
];

fn main() -> Result<(), Error> {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
    println!("Nanoseconds for each character and frame: medians of {ROUNDS} interleaved rounds.");
    println!(
        "Each ratio is of two timings made back to back, as a shared machine's speed drifts.\n"
    );
    println!(
        "| workload | baseline | ours | ratio | middle half of ratios | largest difference |\n| --- | ---: | ---: | ---: | ---: | ---: |"
    );
    let crowds = [
        ("W1", 1, false, 1),
        ("W1000", 1000, false, 1),
        ("Wseek", 1, true, 1),
        ("W10000", 10_000, false, 1),
        ("W1000x2", 1000, false, 2),
    ];
    for (name, characters, seeks, threads) in crowds.into_iter().filter(|crowd| is_chosen(crowd.0))
    {
        let mut race = Race::new(&Workload::humanoid(characters, seeks)?)?;
        race.set_threads(threads);
        report(name, race)?;
    }
    let Some(shared) = timeline_fixtures::shared() else { return Ok(()) };
    for (name, file, clips) in CHARACTERS.into_iter().filter(|character| is_chosen(character.0)) {
        report(
            name,
            Race::new(&Workload::cross_fade(&shared.join("corpus/gltf").join(file), clips)?)?,
        )?;
    }
    Ok(())
}

fn report(name: &str, mut race: Race) -> Result<(), Error> {
    let frames = POSES_PER_TRY.div_ceil(race.characters());
    let (mut rounds, mut difference) = (Vec::new(), 0.0f32);
    for _ in 0..ROUNDS {
        let [baseline, ours] = [Race::run_baseline, Race::run_ours].map(|run| {
            // Each side first refills the caches that the other has emptied.
            run(&mut race, 1);
            // A short run that another process interrupts is far off, so the best of a few counts.
            let time = |_| {
                let start = Instant::now();
                run(&mut race, frames);
                start.elapsed().as_secs_f64() * 1e9 / (frames * race.characters()) as f64
            };
            (0..TRIES).map(time).fold(f64::INFINITY, f64::min)
        });
        rounds.push([baseline, ours, baseline / ours]);
        difference = difference.max(race.largest_difference());
    }
    let [[_, baseline, _], [_, ours, _], [low, ratio, high]] = [0, 1, 2].map(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        [1, 2, 3].map(|quarter| rounds[ROUNDS * quarter / 4][column])
    });
    println!(
        "| {name} | {baseline:.0} | {ours:.0} | {ratio:.1} | {low:.1} to {high:.1} | {difference:.0e} |"
    );
    if difference < TOLERANCE {
        Ok(())
    } else {
        Err(format!("{name}: the poses differ from the baseline's").into())
    }
}
