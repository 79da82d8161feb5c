//! What `test --promises` says of the pictures that shots give.

use super::{Project, assert_says};

/// The warnings about one shot of a hero at the origin, with another character at `other`.
fn warnings(camera: &str, other: &str) -> String {
    warnings_at("16/9", camera, other)
}

fn warnings_at(aspect: &str, camera: &str, other: &str) -> String {
    let text = format!(
        "
aspect: {aspect}
actors:
  hero: {{ model: character.glb }}
  other: {{ model: character.glb, {other} }}
  cam: {camera}
tracks: [{{ type: camera, clips: [{{ actor: cam, duration: 1f }}] }}]"
    );
    let project = Project::new(&[("a.yaml", &text)]);
    project.write(
        "character.glb",
        std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap(),
    );
    let ran = project.test(&["--promises", "--filter", "promises"], 0);
    ran.err.lines().filter(|line| line.starts_with("warning: a.yaml: shot")).collect()
}

const ON_HEAD: &str =
    "{ position: [0, 1.6, 4], camera: { fov: 20, look_at: { actor: hero, node: head } } }";

#[test]
fn subject_behind_another_actor_is_reported_and_one_beside_it_is_not() {
    assert_says(
        &warnings(ON_HEAD, "position: [0, 0, 3]"),
        &["its subject `hero` is mostly hidden by actor `other`"],
    );
    assert_eq!(warnings(ON_HEAD, "position: [0.3, 0, 3]"), "");
    assert_eq!(warnings(ON_HEAD, "position: [0, 0, 3], active: false"), "");
}

#[test]
fn camera_that_misses_its_subject_or_is_inside_a_mesh_is_reported() {
    let aside = "{ position: [0, 1, 4], camera: { fov: 20, look_at: { actor: hero, position: [9, 0, 0] } } }";
    assert_says(&warnings(aside, "position: [9, 0, 0]"), &["its subject `hero` is out of frame"]);
    assert_says(
        &warnings("{ position: [0, 1, -4] }", "position: [1, 0, 0]"),
        &["no actor is in frame"],
    );
    assert_says(
        &warnings(ON_HEAD, "position: [0, -4.4, 4], scale: 5"),
        &["the camera is inside actor `other`"],
    );
}

#[test]
fn a_shot_is_judged_in_the_shape_that_it_is_composed_for() {
    // At 10 m this lens sees 2.7 m up, so 1.5 m to the side at 9/16, 4.8 m at 16/9 and 10.7 m at 4.
    let aside = |x: f32| format!("{{ position: [{x}, 1, 10], camera: {{ fov: 30 }} }}");
    let is_empty =
        |aspect, x| warnings_at(aspect, &aside(x), "active: true").contains("no actor is in frame");
    assert_eq!([is_empty("16/9", 3.5), is_empty("9/16", 3.5)], [false, true]);
    assert_eq!([is_empty("16/9", 8.0), is_empty("4", 8.0)], [true, false]);
}
