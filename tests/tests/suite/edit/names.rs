//! Renaming, and removing what others name.

use timeline_tracks::{
    edit::{Edit, EditSession, Item},
    kind::MemorySource,
    sequence::Loader,
};

use super::{clip, edited, open, refusal, spans, track};

const SCENE: &str = "\
labels: { ask: 2, reply: ask + 1 }
marks: { door: [1, 0, 0] }
actors:
  ada: { model: assets/character.glb, position: door, animator: idle } # the lead
  on ada: { camera: { frame: ada } }
  both: { camera: { look_at: { actor: ada, node: head } } }
tracks:
  - { type: audio, clips: [{ id: line, file: assets/chime.wav, start: ask, duration: 0.5 }] }
  - { type: lip_sync, actor: ada, clips: [{ during: line }] }
  - { type: camera, clips: [{ actor: on ada, end: line.end + ask }, { actor: both, duration: line.end - line.start }] }
  - type: subtitle
    clips: [{ text: ada is at the door, start: reply, duration: 1, if: offer == take }]
    markers: [{ type: wait, name: offer, time: ask, choices: { take: reply, leave: end }, default: take }]
";

fn rename(item: Item, field: &str, name: &str) -> Edit {
    Edit::Rename { item, field: field.into(), name: name.into() }
}

#[test]
fn rename_reaches_the_uses_and_nothing_that_only_reads_alike() {
    let actor = edited(SCENE, |_| rename(Item::Sequence, "actors.ada", "bo"));
    let expected = SCENE
        .replace("  ada:", "  bo:")
        .replace("frame: ada", "frame: bo")
        .replace("actor: ada", "actor: bo");
    assert_eq!(actor, expected);
    let mark = edited(SCENE, |_| rename(Item::Sequence, "marks.door", "gate"));
    assert_eq!(mark, SCENE.replace("door:", "gate:").replace(": door", ": gate"));
    assert_eq!(
        edited(SCENE, |_| rename(Item::Sequence, "labels.ask", "plea")),
        SCENE.replace("ask", "plea")
    );
    let choice = edited(SCENE, |it| {
        rename(it.view().tracks()[3].markers()[0].id().into(), "choices.take", "pay")
    });
    assert_eq!(choice, SCENE.replace("take", "pay"));
    let wait =
        edited(SCENE, |it| super::set(it.view().tracks()[3].markers()[0].id(), "name", "deal"));
    assert_eq!(wait, SCENE.replace("offer", "deal"));
    assert!(refusal(SCENE, |_| rename(Item::Sequence, "actors.ada", "both")).contains("is taken"));
}

#[test]
fn removing_a_sound_or_its_track_takes_its_lip_sync_and_moves_nothing_else() {
    for whole_track in [false, true] {
        let mut session = open(SCENE);
        let shots = spans(&session, 2);
        let item =
            if whole_track { track(&session, 0).into() } else { clip(&session, 0, 0).into() };
        session.transact("remove", [item, clip(&session, 1, 0).into()].map(Edit::Remove)).unwrap();
        assert_eq!(spans(&session, 2 - usize::from(whole_track)), shots);
        assert!(
            session.text().contains("end: 2.5 + ask }, { actor: both, duration: 0.5 }"),
            "{}",
            session.text()
        );
        assert!(!session.text().contains("during"));
    }
}

#[test]
fn new_actor_goes_last_and_a_new_key_where_the_value_has_it() {
    let added = edited(SCENE, |_| super::set(Item::Sequence, "actors.cat", "{ scale: 2 }"));
    assert_eq!(added, SCENE.replace("tracks:", "  cat: { scale: 2 }\ntracks:"));
    let ada = "{ model: assets/character.glb, position: door, scale: 2, animator: idle }";
    let scaled = edited(SCENE, |_| super::set(Item::Sequence, "actors.ada", ada));
    assert_eq!(scaled, SCENE.replace("door, animator", "door, scale: 2, animator"));
}

/// A session on `text`, beside other files.
fn open_among(text: &str, files: MemorySource) -> EditSession {
    EditSession::from_contents(Loader::new().with_source(files), "film.yaml", text).unwrap()
}

#[test]
fn renamed_actor_keeps_its_part_in_the_sequences_that_shared_it_by_name() {
    let shot = |actors: &str| format!("duration: 1\nactors: {{ {actors} }}");
    let files = MemorySource::new()
        .with("shared.yaml", shot("ada: {}, cat: {}"))
        .with("private.yaml", shot("ada: { private: true }"))
        .with("without.yaml", shot("dog: {}"));
    let text = "\
actors: { ada: {}, eve: {} }
tracks:
  - type: control
    clips:
      - { sequence: shared.yaml }
      - { sequence: shared.yaml, bind: { cat: eve } }
      - { sequence: shared.yaml, bind: { ada: eve, cat: ada } }
      - { sequence: private.yaml }
      - { sequence: without.yaml }
";
    let mut session = open_among(text, files);
    let actors = session.sequence().actors().len();
    session.apply(rename(Item::Sequence, "actors.ada", "bo")).unwrap();
    let expected = text
        .replace("ada: {}", "bo: {}")
        .replace("shared.yaml }", "shared.yaml, bind: { ada: bo } }")
        .replace("cat: eve", "cat: eve, ada: bo")
        .replace("cat: ada", "cat: bo");
    assert_eq!((session.text(), session.sequence().actors().len()), (&*expected, actors));
}

