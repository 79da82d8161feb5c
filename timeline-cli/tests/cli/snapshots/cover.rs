//! What the default test covers, and what it lets pass.

use super::{Project, assert_says};

const STORY: &str = "
fps: 10
locale: en
duration: 6
include: cast.yaml
tracks:
  - type: subtitle
    clips:
      - { start: 2, duration: 2, text: { en: Agreed, fr: Oui } }
      - { start: 5, duration: 1, text: Bye }
    markers: [{ type: wait, name: ask, time: 1, timeout: 5, choices: { a: 2, b: 5 }, default: b }]
  - { type: custom, kind: rumble, clips: [{ duration: 6, data: { strength: 0.8 } }] }
  - type: property
    actor: lamp
    property: glow
    clips:
      - { start: 0, keys: [{ time: 0, value: 0, ease: linear }, { time: 1.5, value: 1 }] }
      - { start: 3, keys: [{ time: 0, value: 0 }, { time: 0.51, value: 0 }, { time: 0.52, value: 5 }, { time: 0.53, value: 0 }] }
";
const CAST: &str = "actors: { lamp: { position: [1, 0, 0], properties: { glow: 0 } } }";

fn story() -> Project {
    let project = Project::new(&[("story.yaml", STORY), ("cast.yaml", CAST)]);
    assert_eq!(project.test(&["--update"], 0).out, "created story.yaml\n1 test: 1 created\n");
    project
}

#[test]
fn edit_on_any_branch_in_any_locale_or_between_frames_fails_and_is_placed() {
    let project = story();
    for (from, to, words) in [
        ("Agreed", "No", "in the run with choice `a` at `ask`:"),
        ("Oui", "Non", "in the run with locale `fr`, choice `a` at `ask`:"),
        ("a: 2", "a: 2.5", "jump `ask`"),
        ("timeout: 5", "timeout: 4", "wait `ask`"),
        ("0.8", "0.7", "data, strength"),
        ("linear", "in_expo", "at 0.1 s: actor `lamp`, property `glow`"),
        ("value: 5", "value: 6", "actor `lamp`, property `glow` (playhead 3.52 s)"),
        ("    actor: lamp", "    through_waits: true\n    actor: lamp", "at 1.1 s: actor `lamp`"),
    ] {
        project.write("story.yaml", STORY.replace(from, to));
        assert_says(&project.test(&[], 1).out, &[words]);
    }
    project.write("story.yaml", STORY);
    project.write("cast.yaml", CAST.replace("[1,", "[2,"));
    assert_says(&project.test(&[], 1).out, &["actor `lamp` moves 1 m"]);
}

#[test]
fn edit_that_nobody_could_notice_passes_and_is_not_written() {
    let project = story();
    let before = project.read("snapshots/story.snap.yaml");
    for (from, to) in [
        ("fps: 10", "# A comment.\nfps: 10.0"),
        ("time: 1.5", "time: 1500ms"),
        ("value: 1 }", "value: 1.00009 }"),
        ("{ time: 1.5,", "{ time: 0.75, value: 0.5 }, { time: 1.5,"),
        ("locale: en\n", ""),
        ("text: Bye", "text: { en: Bye, de: Bye }"),
    ] {
        project.write("story.yaml", STORY.replace(from, to));
        assert_says(&project.test(&["--update"], 0).out, &["ok      story.yaml"]);
        assert_eq!(project.read("snapshots/story.snap.yaml"), before);
    }
}

#[test]
fn changed_asset_is_named_with_the_channel_and_the_time() {
    let model = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "lid" }],
        "buffers": [{ "uri": "box.bin", "byteLength": 48 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 12 }, { "buffer": 0, "byteOffset": 12, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "SCALAR", "min": [0], "max": [6] },
                      { "bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "animations": [{ "name": "open", "samplers": [{ "input": 0, "output": 1 }],
                         "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }] }"#;
    let scene = "{ actors: { box: { model: box.gltf } }, tracks: [{ type: animation, actor: box, clips: [{ animation: open }] }] }";
    let project = Project::new(&[("a.yaml", scene), ("box.gltf", model)]);
    let keys = |last: f32| {
        [0.0, 5.0, 6.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, last, 0.0].map(f32::to_le_bytes).concat()
    };
    project.write("box.bin", keys(2.0));
    project.test(&["--update"], 0);
    project.write("box.bin", keys(2.000_000_2));
    project.test(&[], 0);
    project.write("box.bin", keys(2.001));
    let words = ["`box.bin` has changed", "at 4 s: actor `box`, node `lid`, position, until 6 s"];
    assert_says(&project.test(&[], 1).out, &words);
    // An edit to the sequence as well must not hide it.
    project.write("a.yaml", scene.replace("open }", "open, start: 0 }"));
    assert_says(&project.test(&[], 1).out, &words);
}

#[test]
fn choices_past_the_limit_are_named_and_fail_nothing() {
    let choices: Vec<_> = (0..66).map(|index| format!("c{index}: 0.1")).collect();
    let wait =
        format!("{{ type: wait, time: 0, default: c0, choices: {{ {} }} }}", choices.join(", "));
    let text =
        format!("{{ fps: 2, duration: 0.1, tracks: [{{ type: signal, markers: [{wait}] }}] }}");
    let out = Project::new(&[("a.yaml", &text)]).test(&["--update", "--deny-warnings"], 0).out;
    assert_says(&out, &["note: not covered", "at most 64 routes", "`c64` at `wait`, choice `c65`"]);
}

#[test]
fn snapshot_of_version_1_guards_until_an_update_renews_it() {
    let old = "version: 1\nframes: [0]\nevents: [0: { type: finished }]\nchannels: { time: 0, lap: 0, state: finished, properties.fade: 1 }\n";
    let project =
        Project::new(&[("a.yaml", "properties: { fade: 2 }"), ("snapshots/a.snap.yaml", old)]);
    assert_says(&project.test(&[], 1).out, &["property `fade`"]);
    project.write("a.yaml", "properties: { fade: 1 }");
    assert_says(&project.test(&["--deny-warnings"], 0).out, &["note: the snapshot has version 1"]);
    assert_eq!(project.test(&["--update"], 0).out, "updated a.yaml\n1 test: 1 updated\n");
    assert_says(&project.read("snapshots/a.snap.yaml"), &["\nversion: 2\n"]);
    assert_eq!(project.test(&[], 0).out, "ok      a.yaml\n1 test: 1 passed\n");
}

#[test]
fn end_that_moves_by_less_than_the_tolerance_passes() {
    let scene = |end: &str| {
        format!(
            "{{ wrap: none, duration: {end}, actors: {{ a: }}, tracks: [{{ type: camera, clips: [{{ actor: a, end: end }}] }}] }}"
        )
    };
    let project = Project::new(&[("a.yaml", &scene("1.01"))]);
    project.test(&["--update"], 0);
    for (end, status) in [("1.009998", 0), ("1.01004", 0), ("1.011", 1)] {
        project.write("a.yaml", scene(end));
        project.test(&[], status);
    }
}
