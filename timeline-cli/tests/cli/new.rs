use std::{fs, path::Path};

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
