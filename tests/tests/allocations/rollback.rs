//! A save and a rollback in every frame.

use std::collections::BTreeSet;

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

/// A prop that is picked up and dropped, a look, a camera blend, and a turn at half weight.
const THROW: &str = "
wrap: none
duration: 2
output_weight: 0.5
actors:
  me: { model: assets/character.glb, animator: idle }
  ball: { position: [1, 0, 0] }
  near: { camera: {}, position: [0, 1, 3] }
  far: { camera: {}, position: [5, 2, 0], rotation: [0, 90, 0] }
tracks:
  - { type: animation, actor: me, root_motion: hips, clips: [{ animation: walk, duration: 2 }] }
  - { type: property, actor: far, property: rotation, keys: [{ time: 0, value: [0, 0, 0] }, { time: 2, value: [0, 300, 0] }] }
  - { type: attach, actor: ball, clips: [{ to: me, node: head, start: 0.2, duration: 0.8, ease_in: 0.4 }] }
  - { type: ik, actor: me, solver: look_at, node: head, clips: [{ target: ball, duration: 2 }] }
  - { type: camera, clips: [{ actor: near, duration: 1.5 }, { actor: far, start: 0.5, duration: 1.5 }] }";

#[test]
fn rolling_back_props_cameras_and_turns_allocates_nothing_and_changes_nothing() {
    let path = timeline_fixtures::path("throw.yaml");
    let throw = Loader::new().load_contents(path, THROW).unwrap();
    let [mut stage, mut undisturbed] = [Stage::new(), Stage::new()];
    let ids = [&mut stage, &mut undisturbed].map(|stage| stage.play(&throw).unwrap());
    let (mut save, mut saved_by) = (Save::default(), BTreeSet::new());
    let step = Time::from_millis(70);
    for lap in 0..3 {
        for frame in 0..32 {
            let saving = allocator_calls(|| stage.save_into(&mut save));
            (0..4).for_each(|_| _ = stage.advance(step));
            let restoring = allocator_calls(|| drop(stage.roll_back(&save).unwrap()));
            assert!(lap < 2 || [saving, restoring] == [0, 0], "{frame}: {saving}, {restoring}");
            for stage in [&mut stage, &mut undisturbed] {
                stage.advance(step);
                stage.drain_events();
            }
            let (found, expected) = (stage.frame(ids[0]), undisturbed.frame(ids[1]));
            assert_eq!(found.unwrap(), expected.unwrap(), "lap {lap}, frame {frame}");
            let stored = serde_json::to_value(&save).unwrap();
            assert_eq!(serde_json::from_value::<Save>(stored.clone()).unwrap(), save);
            saved_by.extend(stored["directors"][0]["drivers"].as_object().unwrap().keys().cloned());
        }
        for (stage, id) in [&mut stage, &mut undisturbed].into_iter().zip(ids) {
            stage.director_mut(id).unwrap().restart();
        }
    }
    assert_eq!(Vec::from_iter(saved_by), ["animation", "camera", "constraint"]);
}
