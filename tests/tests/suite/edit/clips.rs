//! What moves, what follows and what stays.

use timeline_tracks::{
    edit::{Edge, Edit, EditSession, Item},
    kind::MemorySource,
    sequence::Loader,
};

use super::{at, clip, edited, open, refusal, set, spans, track, value};

const CHAIN: &str = "\
duration: 10
labels: { late: 6 }
tracks:
  - type: subtitle
    clips:
      - { id: a, text: a, start: 1, duration: 1 }
      - { text: b, duration: 1 }
      - { text: c, start: after + 1, end: 5 }
      - { text: d, start: late, end: late + 1 }
  - type: subtitle
    clips: [{ text: e, during: a }]
    markers: [{ time: a.end }, { type: jump, time: 3.5, to: 8 }]
";

fn move_to(session: &EditSession, row: usize, index: usize, start: f64) -> Edit {
    Edit::MoveClip { clip: clip(session, row, index), start: at(start) }
}

#[test]
fn what_names_a_clip_follows_it_and_the_next_clip_stays() {
    let mut session = open(CHAIN);
    session.apply(move_to(&session, 0, 0, 0.5)).unwrap();
    let held = CHAIN.replace("text: b,", "text: b, start: after + 0.5,");
    assert_eq!(session.text(), held.replace("start: 1,", "start: 0.5,"));
    assert_eq!(spans(&session, 0), [(0.5, 1.5), (2.0, 3.0), (4.0, 5.0), (6.0, 7.0)]);
    assert_eq!(spans(&session, 1), [(0.5, 1.5)]);
}

#[test]
fn clips_that_move_together_keep_their_ties() {
    let mut session = open(CHAIN);
    let edits = [(0, 1, 2.5), (1, 0, 1.5), (0, 0, 1.5)]
        .map(|(row, index, to)| move_to(&session, row, index, to));
    session.transact("move", edits).unwrap();
    assert_eq!(
        session.text(),
        CHAIN.replace("start: 1,", "start: 1.5,").replace("after + 1", "after + 0.5")
    );
}

#[test]
fn during_opens_into_two_ends() {
    let after =
        edited(CHAIN, |it| Edit::Trim { clip: clip(it, 1, 0), edge: Edge::End, to: at(3.0) });
    assert_eq!(after, CHAIN.replace("during: a", "start: a.start, end: a.end + 1"));
}

#[test]
fn removal_leaves_a_gap_and_fixes_the_times_that_named_the_clip() {
    let after = edited(CHAIN, |it| Edit::Remove(clip(it, 0, 1).into()));
    assert_eq!(
        after,
        CHAIN.replace("      - { text: b, duration: 1 }\n", "").replace("after + 1", "after + 2")
    );
    let after = edited(CHAIN, |it| Edit::Remove(clip(it, 0, 0).into()));
    assert!(
        after.contains("[{ text: e, start: 1, end: 2 }]") && after.contains("[{ time: 2 }, "),
        "{after}"
    );
    let mut session = open(CHAIN);
    session
        .transact(
            "remove",
            [clip(&session, 0, 0).into(), track(&session, 1).into()].map(Edit::Remove),
        )
        .unwrap();
    assert_eq!(spans(&session, 0), [(2.0, 3.0), (4.0, 5.0), (6.0, 7.0)]);
}

#[test]
fn new_clip_never_comes_between_two_that_are_tied() {
    let fields = value("{ text: n, start: 1, end: 4 }");
    let after = edited(CHAIN, |it| Edit::AddClip { track: track(it, 0), start: at(1.5), fields });
    assert_eq!(
        after,
        CHAIN.replace("- { text: d", "- { text: n, start: 1.5, duration: 3 }\n      - { text: d")
    );
}

#[test]
fn clip_keeps_its_time_and_id_on_another_track() {
    let mut session = open(CHAIN);
    let id = clip(&session, 0, 1);
    session.apply(Edit::MoveToTrack { clip: id, track: track(&session, 1) }).unwrap();
    assert_eq!((clip(&session, 1, 1), spans(&session, 1)[1]), (id, (2.0, 3.0)));
    assert_eq!(spans(&session, 0), [(1.0, 2.0), (4.0, 5.0), (6.0, 7.0)]);
}