#[test]
fn times_that_named_a_removed_clip_round_up_to_a_millisecond_but_not_past_a_frame() {
    let scene = |length: &str| {
        format!(
            "fps: 30
tracks:
  - type: subtitle
    clips:
      - {{ id: a, text: a, duration: {length} }}
      - {{ text: b, start: after + 0.5, duration: 1 }}
  - {{ type: subtitle, clips: [{{ text: c, during: a }}] }}
  - {{ type: signal, markers: [{{ time: a.end + 1f }}] }}
"
        )
    };
    for (length, next, end, marker) in
        [("1.216417234", "1.717", "1.217", "1.25"), ("1.2331", "52f", "37f", "38f")]
    {
        let text = edited(&scene(length), |it| Edit::Remove(clip(it, 0, 0).into()));
        for written in
            [format!("b, start: {next},"), format!("end: {end} }}"), format!("time: {marker} }}")]
        {
            assert!(text.contains(&written), "{written}\n{text}");
        }
    }
}

#[test]
fn a_rename_reaches_uses_that_would_still_mean_something_and_no_longer_name() {
    let text = "
labels: { door: 5, door-2: 8 }
parameters: { armed: true, who: Ada }
actors: { box: }
tracks: [{ type: subtitle, clips: [{ text: 'Hi {who}', start: door + door-2, duration: 1, if: armed }] }]
tests: [{ name: all, select: [box.position] }]
";
    for (field, new, expected) in [
        ("labels.door-2", "gate", text.replace("door-2", "gate")),
        ("labels.door", "gate", text.replace("door:", "gate:").replace("door +", "gate +")),
        ("parameters.armed", "ready", text.replace("armed", "ready")),
        ("parameters.who", "hero", text.replace("who", "hero")),
        ("actors.box", "crate", text.replace("box", "crate")),
    ] {
        assert_eq!(edited(text, |_| rename(Item::Sequence, field, new)), expected);
    }
    let alike = r#"{ labels: { open: 1 }, parameters: { step: open, sword: true }, tracks: [{ type: signal, if: 'sword and has-sword and step == "a sword"' }] }"#;
    let renamed = |field| edited(alike, |_| rename(Item::Sequence, field, "x"));
    assert_eq!(renamed("labels.open"), alike.replace("open:", "x:"));
    assert_eq!(renamed("parameters.sword"), alike.replace("sword:", "x:").replace("'sword", "'x"));
    let taken = refusal(SCENE, |_| rename(Item::Sequence, "actors.ada", "door"));
    assert!(taken.contains("also the name of a mark"), "{taken}");
}

#[test]
fn a_split_is_refused_where_the_second_half_would_lose_its_mouth_or_its_place() {
    let split =
        |text, time| refusal(text, |it| Edit::Split { clip: clip(it, 0, 0), at: super::at(time) });
    assert!(split(SCENE, 2.25).contains("lip-sync clip follows"));
    let music = "tracks: [{ type: audio, through_waits: true, clips: [{ file: assets/chime.wav, loop: true, duration: 4 }], markers: [{ type: wait, time: 1 }] }]";
    assert!(split(music, 2.0).contains("that it runs through"));
}

#[test]
fn a_copy_of_a_clip_with_an_id_keeps_its_length() {
    let mut session = open("tracks: [{ type: subtitle, clips: [{ id: a, text: Hi, end: 3 }] }]");
    let (track, fields) = (track(&session, 0), super::value("{ text: Hi, end: 3 }"));
    session.apply(Edit::AddClip { track, start: super::at(5.0), fields }).unwrap();
    assert_eq!(spans(&session, 0), [(0.0, 3.0), (5.0, 8.0)]);
}

#[test]
fn a_ripple_of_one_track_takes_along_a_choice_that_plays_on() {
    let text = "{ duration: 9, tracks: [{ type: signal, markers: [{ type: wait, time: 3, choices: { a: 3, b: 6 } }] }] }";
    let ripple = |it: &EditSession| Edit::Ripple {
        track: Some(track(it, 0)),
        from: super::at(2.0),
        by: super::at(1.0),
    };
    assert_eq!(edited(text, ripple), text.replace(": 3", ": 4"));
}
