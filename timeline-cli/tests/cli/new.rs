use std::{fs, path::Path};

use serde_json::json;

use crate::run::{run, run_in};

fn assert_sound(folder: impl AsRef<Path>, file: &str) {
    let ran = run_in(folder, &["check", "--deny-warnings", file], "");
    assert_eq!(ran.status, 0, "{}", ran.err);
}

#[test]
fn starter_passes_check_and_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(&folder, &["new", "scenes/intro"], "").status, 0);
    assert_sound(&folder, "scenes/intro.yaml");
    fs::write(folder.path().join("scenes/intro.yaml"), "mine").unwrap();
    let ran = run_in(&folder, &["new", "scenes/intro.yaml"], "");
    assert!(ran.status == 1 && ran.err.contains("there already"), "{ran:?}");
    assert_eq!(fs::read(folder.path().join("scenes/intro.yaml")).unwrap(), b"mine");
    assert_eq!(fs::read_dir(folder.path().join("scenes")).unwrap().count(), 1);
}

#[test]
fn starter_finds_its_model_from_its_own_folder_whatever_the_names() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(
        timeline_fixtures::path("assets/character.glb"),
        folder.path().join("#1, the [hero].glb"),
    )
    .unwrap();
    assert_eq!(
        run_in(&folder, &["new", "a/b/null.yaml", "--model", "#1, the [hero].glb"], "").status,
        0
    );
    assert_sound(&folder, "a/b/null.yaml");
    let info = &run_in(&folder, &["info", "a/b/null.yaml", "--format", "json"], "").json()[0];
    assert_eq!(
        (&info["name"], &info["tracks"][0]["clips"][1]["name"]),
        (&"null".into(), &"run".into())
    );
}

#[test]
fn model_without_animations_gets_a_starter_and_a_bad_one_gets_none() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rock.gltf"), r#"{"asset":{"version":"2.0"},"nodes":[{}]}"#)
        .unwrap();
    fs::write(folder.path().join("bad.gltf"), "{").unwrap();
    assert_eq!(
        ["rock.gltf", "bad.gltf"].map(|model| run_in(&folder, &["new", model], "").status),
        [0, 1]
    );
    assert_sound(&folder, "rock.yaml");
    assert!(!folder.path().join("bad.yaml").exists());
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let out = run(&["completions", shell], "").out;
        assert!(out.contains("explain") && out.contains("deny-warnings"), "{shell}");
    }
}

#[test]
fn starter_gives_the_animator_an_idle_and_frames_the_model() {
    let folder = tempfile::tempdir().unwrap();
    let animations = ["Attack", "Sword_Idle", "Idle", "Walk"]
        .map(|name| serde_json::json!({ "name": name, "channels": [], "samplers": [] }));
    let model = serde_json::json!({ "asset": { "version": "2.0" }, "nodes": [{ "translation": [0, 90, 0] }], "animations": animations });
    fs::write(folder.path().join("giant.gltf"), model.to_string()).unwrap();
    assert_eq!(run_in(&folder, &["new", "giant.gltf"], "").status, 0);
    assert_sound(&folder, "giant.yaml");
    assert!(
        fs::read_to_string(folder.path().join("giant.yaml")).unwrap().contains("animator: Idle #")
    );
    let frame = &run_in(&folder, &["eval", "giant.yaml", "--at", "1"], "").json()[0];
    assert_eq!(
        (&frame["tracks"][0]["clips"][0]["name"], &frame["camera"]["position"][1]),
        (&"Walk".into(), &90.0.into())
    );
}

/// The starter around a model whose animations have these names and last these seconds.
fn starter_around(animations: &[(&str, f32)]) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let (mut numbers, mut accessors, mut entries) = (vec![0.0_f32; 6], Vec::new(), Vec::new());
    accessors.push(json!({ "bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3" }));
    for (name, seconds) in animations {
        entries.push(json!({
            "name": name,
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
            "samplers": [{ "input": accessors.len(), "output": 0 }],
        }));
        accessors.push(json!({ "bufferView": 0, "byteOffset": 4 * numbers.len(), "componentType": 5126, "count": 2, "type": "SCALAR" }));
        numbers.extend([0.0, *seconds]);
    }
    let bytes: Vec<u8> = numbers.iter().flat_map(|it| it.to_le_bytes()).collect();
    let model = json!({
        "asset": { "version": "2.0" }, "nodes": [{}], "animations": entries, "accessors": accessors,
        "buffers": [{ "uri": "keys.bin", "byteLength": bytes.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
    });
    fs::write(folder.path().join("keys.bin"), bytes).unwrap();
    fs::write(folder.path().join("hero.gltf"), model.to_string()).unwrap();
    assert_eq!(run_in(&folder, &["new", "hero.gltf"], "").status, 0);
    assert_sound(&folder, "hero.yaml");
    let text = fs::read_to_string(folder.path().join("hero.yaml")).unwrap();
    (folder, text)
}

fn duration(folder: &tempfile::TempDir) -> Option<f64> {
    run_in(folder, &["info", "hero.yaml", "--format", "json"], "").json()[0]["duration"].as_f64()
}

#[test]
fn starter_passes_over_poses_opens_on_its_own_camera_and_grows_with_what_is_added() {
    let (folder, text) =
        starter_around(&[("static", 0.1), ("idle", 1.0), ("walk", 0.5), ("jump", 0.5)]);
    assert!(text.contains("animation: jump") && !text.contains("static"), "{text}");
    let first = &run_in(&folder, &["eval", "hero.yaml", "--at", "0"], "").json()[0];
    assert_eq!((first["camera"]["weight"].as_f64(), duration(&folder)), (Some(1.0), Some(4.0)));
    let line = "  - { type: subtitle, clips: [{ text: Later, start: 5, duration: 2 }] }\n";
    fs::write(folder.path().join("hero.yaml"), text + line).unwrap();
    assert_sound(&folder, "hero.yaml");
    assert_eq!(duration(&folder), Some(7.0));
}

#[test]
fn starter_plays_the_whole_of_a_long_animation() {
    assert_eq!(duration(&starter_around(&[("dance", 8.5)]).0), Some(8.5));
    assert_eq!(duration(&starter_around(&[("idle", 9.0), ("nod", 1.0)]).0), Some(4.0));
}

#[test]
fn first_slips_are_answered_with_what_to_type() {
    let (folder, text) = starter_around(&[("dance", 1.0)]);
    let slip = text.replace("animation: dance", "animation: Waving.FBX");
    fs::write(folder.path().join("slip.yaml"), slip).unwrap();
    for (arguments, hint) in [
        (&["play", "hero.gltf"][..], "`timeline new hero.gltf`"),
        (&["edit", "hero.gltf"], "`timeline new hero.gltf`"),
        (&["new", "hero.gltf"], "give another name"),
        (&["diff", "hero.yaml"], "`timeline diff --rev HEAD`"),
        (&["check", "slip.yaml"], "`walk: { file: Waving.FBX }`"),
    ] {
        let ran = run_in(&folder, arguments, "");
        assert!(ran.status != 0 && ran.err.contains(hint), "{ran:?}");
    }
    let git = std::process::Command::new("git").args(["init", "-q"]).current_dir(&folder).status();
    if git.is_ok() {
        let ran = run_in(&folder, &["diff", "--rev", "HEAD"], "");
        assert!(ran.err.contains("nothing has been committed yet"), "{ran:?}");
    }
}
