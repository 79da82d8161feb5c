//! How the time to load a sequence grows with its size, beside parsing the same text alone.

use std::{fmt::Write, hint::black_box, time::Instant};

use timeline_benches::{peak_megabytes, timing::Rounds};
use timeline_tracks::{files::yaml, sequence::Loader};

/// Ten tracks of clips that follow one another, a tenth of them placed by another's id.
fn text(clips: usize) -> String {
    let mut text = String::from(
        "animations:\n  nod: { channels: [{ property: position, keys: [{ time: 1, value: [0, 1, 0] }] }] }\n\
         actors: { hero: }\ntracks:\n",
    );
    for track in 0..10 {
        text.push_str("  - type: animation\n    actor: hero\n    clips:\n");
        for clip in 0..clips / 10 {
            let start = if track == 9 { format!("c0_{clip}.start + 2f") } else { "after".into() };
            let keys =
                format!("id: c{track}_{clip}, animation: nod, start: {start}, ease_in: 0.25");
            writeln!(text, "      - {{ {keys} }}").expect("writing to a string");
        }
    }
    text
}

fn milliseconds<T>(run: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(run());
    start.elapsed().as_secs_f64() * 1e3
}

fn main() {
    let loader = Loader::new();
    let load = |text: &str| loader.load_contents("big.yaml", text).expect("a valid sequence");
    // First, so that serde_yaml's memory is not counted.
    let texts = [1_000, 10_000, 100_000].map(|clips| {
        let text = text(clips);
        load(&text);
        (clips, text, peak_megabytes().map_or("-".into(), |peak| format!("{peak:.0}")))
    });
    println!("  clips  file MB  load ms  parse ms  serde_yaml ms  load ÷ serde_yaml  peak MB");
    for (clips, text, peak) in texts {
        let rounds = Rounds::run(|| {
            [
                milliseconds(|| load(&text)),
                milliseconds(|| yaml::parse("big.yaml", text.as_bytes()).expect("valid YAML")),
                milliseconds(|| {
                    serde_yaml::from_str::<serde_yaml::Value>(&text).expect("valid YAML")
                }),
            ]
        });
        let ([load, parse, theirs], size) =
            ([0, 1, 2].map(|side| rounds.time(side)), text.len() as f64 / 1e6);
        let ratio = rounds.ratio(0, 2);
        println!(
            "{clips:>7} {size:>8.2} {load:>8.1} {parse:>9.1} {theirs:>14.1} {ratio:>18.2} {peak:>8}"
        );
    }
}
