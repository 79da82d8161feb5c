//! A save and a rollback in every frame.

use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Play, Save};
use timeline_tracks::{Stage, Time};

use crate::counter::{allocator_calls, bytes_held};

const CAST: &str = "
actors:
  fighter: { model: assets/character.glb, animator: idle, hide: [head], properties: { tint: [1, 1, 1] } }";

const ABILITY: &str = "
wrap: none
duration: 0.5
origin: me
parameters: { damage: 1 }
actors: { me: { external: true, model: assets/character.glb }, ball: { private: true } }
tracks:
  - { type: animation, actor: me, root_motion: hips, clips: [{ animation: walk, duration: 0.5 }] }
  - { type: property, actor: ball, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 0.5, value: [0, 0, 9] }] }
  - { type: custom, kind: hit, actor: me, events: true, clips: [{ start: 0.2, duration: 0.2, data: $damage }] }
  - { type: signal, markers: [{ name: swing, time: 0.1, once: true }] }";

#[test]
fn saving_and_rolling_back_200_fighters_allocates_nothing_while_abilities_start_and_end() {
    let loader = Loader::new();
    let [cast, ability] = [CAST, ABILITY]
        .map(|text| loader.load_contents(timeline_fixtures::path("fight.yaml"), text).unwrap());
    let mut stage = Stage::new();
    let fighters =
        Vec::from_iter((0..200).map(|_| stage.spawn(cast.actor("fighter").unwrap()).unwrap()));
    fighters.iter().for_each(|&id| {
        stage.actor_mut(id).unwrap().set_property("tint", vec![1.0, 0.0, 0.0]).unwrap()
    });
    let step = |stage: &mut Stage, frame: usize| {
        for &fighter in fighters.iter().skip(frame % 8).step_by(8) {
            let play = Play::new().bind("me", fighter).set("damage", 3).remove_when_done();
            stage.play_with(&ability, &play).unwrap();
        }
        stage.advance(Time::from_millis(100));
        stage.drain_events();
    };
    let (mut save, mut calls, mut held) = (Save::default(), Vec::new(), Vec::new());
    calls.reserve(64);
    held.reserve(64);
    for frame in 0..64 {
        let saving = allocator_calls(|| stage.save_into(&mut save));
        step(&mut stage, frame);
        calls.push([saving, allocator_calls(|| drop(stage.roll_back(&save).unwrap()))]);
        step(&mut stage, frame);
        held.push(bytes_held());
    }
    assert_eq!(calls[48..], [[0, 0]; 16]);
    assert!(held[56..].iter().max() <= held[40..56].iter().max(), "{held:?}");
}
