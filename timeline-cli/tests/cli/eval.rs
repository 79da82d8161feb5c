use serde::Deserialize;
use serde_json::Value;

use crate::run::{run, run_in};

/// A box that moves 1 m/s along x for 2 s.
const SLIDE: &str = "
fps: 2
labels: { middle: 1 }
animations:
  slide: { channels: [{ property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 2, value: [2, 0, 0] }] }] }
actors: { box: }
tracks:
  - type: animation
    name: \"two\\nlines: \\e\"
    actor: box
    placement: restore
    clips: [{ animation: slide }]
    markers: [{ name: 'true', time: middle, payload: [[1, 2], {}, a] }]";

fn column(arguments: &[&str], pointer: &str) -> Vec<f64> {
    let frames = run(&[&["eval", "-"], arguments].concat(), SLIDE).json();
    frames.iter().map(|frame| frame.pointer(pointer).unwrap().as_f64().unwrap()).collect()
}

#[test]
fn at_takes_every_spelling_of_a_time_in_the_order_given() {
    let arguments = ["--at", "end", "--at", "middle - 1f", "--at", "250ms"];
    assert_eq!(column(&arguments, "/actors/box/position/0"), [2.0, 0.5, 0.25]);
}

#[test]
fn run_has_a_frame_each_step_and_a_last_one_exactly_at_its_end() {
    assert_eq!(column(&[], "/clock"), [0.0, 0.5, 1.0, 1.5, 2.0]);
    assert_eq!(column(&["--step", "0.4", "--until", "middle"], "/clock"), [0.0, 0.4, 0.8, 1.0]);
}

#[test]
fn weight_scales_sampled_and_played_frames_alike() {
    assert_eq!(column(&["--weight", ".25", "--at", "1"], "/actors/box/position/0"), [0.25]);
    assert_eq!(
        column(&["--weight", ".25", "--step", "1"], "/actors/box/position/0"),
        [0.0, 0.25, 0.5]
    );
}

#[test]
fn yaml_holds_the_same_frames_as_json() {
    let yaml = run(&["eval", "-", "--format", "yaml"], SLIDE).out;
    let frames: Vec<_> = serde_yaml::Deserializer::from_str(&yaml)
        .map(|frame| Value::deserialize(frame).unwrap())
        .collect();
    assert_eq!(frames, run(&["eval", "-"], SLIDE).json());
    assert!(yaml.contains("position: [0.5, 0.0, 0.0]\n") && !yaml.contains('\u{1b}'));
}

#[test]
fn yaml_and_a_selection_have_every_event_of_a_frame() {
    let text = "tracks: [{ type: signal, markers: [{ name: a, time: 0 }, { name: b, time: 0, payload: { c: [1] } }] }]";
    let whole = &run(&["eval", "-"], text).json()[0];
    assert_eq!(whole["events"].as_array().unwrap().len(), 3);
    let yaml = run(&["eval", "-", "--format", "yaml"], text).out;
    assert_eq!(&serde_yaml::from_str::<Value>(&yaml).unwrap(), whole);
    assert_eq!(
        run(&["eval", "-", "--select", "events"], text).json()[0]["events"],
        whole["events"]
    );
}

#[test]
fn script_is_read_like_any_file_and_its_errors_have_their_lines() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("slide.yaml"),
        format!("{SLIDE}\ntests: [{{ name: a, script: slide.script.yaml }}]"),
    )
    .unwrap();
    let arguments = ["eval", "slide.yaml", "--script", "-", "--step", "1", "--until", "1"];
    let frames =
        run_in(&folder, &arguments, "\u{feff}- { at: '0.5 s', do: SEEK, to: middle }\r\n").json();
    assert_eq!(frames[1]["time"], 1.5);

    let bad = "- { at: 1, do: pause }\n- { at: 1, do: seek, to: midle }";
    std::fs::write(folder.path().join("slide.script.yaml"), bad).unwrap();
    for arguments in [&arguments[..], &["check", "slide.yaml"], &["check", "slide.script.yaml"]] {
        let ran = run_in(&folder, arguments, bad);
        assert!(
            ran.status == 1 && ran.err.contains(":2:26: error: unknown label `midle`"),
            "{ran:?}"
        );
    }
}

#[test]
fn bind_gives_an_actor_another_models_nodes() {
    let frame =
        &run(&["eval", "-", "--at", "1", "--bind", "box=assets/character.glb"], SLIDE).json()[0];
    assert!(
        frame["actors"]["box"]["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .any(|node| node["name"] == "left_hand")
    );
    let ran = run(&["eval", "-", "--bind", "bxo=assets/character.glb"], SLIDE);
    assert!(ran.status == 1 && ran.err.contains("did you mean `box`?"), "{ran:?}");
}

#[test]
fn wrong_option_exits_with_2_before_any_frame() {
    let calls: [&[&str]; 8] = [
        &["--at", "1", "--at", "midle"],
        &["--at", "-1"],
        &["--at", "1", "--step", "1"],
        &["--step", "0"],
        &["--until", "0,5"],
        &["--weight", "2"],
        &["--weight", "nan"],
        &["--script", "-"],
    ];
    for arguments in calls {
        let ran = run(&[&["eval", "-"], arguments].concat(), SLIDE);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{arguments:?}");
    }
}

#[test]
fn run_that_could_never_finish_or_has_too_many_frames_is_refused() {
    let endless = SLIDE.replace("name: 'true',", "type: jump, to: 0,");
    for (ran, cause) in [
        (run(&["eval", "-"], endless), "never finish"),
        (run(&["eval", "-", "--step", "1e-7"], SLIDE), "a million"),
    ] {
        assert!(ran.status == 1 && ran.out.is_empty() && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn label_on_the_clock_is_when_the_run_first_reaches_it() {
    let text = "
labels: { missed: 2, late: 6 }
tracks:
  - type: subtitle
    clips: [{ text: Go., start: late, duration: 1 }]
    markers: [{ type: jump, time: 1, to: 5 }]";
    let frames = run(&["eval", "-", "--until", "late + 0.5"], text).json();
    let last = frames.last().unwrap();
    assert_eq!([&last["clock"], &last["time"]], [2.5, 6.5]);

    let folder = tempfile::tempdir().unwrap();
    let render = |from| run_in(&folder, &["render", "-", "-o", "a.srt", "--from", from], text);
    assert_eq!(render("late - 0.5").status, 0);
    let cues = std::fs::read_to_string(folder.path().join("a.srt")).unwrap();
    assert_eq!(cues, "1\n00:00:00,500 --> 00:00:01,500\nGo.\n\n");
    assert!(render("missed").err.contains("the run never reaches"));
}
