use serde_json::{Value, json};

use super::{Excerpt, Selection};

fn frame() -> Value {
    json!({
        "clock": 1, "time": 2, "lap": 0, "camera": null, "events": [],
        "actors": {
            "door": { "active": true, "nodes": [{ "name": "Bone.001", "x": [1, 2], "y": 3 }, { "name": "hinge", "x": [4] }] },
            "fox": { "active": false, "nodes": [] },
        },
    })
}

fn picked(paths: &[&str]) -> Value {
    let (mut selection, mut frame) = (Selection::new(paths), frame());
    selection.apply(&mut frame);
    selection.check().unwrap();
    frame
}

fn refusal(path: &str) -> String {
    let mut selection = Selection::new([path]);
    selection.apply(&mut frame());
    selection.check().unwrap_err().to_string()
}

#[test]
fn selected_parts_keep_their_place_and_their_names() {
    assert_eq!(
        picked(&["actors.*.nodes.Bone.001.y", "events"]),
        json!({ "clock": 1, "time": 2, "events": [], "actors": { "door": { "nodes": [{ "name": "Bone.001", "y": 3 }] } } })
    );
    assert_eq!(picked(&[]), frame());
    assert_eq!(picked(&["*", "door.hinge"]), frame());
}

#[test]
fn actors_and_nodes_may_be_left_out_of_a_path() {
    let full = picked(&["actors.door.nodes.hinge.x"]);
    for short in ["door.hinge.x", "actors.door.hinge.x", "door.nodes.1.x", " door.nodes.hinge.x "] {
        assert_eq!(picked(&[short]), full, "{short}");
    }
    assert_eq!(picked(&["door.*.x"]), picked(&["door.nodes.*.x"]));
}

#[test]
fn path_that_matches_nothing_is_refused_with_the_nearest_one() {
    assert_eq!(
        refusal("actors.dor.active"),
        "the selection `actors.dor.active` matches nothing\nhint: did you mean `actors.door.active`?"
    );
    assert!(refusal("camra").ends_with("did you mean `camera`?"));
    assert!(refusal("door.hinje.x").ends_with("did you mean `door.hinge.x`?"));
    assert!(refusal("actors.wolf").ends_with("in place of `wolf`, expected one of `door`, `fox`"));
    assert!(refusal("camera.fov").ends_with("there is nothing inside `camera`"));
    for odd in ["", ".", "actors.", "é.é"] {
        assert!(refusal(odd).contains("matches nothing"));
    }
}

#[test]
fn path_needs_to_match_in_only_one_frame() {
    let mut selection = Selection::new(["camera.fov"]);
    for mut frame in [frame(), json!({ "camera": { "fov": 40 } }), frame()] {
        selection.apply(&mut frame);
    }
    assert_eq!(selection.check(), Ok(()));
}

#[test]
fn rounding_hides_noise_and_the_sign_of_zero_and_of_a_quaternion() {
    let rounded = |value| serde_json::to_string(&Excerpt(value).rounded().compact()).unwrap();
    let one =
        json!({ "position": [-1e-7, 0.300_000_01, 1e300], "rotation": [0.0, -1.0, 0.0, 1e-8] });
    let other =
        json!({ "position": [0.0, 0.299_999_98, 1e300], "rotation": [0.0, 1.0, 0.0, 1e-8] });
    assert_eq!(rounded(one), rounded(other.clone()));
    assert_eq!(rounded(other), r#"{"position":"0 0.3 1e+300","rotation":"0 1 0 0"}"#);
}
