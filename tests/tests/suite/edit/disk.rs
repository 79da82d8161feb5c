//! Saving, and files that change meanwhile.

use std::{fs, path::PathBuf};

use timeline_tracks::{
    edit::{EditSession, Item, SaveError},
    files::FileSystem,
    sequence::Loader,
};

use super::set;

fn opened(text: &str) -> (tempfile::TempDir, PathBuf, EditSession) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.yaml");
    fs::write(&path, text).unwrap();
    let mut session = EditSession::open(Loader::new(), &path).unwrap();
    session.apply(set(Item::Sequence, "fps", "24")).unwrap();
    (folder, path, session)
}

#[test]
fn save_leaves_one_file_and_undo_goes_past_it() {
    let (folder, path, mut session) = opened("fps: 30 # ours\n");
    assert!(session.is_modified());
    session.save().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "fps: 24 # ours\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert!(!session.is_modified() && !session.has_changed_on_disk());
    session.undo().unwrap();
    assert!(session.is_modified());
}

#[test]
fn change_on_disk_is_never_overwritten_unasked() {
    let (_folder, path, mut session) = opened("fps: 30\n");
    fs::write(&path, "fps: 25\n").unwrap();
    assert!(session.has_changed_on_disk());
    assert!(matches!(session.save(), Err(SaveError::ChangedOnDisk { .. })));
    session.reload().unwrap();
    assert_eq!((session.text(), session.is_modified()), ("fps: 25\n", false));
    session.undo().unwrap();
    fs::remove_file(&path).unwrap();
    assert!(matches!(session.save(), Err(SaveError::ChangedOnDisk { .. })));
    session.overwrite().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "fps: 24\n");
}

#[test]
fn broken_file_on_disk_leaves_the_session_as_it_was() {
    let (_folder, path, mut session) = opened("fps: 30\n");
    fs::write(&path, "fps: 25\nfps: 26\nwarp: loop\n").unwrap();
    let error = session.reload().unwrap_err().to_string();
    assert!(error.contains("duplicate key") && error.contains("`warp`"), "{error}");
    assert_eq!(session.text(), "fps: 24\n");
}

#[test]
fn save_as_is_refused_where_the_files_named_may_not_be_read() {
    let (folder, _, mut session) = opened("fps: 30\n");
    fs::write(folder.path().join("cast.yaml"), "actors: { a: }").unwrap();
    session.apply(set(Item::Sequence, "include", "[cast.yaml]")).unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    let loader = Loader::new().with_source(FileSystem::confined_to(elsewhere.path()).unwrap());
    let refused = session.save_as_with(&loader, elsewhere.path().join("b.yaml"));
    assert!(matches!(refused, Err(SaveError::Invalid(_))));
    session.save_as(folder.path().join("b.yaml")).unwrap();
    assert_eq!(fs::read_to_string(session.path()).unwrap(), "fps: 24\ninclude: [cast.yaml]\n");
}

#[test]
fn new_file_is_saved_inside_a_confined_source() {
    let (folder, ..) = opened("fps: 30\n");
    let loader = Loader::new().with_source(FileSystem::confined_to(folder.path()).unwrap());
    EditSession::from_contents(loader.clone(), "new.yaml", "fps: 12").unwrap().save().unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("new.yaml")).unwrap(), "fps: 12");
    let mut taken = EditSession::from_contents(loader, "shot.yaml", "fps: 12").unwrap();
    assert!(matches!(taken.save(), Err(SaveError::ChangedOnDisk { .. })));
}
