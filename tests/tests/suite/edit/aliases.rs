//! An edit to what is shared changes only the use that was edited.

use timeline_tracks::{
    edit::{Edit, EditSession, Item},
    kind::MemorySource,
    sequence::Loader,
};

use super::{at, clip, edited, open, set, spans, track};

const STEPS: &str = "\
tracks:
  - type: subtitle
    clips: &all
      - &step { text: tap, start: 1, duration: 0.5 }
      - { <<: *step, start: 2 }
      - { <<: *step, start: 3 }
";

fn move_to(row: usize, index: usize, start: f64) -> impl FnOnce(&EditSession) -> Edit {
    move |session| Edit::MoveClip { clip: clip(session, row, index), start: at(start) }
}

#[test]
fn anchor_stays_if_no_use_shows_the_change() {
    assert_eq!(edited(STEPS, move_to(0, 0, 0.0)), STEPS.replace("start: 1", "start: 0"));
}

#[test]
fn anchor_goes_to_its_first_use_if_one_would_change() {
    let handed_on = STEPS.replacen("*step", "&step { text: tap, start: 1, duration: 0.5 }", 1);
    let after = edited(STEPS, |it| set(clip(it, 0, 0), "text", "stamp"));
    assert_eq!(after, handed_on.replace("- &step { text: tap", "- { text: stamp"));
    let after = edited(STEPS, |it| Edit::Remove(clip(it, 0, 0).into()));
    assert_eq!(
        after,
        handed_on.replace("      - &step { text: tap, start: 1, duration: 0.5 }\n", "")
    );
}

#[test]
fn merged_field_is_overridden_where_it_is_used() {
    let after = edited(STEPS, |it| set(clip(it, 0, 1), "text", "stamp"));
    assert_eq!(after, STEPS.replace("start: 2", "start: 2, text: stamp"));
    let after = edited(STEPS, |it| set(clip(it, 0, 1), "start", ""));
    assert_eq!(after, STEPS.replace("start: 2", "start: null"));
}

#[test]
fn alias_of_a_clip_becomes_a_merge() {
    let text = STEPS.replace("{ <<: *step, start: 3 }", "*step  # again");
    assert_eq!(
        edited(&text, move_to(0, 2, 5.0)),
        text.replace("*step  #", "{ <<: *step, start: 5 }  #")
    );
}

#[test]
fn each_use_of_a_shared_list_has_its_own_clips() {
    let text = format!("{STEPS}  - type: subtitle\n    clips: *all\n");
    for (row, other) in [(0, 1), (1, 0)] {
        let mut session = open(&text);
        let ids = |it: &EditSession| [0, 1].map(|row| [0, 1, 2].map(|index| clip(it, row, index)));
        let (before, unmoved) = (ids(&session), spans(&session, other));
        assert_ne!(before[0][1], before[1][1]);
        session.apply(move_to(row, 1, 9.0)(&session)).unwrap();
        super::assert_reads_back(&session);
        assert_eq!((spans(&session, row)[1], spans(&session, other)), ((9.0, 9.5), unmoved));
        assert_eq!(ids(&session), before);
    }
}

#[test]
fn anchor_never_falls_below_its_use() {
    let text = format!("{STEPS}  - type: subtitle\n    clips: [*step]\n");
    let after = edited(&text, |it| Edit::Reorder { track: track(it, 1), parent: None, index: 0 });
    assert!(
        after.starts_with("tracks:\n  - type: subtitle\n    clips: [&step { text: tap,"),
        "{after}"
    );
}

#[test]
fn shared_number_is_kept_for_its_other_uses() {
    let text = "labels: { a: &t 1, b: *t, c: *t }";
    let label = |name: &str| Edit::SetLabel { name: name.into(), time: at(2.0) };
    assert_eq!(edited(text, |_| label("a")), "labels: { a: 2, b: &t 1, c: *t }");
    assert_eq!(edited(text, |_| label("b")), "labels: { a: &t 1, b: 2, c: *t }");
}

#[test]
fn included_file_is_never_changed_or_half_replaced() {
    let cast = "fps: 24\nlabels: { cue: 24f }\nactors: { door: { position: [0, 0, 2] } }";
    let loader = Loader::new().with_source(MemorySource::new().with("cast.yaml", cast));
    let mut session =
        EditSession::from_contents(loader, "shot.yaml", "include: cast.yaml\n").unwrap();
    let error = session.apply(set(Item::Sequence, "actors.door.scale", "2")).unwrap_err();
    assert!(error.to_string().contains("`door` is written in cast.yaml"), "{error}");
    session.apply(Edit::SetLabel { name: "cue".into(), time: at(1.0) }).unwrap();
    assert!(!session.is_modified());
    session.apply(Edit::SetLabel { name: "cue".into(), time: at(3.0) }).unwrap();
    assert_eq!(session.text(), "include: cast.yaml\nlabels: { cue: 3 }\n");
    assert_eq!(session.sequence().time("cue"), Ok(at(3.0)));
}

#[test]
fn anchor_that_nothing_uses_stays() {
    let label = Edit::SetLabel { name: "a".into(), time: at(2.0) };
    assert_eq!(edited("labels: { a: &t 1 }", |_| label), "labels: { a: &t 2 }");
}
