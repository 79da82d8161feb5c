//! Real models against poses that three.js gave for them.

use std::path::Path;

use serde_json::Value;
use timeline_core::Time;
use timeline_tracks::files::gltf;
use timeline_tracks::scene::{Actor, Pose, Scene};
use timeline_tracks::tracks::animation::{AnimationDriver, Model, play_mixer};

pub fn load(path: &Path) -> Model {
    let bytes = std::fs::read(path).unwrap();
    gltf::read(&bytes, |buffer| std::fs::read(path.with_file_name(buffer)))
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Runs `check` on every model, with its name and its expected values.
fn each_model(mut check: impl FnMut(&str, &Model, &Value)) {
    let shared = timeline_tests::shared();
    let mut models = 0;
    for entry in std::fs::read_dir(shared.join("corpus/gltf")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension != "bin") {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let text = std::fs::read(shared.join(format!("corpus/gltf-expected/{name}.json")));
            check(name, &load(&path), &serde_json::from_slice(&text.unwrap()).unwrap());
            models += 1;
        }
    }
    assert!(models >= 18);
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn numbers(value: &Value) -> Vec<f32> {
    list(value).iter().map(|number| number.as_f64().unwrap() as f32).collect()
}

fn time(value: &Value) -> Time {
    Time::from_secs_f64(value.as_f64().unwrap())
}

fn assert_pose(pose: &Pose, expected: &Value, model: &str, what: &str) {
    let expected = list(expected);
    assert_eq!(pose.rig().nodes().len(), expected.len());
    let mut matrices = vec![Default::default(); expected.len()];
    pose.write_matrices(&mut matrices);
    let world = expected.iter().flat_map(|node| numbers(&node["world"]));
    let extent = world.fold(1.0, |largest, coordinate| coordinate.abs().max(largest));
    // This model's keys are not of unit length.
    let turn = if model == "Animation_SamplerType_01" { 1e-3 } else { 1e-4 };
    for (index, node) in expected.iter().enumerate() {
        let close = |key: &str, found: &[f32], wanted: &[f32], tolerance: &dyn Fn(f32) -> f32| {
            let fits = found.len() == wanted.len()
                && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= tolerance(*b));
            assert!(fits, "{model} {what}, node {index} {key}: {found:?} is not {wanted:?}");
        };
        let (local, relative) = (pose.local(index), |value: f32| 1e-4 * value.abs().max(1.0));
        close("t", &local.position.to_array(), &numbers(&node["t"]), &relative);
        close("s", &local.scale.to_array(), &numbers(&node["s"]), &relative);
        close("weights", pose.morph(index), &numbers(&node["weights"]), &relative);
        let wanted = timeline_tracks::glam::Quat::from_slice(&numbers(&node["r"])).normalize();
        let wanted = if wanted.dot(local.rotation) < 0.0 { -wanted } else { wanted };
        close("r", &local.rotation.to_array(), &wanted.to_array(), &|_| turn);
        if node.get("world").is_some() {
            let found = matrices[index].w_axis.truncate().to_array();
            close("world", &found, &numbers(&node["world"]), &|_| 1e-4 * extent);
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn names_rest_poses_and_durations_match() {
    each_model(|name, model, expected| {
        let names: Vec<Value> = model.rig().nodes().iter().map(|node| node.name().into()).collect();
        assert_eq!(names, list(&expected["nodes"]), "{name}");
        assert_pose(&Pose::rest(model.rig()), &expected["rest"], name, "at rest");
        let animations =
            list(expected.get("pointer_animations").unwrap_or(&expected["all_animations"]));
        assert_eq!(model.animations().len(), animations.len(), "{name}");
        for (clip, wanted) in model.animations().iter().zip(animations) {
            assert_eq!(clip.name(), wanted["name"], "{name}");
            let error = (clip.duration() - time(&wanted["duration"])).as_secs_f64().abs();
            assert!(error <= 1e-5, "{name} {} lasts {}", clip.name(), clip.duration());
        }
    });
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn sampled_poses_match_pointer_channels_included() {
    each_model(|name, model, expected| {
        for animation in list(expected.get("pointer_animations").unwrap_or(&expected["animations"]))
        {
            let clip = &model.animations()[animation["index"].as_u64().unwrap() as usize];
            let bound = clip.bind(model.rig()).unwrap();
            assert_eq!(bound.unmatched(), []);
            for sample in list(&animation["samples"]) {
                let mut pose = Pose::rest(model.rig());
                bound.sample(time(&sample["time"]), &mut pose);
                assert_pose(
                    &pose,
                    &sample["nodes"],
                    name,
                    &format!("{} at {}", clip.name(), sample["time"]),
                );
            }
        }
    });
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn blends_of_two_animations_match() {
    let mut blends = 0;
    each_model(|name, model, expected| {
        for blend in list(&expected["blends"]) {
            let clip = |key: &str| &model.animations()[blend[key].as_u64().unwrap() as usize];
            let weight = blend["weight_b"].as_f64().unwrap() as f32;
            let mut scene = Scene::new();
            let actor = scene.add(Actor::new(name, model.rig().clone()));
            let clips = [(clip("index_a"), 1.0 - weight), (clip("index_b"), weight)];
            let (mut graph, mixer) = play_mixer(clips, actor).unwrap();
            for (port, key) in ["time_a", "time_b"].into_iter().enumerate() {
                let node = graph.node(mixer).unwrap().input(port).unwrap().node().playable();
                graph.node_mut(node).unwrap().set_time(time(&blend[key]));
            }
            graph.evaluate(Time::ZERO).unwrap();
            AnimationDriver::new().pose(&mut scene, graph.outputs(), Time::ZERO);
            let what = format!("{} with {} at {weight}", blend["a"], blend["b"]);
            assert_pose(scene.get(actor).unwrap().pose(), &blend["nodes"], name, &what);
            blends += 1;
        }
    });
    assert!(blends > 0);
}
