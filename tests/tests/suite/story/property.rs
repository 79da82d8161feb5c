//! Property tracks.

use serde_json::json;
use timeline_tests::story::{Show, assert_like, assert_refused, load, sample};

fn lamp(head: &str, tracks: &[&str]) -> String {
    let tracks: Vec<_> =
        tracks.iter().map(|track| format!("{{ type: property, actor: lamp, {track} }}")).collect();
    let actors = "{ lamp: { properties: { glow: 2, tint: [1, 1, 1], lit: false, mood: calm } } }";
    format!("{head}\nactors: {actors}\ntracks: [{}]", tracks.join(", "))
}

#[track_caller]
fn check(tracks: &[&str], pointer: &str, times: &[f64], expected: serde_json::Value) {
    let sequence = load(&lamp("duration: 10", tracks), &[]);
    assert_like(&sample(&sequence, &format!("/actors/lamp/{pointer}"), times), expected);
}

#[test]
fn a_tracks_keys_hold_before_and_after_and_make_no_clip() {
    let track =
        "property: glow, keys: [{ time: 2, value: 4, ease: smooth }, { time: 6, value: 8 }]";
    check(&[track], "properties/glow", &[0.0, 3.0, 6.0, 10.0], json!([4, 4.625, 8, 8]));
    let sequence = load(&lamp("", &[track]), &[]);
    assert_eq!(sequence.duration().as_secs_f64(), 6.0);
    assert_like(
        &sample(&sequence, "/tracks/0", &[3.0]),
        json!([{ "type": "property", "output_weight": 1, "clips": [] }]),
    );
}

#[test]
fn one_key_at_zero_gives_its_value_in_a_sequence_of_no_length() {
    let frame = Show::new(&lamp("", &["property: glow, keys: [{ time: 0, value: 7 }]"])).step(1.0);
    assert_like(
        &frame,
        json!({ "time": 0, "actors": { "lamp": { "properties": { "glow": 7 } } } }),
    );
}

#[test]
fn keys_before_zero_shape_the_start() {
    let track = "property: glow, keys: [{ time: -2, value: 0 }, { time: 2, value: 8 }]";
    check(&[track], "properties/glow", &[0.0, 1.0], json!([4, 6]));
}

#[test]
fn clips_ease_from_the_default_and_cross_fade() {
    let track = "property: glow, clips: [
        { value: 10, start: 1, end: 6, ease_in: { duration: 2, curve: linear } }, { value: 20, start: 4, end: 8 }]";
    check(
        &[track],
        "properties/glow",
        &[0.5, 1.5, 3.0, 5.0, 7.0, 8.0],
        json!([2, 4, 10, 15, 20, 2]),
    );
}

#[test]
fn a_clips_keys_are_in_its_own_time_and_give_its_length() {
    let keys = "keys: [{ time: 0, value: [0, 0, 0] }, { time: 2, value: [1, 0.5, 0] }]";
    let track = format!(
        "property: tint, clips: [{{ start: 1, speed: 2, {keys} }}, {{ start: 4, end: 9, loop: true, {keys} }}]"
    );
    let expected = json!([[0.5, 0.25, 0], [1, 1, 1], [0.25, 0.125, 0]]);
    check(&[&track], "properties/tint", &[1.5, 2.0, 6.5], expected);
}

#[test]
fn booleans_and_text_switch_at_their_keys_and_to_the_heavier_clip() {
    let lit = "property: lit, keys: [{ time: 1, value: true }, { time: 0.1 + 3, value: false }]";
    check(&[lit], "properties/lit", &[0.0, 3.099_999, 3.1], json!([true, true, false]));
    let mood = "property: mood, clips: [{ value: sad, end: 4, ease_in: 1 }, { value: 42, start: 2, end: 6 }]";
    check(
        &[mood],
        "properties/mood",
        &[0.4, 0.6, 2.9, 3.1, 6.0],
        json!(["calm", "sad", "sad", "42", "calm"]),
    );
}

#[test]
fn a_later_track_lies_over_an_earlier_and_other_properties_are_left_alone() {
    let tracks = [
        "property: glow, keys: [{ time: 0, value: 10 }]",
        "property: tint, clips: [{ value: [0, 0, 0], end: 10, ease_in: 8 }]",
        "property: glow, clips: [{ value: 20, start: 2, end: 6, ease_in: 2 }]",
    ];
    check(&tracks, "properties/glow", &[1.0, 3.0, 5.0, 7.0], json!([10, 15, 20, 10]));
    check(&tracks, "properties/tint/0", &[4.0], json!([0.5]));
}

#[test]
fn the_actors_own_placement_can_be_keyed() {
    let tracks = [
        "property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 4, value: [4, 0, 8] }]",
        "property: Rotation, keys: [{ time: 0, value: [0, 0, 0] }, { time: 8, value: [0, 720, 0] }]",
        "property: scale, clips: [{ value: 3, end: 2 }]",
    ];
    let half = 0.5_f64.sqrt();
    let expected =
        json!([{ "position": [1, 0, 2], "rotation": [0, half, 0, half], "scale": [3, 3, 3] }]);
    assert_like(&sample(&load(&lamp("", &tracks), &[]), "/actors/lamp", &[1.0]), expected);
}

