//! Signal tracks, groups, muting and includes.

use serde_json::json;
use timeline_tests::story::{Show, assert_like, assert_refused, events, load};

#[test]
fn a_signal_carries_its_payload() {
    let text = "tracks: [{ type: signal, markers: [{ name: shake, time: 1, payload: { strength: 0.4 } }] }]";
    let shake = json!({ "type": "signal", "name": "shake", "time": 1.0, "lap": 0, "payload": { "strength": 0.4 } });
    assert_eq!(Show::new(text).step(1.0)["events"][0], shake);
}

#[test]
fn signal_tracks_and_groups_take_no_clips() {
    for kind in ["signal", "group"] {
        assert_refused(
            &format!("tracks: [{{ type: {kind}, clips: [{{ end: 1 }}] }}]"),
            &[],
            &["`clips`"],
        );
    }
}

#[test]
fn groups_are_flattened_in_order_and_a_muted_one_is_as_if_absent() {
    let text = "
tracks:
  - type: group
    tracks:
      - { type: property, name: low, property: x, keys: [{ time: 0, value: 1 }] }
      - { type: group, tracks: [{ type: property, name: high, property: x, keys: [{ time: 1, value: 2 }] }] }
  - type: group
    muted: true
    tracks:
      - { type: property, property: x, muted: false, keys: [{ time: 9, value: 3 }] }
      - { type: subtitle, clips: [{ text: cut, end: 9 }], markers: [{ name: never, time: 0 }] }";
    let frame = Show::new(text).step(20.0);
    let tracks = json!([{ "name": "low" }, { "name": "high" }]);
    assert_like(
        &frame,
        json!({ "time": 1, "tracks": tracks, "properties": { "x": 2 }, "subtitles": [] }),
    );
    assert_eq!(events(&frame), ["finished"]);
}

#[test]
fn a_groups_tracks_inherit_its_settings() {
    let text = "
wrap: none
tracks:
  - type: group
    through_waits: true
    on_finish: keep
    markers: [{ type: wait, time: 1, timeout: 2 }]
    tracks:
      - { type: property, property: x, keys: &ramp [{ time: 0, value: 0 }, { time: 4, value: 4 }] }
      - { type: property, property: y, through_waits: false, on_finish: restore, keys: *ramp }";
    let mut show = Show::new(text);
    assert_like(&show.step(2.5)["properties"], json!({ "x": 2.5, "y": 1 }));
    assert_like(&show.step(9.0)["properties"], json!({ "x": 4, "y": 0 }));
}

#[test]
fn an_included_cast_brings_its_cameras_properties_and_labels() {
    let cast = "
labels: { beat: 2 }
actors:
  hero: { position: [4, 0, 0], properties: { glow: 1 } }
  cam: { camera: { fov: 35, look_at: hero } }";
    let main = "
include: [sets/cast.yaml]
tracks:
  - { type: camera, clips: [{ actor: cam, end: beat }] }
  - { type: property, actor: hero, property: glow, keys: [{ time: 0, value: 0 }, { time: beat, value: 6 }] }";
    let half = 0.5_f64.sqrt();
    assert_like(
        &Show::of(&load(main, &[("sets/cast.yaml", cast)])).step(1.0),
        json!({
            "actors": { "hero": { "properties": { "glow": 3 } } },
            "camera": { "actor": "cam", "fov": 35, "rotation": [0, -half, 0, half] },
        }),
    );
}