#[test]
fn ripple_moves_labels_rather_than_what_names_them() {
    let after = edited(CHAIN, |_| Edit::Ripple { track: None, from: at(4.0), by: at(2.0) });
    let moved = CHAIN.replace("10", "12").replace("late: 6", "late: 8").replace("to: 8", "to: 10");
    assert_eq!(after, moved.replace("after + 1, end: 5", "after + 3, end: 7"));
}

#[test]
fn ripple_of_one_track_leaves_the_labels() {
    let after =
        edited(CHAIN, |it| Edit::Ripple { track: Some(track(it, 0)), from: at(2.0), by: at(1.0) });
    let moved =
        CHAIN.replace("end: 5", "end: 6").replace("late, end: late + 1", "late + 1, end: late + 2");
    assert_eq!(after, moved.replace("text: b,", "text: b, start: after + 1,"));
}

fn sound(keys: &str) -> String {
    format!("tracks:\n- type: audio\n  clips:\n  - {{ file: assets/music.wav, {keys} }}\n")
}

#[test]
fn trim_leaves_the_source_where_it_was() {
    let trim = |keys, edge, to| {
        edited(&sound(keys), |it| Edit::Trim { clip: clip(it, 0, 0), edge, to: at(to) })
    };
    assert_eq!(trim("start: 1", Edge::Start, 1.5), sound("start: 1.5, clip_in: 0.5"));
    assert_eq!(
        trim("start: 1, end: 2, speed: 2", Edge::Start, 1.5),
        sound("start: 1.5, end: 2, speed: 2, clip_in: 1")
    );
    assert_eq!(
        trim("duration: 2, reverse: true", Edge::End, 1.5),
        sound("duration: 1.5, reverse: true, clip_in: 0.5")
    );
    assert_eq!(
        trim("duration: 2, reverse: true", Edge::Start, 1.5),
        sound("start: 1.5, duration: 0.5, reverse: true")
    );
    let subtitle =
        edited(CHAIN, |it| Edit::Trim { clip: clip(it, 0, 3), edge: Edge::Start, to: at(6.5) });
    assert_eq!(subtitle, CHAIN.replace("start: late,", "start: late + 0.5,"));
}

#[test]
fn split_gives_each_half_its_own_ease() {
    let text = sound("start: 1, duration: 2, ease_in: 0.1, ease_out: 0.2");
    let after = edited(&text, |it| Edit::Split { clip: clip(it, 0, 0), at: at(1.5) });
    let second = "  - { file: assets/music.wav, start: after, duration: 1.5, ease_out: 0.2, clip_in: 0.5 }\n";
    assert_eq!(after, sound("start: 1, duration: 0.5, ease_in: 0.1") + second);
}

#[test]
fn split_hands_the_clips_end_to_its_second_half() {
    let after = edited(CHAIN, |it| Edit::Split { clip: clip(it, 0, 0), at: at(1.25) });
    let halves = "duration: 0.25 }\n      - { text: a, start: after, duration: 0.75, id: a_2 }";
    let named = CHAIN
        .replace("time: a.end", "time: a_2.end")
        .replace("during: a", "start: a.start, end: a_2.end");
    assert_eq!(after, named.replacen("duration: 1 }", halves, 1));
}

#[test]
fn cut_that_could_not_play_the_same_is_refused() {
    let split =
        |text: &str, time| refusal(text, |it| Edit::Split { clip: clip(it, 0, 0), at: at(time) });
    assert!(split(&sound("duration: 2"), 2.0).contains("runs from 0 s to 2 s"));
    assert!(split(&sound("duration: 2, ease_in: 1"), 0.5).contains("inside its ease"));
    assert!(split(&sound("duration: 2, post: loop"), 1.0).contains("repeats its whole span"));
    assert!(split(&CHAIN.replace("text: b,", "text: b, start: 1.5,"), 1.75).contains("overlaps"));
    let trim =
        |it: &EditSession| Edit::Trim { clip: clip(it, 0, 0), edge: Edge::Start, to: at(2.0) };
    assert!(refusal(CHAIN, trim).contains("nothing of the clip"));
}

