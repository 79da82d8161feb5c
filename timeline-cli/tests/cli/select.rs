use serde_json::json;

use crate::run::run;

const DOOR: &str = "
actors: { door: { nodes: [{ name: hinge, position: [0.1, 0, 0] }, { name: knob }] } }
tracks: [{ type: subtitle, clips: [{ text: Knock, start: 1, end: 2 }] }]";

#[test]
fn eval_prints_only_what_is_selected() {
    let ran = run(
        &["eval", "-", "--at", "1", "--select", "door.hinge.position", "--select", "state"],
        DOOR,
    );
    let door = json!({ "nodes": [{ "name": "hinge", "position": [0.1, 0.0, 0.0] }] });
    assert_eq!(
        ran.json(),
        [json!({ "clock": 1.0, "time": 1.0, "state": "playing", "actors": { "door": door } })]
    );
}

#[test]
fn part_that_only_some_frames_have_can_be_selected() {
    let frames = run(&["eval", "-", "--step", "0.5", "--select", "subtitles.*.text"], DOOR).json();
    let shown: Vec<_> = frames.iter().map(|frame| frame.get("subtitles").is_some()).collect();
    assert_eq!(shown, [false, false, true, true, true]);
}

#[test]
fn selection_that_matches_nothing_prints_no_frames_and_suggests_a_path() {
    let ran = run(&["eval", "-", "--select", "actors.dor"], DOOR);
    assert_eq!((ran.status, ran.out.as_str()), (1, ""));
    assert!(ran.err.contains("did you mean `actors.door`?"), "{}", ran.err);
}
