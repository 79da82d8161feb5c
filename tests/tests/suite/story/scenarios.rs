//! Problems that users have met in other sequencers.

use serde_json::{Value, json};
use timeline_core::FrameRate;
use timeline_tests::story::{Show, assert_like, at, driven, events, load};
use timeline_tracks::Time;

fn signals(head: &str, markers: &str) -> Show {
    Show::new(&format!("{head}\ntracks: [{{ type: signal, markers: [{markers}] }}]"))
}

/// The events of each step, joined by spaces.
fn steps(show: &mut Show, step: f64, count: usize) -> Vec<String> {
    (0..count).map(|_| events(&show.step(step)).join(" ")).collect()
}

#[test]
fn a_marker_at_zero_fires_once_whatever_the_pauses() {
    let mut show = signals("duration: 2", "{ name: A, time: 0 }, { name: B, time: 1 }");
    for first in [true, true, false] {
        if !first {
            assert_eq!(steps(&mut show, 0.25, 1), ["A"]);
        }
        show.director().pause();
        show.director().resume();
        assert!(events(&show.frame()).is_empty());
    }
    assert_eq!(steps(&mut show, 0.25, 7), ["", "", "B", "", "", "", "finished"]);
}

#[test]
fn a_marker_at_the_very_end_fires_for_any_step() {
    let cases: [(f64, &[&str]); 3] = [
        (0.25, &["", "M", "", "E finished", ""]),
        (0.3, &["", "M", "", "E finished", ""]),
        (5.0, &["M E finished", ""]),
    ];
    for (step, expected) in cases {
        let mut show = signals("duration: 1", "{ name: M, time: 0.5 }, { name: E, time: 1 }");
        assert_eq!(steps(&mut show, step, expected.len()), expected);
        assert_eq!(show.director().time(), Time::SECOND);
    }
}

#[test]
fn reverse_play_fires_markers_from_last_to_first() {
    let markers =
        "{ name: A, time: 0 }, { name: B, time: 0.5 }, { name: C, time: 1 }, { name: D, time: 2 }";
    let cases: [(f64, &[&str]); 2] =
        [(0.5, &["D", "C", "B", "A finished"]), (2.0, &["D C B A finished"])];
    for (step, expected) in cases {
        let mut show = signals("duration: 2", markers);
        assert!(events(&show.seek(2.0)).is_empty());
        show.director().set_speed(-1);
        assert_eq!(steps(&mut show, step, expected.len()), expected);
    }
}

#[test]
fn a_long_step_fires_every_marker_of_every_lap() {
    let markers = "{ name: A, time: 0 }, { name: B, time: 0.25 }, { name: Z, time: 1 }";
    let seam = "Z looped A";
    let cases: [(f64, &[&str]); 2] = [
        (3.5, &["A B Z looped A B Z looped A B Z looped A B"]),
        (0.5, &["A B", seam, "B", seam, "B", seam, "B"]),
    ];
    for (step, expected) in cases {
        let mut show = signals("duration: 1\nwrap: loop", markers);
        assert_eq!(steps(&mut show, step, expected.len()), expected);
        assert_like(&show.frame(), json!({ "time": 0.5, "lap": 3 }));
    }
}

#[test]
fn a_seek_fires_only_the_retroactive_markers_that_it_passes() {
    let mut show = signals(
        "duration: 5",
        "{ name: P, time: 1 }, { name: Q, time: 4 },
         { name: R, time: 2, retroactive: true }, { name: T, time: 4.5, retroactive: true }",
    );
    assert_eq!(events(&show.seek(4.0)), ["R"]);
    assert!(events(&show.seek(4.0)).is_empty());
    assert_eq!(events(&show.step(0.25)), ["Q"]);
    assert_eq!(events(&show.step(0.75)), ["T", "finished"]);
}

#[test]
fn every_route_to_a_time_gives_the_same_state() {
    let text = "
actors: { prop: }
tracks:
  - { type: property, property: value, keys: [{ time: 0, value: 10, ease: step }, { time: 5, value: 11 }] }
  - { type: property, property: x, keys: [{ time: 0, value: 0 }, { time: 8, value: 8 }] }
  - { type: activation, actor: prop, clips: [{ start: 2, end: 3 }] }";
    let state = |value: f64, x: f64, active: bool| json!({ "properties": { "value": value, "x": x }, "actors": { "prop": { "active": active } } });
    let mut show = Show::new(text);
    show.seek(7.0);
    for frame in [Show::new(text).step(2.5), Show::new(text).seek(2.5), show.seek(2.5)] {
        assert_like(&frame, state(10.0, 2.5, true));
    }
    assert_like(&show.seek(3.0), state(10.0, 3.0, false));
    assert_like(&show.seek(5.0), state(11.0, 5.0, false));
}

