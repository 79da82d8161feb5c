//! Files stored by a release open whole in every later one. Those in `tests/released` never change.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use timeline_tests::story::{Show, assert_like, at, events};
use timeline_tracks::files::FileSystem;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Run, Save, Script};
use timeline_tracks::testing::{Mode, Success, Suite, TestError};
use timeline_tracks::{Sequence, Stage};

fn released() -> PathBuf {
    timeline_fixtures::path("../tests/released")
}

fn v1(name: &str) -> PathBuf {
    released().join("v1").join(name)
}

fn v2(name: &str) -> PathBuf {
    released().join("v2").join(name)
}

fn read_save(path: PathBuf) -> Save {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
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
  0.03 dB quieter; the changes best fit track `audio 5`, which plays `step`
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

    let save = read_save(v1("save.json"));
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

/// They are of each sort: every route, a script's run, frames in full, and the default test.
#[test]
fn version_2_snapshots_match_their_sequences() {
    let loader = Loader::new();
    let suite = Suite::new(&loader, [v2("scene.yaml"), v2("shot.yaml")]);
    assert_eq!(suite.cases().len(), 4);
    for case in suite.cases() {
        let outcome = case.run(&loader, Mode::Compare);
        assert!(outcome.diagnostics.is_empty(), "{}", outcome.diagnostics);
        assert_eq!(outcome.result.unwrap(), Success::Passed, "{case:?}");
    }
}

/// The saves of version 2 name their sequence by its path from `tests/released`.
fn version_2_scene() -> (Loader, Sequence) {
    let loader = Loader::new().with_source(FileSystem::confined_to(released()).unwrap());
    // On Windows this has a backslash, and the saves do not.
    let sequence = loader.load(Path::new("v2").join("scene.yaml")).unwrap();
    (loader, sequence)
}

/// The saves are from 4 s into the script: after the choice `take`, inside the clip `swing`, in a
/// cross-fade of the animator and a ramp of the host's weight, with the cup dropped.
#[track_caller]
fn assert_goes_on_as_the_version_2_run(mut stage: Stage) {
    let (loader, sequence) = version_2_scene();
    let script = Script::read(&loader.document("v2/host.script.yaml").unwrap(), &sequence);
    let mut original = Show(Run::new(&sequence, Some(script.unwrap())).unwrap());
    original.step(4.0);

    stage.advance(at(1.0));
    let id = stage.players().find(|player| player.director().is_some()).unwrap().id();
    let frame = serde_json::to_string(&stage.frame(id).unwrap()).unwrap();
    let found: Value = serde_json::from_str(&frame).unwrap();
    // The weight is three quarters of the way from 1 to 0.5, and scales the hero's move of 2 m.
    assert_like(
        &found,
        json!({
            "time": 5,
            "actors": { "hero": { "position": [0, 0, 1.25] } },
            "subtitles": [{ "text": "Well met, Ada." }],
            "parameters": { "damage": 25, "offer": "take" },
        }),
    );
    assert_eq!(events(&found), ["thanks", "swing", "cut"]);
    let mut expected = original.step(1.0);
    expected.as_object_mut().unwrap().remove("clock");
    assert_like(&found, expected);
}

#[test]
fn version_2_saves_of_a_stage_and_of_a_director_rebuild_an_empty_stage() {
    let (loader, _) = version_2_scene();
    for name in ["save.json", "director.save.json"] {
        let mut stage = Stage::new();
        let restored = stage.restore_with(&read_save(v2(name)), |it| loader.load(it.file()));
        assert!(restored.unwrap().adaptations().is_empty(), "{name}");
        assert_goes_on_as_the_version_2_run(stage);
    }
}

#[test]
fn version_2_save_restores_a_stage_that_plays_its_sequence_by_this_systems_path() {
    let mut stage = Stage::new();
    stage.play(&version_2_scene().1).unwrap();
    assert!(stage.restore(&read_save(v2("save.json"))).unwrap().adaptations().is_empty());
    assert_goes_on_as_the_version_2_run(stage);
}
