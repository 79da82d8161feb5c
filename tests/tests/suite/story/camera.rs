//! Camera tracks: lenses, blends, layers and look-at.

use serde_json::json;
use timeline_tests::story::{Show, assert_like, assert_refused, at, load, sample};
use timeline_tracks::glam::Vec3;
use timeline_tracks::stage::Play;
use timeline_tracks::tracks::camera::CameraDriver;
use timeline_tracks::{Sequence, Stage};

/// A sequence with two cameras, and a camera track for each list of clips.
fn film(head: &str, tracks: &[&str]) -> Sequence {
    let tracks: Vec<_> =
        tracks.iter().map(|clips| format!("{{ type: camera, clips: [{clips}] }}")).collect();
    let text = format!(
        "{head}
actors:
  wide: {{ camera: {{ fov: 80 }} }}
  close: {{ position: [4, 0, 0], rotation: [0, 90, 0], camera: {{ fov: 40, near: 0.5 }} }}
tracks: [{}]",
        tracks.join(", ")
    );
    load(&text, &[])
}

#[test]
fn a_frames_camera_has_the_actor_its_place_and_its_lens() {
    let text = "
actors: { cam: { position: [1, 2, 3], camera: { fov: 35, f_stop: 2.8 } } }
tracks: [{ type: camera, clips: [{ actor: cam, end: 1 }] }]";
    let expected = r#"{"actor":"cam","position":[1.0,2.0,3.0],"rotation":[0.0,0.0,0.0,1.0],"fov":35.0,"near":0.1,"far":1000.0,"focus_distance":10.0,"f_stop":2.8,"weight":1.0,"shot":0}"#;
    assert_eq!(Show::new(text).step(0.5)["camera"].to_string(), expected);
}

#[test]
fn clips_that_meet_cut_and_a_gap_has_no_camera() {
    let sequence = film("duration: 4", &["{ actor: wide, end: 1 }, { actor: close, end: 2 }"]);
    let expected = json!([{ "actor": "wide", "fov": 80 }, { "actor": "close", "fov": 40 }, null]);
    assert_like(&sample(&sequence, "/camera", &[0.999, 1.0, 2.0]), expected);
}

#[test]
fn clips_that_overlap_blend_place_and_lens_at_full_weight() {
    let clips =
        "{ actor: wide, end: 5 }, { actor: close, start: 1, end: 6, ease_in: { curve: linear } }";
    let (sine, cosine) = (22.5_f64 / 2.0).to_radians().sin_cos();
    assert_like(
        &sample(&film("", &[clips]), "/camera", &[2.0, 3.0]),
        json!([
            { "actor": "wide", "position": [1, 0, 0], "rotation": [0, sine, 0, cosine], "fov": 70, "near": 0.2 },
            { "actor": "close", "fov": 60 },
        ]),
    );
    let times: Vec<_> = (0..600).map(|step| f64::from(step) / 100.0).collect();
    let weights = sample(&film("", &[clips]), "/camera/weight", &times);
    assert!(weights.as_array().unwrap().iter().all(|weight| *weight == 1.0));
}

#[test]
fn eases_fades_and_the_hosts_weight_change_the_weight_and_not_the_view() {
    let sequence =
        film("output_weight: { fade_out: 2 }", &["{ actor: close, end: 6, ease_in: 2 }"]);
    let view = |weight: f64| json!({ "position": [4, 0, 0], "fov": 40, "weight": weight });
    let found = sample(&sequence, "/camera", &[0.0, 1.0, 3.0, 5.0, 6.0]);
    assert_like(&found, [0.0, 0.5, 1.0, 0.5, 0.0].map(view).into_iter().collect());
    let mut show = Show::of(&sequence);
    show.director().set_host_weight(0.5, at(0.0)).unwrap();
    assert_like(&show.step(1.0)["camera"], view(0.25));
    show.director().stop_over(at(0.0));
    assert_eq!(show.frame()["camera"], json!(null));
}

#[test]
fn a_later_track_lies_over_an_earlier() {
    let tracks =
        ["{ actor: wide, end: 4 }", "{ actor: close, start: 1, end: 6, ease_in: 2, ease_out: 2 }"];
    assert_like(
        &sample(&film("", &tracks), "/camera", &[1.0, 2.0, 3.5, 5.0]),
        json!([
            { "actor": "wide", "fov": 80, "weight": 1 },
            { "fov": 60, "weight": 1 },
            { "actor": "close", "fov": 40, "weight": 1 },
            { "actor": "close", "fov": 40, "weight": 0.5 },
        ]),
    );
}

#[test]
fn a_higher_director_lies_over_a_lower_by_its_weight() {
    let mut stage = Stage::new();
    let high = film("output_weight: 0.5", &["{ actor: close, end: 4 }"]);
    let high = stage.play_with(&high, &Play::new().priority(1)).unwrap();
    stage.play(&film("output_weight: 0.5", &["{ actor: wide, end: 4 }"])).unwrap();
    let view = |stage: &mut Stage| {
        stage.advance(at(1.0));
        *stage.driver::<CameraDriver>().unwrap().view().unwrap()
    };
    let over = view(&mut stage);
    assert_eq!((over.actor(), over.weight()), (stage.actor_id("close").unwrap(), 0.75));
    assert!((over.lens().fov - (40.0 * 2.0 + 80.0) / 3.0).abs() < 1e-4);

    stage.set_priority(high, -1).unwrap();
    let under = view(&mut stage);
    assert_eq!(under.actor(), stage.actor_id("wide").unwrap());
    assert_ne!(under.shot(), over.shot());
}

