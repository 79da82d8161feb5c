//! Transactions, drags, undo and redo.

use std::sync::Arc;

use timeline_core::Time;
use timeline_tracks::{
    edit::{Edit, EditError, EditSession, Item},
    sequence::Loader,
    stage::Stage,
};

use super::{at, clip, open, refusal, set, track, value};

const LINE: &str =
    "fps: 30\ntracks: [{ type: subtitle, clips: [{ text: a, start: 1.5, duration: 1 }] }]";

#[test]
fn transaction_is_refused_whole_with_the_diagnostics() {
    let mut session = open(LINE);
    let id = clip(&session, 0, 0);
    let edits = [Edit::MoveClip { clip: id, start: at(3.0) }, set(id, "sped", "2")];
    let Err(EditError::Invalid(errors)) = session.transact("two", edits) else { panic!() };
    let error = errors.iter().next().unwrap();
    assert_eq!(
        (error.message(), error.hint()),
        ("unknown key `sped`", Some("did you mean `speed`?"))
    );
    assert_eq!(session.view().item_at(error.path()), Item::Clip(id));
    assert_eq!((session.text(), session.undo_name(), session.is_modified()), (LINE, None, false));
}

#[test]
fn only_the_end_of_a_transaction_has_to_be_valid() {
    let mut session = open(LINE);
    let fields = value("{ type: activation, actor: door, clips: [{ duration: 1 }] }");
    let edits = [
        Edit::AddTrack { parent: None, index: 9, fields },
        set(Item::Sequence, "actors.door", "{}"),
    ];
    let made = session.transact("add a door", edits).unwrap();
    assert_eq!(made.created(), [track(&session, 1).into()]);
    assert_eq!(session.undo_name(), Some("add a door"));
}

#[test]
fn edit_that_makes_no_sense_says_why() {
    let reorder = |it: &EditSession| Edit::Reorder {
        track: track(it, 0),
        parent: Some(track(it, 0)),
        index: 0,
    };
    assert!(refusal("tracks: [{ type: group }]", reorder).contains("into itself"));
    assert!(refusal(LINE, reorder).contains("holds no other tracks"));
    assert!(
        refusal(LINE, |it| Edit::MoveClip { clip: clip(it, 0, 0), start: Time::MAX })
            .contains("years")
    );
    assert!(refusal(LINE, |it| set(clip(it, 0, 0), "start.x", "1")).contains("no map here"));
    assert!(refusal(LINE, |_| set(Item::Sequence, "tracks[7].name", "a")).contains("no item 7"));
    assert!(refusal(LINE, |_| Edit::Remove(Item::Sequence)).contains("cannot be removed"));
    let deep = format!("{}{}", "[".repeat(100), "]".repeat(100));
    assert!(refusal(LINE, |it| set(clip(it, 0, 0), "x-deep", &deep)).contains("64 deep"));
}

#[test]
fn drag_is_one_step_spelled_from_where_it_began() {
    let mut session = open(LINE);
    let (id, fps) = (clip(&session, 0, 0), session.sequence().fps());
    for frame in 46..=48 {
        session.drag("move", [Edit::MoveClip { clip: id, start: fps.time_of(frame) }]).unwrap();
    }
    session.drag("move", [set(id, "speed", "0")]).unwrap_err();
    session.end_drag();
    assert_eq!(session.text(), LINE.replace("1.5", "1.6"));
    assert!(session.undo().unwrap() && !session.undo().unwrap());
    assert_eq!((session.text(), session.is_modified()), (LINE, false));

    session.drag("move", [Edit::MoveClip { clip: id, start: at(7.0) }]).unwrap();
    session.cancel_drag();
    session.apply(Edit::MoveClip { clip: id, start: at(1.5) }).unwrap();
    assert_eq!(
        (session.text(), session.undo_name(), session.redo_name()),
        (LINE, None, Some("move"))
    );
}

#[test]
fn id_comes_back_with_a_redo_and_is_never_given_twice() {
    let mut session = open(LINE);
    let add =
        Edit::AddMarker { track: track(&session, 0), time: at(1.0), fields: value("name: a") };
    let first = session.apply(add.clone()).unwrap().created()[0];
    session.undo().unwrap();
    assert!(matches!(session.apply(Edit::Remove(first)), Err(EditError::NoSuchItem(_))));
    session.redo().unwrap();
    assert_eq!(session.view().fields(first), Some(&value("{ name: a, time: 1 }")));
    session.undo().unwrap();
    assert_ne!(session.apply(add).unwrap().created(), [first]);
    assert_eq!(session.redo_name(), None);
}

#[test]
fn edit_reaches_a_running_stage_and_loads_no_model_again() {
    let mut session =
        EditSession::open(Loader::new(), timeline_fixtures::path("demo.yaml")).unwrap();
    let mut stage = Stage::new();
    let player = stage.play(session.sequence()).unwrap();
    stage.advance(at(1.0));
    let before = session.view().clone();
    session.apply(Edit::MoveClip { clip: clip(&session, 3, 0), start: at(0.75) }).unwrap();
    stage.reload(player, session.sequence()).unwrap();
    assert_eq!(stage.frame(player).unwrap().tracks[3].clips[0].local_time, 0.25);
    let rigs =
        [before.sequence(), session.sequence()].map(|it| it.actor("hero").unwrap().rig().clone());
    assert!(Arc::ptr_eq(&rigs[0], &rigs[1]));
}
