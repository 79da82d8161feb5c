use serde_json::json;

use crate::run::run;

#[test]
fn sequence_is_listed_flat_and_in_seconds() {
    let text = "
fps: 25
tracks:
  - type: group
    muted: true
    tracks: [{ type: signal, markers: [{ name: go, time: 5f }] }]
  - { type: animation, name: body, actor: hero, clips: [{ animation: walk, start: 1, clip_in: 0.5, speed: 2 }] }
actors: { hero: { model: assets/character.glb } }";
    let info = &run(&["info", "-", "--format", "json"], text).json()[0];
    let walk =
        json!({ "name": "walk", "start": 1.0, "duration": 0.25, "clip_in": 0.5, "speed": 2.0 });
    let tracks = json!([
        { "name": "signal 1", "type": "signal", "muted": true, "clips": [], "markers": [{ "name": "go", "time": 0.2 }] },
        { "name": "body", "type": "animation", "muted": false, "clips": [walk], "markers": [] },
    ]);
    assert_eq!(
        (&info["fps"], &info["duration"], &info["tracks"]),
        (&json!(25.0), &json!(1.25), &tracks)
    );
}

#[test]
fn sequence_gives_the_aspect_of_its_shots() {
    let text = "{ aspect: 2.39, actors: { a: { camera: {} } }, tracks: [{ type: camera, clips: [{ actor: a, duration: 1 }] }] }";
    assert_eq!(run(&["info", "-", "--format", "json"], text).json()[0]["aspect"], 2.39);
    assert!(run(&["info", "-"], text).out.contains("wrap hold, aspect 2.39\n"));
}

#[test]
fn model_lists_its_animations_and_nodes() {
    let info = &run(&["info", "assets/character.glb", "--format", "json"], "").json()[0];
    let walk =
        info["animations"].as_array().unwrap().iter().find(|clip| clip["name"] == "walk").unwrap();
    assert_eq!(walk["duration"], 1.0);
    assert!(run(&["info", "assets/character.glb"], "").out.contains("left_hand"));
}

#[test]
fn sound_lists_what_its_header_says() {
    let header = hound::WavReader::open(timeline_fixtures::path("assets/chime.wav")).unwrap();
    let info = &run(&["info", "assets/chime.wav", "--format", "json"], "").json()[0];
    assert_eq!(
        (&info["rate"], &info["frames"]),
        (&json!(header.spec().sample_rate), &json!(header.duration()))
    );
}
