use super::Diff;
use crate::{
    files::yaml,
    sequence::Loader,
    testing::{Revision, TestError},
};

const SCENE: &str = "
fps: 10
locale: en
duration: bye.end + 1
labels: { ask: hello.end + 0.5, stay: ask + 1, leave: stay + 2 }
animations:
  sway: { loop: true, channels: [{ node: hip, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 0.7, value: [1, 0, 0] }] }] }
  bow: { channels: [{ node: hip, property: rotation, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [30, 0, 0] }] }] }
actors:
  hero: { nodes: [{ name: hip }], animator: sway }
  wide: { position: [0, 1, 8], camera: { fov: 50 } }
  close: { position: [0, 1, 2], camera: { fov: 30 } }
tracks:
  - type: subtitle
    clips:
      - { id: hello, start: 1, duration: 1, text: { en: Hello, fr: Salut } }
      - { start: stay, duration: 1, text: I stay }
      - { id: bye, start: leave, duration: 1, text: Bye }
    markers: [{ type: wait, name: offer, time: ask, choices: { stay: stay, leave: leave }, default: leave }]
  - { type: animation, name: body, actor: hero, clips: [{ animation: bow, start: leave }] }
  - { type: camera, clips: [{ actor: wide, end: hello.end }, { actor: close, end: end }] }
";

fn diff(from: &str, to: &str) -> Diff {
    assert!(SCENE.contains(from), "{from}");
    let load = |text: &str| {
        Revision::build(&Loader::new(), yaml::parse("a.yaml", text.as_bytes()).unwrap())
    };
    Diff::between(&mut load(SCENE).unwrap(), &mut load(&SCENE.replace(from, to)).unwrap()).unwrap()
}

