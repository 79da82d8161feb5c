//! Files stored by a release open whole in every later one. Those in `tests/released` never change.

use std::path::PathBuf;

use serde_json::json;
use timeline_tests::story::{Show, assert_like, at, events};
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Run, Save, Script};
use timeline_tracks::testing::{Mode, Suite, TestError};

fn v1(name: &str) -> PathBuf {
    timeline_fixtures::path("../tests/released/v1").join(name)
}

/// Version 1 counted the hero's walk from 1 to 1.25, which the choice `stay` leaps over, and not the
/// walk that the jump `again` repeats. The snapshot differs in that and in what follows from where he
/// is: the cup that he drops, the camera that looks at him, his reach, and the pan of the door's sound.
#[test]
fn version_1_snapshot_differs_only_in_the_travel_that_its_route_changes() {
    let loader = Loader::new();
    let suite = Suite::new(&loader, [v1("scene.yaml")]);
    let [case] = suite.cases() else { panic!("{suite:?}") };
    let outcome = case.run(&loader, Mode::Compare);
    assert!(outcome.diagnostics.is_empty(), "{}", outcome.diagnostics);
    let Err(TestError::Differs { difference, .. }) = outcome.result else { panic!("{outcome:?}") };
    let expected = "\
at 2.25 s: the volume of the sound, until 2.5 s
  snapshot: -27.882 dB left, -28.568 dB right
  now:      -27.858 dB left, -28.597 dB right
  0.03 dB quieter; the changes best fit track `audio 5`
at 2.5 s: actor `hero`, position
  snapshot: [0, 0, 1.125]
  now:      [0, 0, 1]
  off by 0.125, with a tolerance of 0.0001
and 21 more differences
  also in actor `cup`, position from 2.5 s
  also in camera, rotation from 2.5 s
  also in actor `hero`, node `arm`, rotation from 3.75 s
  and in 2 more channels";
    assert_eq!(difference.to_string(), expected);
}

/// The save is from 4.25 s into the script: in a cross-fade of the animator, a ramp of the host's
/// weight and a counted jump, with the cup dropped.
#[test]
fn version_1_save_goes_on_as_the_run_that_it_was_taken_from() {
    let loader = Loader::new();
    let sequence = loader.load(v1("scene.yaml")).unwrap();
    let script = Script::read(&loader.document(v1("host.script.yaml")).unwrap(), &sequence);
    let mut original = Show(Run::new(&sequence, Some(script.unwrap())).unwrap());
    original.step(4.25);

    let save: Save = serde_json::from_slice(&std::fs::read(v1("save.json")).unwrap()).unwrap();
    let mut restored = Show::of(&sequence);
    restored.0.stage_mut().restore(&save).unwrap();
    assert_like(&restored.frame(), json!({ "time": 3.5, "events": [] }));

    let (found, mut expected) = (restored.step(0.5), original.step(0.5));
    expected.as_object_mut().unwrap().remove("clock");
    // The cup lies where the save has it, which is where version 1 dropped it.
    let cup = expected["actors"]["cup"].as_object_mut().unwrap();
    cup.insert("position".into(), json!([-0.5381, 1.5232, 0.8716]));
    assert_like(&found, expected);
    assert_eq!(events(&found), ["again"]);
    assert_eq!(restored.0.director().time(), at(3.5));
}
