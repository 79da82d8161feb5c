//! Scripts, and the runs that play them.

use timeline_tracks::animator::Parameter;
use timeline_tracks::files::yaml;
use timeline_tracks::stage::{Frame, Run, RunError, Script};
use timeline_tracks::{Sequence, Time};

const STORY: &str = "
duration: 6
labels: { impact: 4 }
actors: { door: }
tracks:
  - type: signal
    markers:
      - { name: first, time: 0 }
      - { name: middle, time: 2 }
      - { name: leap, type: jump, time: 3, to: 5, if: hurried }
      - { name: hit, time: impact }";

const QUESTION: &str = "
duration: 4
tracks:
  - type: signal
    markers:
      - { name: ask, type: wait, time: 1, choices: { stay: 1, leave: 3 }, default: leave }
      - { name: other, type: wait, time: 2, choices: { fine: 2 }, default: fine }";

fn script(sequence: &Sequence, text: &str) -> Result<Script, String> {
    let document = yaml::parse("host.script.yaml", text.as_bytes()).unwrap();
    Script::read(&document, sequence).map_err(|errors| errors.to_string())
}

fn run(sequence: &str, text: Option<&str>) -> Run {
    let sequence = Sequence::from_yaml(sequence).unwrap();
    Run::new(&sequence, text.map(|text| script(&sequence, text).unwrap())).unwrap()
}

fn frames(mut run: Run, step: f64) -> Vec<Frame> {
    run.frames(Some(Time::from_secs_f64(step)), None).unwrap().map(Result::unwrap).collect()
}

fn names(frame: &Frame) -> Vec<&str> {
    frame.events.iter().map(|event| event.name.as_deref().unwrap_or(event.kind)).collect()
}

fn length(sequence: &str, text: Option<&str>) -> Result<f64, String> {
    run(sequence, text).length().map(Time::as_secs_f64).map_err(|error| error.to_string())
}

#[test]
fn a_command_comes_after_the_markers_reached_and_before_the_frame() {
    let frames = frames(run(STORY, Some("- { at: 2, do: seek, to: impact }")), 1.0);
    assert_eq!(
        frames.iter().map(|frame| frame.time).collect::<Vec<_>>(),
        [0.0, 1.0, 4.0, 5.0, 6.0]
    );
    let events: Vec<_> = frames.iter().map(names).collect();
    assert_eq!(events, [vec!["first"], vec![], vec!["middle", "hit"], vec![], vec!["finished"]]);
}

#[test]
fn commands_at_zero_come_before_the_start_is_reached() {
    let frames = frames(
        run(STORY, Some("[{ at: 0, do: seek, to: end }, { at: 0, do: speed, value: -2 }]")),
        10.0,
    );
    assert_eq!(
        frames.iter().map(names).collect::<Vec<_>>(),
        [vec![], vec!["hit", "middle", "first", "finished"]]
    );
    assert_eq!(frames[1].clock, 3.0);
}

#[test]
fn commands_take_effect_inside_a_step_and_in_the_order_of_their_times() {
    let text = "[{ at: 1.75, do: resume }, { at: 0.25, do: pause }, { at: 1.75, do: set, parameter: hurried, value: true }]";
    let frames = frames(run(STORY, Some(text)), 100.0);
    assert_eq!((frames[1].clock, names(&frames[1])), (5.5, vec!["middle", "leap", "finished"]));
}

#[test]
fn zero_and_one_are_numbers_or_booleans_as_the_parameter_needs() {
    let scene = "
duration: 1
actors: { hero: { animator: { parameters: { speed: 5, armed: false }, states: { idle: } } } }";
    for (parameter, value, expected) in [
        ("speed", 0, Parameter::Float(0.0)),
        ("speed", 1, Parameter::Float(1.0)),
        ("armed", 1, Parameter::Bool(true)),
    ] {
        let text =
            format!("- {{ at: 0, do: set, actor: hero, parameter: {parameter}, value: {value} }}");
        let mut run = run(scene, Some(&text));
        run.advance(Time::SECOND).unwrap();
        assert_eq!(run.stage().animator("hero").unwrap().parameter(parameter), Some(expected));
    }
}

#[test]
fn play_restarts_a_stopped_sequence_and_place_moves_an_actor() {
    let text = "[{ at: 1, do: stop }, { at: 2, do: play }, { at: 2, do: place, actor: door, position: [1, 2, 3] }]";
    let frames = frames(run(STORY, Some(text)), 1.0);
    assert_eq!((frames[1].state, names(&frames[1])), ("stopped", vec!["stopped"]));
    assert_eq!((frames[2].state, names(&frames[2])), ("playing", vec!["first"]));
    assert_eq!([1, 2].map(|at| frames[at].actors["door"].position), [[0.0; 3], [1.0, 2.0, 3.0]]);
    assert_eq!(frames.last().unwrap().clock, 8.0);
}

#[test]
fn without_a_script_each_wait_is_left_at_once_by_its_default() {
    assert_eq!(length(QUESTION, None), Ok(2.0));
    assert_eq!(
        length(QUESTION, Some("[{ at: 5, do: continue, choice: stay }, { at: 7, do: continue }]")),
        Ok(9.0)
    );
}

