//! W1000 beside bevy_animation and three.js, each on one thread, in turns.
//!
//! `benches/peers/run`

mod bevy;
mod three;

use timeline_benches::Error;
use timeline_benches::pose::{Humanoid, Race, Workload};
use timeline_benches::table::{HEAD, Row, Target};
use timeline_benches::timing::{Rounds, turn};

const CHARACTERS: usize = 1000;
/// Bevy sums its clips' times in `f32`, so it drifts a little from the exact time.
const TOLERANCE: f32 = 1e-3;

fn main() -> Result<(), Error> {
    let mut ours = Race::new(&Workload::humanoid(CHARACTERS, false)?)?;
    let (humanoid, phases) = (Humanoid::default(), ours.playheads());
    let mut bevy = bevy::Crowd::new(&humanoid, &phases)?;
    let mut three = three::Crowd::new(&humanoid, &phases)?;
    let mut failure = Ok(());
    let rounds = Rounds::run(|| {
        [
            turn(CHARACTERS, || ours.run_ours(1)),
            turn(CHARACTERS, || bevy.step()),
            turn(CHARACTERS, || three.step().unwrap_or_else(|error| failure = Err(error))),
        ]
    });
    failure?;

    println!("{HEAD}");
    let expected: Vec<f32> = (0..CHARACTERS)
        .flat_map(|character| ours.matrices(character))
        .flat_map(|matrix| matrix.to_cols_array())
        .collect();
    for (side, work, found) in [
        (1, "W1000 beside bevy_animation 0.19.1", bevy.matrices()),
        (2, "W1000 beside three.js 0.188", three.matrices()?),
    ] {
        let agree = |(found, expected): (&f32, &f32)| (found - expected).abs() < TOLERANCE;
        if found.len() != expected.len() || !found.iter().zip(&expected).all(agree) {
            return Err(format!("{work}: the matrices differ").into());
        }
        let (sides, ratio) =
            ((rounds.time(0), Some(rounds.time(side))), Some(rounds.ratio(side, 0)));
        println!("{}", Row { work, sides, unit: "ns", ratio, target: Target::AtLeast(50.0) });
    }
    Ok(())
}
