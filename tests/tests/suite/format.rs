//! Rules of the format that a file's author relies on, each checked through a frame.

use serde_json::json;
use timeline_tests::story::{Show, assert_like, assert_refused, at, events, load, sample};
use timeline_tracks::files::yaml;
use timeline_tracks::stage::{Run, Script};

/// `slide` takes x from 0 to 2 in 2 s, and `stride` walks a metre a second along +Z.
const CAST: &str = "
animations:
  slide: { channels: [{ property: x, keys: [{ time: 0, value: 0 }, { time: 2, value: 2 }] }] }
  stride:
    loop: true
    markers: [{ time: 0.5, name: step }]
    channels:
      - { node: root, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 0, 1] }] }
actors:
  hero: { position: [1, 0, 1], nodes: [{ name: root }], properties: { x: -1, lit: false, mode: idle } }
  gate: { position: [10, 0, 0], rotation: [0, 90, 0] }
";

fn scripted(text: &str, script: &str) -> Show {
    let sequence = load(text, &[]);
    let document = yaml::parse("host.script.yaml", script.as_bytes()).unwrap();
    Show(Run::new(&sequence, Some(Script::read(&document, &sequence).unwrap())).unwrap())
}

#[test]
fn booleans_and_text_switch_at_half_of_their_whole_weight_whatever_other_tracks_there_are() {
    let track = |property: &str, value: &str| {
        let clip =
            format!("{{ value: {value}, duration: 2, ease_in: {{ duration: 1, curve: linear }} }}");
        format!("{{ type: property, actor: hero, property: {property}, clips: [{clip}] }}")
    };
    let other = "{ type: animation, actor: hero, clips: [{ animation: slide }] }";
    for (property, before, after) in
        [("lit", json!(false), json!(true)), ("mode", json!("idle"), json!("alarm"))]
    {
        let own = track(property, &after.to_string());
        for tracks in [own.clone(), format!("{own}, {other}"), format!("{other}, {own}")] {
            let text = format!("{CAST}output_weight: 0.75\ntracks: [{tracks}]");
            let nesting = format!(
                "{CAST}tracks: [{{ type: control, clips: [{{ sequence: a.yaml }}] }}, {other}]"
            );
            // The weights are 0.75 × 0.6 and 0.75 × 0.7.
            for sequence in [load(&text, &[]), load(&nesting, &[("a.yaml", &text)])] {
                let found =
                    sample(&sequence, &format!("/actors/hero/properties/{property}"), &[0.6, 0.7]);
                assert_eq!(found, json!([before, after]), "{tracks}");
            }
        }
    }
}

#[test]
fn an_empty_value_is_the_default_and_a_track_that_takes_no_clips_may_list_none() {
    let empty = "
version:
name:
fps:
duration:
wrap:
output_weight:
labels:
animations:
buses:
include:
tests:
locale:
origin:
actors:
tracks:
  - { type: SIGNAL, name: , muted: , clips: , markers: [{ time: 1, name: a, type: , payload: , once: }] }
  - { type: group, clips: [], tracks: }
  - { type: subtitle, clips: [{ text: hi, duration: 2, start: , speed: , loop: , ease_in: , post: , during: }] }";
    let plain = "
tracks:
  - { type: signal, markers: [{ time: 1, name: a }] }
  - { type: subtitle, clips: [{ text: hi, duration: 2 }] }";
    assert_eq!(Show::new(empty).step(1.5), Show::new(plain).step(1.5));
    assert_refused("tracks: [{ type: signal, clips: [{ duration: 1 }] }]", &[], &["`clips`"]);
}

#[test]
fn named_eases_are_read_however_they_are_usually_spelled() {
    let cases = [
        ("Step", 0.0),
        ("smooth", 3.0 / 16.0 - 2.0 / 64.0),
        ("ease_in_quad", 1.0 / 16.0),
        ("quad_in", 1.0 / 16.0),
        ("easeOutCubic", 1.0 - 27.0 / 64.0),
        ("in-out-sine", (1.0 - 0.5_f64.sqrt()) / 2.0),
        ("[0.25, 0.25, 0.75, 0.75]", 0.25),
    ];
    for (ease, expected) in cases {
        let keys = format!("[{{ time: 0, value: 0, ease: {ease} }}, {{ time: 1, value: 1 }}]");
        let text = format!("tracks: [{{ type: property, property: fade, keys: {keys} }}]");
        assert_like(&sample(&load(&text, &[]), "/properties/fade", &[0.25]), json!([expected]));
    }
}

