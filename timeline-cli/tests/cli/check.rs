use std::fs;

use serde_json::{Value, json};

use crate::run::{run, run_in};

const LATE: &str = "duration: 1\ntracks: [{ type: signal, markers: [{ time: 2 }] }]";

#[test]
fn every_fixture_is_free_of_errors_and_warnings() {
    let ran = run(&["check", ".", "--deny-warnings"], "");
    assert_eq!(ran.status, 0, "{}", ran.err);
}

#[test]
fn warning_fails_only_when_denied() {
    assert_eq!(run(&["check", "-"], LATE).status, 0);
    assert_eq!(run(&["check", "-", "--deny-warnings"], LATE).status, 1);
}

#[test]
fn json_report_has_the_place_the_cause_and_the_hint() {
    let ran = run(&["check", "-", "absent.yaml", "--format", "json"], "fps: 30\nwarp: loop");
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let expected = json!({
        "file": "<stdin>", "line": 2, "column": 1, "path": "warp", "severity": "error",
        "message": "unknown key `warp`", "hint": "did you mean `wrap`?", "chain": [],
    });
    assert_eq!((&report["errors"], &report["diagnostics"][0]), (&json!(2), &expected));
    assert_eq!(report["diagnostics"][1]["message"], "file not found: `absent.yaml`");
}

#[test]
fn folder_is_searched_without_its_scripts_and_snapshots() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a b/one.YML", "fps: 30"),
        ("two.yaml", "fps: 30"),
        ("two.script.yaml", "[]"),
        ("snapshots/two.yaml", "[]"),
    ];
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    assert_eq!(run_in(&folder, &["check", "."], "").err, "checked 2 files: ok\n");
    fs::create_dir(folder.path().join("empty")).unwrap();
    assert_eq!(run_in(&folder, &["check", "empty"], "").status, 1);
}

#[test]
fn control_characters_of_a_file_never_reach_the_terminal() {
    let bad = run(&["check", "-"], "\"\\e[2J\\x9b\": 1");
    let good = run(&["info", "-"], "name: \"\\e[2J\\x9b\"");
    let json = run(&["info", "-", "--format", "json"], "name: \"\\e[2J\\x9b\"");
    assert_eq!(json.json()[0]["name"], "\u{1b}[2J\u{9b}");
    for text in [bad.err, good.out, json.out] {
        assert!(text.contains("[2J") && !text.contains(['\u{1b}', '\u{9b}']), "{text:?}");
    }
}

#[test]
fn model_that_no_track_names_is_scenery_and_not_unused() {
    let model = timeline_fixtures::path("assets/character.glb");
    let text = format!(
        "actors: {{ statue: {{ model: {model:?} }}, spare: }}
tracks: [{{ type: signal, markers: [{{ name: a, time: 1 }}] }}]"
    );
    let sequence = timeline_tracks::Sequence::from_yaml(&text).unwrap();
    let warnings = sequence.warnings().to_string();
    assert!(
        warnings.contains("actor `spare`") && !warnings.contains("actor `statue`"),
        "{warnings}"
    );
}