#[track_caller]
fn assert_says(from: &str, to: &str, expected: &[&str]) {
    let diff = diff(from, to);
    assert_eq!(diff.changes().iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    assert_eq!(diff.difference().is_some(), !expected.is_empty());
}

/// The shots that have changed, in words.
fn shots(from: &str, to: &str) -> Vec<String> {
    let mut shots = std::collections::BTreeMap::new();
    let lined_up = diff(from, to).line_up(|frame| {
        shots.entry(frame.shot.id).or_insert((frame.shot.clone(), false)).1 |= frame.differs;
        Ok::<_, TestError>(())
    });
    lined_up.unwrap();
    shots.values().filter_map(|(shot, differs)| shot.describe(*differs)).collect()
}

#[test]
fn retime_is_one_cause_with_all_that_follows_it() {
    let follows =
        "4 clips and 1 marker follow it; 1 clip's end moves with it; the scene is 0.4 s longer";
    assert_says(
        "start: 1,",
        "start: 1.4,",
        &[&format!("subtitle `hello` starts 0.4 s later; {follows}")],
    );
    let follows = "2 clips follow it; 1 clip's end moves with it; the scene is 0.5 s shorter";
    assert_says("stay + 2", "stay + 1.5", &[&format!("label `leave` is 0.5 s earlier; {follows}")]);
}

#[test]
fn second_retime_is_told_apart_from_the_delay_that_it_inherits() {
    assert_says(
        "ask + 1, leave: stay + 2",
        "ask + 1.5, leave: stay + 2.25",
        &[
            "label `stay` is 0.5 s later; 1 clip follows it",
            "label `leave` is 0.25 s later (0.75 s later in all); 2 clips follow it; 1 clip's end moves with it",
            "the scene is 0.75 s longer",
        ],
    );
}

#[test]
fn respelling_is_no_change() {
    assert_says("end + 0.5", "end + 500ms", &[]);
    assert_says("start: 1, duration: 1,", "end: 20f, speed: 1.0, x-note: a, start: '1',", &[]);
    assert_says("ask", "question", &[]);
    assert_says("hello", "greeting", &[]);
}

#[test]
fn text_is_named_by_locale_and_branch() {
    assert_says(
        "Salut",
        "Bonjour",
        &["in `fr`: subtitle `hello` says `Bonjour` in place of `Salut`"],
    );
    assert_says(
        "I stay",
        "I wait",
        &["on branch `stay`: the subtitle at 3.5 s says `I wait` in place of `I stay`"],
    );
}

#[test]
fn trims_swaps_and_moves_are_told_apart() {
    let clip = "clip `bow` at 5.5 s on track `body`";
    assert_says(
        "bow, start",
        "bow, duration: 0.7, start",
        &[&format!("{clip} is trimmed by 0.3 s at its end")],
    );
    assert_says(
        "bow, start",
        "bow, clip_in: 0.2, start",
        &[&format!("{clip} is trimmed by 0.2 s at its start and is 0.2 s shorter")],
    );
    assert_says(
        "animation: bow",
        "animation: sway",
        &[
            "clip `sway` at 5.5 s on track `body` plays `sway` in place of `bow` and is 0.3 s shorter",
        ],
    );
    assert_says(
        "[0, 1, 2]",
        "[3, 5, 2]",
        &["camera `close` moves 5 m, from `[0, 1, 2]` to `[3, 5, 2]`"],
    );
    assert_says(
        "[30, 0, 0]",
        "[40, 0, 0]",
        &[
            "animation `bow` has `[40, 0, 0]` in place of `[30, 0, 0]` for `value` of the key at `1` of channel `hip.rotation`",
        ],
    );
}

#[test]
fn added_and_removed_items_explain_the_clips_that_come_after_them() {
    assert_says(
        "{ actor: close,",
        "{ actor: wide, duration: 0.2 }, { actor: close,",
        &["shot `wide` at 2 s is added, 0.2 s long; 1 clip follows it"],
    );
    assert_says(
        "{ actor: wide, end: hello.end }, ",
        "",
        &["shot `wide` at 0 s is removed; 1 clip follows it"],
    );
    assert_says("name: body,", "name: body, muted: true,", &["track `body` is muted, with 1 clip"]);
}

#[test]
fn delay_changes_only_the_shot_that_holds_it_though_an_animator_runs_on() {
    assert_eq!(shots("start: 1,", "start: 1.4,"), ["shot `wide` at 0 s is 0.4 s longer"]);
    assert_eq!(shots("start: 1,", "start: 0.77,"), ["shot `wide` at 0 s is 0.23 s shorter"]);
    // The choice is made inside the second shot, so each branch has its own.
    let longer =
        ["leave", "stay"].map(|it| format!("shot `close` at 2 s is 0.4 s longer (with `{it}`)"));
    assert_eq!(shots("end + 0.5", "end + 0.9"), longer);
    assert_eq!(shots("I stay", "I wait"), ["shot `close` at 2 s looks different (with `stay`)"]);
}

#[test]
fn track_without_a_name_is_known_by_what_it_drives_or_else_by_what_is_on_it() {
    let with = |tracks: &str| format!("tracks:\n  - {tracks}");
    let bow = "{ type: animation, actor: hero, clips: [{ animation: sway, duration: 1 }] }";
    for (added, subjects) in [
        (
            "{ type: property, actor: wide, property: fov, clips: [{ value: 9, duration: 1 }] }",
            &["the `fov` track of `wide`"][..],
        ),
        (bow, &["the animation track of `hero` that begins with `sway`"]),
        (&format!("{bow}\n  - {bow}"), &["track `animation 1`", "track `animation 2`"]),
    ] {
        let said = subjects.iter().map(|it| format!("{it} is added, with 1 clip"));
        let said: Vec<_> = said.collect();
        assert_says("tracks:", &with(added), &said.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

fn between(text: &str, from: &str, to: &str) -> Diff {
    assert!(text.contains(from), "{from}");
    let loader = Loader::new();
    let file = timeline_fixtures::path("a.yaml");
    let load = |text: &str| Revision::build(&loader, yaml::parse(&file, text.as_bytes()).unwrap());
    Diff::between(&mut load(text).unwrap(), &mut load(&text.replace(from, to)).unwrap()).unwrap()
}

#[test]
fn what_only_a_host_is_given_makes_a_difference() {
    let text = "
actors: { a: , b: }
buses: { fx: , ui: }
tracks:
  - { type: audio, bus: fx, actor: a, pan: 0.5, clips: [{ name: creak, event: door, volume: 0.5, duration: 1 }] }
  - { type: custom, clips: [{ duration: 1, data: { p: null, q: [7], r: [] } }] }
  - { type: signal, markers: [{ type: wait, time: 1, default: x, choices: { x: 1, y: 1 } }] }";
    for (from, to) in [
        ("door", "gate"),
        ("volume: 0.5", "volume: 0.4"),
        ("pan: 0.5", "pan: 0"),
        ("bus: fx", "bus: ui"),
        ("actor: a", "actor: b"),
        ("null", "'null'"),
        ("[7]", "{ 0: 7 }"),
        ("[]", "'[]'"),
        ("x: 1, y: 1", "y: 1, x: 1"),
    ] {
        assert!(between(text, from, to).difference().is_some(), "{to}");
    }
}

#[test]
fn edit_that_the_default_test_cannot_bring_out_is_a_hosts() {
    let text = "
parameters: { gold: 0 }
animations: { idle: { duration: 1 }, hop: { duration: 1 }, spare: { duration: 3 } }
actors: { a: { properties: { n: 0 }, animator: { initial: idle, states: { idle: { animation: idle }, up: { animation: hop } } } } }
tracks:
  - { type: subtitle, clips: [{ text: Rich, duration: 2, if: gold > 5 }] }
  - { type: property, actor: a, property: n, on_finish: keep, clips: [{ value: 2, duration: 2 }] }";
    for (from, to, is_hosts) in [
        ("Rich", "Poor", true),
        ("hop: { duration: 1", "hop: { duration: 2", true),
        ("keep", "restore", true),
        ("duration: 3", "duration: 4", false),
    ] {
        let diff = between(text, from, to);
        assert!(diff.difference().is_none(), "{to}");
        assert_eq!(diff.changes()[0].kind == super::ChangeKind::Host, is_hosts, "{to}");
    }
}

#[test]
fn another_animation_of_a_file_is_a_swap_and_a_delays_time_is_a_value() {
    let text = "
animations: { greet: { file: assets/character.glb, name: wave } }
buses: { v: { effects: [{ type: delay, time: 200ms }] } }
duration: 1";
    let says = |from, to| between(text, from, to).changes()[0].to_string();
    assert_eq!(says("wave", "run"), "animation `greet` plays `run` in place of `wave`");
    assert_eq!(
        says("200", "300"),
        "bus `v` has `300ms` in place of `200ms` for `time` of effect 1"
    );
}