#[test]
fn an_animations_duration_sets_its_period_and_a_clip_may_refuse_its_loop() {
    let text = "
animations:
  cut: { duration: 1, loop: true, channels: [{ property: x, keys: [{ time: 0, value: 0 }, { time: 2, value: 2 }] }] }
actors: { hero: { properties: { x: 0 } } }
tracks:
  - type: animation
    actor: hero
    clips: [{ animation: cut, duration: 3 }, { animation: cut, duration: 3, loop: false }]";
    let found = sample(&load(text, &[]), "/actors/hero/properties/x", &[1.5, 5.5]);
    assert_like(&found, json!([0.5, 1]));
}

#[test]
fn a_reversed_clip_plays_the_rest_of_its_source_backward_at_its_speed() {
    let clip = "{ animation: slide, clip_in: 0.5, speed: 2, reverse: true }";
    let sequence =
        load(&format!("{CAST}tracks: [{{ type: animation, actor: hero, clips: [{clip}] }}]"), &[]);
    assert_eq!(sequence.duration(), at(0.75));
    let found = sample(&sequence, "/actors/hero/properties/x", &[0.0, 0.25, 0.75]);
    assert_like(&found, json!([2, 1.5, 0.5]));
}

#[test]
fn an_origin_frames_a_from_and_root_motion_without_one_begins_where_the_actor_stands() {
    let walked = |from: &str| {
        let clip = format!("{{ animation: stride, duration: 2, from: {from} }}");
        let track =
            format!("{{ type: animation, actor: hero, root_motion: root, clips: [{clip}] }}");
        let sequence = load(&format!("{CAST}origin: gate\ntracks: [{track}]"), &[]);
        sample(&sequence, "/actors/hero/position", &[0.0, 2.0])
    };
    assert_like(&walked(""), json!([[1, 0, 1], [1, 0, 3]]));
    // The gate's +Z is the world's +X.
    let from = "{ position: [0, 0, 1], rotation: [0, 0, 0] }";
    assert_like(&walked(from), json!([[11, 0, 0], [13, 0, 0]]));
}

#[test]
fn an_origin_frames_a_cameras_keyed_place_and_not_its_declared_one() {
    let text = "
origin: { position: [10, 0, 0], rotation: [0, 90, 0] }
actors: { fixed: { position: [0, 1, 4] }, keyed: }
tracks:
  - { type: camera, clips: [{ actor: fixed, duration: 1 }, { actor: keyed, duration: 1 }] }
  - { type: property, actor: keyed, property: position, keys: [{ time: 0, value: [0, 1, 4] }] }";
    let found = sample(&load(text, &[]), "/camera/position", &[0.0, 1.0]);
    assert_like(&found, json!([[0, 1, 4], [14, 1, 0]]));
}

#[test]
fn an_include_brings_animations_with_paths_relative_to_itself_and_labels_in_our_frames() {
    let cast = "labels: { hit: 30f }\nanimations: { go: { file: ../hero.glb, index: 0 } }";
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("parts")).unwrap();
    std::fs::write(path("parts/cast.yaml"), cast).unwrap();
    std::fs::copy(timeline_fixtures::path("assets/character.glb"), path("hero.glb")).unwrap();
    let text = "
fps: 30
include: [parts/cast.yaml]
actors: { hero: { model: hero.glb } }
tracks: [{ type: animation, actor: hero, clips: [{ animation: go, start: hit }] }]";
    std::fs::write(path("main.yaml"), text).unwrap();
    let sequence = timeline_tracks::Sequence::load(path("main.yaml")).unwrap();
    let clips = sample(&sequence, "/tracks/0/clips", &[0.99, 1.25]);
    assert_like(&clips, json!([[], [{ "name": "go", "local_time": 0.25 }]]));
}

