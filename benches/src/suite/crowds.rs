//! How a frame of a crowd grows with its size and shrinks with threads.

use timeline_benches::Error;
use timeline_benches::pose::{Race, Workload};
use timeline_benches::table::{Row, Target};
use timeline_benches::timing::{Rounds, turn};

const FRAMES: usize = 20;

fn crowd(characters: usize) -> Result<Race, Error> {
    Race::new(&Workload::humanoid(characters, false)?)
}

/// Prints two sides of some rounds, in microseconds for each frame.
fn print<const N: usize>(
    work: &str,
    rounds: &Rounds<N>,
    sides: [usize; 2],
    ratio: f64,
    target: Target,
) {
    let [ours, beside] = sides.map(|side| rounds.time(side) / 1e3);
    println!(
        "{}",
        Row { work, sides: (ours, Some(beside)), unit: "µs", ratio: Some(ratio), target }
    );
}

pub fn threads() -> Result<(), Error> {
    let (mut one, mut two, mut halves) = (crowd(1000)?, crowd(1000)?, [crowd(500)?, crowd(500)?]);
    two.set_threads(2);
    let rounds = Rounds::run(|| {
        let apart = || {
            let [here, there] = &mut halves;
            std::thread::scope(|scope| {
                scope.spawn(|| there.run_ours(FRAMES));
                here.run_ours(FRAMES);
            });
        };
        [
            turn(FRAMES, || one.run_ours(FRAMES)),
            turn(FRAMES, || two.run_ours(FRAMES)),
            turn(FRAMES, apart),
        ]
    });
    if (0..1000).any(|character| one.matrices(character) != two.matrices(character)) {
        return Err("two threads give other matrices than one".into());
    }
    print(
        "W1000 on two threads, beside one",
        &rounds,
        [1, 0],
        rounds.ratio(0, 1),
        Target::AtLeast(1.8),
    );
    print(
        "the machine's limit: two stages of 500 that never meet",
        &rounds,
        [2, 0],
        rounds.ratio(0, 2),
        Target::None,
    );
    Ok(())
}

pub fn tenfold() -> Result<(), Error> {
    let mut crowds = [crowd(10_000)?, crowd(1000)?];
    let rounds = Rounds::run(|| crowds.each_mut().map(|crowd| turn(1, || crowd.run_ours(1))));
    print(
        "10,000 characters, beside 1,000",
        &rounds,
        [0, 1],
        rounds.ratio(0, 1),
        Target::AtMost(12.0),
    );
    Ok(())
}
