//! An actor that is removed in mid-scene is reported, and the rest plays on.

use timeline_tests::story::random::{Author, Extras};
use timeline_tests::story::{Show, at, load};
use timeline_tracks::scene::{Actor, Rig};
use timeline_tracks::stage::Play;
use timeline_tracks::timeline_core::EventKind;
use timeline_tracks::{Sequence, Stage, Time};

const SCENE: &str = "
actors:
  guard: { external: true }
  lamp: { properties: { glow: 0 } }
  key: {}
  lens: { position: [0, 0, 5], camera: { look_at: guard } }
tracks:
  - { type: property, actor: guard, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 4, value: [4, 0, 0] }] }
  - { type: property, actor: lamp, property: glow, keys: [{ time: 0, value: 0 }, { time: 4, value: 4 }] }
  - { type: attach, actor: key, clips: [{ to: guard, duration: 3 }] }
  - { type: activation, actor: guard, clips: [{ duration: 4 }] }
  - { type: camera, clips: [{ actor: lens, duration: 4 }] }
  - { type: signal, markers: [{ name: alarm, time: 2 }] }";

fn drain(stage: &mut Stage) -> Vec<(EventKind, Option<String>)> {
    stage.drain_events().map(|event| (event.kind(), event.name().map(String::from))).collect()
}

#[test]
fn director_names_the_part_once_and_plays_the_rest_to_the_end() {
    let mut stage = Stage::new();
    let ogre = stage.add_actor(Actor::new("ogre", Rig::empty()));
    let id = stage.play_with(&load(SCENE, &[]), &Play::new().bind("guard", ogre)).unwrap();
    stage.play(&Sequence::from_yaml("duration: 9").unwrap()).unwrap();
    stage.advance(Time::SECOND);
    stage.remove_actor(ogre).unwrap();
    let event = &stage.events()[0];
    assert_eq!((event.player(), event.actor(), event.time()), (id, Some(ogre), Time::SECOND));

    // It takes the slot of the one that went, and must not take its part.
    let stranger = stage.add_actor(Actor::new("guard", Rig::empty()));
    stage.advance(at(3.0));
    let expected = [
        (EventKind::Vanished, Some("guard".into())),
        (EventKind::Signal, Some("alarm".into())),
        (EventKind::Finished, None),
    ];
    assert_eq!(drain(&mut stage), expected);
    assert_eq!(stage.actor("lamp").unwrap().number("glow"), Some(4.0));
    assert_eq!(stage.actor(stranger).unwrap().placement().position.x, 0.0);
    assert!(stage.scene().iter().all(|(_, actor)| actor.placement().is_finite()));
}

#[test]
fn director_that_has_let_go_is_told_when_it_restarts() {
    let mut stage = Stage::new();
    let id = stage.play_with(&load(SCENE, &[]), &Play::new().stand_ins()).unwrap();
    stage.director_mut(id).unwrap().stop();
    drain(&mut stage);
    stage.remove_actor("lamp").unwrap();
    assert_eq!(drain(&mut stage), []);
    stage.director_mut(id).unwrap().restart();
    assert_eq!(drain(&mut stage), [(EventKind::Vanished, Some("lamp".into()))]);
}

#[test]
fn losing_any_actor_at_any_time_changes_no_other_event() {
    for seed in 0..32 {
        let extras = Extras { wraps: &["hold", "loop", "none"], waits: true, jumps: true };
        let mut author = Author::new(seed, extras);
        let sequence = author.sequence();
        let [mut whole, mut bereft] = [(); 2].map(|()| Show::of(&sequence));
        for _ in 0..4 {
            let step = author.time(2.5).as_secs_f64();
            let [expected, mut found] = [&mut whole, &mut bereft]
                .map(|show| show.step(step)["events"].as_array().cloned().unwrap_or_default());
            found.retain(|event| event["type"] != "vanished");
            let told = |events: Vec<serde_json::Value>| -> Vec<_> {
                events.iter().map(|it| [it["name"].clone(), it["clock"].clone()]).collect()
            };
            assert_eq!(told(found), told(expected), "seed {seed}");
            let actors: Vec<_> = bereft.0.stage().scene().iter().map(|(id, _)| id).collect();
            if let Some(actor) = author.rng.choice(actors) {
                bereft.0.stage_mut().remove_actor(actor).unwrap();
            }
        }
    }
}