#[test]
fn a_continue_leaves_a_wait_that_the_playhead_has_only_just_come_to() {
    let waits = |times: [u8; 2]| {
        let [a, b] = times.map(|time| format!("{{ type: wait, time: {time} }}"));
        format!("duration: 4\ntracks: [{{ type: signal, markers: [{a}, {b}] }}]")
    };
    let cases = [
        (waits([0, 3]), "[{ at: 0, do: continue }, { at: 3, do: continue }]", 4.0),
        (waits([1, 1]), "[{ at: 2, do: continue }, { at: 2, do: continue }]", 5.0),
        (
            waits([2, 3]),
            "[{ at: 1, do: seek, to: 2 }, { at: 1, do: continue }, { at: 2, do: continue }]",
            3.0,
        ),
    ];
    for (text, script, length) in cases {
        let mut show = scripted(&text, script);
        assert_eq!(show.0.length().unwrap(), at(length), "{script}");
        assert_eq!(events(&show.step(length)), ["wait", "wait", "finished"], "{script}");
    }
}

#[test]
fn a_load_inside_a_wait_gives_back_the_rest_of_its_timeout() {
    let text =
        "duration: 4\ntracks: [{ type: signal, markers: [{ type: wait, time: 1, timeout: 2 }] }]";
    let mut show = scripted(text, "[{ at: 2, do: save }, { at: 4, do: load }]");
    assert_like(&show.step(4.5), json!({ "clock": 4.5, "time": 1, "state": "waiting" }));
    assert_like(&show.step(1.0), json!({ "clock": 5.5, "time": 1.5, "state": "playing" }));
}

#[test]
fn footsteps_and_travel_follow_the_playhead_on_a_track_that_runs_through_a_wait() {
    let text = format!(
        "{CAST}
tracks:
  - type: animation
    actor: hero
    root_motion: root
    through_waits: true
    clips: [{{ animation: stride, duration: 2 }}]
    markers: [{{ type: wait, time: 1, timeout: 2 }}]"
    );
    let (mut watched, mut skipped) =
        (scripted(&text, "[]"), scripted(&text, "[{ at: 0, do: skip }]"));
    for frame in [watched.step(4.0), skipped.step(0.0)] {
        assert_eq!(events(&frame), ["step", "wait", "step", "finished"]);
        assert_like(&frame["actors"]["hero"]["position"], json!([1, 0, 3]));
    }
}

#[test]
fn a_kept_limb_is_left_only_by_a_clip_that_is_active_at_the_release() {
    let hand = |duration: u8| {
        let text = format!(
            "
wrap: none
duration: 2
actors:
  arm:
    nodes:
      - {{ name: shoulder }}
      - {{ name: elbow, parent: shoulder, position: [1, 0, 0] }}
      - {{ name: hand, parent: elbow, position: [1, 0, 0] }}
tracks:
  - {{ type: ik, actor: arm, node: hand, on_finish: keep, clips: [{{ target: [1, 1, 0], duration: {duration} }}] }}"
        );
        Show::new(&text).step(3.0)["actors"]["arm"]["nodes"][2]["world_position"].clone()
    };
    assert_like(&hand(2), json!([1, 1, 0]));
    assert_like(&hand(1), json!([2, 0, 0]));
}

#[test]
fn each_limit_is_inclusive_and_what_lies_past_it_is_refused_by_name() {
    let clip = |keys: &str| {
        format!(
            "{CAST}tracks: [{{ type: animation, actor: hero, clips: [{{ animation: slide, {keys} }}] }}]"
        )
    };
    let cases = [
        ("fps: 10000".to_owned(), "fps: 10001".to_owned(), "at most 10,000"),
        ("duration: 315360000".to_owned(), "duration: 316000000".to_owned(), "10 years"),
        (clip("speed: 1000"), clip("speed: 1000.5"), "0.001 to 1000"),
        (clip("speed: 0.001"), clip("speed: 0.0009"), "0.001 to 1000"),
        (clip("duration: 0"), clip("duration: -1f"), "negative"),
    ];
    for (within, past, name) in cases {
        load(&within, &[]);
        assert_refused(&past, &[], &[name]);
    }
}