#[test]
fn a_skip_ends_as_watching_does() {
    let text = format!(
        "
duration: 10
actors: {{ lamp: {{ properties: {{ lit: false }} }}, prop: , one: , two: }}
tracks:
  - {{ type: signal, markers: [{{ name: K, time: 2 }}, {{ name: D, time: 6 }}, {{ name: E, time: 10 }}] }}
  - {{ type: property, property: x, keys: [{{ time: 0, value: 0 }}, {{ time: 10, value: 5 }}] }}
  - {{ type: property, actor: lamp, property: lit, keys: [{{ time: 0, value: false }}, {{ time: 7, value: true }}] }}
  - {{ type: activation, actor: prop, clips: [{{ start: 4, end: 4.1 }}] }}
  - {{ type: camera, clips: [{{ actor: one, end: 8 }}, {{ actor: two, end: 10 }}] }}
  - {{ type: audio, clips: [{{ file: '{}', start: 5, end: 9, loop: true }}] }}",
        timeline_fixtures::path("assets/chime.wav").display()
    );
    let sequence = timeline_tracks::Sequence::from_yaml(&text).unwrap();
    let watched = Show::of(&sequence).step(10.0);
    assert_eq!(events(&watched), ["K", "D", "E", "finished"]);
    assert_like(
        &watched,
        json!({
            "properties": { "x": 5 },
            "actors": { "lamp": { "properties": { "lit": true } }, "prop": { "active": false } },
            "camera": { "actor": "two" },
        }),
    );
    assert_eq!(watched["tracks"][5]["clips"], json!([]));

    let mut show = Show::of(&sequence);
    assert_eq!(events(&show.step(3.0)), ["K"]);
    show.director().skip();
    let skipped = show.step(0.0);
    assert_eq!(events(&skipped), ["D", "E", "finished"]);
    assert_eq!(skipped["events"][0]["skipped"], true);
    assert_eq!(driven(&skipped), driven(&watched));
}

#[test]
fn a_wait_stops_the_playhead_exactly_and_its_time_is_not_made_up() {
    let mut show = Show::new(
        "
actors: { one: , two: }
tracks:
  - { type: signal, markers: [{ type: wait, time: 2 }, { name: M, time: 2.05 }] }
  - { type: property, property: x, keys: [{ time: 0, value: 0 }, { time: 6, value: 6 }] }
  - { type: camera, clips: [{ actor: one, end: 2.1 }, { actor: two, end: 6 }] }",
    );
    assert_eq!(steps(&mut show, 0.3, 7), ["", "", "", "", "", "", "wait"]);
    assert_eq!(show.director().time(), at(2.0));
    for _ in 8..=10 {
        let held = json!({ "state": "waiting", "properties": { "x": 2 }, "camera": { "actor": "one" }, "events": [] });
        assert_like(&show.step(0.3), held);
    }
    show.director().continue_wait(None).unwrap();
    let after = json!({ "time": 2.3, "camera": { "actor": "two" }, "events": [{ "name": "M" }] });
    assert_like(&show.step(0.3), after);
}

#[test]
fn an_idle_runs_through_a_wait_and_keeps_its_phase() {
    let mut show = Show::new(
        "
animations:
  idle:
    loop: true
    channels:
      - node: chest
        property: position
        keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 0.1, 0] }, { time: 2, value: [0, 0, 0] }]
actors: { hero: { nodes: [{ name: chest }] }, cam: }
tracks:
  - { type: signal, markers: [{ type: wait, time: 3 }] }
  - { type: animation, actor: hero, through_waits: true, clips: [{ animation: idle, duration: 6 }] }
  - { type: property, actor: cam, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 6, value: [6, 0, 0] }] }
  - { type: camera, clips: [{ actor: cam, duration: 6 }] }",
    );
    let mut frames = vec![show.step(3.0), show.step(0.5), show.step(0.5)];
    show.director().continue_wait(None).unwrap();
    frames.push(show.step(0.25));
    let read = |frame: &Value| {
        json!([frame["actors"]["hero"]["nodes"][0]["position"][1], frame["camera"]["position"][0]])
    };
    assert_like(
        &frames.iter().map(read).collect(),
        json!([[0.1, 3], [0.05, 3], [0, 3], [0.025, 3.25]]),
    );
}

#[test]
fn nested_speeds_multiply_forward_and_in_reverse() {
    let child = "
tracks:
  - type: property
    property: x
    keys: [{ time: 0, value: 0 }, { time: 2, value: 10 }]
    markers: [{ name: K, time: 1 }]";
    let parent = "
duration: 8
tracks: [{ type: control, clips: [{ sequence: child.yaml, start: 2, end: 6, speed: 0.5 }] }]";
    let mut show = Show::of(&load(parent, &[("child.yaml", child)]));
    let fired = json!([{ "name": "K", "time": 4, "path": "child" }]);
    for (speed, step, time, inner, events) in [
        (2, 1.5, 3.0, 0.5, json!([])),
        (2, 0.5, 4.0, 1.0, fired.clone()),
        (2, 0.5, 5.0, 1.5, json!([])),
        (-2, 1.0, 3.0, 0.5, fired),
    ] {
        show.director().set_speed(speed);
        assert_like(
            &show.step(step),
            json!({
                "time": time,
                "tracks": [{ "clips": [{ "local_time": inner }] }],
                "properties": { "x": inner * 5.0 },
                "events": events,
            }),
        );
    }
}

#[test]
fn time_does_not_drift() {
    let pal = load("fps: 25", &[]);
    assert!((0..=90_000).all(|frame| pal.fps().frame_at(pal.fps().time_of(frame)) == frame));
    assert_eq!(pal.fps().frame_at(pal.time("1.16").unwrap()), 29);

    let mut show = signals("duration: 4000", "{ name: M, time: 1 }");
    assert_eq!(steps(&mut show, 0.1, 10), ["", "", "", "", "", "", "", "", "", "M"]);
    assert_eq!(show.director().time(), Time::SECOND);
    assert_eq!(steps(&mut show, 0.1, 1), [""]);

    let mut show = signals("duration: 4000\nfps: 29.97", "{ name: M, time: 1 }");
    let frame = FrameRate::new(30_000, 1001).unwrap().time_of(1);
    (0..30_000).for_each(|_| show.0.advance(frame).unwrap());
    assert_eq!(show.director().time(), Time::from_secs(1001));
    assert_eq!(show.frame()["frame"], 30_000);
}