#[test]
fn lens_numbers_are_keyed_as_properties_even_on_an_actor_with_no_camera_key() {
    let text = "
actors: { cam: }
tracks:
  - { type: property, actor: cam, property: fov, clips: [{ value: 20, end: 4, ease_in: 4 }] }
  - { type: camera, clips: [{ actor: cam, end: 4 }] }";
    assert_like(&sample(&load(text, &[]), "/camera/fov", &[0.0, 2.0]), json!([60, 40]));
}

#[test]
fn look_at_faces_a_point_an_actor_or_a_node_as_it_moves_and_stays_level() {
    let cases = [
        ("[0, 5, 0]", Vec3::new(0.0, 5.0, 0.0)),
        ("hero", Vec3::new(3.0, 0.0, 0.0)),
        ("{ actor: hero, node: head, position: [0, 0, 1] }", Vec3::new(3.0, 2.0, 1.0)),
        ("[1, 9, 4]", Vec3::new(1.0, 9.0, 4.0)),
    ];
    for (look_at, target) in cases {
        let mut show = Show::new(&format!(
            "
actors:
  cam: {{ position: [1, 1, 4], camera: {{ look_at: {look_at} }} }}
  hero: {{ nodes: [{{ name: head, position: [0, 2, 0] }}] }}
tracks:
  - {{ type: camera, clips: [{{ actor: cam, end: 4 }}] }}
  - {{ type: property, actor: hero, property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 4, value: [4, 0, 0] }}] }}"
        ));
        show.step(3.0);
        let view = show.0.stage().driver::<CameraDriver>().unwrap().view().unwrap();
        let forward = view.rotation() * Vec3::NEG_Z;
        assert!(forward.abs_diff_eq((target - view.position()).normalize(), 1e-5), "{look_at}");
        assert!((view.rotation() * Vec3::X).y.abs() < 1e-5, "{look_at}");
    }
}

#[test]
fn a_camera_on_a_node_follows_it_and_one_at_its_target_keeps_its_rotation() {
    let text = "
actors:
  crane:
    position: [1, 0, 0]
    nodes: [{ name: arm, position: [0, 3, 0], rotation: [0, 180, 0] }]
    camera: { node: arm, look_at: [1, 3, 0] }
tracks: [{ type: camera, clips: [{ actor: crane, end: 1 }] }]";
    assert_like(
        &Show::new(text).step(0.0)["camera"],
        json!({ "position": [1, 3, 0], "rotation": [0, 1, 0, 0] }),
    );
}

#[test]
fn a_models_camera_supplies_the_node_and_the_lens_that_are_not_written() {
    let model = r#"{ "asset": { "version": "2.0" },
        "nodes": [{ "name": "floor" }, { "camera": 0, "translation": [0, 2, 5] }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.25, "zfar": 80 } }] }"#;
    let text = "
actors: { set: { model: set.gltf, position: [1, 0, 0], camera: { far: 50 } } }
tracks: [{ type: camera, clips: [{ actor: set, end: 1 }] }]";
    let expected =
        json!([{ "position": [1, 2, 5], "fov": 0.5_f64.to_degrees(), "near": 0.25, "far": 50 }]);
    assert_like(&sample(&load(text, &[("set.gltf", model)]), "/camera", &[0.0]), expected);
}

#[test]
fn there_is_no_view_once_the_cameras_actor_is_removed() {
    let mut show = Show::of(&film("", &["{ actor: wide, end: 4 }"]));
    show.0.stage_mut().remove_actor("wide").unwrap();
    assert_eq!(show.step(1.0)["camera"], json!(null));
}

#[test]
fn mistakes_are_named_once_with_their_place() {
    let cases: [(&str, &[&str]); 9] = [
        ("camera: { fov: 180 }", &["main.yaml:1:", "below 180"]),
        ("camera: { near: 0 }", &["`near` must be above 0"]),
        ("camera: { near: 5, far: 5 }", &["`far` must lie beyond `near`"]),
        ("camera: { fvo: 30 }", &["`fov`"]),
        ("camera: { look_at: nobody }", &["unknown actor `nobody`"]),
        ("camera: { look_at: cam }", &["cannot look at itself"]),
        ("camera: { node: lens }", &["unknown node `lens`"]),
        ("camera: { fov: 30 }, properties: { fov: 40 }", &["another value under `properties`"]),
        ("properties: { far: true }", &["a camera's `far` is a number"]),
    ];
    for (keys, parts) in cases {
        let tracks = "[{ type: camera, clips: [{ actor: cam, end: 1 }, { actor: cam, end: 2 }] }]";
        assert_refused(&format!("actors: {{ cam: {{ {keys} }} }}\ntracks: {tracks}"), &[], parts);
    }
}
