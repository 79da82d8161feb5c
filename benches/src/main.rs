//! Runs the speed suite and prints its table.
//!
//! `cargo run --release -p timeline-benches [-- NAME…]`

mod suite {
    pub mod crowds;
    pub mod knight;
    pub mod length;
    pub mod steps;
}

use suite::{crowds, knight, length, steps};
use timeline_benches::{Error, table};

type Benchmark = fn() -> Result<(), Error>;

const SUITE: [(&str, Benchmark); 12] = [
    ("W1", || steps::humanoids("W1", 1, false)),
    ("W1000", || steps::humanoids("W1000", 1000, false)),
    ("Wseek", || steps::humanoids("Wseek", 1, true)),
    ("Fox", || steps::model("Fox", "Fox.glb", ["Survey", "Walk", "Run"])),
    ("Knight", || steps::model("Knight", "Knight.glb", ["Idle", "Walking_A", "Running_A"])),
    ("mannequiny", || {
        steps::model("mannequiny", "mannequiny-0.3.0.glb", ["idle", "run", "fight_kick"])
    }),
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