#[test]
fn ease_keeps_its_curve_and_its_unit() {
    let ease = |keys, to| {
        edited(&sound(keys), |it| Edit::SetEase {
            clip: clip(it, 0, 0),
            edge: Edge::Start,
            duration: at(to),
        })
    };
    assert_eq!(
        ease("ease_in: { duration: 6f, curve: linear }", 0.5),
        sound("ease_in: { duration: 30f, curve: linear }")
    );
    assert_eq!(ease("start: 0, ease_in: 1", 0.0), sound("start: 0"));
    let curved = edited(&sound("ease_in: 1"), |it| set(clip(it, 0, 0), "ease_in.curve", "linear"));
    assert_eq!(curved, sound("ease_in: { duration: 1, curve: linear }"));
}

#[test]
fn keys_stay_in_time_order_and_keep_their_ids() {
    let mut session = open("tracks:\n- type: audio\n  volume: 0.5\n");
    let item = Item::Track(track(&session, 0));
    let key = |time, text| Edit::SetKey {
        item,
        field: "volume".into(),
        time: at(time),
        value: value(text),
    };
    let made = session.transact("keys", [key(2.0, "1"), key(1.0, "0"), key(2.0, "-6dB")]).unwrap();
    let &[Item::Key(late), Item::Key(early)] = made.created() else { panic!("{made:?}") };
    let text = "tracks:\n- type: audio\n  volume: { keys: [{ time: 1, value: 0 }, { time: 2, value: -6dB }] }\n";
    assert_eq!(session.text(), text);
    session.apply(Edit::MoveKey { key: early, time: at(3.0) }).unwrap();
    let keys = session.view().curves()[0].keys().iter().map(|key| (key.id(), key.time()));
    assert_eq!(keys.collect::<Vec<_>>(), [(late, at(2.0)), (early, at(3.0))]);
    assert!(session.sequence().warnings().is_empty());
}

#[test]
fn split_never_fires_a_nested_marker_twice() {
    let shot = "duration: 2\ntracks: [{ type: signal, markers: [{ time: 1 }] }]";
    let loader = Loader::new().with_source(MemorySource::new().with("shot.yaml", shot));
    let text = "tracks: [{ type: control, clips: [{ sequence: shot.yaml }] }]";
    let mut session = EditSession::from_contents(loader, "film.yaml", text).unwrap();
    let clip = clip(&session, 0, 0);
    assert!(
        session
            .apply(Edit::Split { clip, at: at(1.0) })
            .unwrap_err()
            .to_string()
            .contains("nested marker")
    );
    session.apply(Edit::Split { clip, at: at(0.5) }).unwrap();
    assert!(session.sequence().timeline().all_markers().map(|(time, _)| time).eq([at(1.0)]));
}

#[test]
fn constant_value_needs_no_clip_in() {
    let text =
        "tracks: [{ type: property, property: fade, clips: [{ value: 1, start: 0, end: 2 }] }]";
    let after =
        edited(text, |it| Edit::Trim { clip: clip(it, 0, 0), edge: Edge::Start, to: at(1.0) });
    assert_eq!(after, text.replace("start: 0", "start: 1"));
}

#[test]
fn roll_moves_a_cut_and_writes_only_what_it_must() {
    let roll = |it: &timeline_tracks::edit::EditSession| Edit::Roll {
        before: clip(it, 0, 0),
        after: clip(it, 0, 1),
        to: at(2.5),
    };
    let expected = CHAIN
        .replace("start: 1, duration: 1", "start: 1, duration: 1.5")
        .replace("b, duration: 1", "b, duration: 0.5");
    assert_eq!(edited(CHAIN, roll), expected);
    let too_far = |it: &timeline_tracks::edit::EditSession| Edit::Roll {
        before: clip(it, 0, 0),
        after: clip(it, 0, 1),
        to: at(3.0),
    };
    assert!(refusal(CHAIN, too_far).contains("nothing of a clip"));
}
