//! `timeline import`, and `render` to glTF.

use crate::run::run_in;

#[test]
fn an_import_passes_check_and_writes_over_nothing_without_force() {
    let folder = tempfile::tempdir().unwrap();
    let file = timeline_fixtures::path("../tests/unity/Assets/Intro.playable");
    let import = |more: &[&str]| {
        run_in(
            &folder,
            &[&["import", file.to_str().unwrap(), "-o", "intro.yaml"], more].concat(),
            "",
        )
    };
    let first = import(&[]);
    assert_eq!(first.status, 0, "{}", first.err);
    assert!(
        first.err.contains("animation `Open`: it is a placeholder")
            && first.err.contains("wrote `intro.yaml`"),
        "{}",
        first.err
    );
    assert_eq!(run_in(&folder, &["check", "intro.yaml"], "").status, 0);

    std::fs::write(folder.path().join("intro.yaml"), "# mine").unwrap();
    let refused = import(&[]);
    assert!(refused.status == 1 && refused.err.contains("already exists"), "{}", refused.err);
    assert_eq!(std::fs::read_to_string(folder.path().join("intro.yaml")).unwrap(), "# mine");
    assert_eq!(import(&["--force"]).status, 0);
    assert_eq!(run_in(&folder, &["eval", "intro.yaml", "--at", "end"], "").json()[0]["time"], 4.0);
}

#[test]
fn a_rendered_glb_is_a_model_with_one_animation_of_the_span() {
    let folder = tempfile::tempdir().unwrap();
    let demo = timeline_fixtures::path("demo.yaml");
    let ran = run_in(
        &folder,
        &["render", demo.to_str().unwrap(), "-o", "demo.glb", "--from", "1", "--to", "3"],
        "",
    );
    assert_eq!(ran.status, 0, "{}", ran.err);
    let info = run_in(&folder, &["info", "demo.glb", "--format", "json"], "");
    let animations = &serde_json::from_str::<serde_json::Value>(&info.out).unwrap()["animations"];
    assert_eq!(
        (animations.as_array().unwrap().len(), &animations[0]["duration"]),
        (1, &2.0.into())
    );
}
