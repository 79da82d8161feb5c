//! How the time to load a sequence grows with its size, beside parsing the same text alone.

use std::{fmt::Write, hint::black_box, time::Instant};

use timeline_benches::peak_megabytes;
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

/// The least of several runs, in milliseconds.
fn fastest<T>(mut run: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(run());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..5).map(time).fold(f64::INFINITY, f64::min)
}

fn main() {
    println!("  clips  file MB  parse ms  load ms  µs a clip  peak MB  serde_yaml alone ms");
    let texts = [1_000, 10_000, 100_000].map(|clips| {
        let text = text(clips);
        let loader = Loader::new();
        let load = fastest(|| loader.load_contents("big.yaml", &text).expect("a valid sequence"));
        let peak = peak_megabytes().map_or("-".into(), |peak| format!("{peak:.0}"));
        let parse = fastest(|| yaml::parse("big.yaml", text.as_bytes()).expect("valid YAML"));
        let (size, each) = (text.len() as f64 / 1e6, load * 1e3 / clips as f64);
        (format!("{clips:>7} {size:>8.2} {parse:>9.1} {load:>8.1} {each:>10.1} {peak:>8}"), text)
    });
    // Last, so that its memory is not counted above.
    for (row, text) in texts {
        let baseline =
            fastest(|| serde_yaml::from_str::<serde_yaml::Value>(&text).expect("valid YAML"));
        println!("{row} {baseline:>20.1}");
    }
}
