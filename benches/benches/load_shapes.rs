//! Whether load time is linear in each thing that a sequence can have many of: the cost of one
//! among 8,000, as a ratio to its cost among 1,000. Linear is 1, and quadratic is 8.

use std::{hint::black_box, time::Instant};

use timeline_tracks::{kind::MemorySource, sequence::Loader};

const FEW: usize = 1_000;
const MANY: usize = 8_000;

/// In each text, the part between `<` and `>` is repeated with `#` as its number and `%` as the one before.
/// What follows `---` is the file `shot.yaml`.
const SHAPES: [(&str, &str); 16] = [
    ("own properties", "tracks: [<{ type: property, property: p#, keys: [{ time: 1, value: 1 }] },>]"),
    (
        "an actor's properties",
        "{ actors: { a: { properties: { <p#: 0,> } } },
           tracks: [<{ type: property, actor: a, property: p#, clips: [{ value: 1, duration: 1 }] },>] }",
    ),
    (
        "nested properties",
        "tracks: [{ type: control, clips: [{ sequence: shot.yaml }] }]---{ duration: 1, properties: { <p#: 0,> } }",
    ),
    (
        "nested clips",
        "tracks: [{ type: control, clips: [<{ sequence: shot.yaml },>] }]---{ duration: 1, actors: { a: {} } }",
    ),
    ("actors", "{ actors: { <a#: {},> }, tracks: [<{ type: activation, actor: a#, clips: [{ duration: 1 }] },>] }"),
    ("cameras", "{ actors: { <a#: {},> }, tracks: [{ type: camera, clips: [<{ actor: a#, duration: 1 },>] }] }"),
    (
        "attachments",
        "{ actors: { a0: {}, <a#: {},> }, tracks: [<{ type: attach, actor: a#, clips: [{ to: a%, duration: 1 }] },>] }",
    ),
    (
        "nodes and channels",
        "{ actors: { a: { nodes: [{ name: n0 }, <{ name: n#, parent: n% },>] } },
           animations: { m: { channels: [<{ node: n#, property: scale, keys: [{ time: 1, value: [1, 1, 1] }] },>] } },
           tracks: [{ type: animation, actor: a, clips: [{ animation: m }] }] }",
    ),
    (
        "animations",
        "{ actors: { a: {} }, animations: { <m#: { channels: [{ property: position, keys: [{ time: 1, value: [1, 1, 1] }] }] },> },
           tracks: [{ type: animation, actor: a, clips: [<{ animation: m# },>] }] }",
    ),
    (
        "states",
        "{ animations: { m: { channels: [{ property: position, keys: [{ time: 1, value: [1, 1, 1] }] }] } },
           actors: { a: { animator: { states: { s0: { animation: m }, <s#: { animation: m },> },
           transitions: [<{ from: s%, to: s#, exit_time: 1 },>] } } } }",
    ),
    ("labels", "labels: { l0: 0, <l#: l% + 1,> }"),
    ("markers", "tracks: [{ type: signal, markers: [<{ name: m#, time: # },>] }]"),
    ("choices", "tracks: [{ type: signal, markers: [{ type: wait, time: 9000, default: c1, choices: { <c#: #,> } }] }]"),
    ("keys", "tracks: [{ type: property, property: p, keys: [<{ time: #, value: # },>] }]"),
    ("tracks", "tracks: [<{ type: subtitle, clips: [{ text: t#, start: #, duration: 1 }] },>]"),
    ("overlapping clips", "tracks: [{ type: custom, clips: [<{ start: #, duration: 9000 },>] }]"),
];

fn expand(shape: &str, count: usize) -> String {
    let mut text = String::new();
    for (place, part) in shape.split(['<', '>']).enumerate() {
        let copy = |n: usize| part.replace('#', &n.to_string()).replace('%', &(n - 1).to_string());
        text.extend((1..=if place % 2 == 0 { 1 } else { count }).map(copy));
    }
    text.replace('\n', " ")
}

/// The least of a few loads, in microseconds for each of `count`.
fn cost(shape: &str, count: usize) -> f64 {
    let text = expand(shape, count);
    let (main, shot) = text.split_once("---").unwrap_or((&text, ""));
    let loader = Loader::new().with_source(MemorySource::new().with("shot.yaml", shot));
    let time = |_| {
        let start = Instant::now();
        black_box(loader.load_contents("main.yaml", main)).unwrap_or_else(|all| panic!("{all}"));
        start.elapsed().as_secs_f64() * 1e6 / count as f64
    };
    (0..if cfg!(debug_assertions) { 1 } else { 5 }).map(time).fold(f64::INFINITY, f64::min)
}

fn main() {
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    println!("{:<22} µs each of {FEW}  of {MANY}  ratio", "many");
    for (name, shape) in SHAPES.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        let (few, many) = (cost(shape, FEW), cost(shape, MANY));
        println!("{name:<22} {few:>15.1} {many:>8.1} {:>6.2}", many / few);
    }
}