#[test]
fn a_looping_run_lasts_one_lap_and_a_stopped_one_its_fade() {
    assert_eq!(length("{ duration: 2, wrap: loop }", None), Ok(2.0));
    assert_eq!(
        length("{ duration: 2, wrap: loop }", Some("- { at: 5, do: speed, value: 2 }")),
        Ok(5.5)
    );
    assert_eq!(
        length("{ duration: 2, wrap: loop }", Some("- { at: 4, do: stop, over: 0.5 }")),
        Ok(4.5)
    );
}

#[test]
fn a_run_that_could_never_finish_says_why() {
    let jump = |more| {
        format!(
            "tracks: [{{ type: signal, markers: [{{ name: again, type: jump, time: 2, to: 1{more} }}] }}]"
        )
    };
    let cases = [
        (STORY, Some("- { at: 1, do: pause }"), "it stays paused at 1 s"),
        (STORY, Some("- { at: 1, do: speed, value: 0 }"), "it stands at 1 s with speed 0"),
        (QUESTION, Some("[]"), "nothing continues from the wait `ask` at 1 s"),
        (&jump(""), None, "`again` at 2 s leads back to 1 s every time"),
    ];
    for (sequence, script, cause) in cases {
        assert_eq!(length(sequence, script), Err(format!("the run could never finish: {cause}")));
    }
    assert_eq!(length(&jump(", times: 3"), None), Ok(5.0));
}

#[test]
fn waits_that_lead_to_each_other_in_no_time_each_lead_away_once_in_an_instant() {
    let wait = |time, to| {
        format!("{{ type: wait, name: w, time: {time}, choices: {{ on: {to} }}, default: on }}")
    };
    let text = format!("tracks: [{{ type: signal, markers: [{}, {}] }}]", wait(1, 2), wait(2, 1));
    // Both lead away at clock 1 and leave the playhead at 1. A second later they leave it at 2, the end.
    assert_eq!(length(&text, None), Ok(2.0));
    let last = frames(run(&text, None), 5.0).pop().unwrap();
    assert_eq!((last.clock, last.state), (2.0, "finished"));
}

#[test]
fn a_run_past_a_million_frames_is_refused_before_it_plays() {
    let mut run = run(STORY, None);
    assert!(matches!(run.frames(Some(Time::FLICK), None), Err(RunError::TooManyFrames(_))));
    assert!(matches!(run.frames(Some(Time::ZERO), None), Err(RunError::BadStep)));
}

#[test]
fn a_frame_at_a_time_has_its_lap_and_no_events() {
    let at = |wrap: &str, seconds| {
        let frame = Run::frame_at(
            &Sequence::from_yaml(&format!("wrap: {wrap}{STORY}")).unwrap(),
            Time::from_secs(seconds),
        )
        .unwrap();
        assert!(frame.events.is_empty());
        (frame.clock, frame.time, frame.lap, frame.state)
    };
    assert_eq!(at("hold", 2), (2.0, 2.0, 0, "playing"));
    assert_eq!(at("hold", 14), (14.0, 6.0, 0, "finished"));
    assert_eq!(at("loop", 14), (14.0, 2.0, 2, "playing"));
}

#[test]
fn every_fault_of_a_script_is_reported_at_its_place() {
    let text = "\
- { at: 1, do: sek, to: 2 }
- { at: 1, do: seek }
- { at: -1, do: pause, value: 2 }
- { at: 1, do: seek, to: impakt }
- { at: 1, do: set, parameter: huried }
- { at: 1, do: set, actor: dor, parameter: speed, value: 1 }
- { at: 1, do: set, actor: door, parameter: speed, value: 1 }
- { at: 1, do: weight, value: -1 }
- { at: 1, do: continue, choice: yes }";
    let sequence = Sequence::from_yaml(STORY).unwrap();
    insta::assert_snapshot!(script(&sequence, text).unwrap_err());
    assert_eq!(
        script(&sequence, "{ version: 1, commands: [{ at: 1, do: PAUSE }] }")
            .unwrap()
            .commands()
            .len(),
        1
    );
    assert!(
        script(&sequence, "{ version: 2, commands: [] }").unwrap_err().contains("has version 2")
    );
}

#[test]
fn a_flag_that_no_jump_reads_is_only_a_warning() {
    let script =
        script(&Sequence::from_yaml(STORY).unwrap(), "- { at: 1, do: set, parameter: huried }")
            .unwrap();
    assert!(
        script
            .warnings()
            .to_string()
            .starts_with("host.script.yaml:1:32: warning: unknown flag `huried`")
    );
}

#[test]
fn a_choice_of_another_wait_is_an_error_at_its_line() {
    let error =
        length(QUESTION, Some("- { at: 0, do: resume }\n- { at: 2, do: continue, choice: fine }"))
            .unwrap_err();
    assert!(error.starts_with("host.script.yaml:2:"), "{error}");
    assert!(
        error.contains("the wait `ask` has no choice `fine`; it has `stay`, `leave`"),
        "{error}"
    );
}
