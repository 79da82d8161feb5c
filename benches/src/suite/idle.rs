//! What must not grow with the tracks and shots that are idle.

use timeline_benches::Error;
use timeline_benches::table::{Row, Target};
use timeline_benches::timing::{Rounds, turn};
use timeline_core::Time;
use timeline_tracks::sequence::Loader;
use timeline_tracks::{Sequence, Stage};

/// Four seconds, so that each try passes from clip to clip several times.
const STEPS: usize = 240;
const FRAME: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 60);

const SHOT: &str = "
animations:
  dolly: { channels: [{ property: position, keys: [{ time: 0, value: [0, 1, 4] }, { time: 1, value: [1, 1, 3] }] }] }
actors:
  hero: { model: MODEL }
  lens: { camera: { look_at: hero } }
tracks:
  - { type: animation, actor: hero, clips: [{ animation: walk, duration: 1 }] }
  - type: animation
    actor: lens
    clips: [{ animation: dolly }]
  - { type: camera, clips: [{ actor: lens, duration: 1 }] }";

fn model() -> String {
    format!("{:?}", timeline_fixtures::path("assets/character.glb"))
}

/// One second of walking on each track.
fn tracks(count: usize) -> Result<Sequence, Error> {
    let track = |start| {
        format!(
            "  - {{ type: animation, actor: hero, clips: [{{ animation: walk, start: {start}, duration: 1 }}] }}\n"
        )
    };
    let tracks: String = (0..count).map(track).collect();
    Ok(Sequence::from_yaml(&format!(
        "wrap: loop\nactors: {{ hero: {{ model: {} }} }}\ntracks:\n{tracks}",
        model()
    ))?)
}

/// Shots of one second, each with a moving camera of its own.
fn shots(count: usize) -> Result<Sequence, Error> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("shot.yaml"), SHOT.replace("MODEL", &model()))?;
    let clips = "      - { sequence: shot.yaml }\n".repeat(count);
    let text = format!(
        "wrap: loop\nactors: {{ hero: {{ model: {} }} }}\ntracks:\n  - type: control\n    clips:\n{clips}",
        model()
    );
    Ok(Loader::new().load_contents(folder.path().join("film.yaml"), &text)?)
}

fn report(work: &str, sequence: fn(usize) -> Result<Sequence, Error>) -> Result<(), Error> {
    let mut stages = [Stage::new(), Stage::new()];
    for (stage, count) in stages.iter_mut().zip([1000, 100]) {
        stage.play(&sequence(count)?)?;
        // A lap, so that every clip has played once.
        (0..count * 2).for_each(|_| _ = stage.advance(Time::from_millis(500)));
    }
    let run = |stage: &mut Stage| {
        for _ in 0..STEPS {
            stage.advance(FRAME);
            stage.drain_events().for_each(drop);
        }
    };
    let rounds = Rounds::run(|| stages.each_mut().map(|stage| turn(STEPS, || run(stage))));
    let (sides, ratio) = ((rounds.time(0), Some(rounds.time(1))), Some(rounds.ratio(0, 1)));
    println!("{}", Row { work, sides, unit: "ns", ratio, target: Target::AtMost(1.3) });
    Ok(())
}

pub fn steps() -> Result<(), Error> {
    report("a step among 1,000 tracks with one clip active, beside 100", tracks)?;
    report("a step among 1,000 nested shots with private cameras, beside 100", shots)
}