#[test]
fn a_placement_is_kept_after_its_clip_unless_it_is_to_be_restored() {
    let clip = "property: position, clips: [{ value: [5, 0, 0], end: 2 }]";
    check(&[clip], "position/0", &[3.0], json!([5]));
    check(&[&format!("{clip}, placement: restore")], "position/0", &[1.0, 3.0], json!([5, 0]));
}

#[test]
fn the_sequences_own_properties_start_from_zero_unless_declared() {
    let text = "
duration: 4
properties: { bars: 1 }
tracks:
  - { type: property, property: fade, clips: [{ start: 2, end: 4, value: 1, ease_in: 2 }] }
  - { type: property, property: bars, clips: [{ start: 2, end: 4, value: 3, ease_in: 2 }] }
  - { type: property, property: position, clips: [{ start: 2, end: 4, value: [1, 2] }] }
  - { type: property, property: title, clips: [{ start: 2, end: 4, value: The End }] }
  - { type: property, property: unused, muted: true, keys: [{ time: 0, value: 1 }] }";
    let expected = json!([
        { "bars": 1.0, "fade": 0.0, "position": [0.0, 0.0], "title": "" },
        { "bars": 2.0, "fade": 0.5, "position": [1.0, 2.0], "title": "The End" },
    ]);
    assert_eq!(sample(&load(text, &[]), "/properties", &[0.0, 3.0]), expected);
}

#[test]
fn the_output_weight_scales_properties() {
    let head = "duration: 4\noutput_weight: { value: 0.5, fade_in: 2, curve: linear }";
    let sequence = load(&lamp(head, &["property: glow, keys: [{ time: 0, value: 10 }]"]), &[]);
    assert_like(
        &sample(&sequence, "/actors/lamp/properties/glow", &[0.0, 1.0, 3.0]),
        json!([2, 4, 6]),
    );
}

#[test]
fn only_a_track_that_keeps_leaves_its_value_at_the_release() {
    let tracks = [
        "property: glow, on_finish: keep, keys: [{ time: 0, value: 0 }, { time: 2, value: 8 }]",
        "property: lit, on_finish: keep, keys: [{ time: 0, value: false }, { time: 2, value: true }]",
        "property: mood, keys: [{ time: 0, value: sad }]",
    ];
    let frame = Show::new(&lamp("wrap: none", &tracks)).step(5.0);
    assert_like(
        &frame["actors"]["lamp"]["properties"],
        json!({ "glow": 8, "lit": true, "mood": "calm" }),
    );
}

#[test]
fn an_actor_on_the_stage_gains_the_properties_of_a_new_sequence_and_keeps_its_values() {
    let first = "
actors: { lamp: { position: [1, 2, 3], active: false, properties: { heat: 0, lit: false } } }
tracks: [{ type: property, actor: lamp, property: heat, keys: [{ time: 0, value: 0 }, { time: 4, value: 4 }] }]";
    let mut show = Show::new(first);
    show.step(1.0);
    let stage = show.0.stage_mut();
    stage.actor_mut("lamp").unwrap().set_property("lit", true).unwrap();
    stage.play(&load(&lamp("", &["property: glow, keys: [{ time: 0, value: 7 }]"]), &[])).unwrap();
    let properties = json!({ "heat": 2, "lit": true, "glow": 7, "mood": "calm" });
    let expected = json!({ "position": [1, 2, 3], "active": false, "properties": properties });
    assert_like(&show.step(1.0)["actors"]["lamp"], expected);

    let other = load("actors: { extra: , lamp: { properties: { new: 1, heat: hot } } }", &[]);
    let stage = show.0.stage_mut();
    let refusal = stage.play(&other).unwrap_err().to_string();
    assert!(refusal.contains("is a number on the stage, but text in the sequence"), "{refusal}");
    assert!(
        stage.actor("extra").is_err() && stage.actor("lamp").unwrap().property("new").is_none()
    );
}

#[test]
fn mistakes_are_named_with_their_place() {
    let cases: [(&str, &[&str]); 9] = [
        (
            "property: glwo, keys: [{ time: 0, value: 1 }]",
            &["main.yaml:3:", "unknown property `glwo`", "`glow`"],
        ),
        (
            "property: wetness, keys: [{ time: 0, value: 1 }]",
            &["declare it under the `properties` of `lamp`"],
        ),
        ("property: tint, keys: [{ time: 0, value: [1, 2] }]", &["a list of 3 numbers"]),
        ("property: lit, clips: [{ duration: 1, value: 0.5 }]", &["true or false"]),
        ("property: glow, keys: []", &["no keys"]),
        (
            "property: glow, keys: [{ time: 0, value: 1 }], clips: [{ value: 1, end: 1 }]",
            &["`keys` or `clips`"],
        ),
        ("property: glow, clips: [{ duration: 1 }]", &["needs `value` or `keys`"]),
        ("property: glow, clips: [{ value: 1 }]", &["no length"]),
        ("property: rotation, clips: [{ value: [0, 0, 0, 0], end: 1 }]", &["zero quaternion"]),
    ];
    for (track, parts) in cases {
        assert_refused(&lamp("", &[track]), &[], parts);
    }
    let two_sorts = "
tracks:
  - { type: property, property: fade, keys: [{ time: 0, value: 1 }] }
  - { type: property, property: fade, keys: [{ time: 0, value: [1, 1] }] }";
    assert_refused(two_sorts, &[], &["main.yaml:4:", "expected a number"]);
}
