//! A small Unity project, written for these tests, with a scene that binds its timeline.

use std::path::PathBuf;

use timeline_tracks::files::import::{Imported, Importer};
use timeline_tracks::stage::{Frame, Run};
use timeline_tracks::{Sequence, Time};

use super::import;

/// A copy of the project, with a sound in it.
fn project() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("Assets");
    std::fs::create_dir(&assets).unwrap();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/unity/Assets"))
        .unwrap()
        .map(Result::unwrap)
    {
        std::fs::copy(entry.path(), assets.join(entry.file_name())).unwrap();
    }
    std::fs::copy(timeline_fixtures::path("assets/latch.wav"), assets.join("Latch.wav")).unwrap();
    (folder, assets)
}

fn bound() -> (Imported, Sequence) {
    let (folder, assets) = project();
    import(
        &Importer::new().with_project(folder.path()).with_scene(assets.join("Main.unity")),
        &assets.join("Intro.playable"),
    )
}

fn at(sequence: &Sequence, seconds: f64) -> Frame {
    Run::frame_at(sequence, Time::from_secs_f64(seconds)).unwrap()
}

fn assert_near(found: &[f32], expected: &[f32]) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn the_project_gives_animations_sounds_signals_and_nested_timelines_and_the_scene_names() {
    let (folder, assets) = project();
    let importer =
        Importer::new().with_project(folder.path()).with_scene(assets.join("Main.unity"));
    let imported =
        importer.import(assets.join("Intro.playable"), folder.path().join("intro.yaml")).unwrap();
    let files = imported
        .files()
        .map(|(path, text)| format!("==> {}\n{text}\n", path.file_name().unwrap().display()));
    let text = files.collect::<String>() + &imported.notes().join("\n");
    insta::assert_snapshot!(
        text.replace(&assets.display().to_string(), "Assets").replace('\\', "/")
    );
}

#[test]
fn offsets_move_the_root_and_handedness_is_converted() {
    let (_, sequence) = bound();
    // In Unity: the clip's (0, 0, 2), less its start of (0, 0, 1), turned 90° by the track and moved to (10, 0, 0).
    let door = &at(&sequence, 1.0).actors["Door"];
    assert_near(&door.position, &[-11.0, 0.0, 0.0]);
    assert_near(&door.rotation, &[0.0, -(0.5_f32.sqrt()), 0.0, 0.5_f32.sqrt()]);
    assert_near(
        &door.nodes[1].rotation,
        &[0.0, -(22.5_f32.to_radians().sin()), 0.0, 22.5_f32.to_radians().cos()],
    );
}

#[test]
fn a_curve_drawn_by_hand_shapes_both_sides_of_its_cross_fade() {
    let (_, sequence) = bound();
    let weights = |seconds| {
        at(&sequence, seconds).tracks[0].clips.iter().map(|clip| clip.weight).collect::<Vec<_>>()
    };
    assert_near(&weights(1.75), &[0.1, 0.9]);
}

#[test]
fn a_nested_timeline_drives_the_actor_that_its_own_director_binds() {
    let (imported, sequence) = bound();
    assert_eq!(imported.files().len(), 2);
    assert_eq!(
        [2.25, 2.75].map(|seconds| at(&sequence, seconds).actors["Door"].active),
        [false, true]
    );
}

#[test]
fn without_the_project_what_is_missing_is_a_placeholder_with_a_note() {
    let (_folder, assets) = project();
    let (imported, sequence) = import(&Importer::new(), &assets.join("Intro.playable"));
    assert_eq!(imported.notes().iter().filter(|note| note.contains("is a placeholder")).count(), 4);
    assert_eq!(sequence.duration(), Time::from_secs(4));
    assert_eq!(at(&sequence, 1.0).tracks[0].clips[0].source_time, 1.0);
}
