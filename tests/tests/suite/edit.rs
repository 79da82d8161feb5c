//! Editing: what each edit writes, what it leaves alone, and what a tool is told.

mod aliases;
mod clips;
mod disk;
mod files;
mod forms;
mod history;
mod layout;
mod names;
mod promises;
mod queries;
mod random;
mod spellings;

use timeline_core::Time;
use timeline_tracks::{
    document::Value,
    edit::{ClipId, Edit, EditSession, Item, TrackId, parse_value},
    files::yaml,
    sequence::Loader,
};

/// A session on `text`, which finds the fixtures' files.
fn open(text: &str) -> EditSession {
    let path = timeline_fixtures::path("edited.yaml");
    EditSession::from_contents(Loader::new(), path, text)
        .unwrap_or_else(|errors| panic!("{errors}"))
}

fn at(seconds: f64) -> Time {
    Time::from_secs_f64(seconds)
}

fn value(text: &str) -> Value {
    parse_value(text).unwrap()
}

fn track(session: &EditSession, row: usize) -> TrackId {
    session.view().tracks()[row].id()
}

fn clip(session: &EditSession, row: usize, index: usize) -> ClipId {
    session.view().tracks()[row].clips()[index].id()
}

fn set(item: impl Into<Item>, field: &str, text: &str) -> Edit {
    Edit::Set { item: item.into(), field: field.into(), value: value(text) }
}

fn spans(session: &EditSession, row: usize) -> Vec<(f64, f64)> {
    let clips = session.view().tracks()[row].clips().iter();
    clips.map(|clip| (clip.start().as_secs_f64(), clip.end().as_secs_f64())).collect()
}

/// The text is never parsed while it is edited, so this is what shows that it is right.
#[track_caller]
fn assert_reads_back(session: &EditSession) {
    let text = session.text();
    let read =
        yaml::parse("edited", &session.to_bytes()).unwrap_or_else(|it| panic!("{it}\n{text}"));
    assert!(read.diagnostics().is_empty(), "{}\n{text}", read.diagnostics());
    assert!(Some(read.root()) == session.view().fields(Item::Sequence), "misread:\n{text}");
}

/// The text after one edit, which must read back and must be undone to the byte.
#[track_caller]
fn edited(text: &str, edit: impl FnOnce(&EditSession) -> Edit) -> String {
    let mut session = open(text);
    session.apply(edit(&session)).unwrap_or_else(|error| panic!("{error}"));
    assert_reads_back(&session);
    let after = session.text().to_owned();
    session.undo().unwrap();
    assert_eq!(session.text(), text);
    after
}

/// Why an edit is refused, which must leave no trace.
#[track_caller]
fn refusal(text: &str, edit: impl FnOnce(&EditSession) -> Edit) -> String {
    let mut session = open(text);
    let error = session.apply(edit(&session)).unwrap_err();
    assert_eq!((session.text(), session.revision(), session.undo_name()), (text, 0, None));
    error.to_string()
}
