//! The names, shapes and defaults that users' scripts rely on.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::run::{run, run_in};

fn keys(map: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = map.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn frame_has_exactly_these_fields() {
    let text = "
fps: 30
duration: 4
actors:
  door:
    position: [1, 0, 0]
    nodes: [{ name: hinge, position: [0.5, 0, 0] }, { name: face, parent: hinge, morph: [0.25] }]
    properties: { glow: 0 }
tracks:
  - { type: property, actor: door, property: glow, clips: [{ name: rise, start: 2, duration: 2, ease_in: 1.5, keys: [{ time: 0, value: 2 }, { time: 2, value: 2 }] }] }
  - { type: signal, muted: true }
  - { type: signal, markers: [{ name: shake, time: 2.5, payload: { strength: 0.4 } }] }";
    let frames = run(&["eval", "-", "--step", "2.75", "--until", "2.75"], text).json();
    let (turn, scale) = (json!([0.0, 0.0, 0.0, 1.0]), json!([1.0, 1.0, 1.0]));
    let expected = json!({
        "clock": 2.75, "time": 2.75, "frame": 82, "lap": 0, "state": "playing",
        "tracks": [
            { "name": "property 1", "type": "property", "output_weight": 0.5,
              "clips": [{ "name": "rise", "local_time": 0.75, "source_time": 0.75, "weight": 0.5 }] },
            { "name": "signal 3", "type": "signal", "output_weight": 0.0, "clips": [] },
        ],
        "actors": { "door": {
            "active": true, "position": [1.0, 0.0, 0.0], "rotation": turn, "scale": scale,
            "properties": { "glow": 1.0 },
            "nodes": [
                { "name": "hinge", "position": [0.5, 0.0, 0.0], "rotation": turn, "scale": scale,
                  "world_position": [1.5, 0.0, 0.0] },
                { "name": "face", "position": [0.0, 0.0, 0.0], "rotation": turn, "scale": scale,
                  "world_position": [1.5, 0.0, 0.0], "morph": [0.25] },
            ],
        } },
        "properties": {}, "camera": null, "subtitles": [],
        "events": [{ "type": "signal", "name": "shake", "time": 2.5, "lap": 0, "payload": { "strength": 0.4 } }],
    });
    assert_eq!(frames[1], expected);
}

#[test]
fn camera_subtitles_and_animator_have_exactly_these_fields() {
    let text = "
actors: { cam: , hero: { model: assets/character.glb, animator: walk } }
tracks:
  - { type: camera, clips: [{ actor: cam, duration: 1 }] }
  - { type: subtitle, clips: [{ text: Halt, speaker: Guard, duration: 1 }] }";
    let frame = &run(&["eval", "-", "--at", "0"], text).json()[0];
    let camera = "actor f_stop far focus_distance fov near position rotation shot weight";
    assert_eq!(keys(&frame["camera"]).join(" "), camera);
    assert_eq!(frame["subtitles"], json!([{ "text": "Halt", "speaker": "Guard" }]));
    assert_eq!(frame["actors"]["hero"]["animator"], json!([{ "name": "walk", "weight": 1.0 }]));
}

#[test]
fn numbers_are_printed_in_full_and_29_97_is_ntsc() {
    let frame = &run(&["eval", "-", "--at", "1f"], "{ fps: 29.97, duration: 1 }").json()[0];
    let error = frame["time"].as_f64().unwrap() - 1001.0 / 30000.0;
    assert!(error.abs() < 1e-16 && frame["frame"] == 1, "{frame}");
}

#[test]
fn info_gives_a_keyed_speed_as_it_is_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("shot.yaml"), "duration: 4").unwrap();
    let speed = "{ keys: [{ time: 0, value: 1 }, { time: 2, value: 3 }] }";
    let text = format!(
        "tracks: [{{ type: control, clips: [{{ sequence: shot.yaml, speed: {speed} }}] }}]"
    );
    let info = &run_in(folder.path(), &["info", "-", "--format", "json"], text).json()[0];
    let clip = &info["tracks"][0]["clips"][0];
    assert_eq!(keys(clip), ["clip_in", "duration", "name", "speed", "start"]);
    assert_eq!(clip["speed"], 1.0);
    // At a mean speed of 2.
    assert!((clip["duration"].as_f64().unwrap() - 2.0).abs() < 1e-6, "{clip}");
}

#[test]
fn play_without_a_terminal_prints_events_in_real_time_and_exits_after_one_lap() {
    let text = "
wrap: loop
duration: 0.25
tracks: [{ type: signal, markers: [{ name: go, time: 0.1 }, { name: ask, type: wait, time: 0.2 }] }]";
    let began = Instant::now();
    let events = run(&["play", "-", "--mute", "--weight", "0.5"], text).json();
    assert!(began.elapsed() >= Duration::from_millis(250));
    let expected = [
        json!({ "type": "signal", "name": "go", "time": 0.1, "lap": 0 }),
        json!({ "type": "wait", "name": "ask", "time": 0.2, "lap": 0 }),
        json!({ "type": "looped", "time": 0.0, "lap": 1 }),
    ];
    assert_eq!(events, expected);
}

#[test]
fn render_without_a_script_leaves_a_wait_at_once_and_with_one_sits_out_its_timeout() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("none.script.yaml"), "[]").unwrap();
    let text =
        "duration: 1\ntracks: [{ type: signal, markers: [{ type: wait, time: 0.5, timeout: 2 }] }]";
    for (script, seconds) in [(&[][..], 1), (&["--script", "none.script.yaml"], 3)] {
        let ran = run_in(folder.path(), &[&["render", "-", "-o", "a.wav"], script].concat(), text);
        assert_eq!((ran.status, &*ran.out), (0, ""), "{}", ran.err);
        let sound = hound::WavReader::open(folder.path().join("a.wav")).unwrap();
        assert_eq!(sound.duration(), seconds * 48_000);
    }
}
