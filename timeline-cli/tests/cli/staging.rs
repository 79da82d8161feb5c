//! Marks, shots, faces, parts, lights and parameters, as the commands show them.

use std::fs;

use serde_json::json;

use crate::run::run_in;

const SCENE: &str = "
parameters: { name: Rhea }
marks: { door: [0, 0, 3] }
actors:
  hero: { model: hero.glb, hide: [left_hand] }
  torch: { light: { intensity: 20 } }
  cam: { camera: { frame: { actor: hero, size: close } } }
tracks:
  - { type: move, actor: hero, clips: [{ to: door, animation: walk, duration: 2 }] }
  - { type: property, actor: hero, property: morph.smile, clips: [{ value: 0.5, duration: 2 }] }
  - { type: camera, clips: [{ actor: cam, duration: 2 }] }
  - { type: shake, clips: [{ strength: 1, duration: 2 }] }
  - { type: subtitle, clips: [{ text: 'Hello, {name}.', duration: 2, if: name != nobody }] }
";

fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(timeline_fixtures::path("assets/character.glb"), folder.path().join("hero.glb"))
        .unwrap();
    fs::write(folder.path().join("old.yaml"), SCENE).unwrap();
    folder
}

#[test]
fn info_and_explain_know_the_names() {
    let folder = project();
    let info = &run_in(&folder, &["info", "old.yaml", "--format", "json"], "").json()[0];
    assert_eq!(
        (&info["actors"][0]["hide"], &info["actors"][1]["light"]),
        (&json!(["left_hand"]), &json!("point"))
    );
    assert_eq!(info["actors"][0]["morph_targets"][5], "blink");
    assert!(run_in(&folder, &["info", "hero.glb"], "").out.contains("  smile\n"));
    let out = run_in(&folder, &["explain", "old.yaml", "--at", "1", "hero.morph.smile"], "").out;
    assert!(out.starts_with("hero/body.morph.smile = 0.5\n"), "{out}");
}

#[test]
fn a_change_to_any_of_them_fails_the_snapshot_and_shows_in_a_diff() {
    let folder = project();
    assert_eq!(run_in(&folder, &["test", "old.yaml", "--update"], "").status, 0);
    for (from, to) in [
        ("name: Rhea", "name: Bo"),
        ("[0, 0, 3]", "[1, 0, 3]"),
        ("left_hand", "right_hand"),
        ("intensity: 20", "intensity: 10"),
        ("size: close", "size: full"),
        ("morph.smile", "morph.blink"),
        ("strength: 1", "strength: 2"),
        ("name != nobody", "name == nobody"),
    ] {
        fs::write(folder.path().join("new.yaml"), SCENE).unwrap();
        fs::write(folder.path().join("old.yaml"), SCENE.replace(from, to)).unwrap();
        let diff = run_in(&folder, &["diff", "old.yaml", "new.yaml", "--exit-code"], "");
        let test = run_in(&folder, &["test", "old.yaml"], "");
        assert!(
            diff.status == 1 && diff.err.is_empty() && test.out.contains("differs"),
            "{to}: {diff:?}\n{test:?}"
        );
    }
}
