//! Files stored by a release open whole in every later one. Those in `tests/released` never change.

use std::path::PathBuf;

use serde_json::json;
use timeline_tests::story::{Show, assert_like, at, events};
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Run, Save, Script};
use timeline_tracks::testing::{Mode, Success, Suite};

fn v1(name: &str) -> PathBuf {
    timeline_fixtures::path("../tests/released/v1").join(name)
}

#[test]
fn version_1_sequence_and_script_match_their_version_1_snapshot() {
    let loader = Loader::new();
    let suite = Suite::new(&loader, [v1("scene.yaml")]);
    let [case] = suite.cases() else { panic!("{suite:?}") };
    let outcome = case.run(&loader, Mode::Compare);
    assert!(outcome.diagnostics.is_empty(), "{}", outcome.diagnostics);
    assert_eq!(outcome.result.unwrap(), Success::Passed);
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
    assert_like(&found, expected);
    assert_eq!(events(&found), ["again"]);
    assert_eq!(restored.0.director().time(), at(3.5));
}
