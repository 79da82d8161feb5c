//! Times what must not grow with a sequence: a step and a seek among many clips, and starting one.
//!
//! `cargo run --release -p timeline-benches --bin scale`

use std::hint::black_box;
use std::time::Instant;

use timeline_benches::pose::Error;
use timeline_core::Time;
use timeline_tracks::{Sequence, Stage};

const ROUNDS: usize = 100;
const STEPS: i64 = 500;

/// Half-second clips of a walking character, end to end.
fn walks(clips: usize) -> Result<Sequence, Error> {
    let model = timeline_fixtures::path("assets/character.glb");
    let clips = "      - { animation: walk, duration: 0.5 }\n".repeat(clips);
    let top = format!("wrap: loop\nactors: {{ hero: {{ model: {model:?} }} }}");
    Ok(Sequence::from_yaml(&format!(
        "{top}\ntracks:\n  - type: animation\n    actor: hero\n    clips:\n{clips}"
    ))?)
}

/// The nanoseconds of each of `STEPS` steps, with a seek to a far time before each if `seeks`.
fn time_steps(stage: &mut Stage, round: i64, seeks: bool) -> Result<f64, Error> {
    let player = stage.players().next().ok_or("nothing plays")?.id();
    let length = stage.director(player)?.length().ok_or("the sequence has no length")?;
    // Strides of the golden ratio visit the whole sequence without repeating.
    let stride = Time::from_secs_f64(length.as_secs_f64() * 0.618_034);
    let mut time = (stride * round).wrapped(length);
    let start = Instant::now();
    for _ in 0..STEPS {
        if seeks {
            time = (time + stride * (round + 1)).wrapped(length);
            stage.director_mut(player)?.seek(time);
        }
        stage.advance(Time::from_millis(16));
        stage.drain_events().for_each(drop);
    }
    Ok(start.elapsed().as_secs_f64() * 1e9 / STEPS as f64)
}

fn main() -> Result<(), Error> {
    let mut stages = [Stage::new(), Stage::new()];
    for (stage, clips) in stages.iter_mut().zip([10, 100_000]) {
        stage.play(&walks(clips)?)?;
    }
    println!("Nanoseconds; the best of {ROUNDS} interleaved rounds.\n");
    println!("| work | 10 clips | 100,000 clips | ratio |\n| --- | ---: | ---: | ---: |");
    for (name, seeks) in [("a step", false), ("a seek and a step", true)] {
        let mut best = [f64::INFINITY; 2];
        for round in 0..ROUNDS as i64 {
            for (best, stage) in best.iter_mut().zip(&mut stages) {
                *best = best.min(time_steps(stage, round, seeks)?);
            }
        }
        println!("| {name} | {:.0} | {:.0} | {:.2} |", best[0], best[1], best[1] / best[0]);
    }

    let (sequence, mut stage, mut best) = (walks(50)?, Stage::new(), f64::INFINITY);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let player = stage.play(&sequence)?;
        black_box(stage.advance(Time::ZERO));
        best = best.min(start.elapsed().as_secs_f64() * 1e6);
        stage.remove(player)?;
    }
    println!("\nStarting a loaded sequence of 50 clips, with its first frame: {best:.1} µs");
    Ok(())
}
