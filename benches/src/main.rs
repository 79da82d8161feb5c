//! Runs the speed suite and prints its table.
//!
//! `cargo run --release -p timeline-benches [-- NAME…]`

mod suite {
    pub mod crowds;
    pub mod events;
    pub mod idle;
    pub mod knight;
    pub mod length;
    pub mod steps;
}

use suite::{crowds, events, idle, knight, length, steps};
use timeline_benches::{Error, table};

type Benchmark = fn() -> Result<(), Error>;

const FOX: steps::Model = ("Fox.glb", ["Survey", "Walk", "Run"]);
const KNIGHT: steps::Model = ("Knight.glb", ["Idle", "Walking_A", "Running_A"]);
const MANNEQUINY: steps::Model = ("mannequiny-0.3.0.glb", ["idle", "run", "fight_kick"]);

const SUITE: [(&str, Benchmark); 19] = [
    ("W1", || steps::humanoids("W1", 1, false, 16.0)),
    ("W1000", || steps::humanoids("W1000", 1000, false, 13.0)),
    ("Wseek", || steps::humanoids("Wseek", 1, true, 15.0)),
    ("Fox", || steps::model("Fox", FOX, 1, 6.5)),
    ("Knight", || steps::model("Knight", KNIGHT, 1, 9.0)),
    ("mannequiny", || steps::model("mannequiny", MANNEQUINY, 1, 10.0)),
    ("Fox1000", || steps::model("Fox1000", FOX, 1000, 6.0)),
    ("Knight1000", || steps::model("Knight1000", KNIGHT, 1000, 6.0)),
    ("mannequiny1000", || steps::model("mannequiny1000", MANNEQUINY, 1000, 6.0)),
    ("idle", idle::steps),
    ("endings", events::endings),
    ("footsteps", events::footsteps),
    ("rollback", events::rollback),
    ("threads", crowds::threads),
    ("crowd", crowds::tenfold),
    ("length", length::steps),
    ("start", length::start),
    ("memory", knight::memory),
    ("process", knight::process),
];

fn main() -> Result<(), Error> {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let names = SUITE.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(
            format!("no benchmark is named {unknown}; there are {}", names.join(", ")).into()
        );
    }
    println!("{}", table::HEAD);
    for (name, run) in SUITE {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            run()?;
        }
    }
    Ok(())
}
