//! Moves one clip of a long sequence and shows the next frame, beside loading its text afresh.
//!
//! The arguments, if any, are the number of clips and the name of one workload.

use std::{fmt::Write, hint::black_box, time::Instant};

use timeline_core::Time;
use timeline_tracks::{
    edit::{Edit, EditSession},
    sequence::Loader,
    stage::Stage,
};

const MOVES: i64 = 41;

/// The keys of a track and of its clips. `N` stands for the track's number and `T` for a time.
type Keys = (&'static str, &'static str);

/// Each with its name and its number of tracks.
const WORKLOADS: [(&str, usize, &[Keys]); 3] = [
    ("chain", 1, &[("type: animation, actor: hero", "animation: wave, ease_in: 0.25")]),
    (
        "mixed",
        10,
        &[
            ("type: animation, actor: hero", "animation: wave, start: T, duration: 2.25"),
            ("type: audio", "file: assets/footstep.wav, start: cue + T, volume: -6dB"),
            (
                "type: subtitle",
                "id: lineN_T, speaker: Hero, text: Hello there, start: T, duration: 1",
            ),
            ("type: property, property: glowN", "value: 0.5, start: T, duration: 1, ease_in: 6f"),
            ("type: camera", "actor: cam, duration: 2"),
        ],
    ),
    (
        "root-motion",
        1,
        &[(
            "type: animation, actor: hero, root_motion: root",
            "animation: walk_forward, start: T, duration: 2.25, loop: true",
        )],
    ),
];

fn text(clips: usize, tracks: usize, kinds: &[Keys]) -> String {
    let mut text = String::from(
        "fps: 30\nlabels: { cue: 0.5 }\nactors:\n  hero: { model: assets/character.glb }\n",
    );
    if kinds.iter().any(|(_, clip)| clip.contains("cam")) {
        text.push_str("  cam: { camera: { fov: 40 } }\n");
    }
    text.push_str("tracks:\n");
    for (number, (track, clip)) in kinds.iter().cycle().take(tracks).enumerate() {
        let [track, clip] = [track, clip].map(|keys| keys.replace('N', &number.to_string()));
        let _ = writeln!(text, "  - {}\n    clips:", track.replace(", ", "\n    "));
        for index in 0..clips / tracks {
            let _ = writeln!(text, "      - {{ {} }}", clip.replace('T', &(2 * index).to_string()));
        }
    }
    text
}

fn timed<T>(run: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(run());
    start.elapsed().as_secs_f64() * 1e3
}

/// The least and the median.
fn summary(times: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    [times[0], times[times.len() / 2]]
}

/// The milliseconds of each edit, and of bringing it to a playing stage and stepping a frame.
#[inline(never)]
fn drag(session: &mut EditSession) -> Vec<(f64, f64)> {
    let clips = session.view().tracks()[0].clips();
    let (clip, start) = (clips[clips.len() / 2].id(), clips[clips.len() / 2].start());
    let frame = session.sequence().fps().time_of(1);
    let mut stage = Stage::new();
    let player = stage.play(session.sequence()).expect("a playable sequence");
    stage.advance(start - Time::SECOND);
    let one = |step: i64| {
        let edit = Edit::MoveClip { clip, start: start + frame * (1 + step % 20) };
        let editing = timed(|| session.apply(edit).expect("a valid move"));
        let showing = timed(|| {
            stage.reload(player, session.sequence()).expect("a playable sequence");
            stage.advance(frame);
            stage.frame(player)
        });
        (editing, showing)
    };
    (0..MOVES).map(one).collect()
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let clips = arguments.next().map_or(5_000, |count| count.parse().expect("a number of clips"));
    let only = arguments.next();
    let (loader, path) = (Loader::new(), timeline_fixtures::path("long.yaml"));
    println!("{clips} clips; medians of {MOVES} moves, in ms");
    println!("workload       edit  next frame    both  (least)  load afresh");
    for (name, tracks, kinds) in WORKLOADS {
        if only.as_ref().is_some_and(|only| only != name) {
            continue;
        }
        let text = text(clips, tracks, kinds);
        let mut session =
            EditSession::from_contents(loader.clone(), &path, &text).expect("a valid sequence");
        let times = drag(&mut session);
        let [_, edit] = summary(times.iter().map(|times| times.0));
        let [_, frame] = summary(times.iter().map(|times| times.1));
        let [least, both] = summary(times.iter().map(|times| times.0 + times.1));
        let [_, load] = summary((0..5).map(|_| timed(|| loader.load_contents(&path, &text))));
        println!("{name:<12} {edit:>6.1} {frame:>11.1} {both:>7.1} {least:>8.1} {load:>12.1}");
    }
}
