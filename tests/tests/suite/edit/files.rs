//! The other files that a sequence names: included, moved away from, and missing.

use std::{fs, path::Path};

use tempfile::TempDir;
use timeline_tracks::{
    Stage, Time,
    edit::{Edit, EditSession, Item, SaveError},
    sequence::Loader,
};

use super::{at, clip, set, spans, value};

const SET: &str = "actors:\n  lamp: { position: [0, 2, 0] } # hangs\n";
const SCENE: &str = "\
include: set.yaml
animations: { nod: { file: moves.glb, name: bow } }
actors:
  ada: &person { model: \"./character.glb\", animator: idle }
  bo: *person
  cam: { camera: { frame: { actor: ada, over: bo } } }
tracks:
  - { type: subtitle, clips: [{ text: chime.wav, duration: 2 }] }
  - { type: audio, clips: [{ id: a, file: { en: chime.wav, id: latch.wav } }, { id: b, file: latch.wav, duration: 0.1 }] }
  - { type: lip_sync, actor: ada, clips: [{ during: a }, { during: b }] }
  - { type: animation, actor: ada, clips: [{ animation: nod, clip_in: 0.2 }, { animation: wave }] }
  - { type: move, actor: bo, clips: [{ to: [1, 0, 2], animation: walk }] }
  - { type: ik, actor: bo, node: head, solver: look_at, clips: [{ target: { actor: ada, node: head }, duration: 1 }] }
  - { type: camera, clips: [{ actor: cam, end: end }] }
  - { type: control, clips: [{ sequence: inner.yaml }] }
  - { type: custom, kind: knock, x-like: chime.wav, clips: [{ duration: 1, data: { sound: chime.wav } }] }
";
const ASSETS: [&str; 4] = ["character.glb", "moves.glb", "chime.wav", "latch.wav"];

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ASSETS {
        fs::copy(timeline_fixtures::path("assets").join(name), folder.path().join(name)).unwrap();
    }
    for (name, text) in [("set.yaml", SET), ("scene.yaml", SCENE), ("inner.yaml", "duration: 1")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn open(folder: &Path) -> EditSession {
    let session =
        EditSession::open(Loader::new().tolerating_missing_files(), folder.join("scene.yaml"));
    session.unwrap_or_else(|errors| panic!("{errors}"))
}

fn raise(session: &mut EditSession, height: &str) {
    session
        .apply(Edit::SetDeclared { field: "actors.lamp.position[1]".into(), value: value(height) })
        .unwrap();
}

fn height(session: &EditSession) -> f32 {
    session.sequence().actor("lamp").unwrap().placement().position.y
}

#[test]
fn save_as_rebases_every_path_and_so_does_an_undo_after_it() {
    let folder = project();
    let mut session = open(folder.path());
    session.apply(set(Item::Sequence, "fps", "24")).unwrap();
    session.save_as(folder.path().join("v2/scene.yaml")).unwrap();
    session.undo().unwrap();
    let keys = ["include: ", "file: m", "en: ", "id: l", "file: l", "sequence: "];
    let expected = keys.iter().fold(SCENE.replace("\"./", "\"../"), |text, key| {
        text.replace(key, &key.replace(": ", ": ../"))
    });
    assert_eq!(session.text(), expected);
    assert!(!session.sequence().warnings().to_string().contains("not found"));
}

#[test]
fn included_file_is_edited_undone_and_saved_with_the_sequence() {
    let folder = project();
    let (mut session, set_file) = (open(folder.path()), folder.path().join("set.yaml"));
    raise(&mut session, "3");
    assert_eq!((height(&session), session.text(), session.is_modified()), (3.0, SCENE, true));
    let unsaved = session.unsaved();
    session.save().unwrap();
    assert_eq!(fs::read_to_string(&set_file).unwrap(), SET.replace('2', "3"));
    session.undo().unwrap();
    assert_eq!((height(&session), session.is_modified()), (2.0, true));
    session.save().unwrap();
    assert_eq!(fs::read_to_string(&set_file).unwrap(), SET);

    let mut later = open(folder.path());
    later.restore(&unsaved).unwrap();
    assert_eq!((height(&later), later.is_modified()), (3.0, true));
}

#[test]
fn anothers_change_to_an_included_file_is_never_lost() {
    let folder = project();
    let (mut session, set_file) = (open(folder.path()), folder.path().join("set.yaml"));
    raise(&mut session, "3");
    fs::write(&set_file, SET.replace('2', "5")).unwrap();
    assert!(
        matches!(session.save(), Err(SaveError::ChangedOnDisk { path, .. }) if path == set_file)
    );
    session.reload().unwrap();
    assert_eq!((height(&session), session.is_modified()), (5.0, false));

    raise(&mut session, "6");
    session.save().unwrap();
    fs::write(&set_file, SET.replace('2', "7")).unwrap();
    session.refresh().unwrap();
    session.undo().unwrap();
    assert_eq!((height(&session), session.is_modified()), (7.0, false));
}

#[test]
fn any_one_missing_file_is_a_warning_and_the_rest_plays_and_is_edited() {
    for name in ASSETS.into_iter().chain(["inner.yaml", "set.yaml"]) {
        let folder = project();
        let whole = open(folder.path());
        // By a path that is not the real one, as a relative path or a link is not.
        let mut running = open(&folder.path().join("..").join(folder.path().file_name().unwrap()));
        fs::remove_file(folder.path().join(name)).unwrap();
        assert!(Loader::new().load(folder.path().join("scene.yaml")).is_err());

        for session in [&mut running, &mut open(folder.path())] {
            session.apply(Edit::MoveClip { clip: clip(session, 0, 0), start: at(0.5) }).unwrap();
            let warnings = session.sequence().warnings().to_string();
            assert!(warnings.contains("file not found") && warnings.contains(name), "{warnings}");
            let counts = |it: &EditSession| {
                Vec::from_iter(it.view().tracks().iter().map(|it| it.clips().len()))
            };
            assert_eq!(counts(session), counts(&whole), "{name}");
            let mut stage = Stage::new();
            stage.play(session.sequence()).unwrap();
            stage.advance(Time::from_secs(2));
        }
        // What had been read is still there.
        assert_eq!([1, 3].map(|row| spans(&running, row)), [1, 3].map(|row| spans(&whole, row)));
    }
}

#[test]
fn edit_may_not_name_a_file_that_is_not_there() {
    let folder = project();
    let mut session = open(folder.path());
    let error = session.apply(set(clip(&session, 1, 1), "file", "lacth.wav")).unwrap_err();
    assert!(error.to_string().contains("did you mean `latch.wav`"), "{error}");
}

#[test]
fn sequence_begins_in_a_file_that_is_absent_or_has_only_comments() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("noted.yaml"), "# Act two").unwrap();
    for (name, expected) in [("new.yaml", "fps: 30\n"), ("noted.yaml", "# Act two\nfps: 30\n")] {
        EditSession::open_or_begin(Loader::new(), folder.path().join(name))
            .unwrap()
            .save()
            .unwrap();
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), expected);
    }
}
