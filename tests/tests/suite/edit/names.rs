//! Renaming, and removing what others name.

use timeline_tracks::edit::{Edit, Item};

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
