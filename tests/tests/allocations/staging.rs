//! Conditions, parameters and staging allocate nothing after a warm lap.

use timeline_tests::story::at;
use timeline_tracks::{Sequence, Stage};

use crate::counter::allocator_calls;

/// The allocator's calls in a third lap of a looping sequence of 4 s.
fn calls_in_a_warm_lap(sequence: &Sequence) -> usize {
    let mut stage = Stage::new();
    stage.play(sequence).unwrap();
    let mut lap = || {
        for _ in 0..64 {
            stage.advance(at(1.0 / 16.0));
            stage.drain_events();
        }
    };
    lap();
    lap();
    allocator_calls(lap) as _
}

#[test]
fn moves_and_cameras_allocate_nothing_once_warm() {
    let text = "
wrap: loop
actors:
  a: { model: assets/character.glb }
  b: { model: assets/character.glb, position: [2, 0, 0] }
  over: { camera: { frame: { actor: a, over: b, damping: 0.3 } } }
  chase: { camera: { follow: { actor: b, damping: 0.3 }, look_at: b } }
tracks:
  - { type: move, actor: a, clips: [{ from: [0, 0, 0], to: [0, 0, 4], via: [[1, 0, 2]], animation: walk_forward, face: b, duration: 4 }] }
  - { type: move, actor: b, clips: [{ from: [2, 0, 0], to: [3, 0, 4], animation: run, duration: 2 }] }
  - { type: camera, clips: [{ actor: over, duration: 3 }, { actor: chase, start: 2, end: 4 }] }
  - { type: shake, clips: [{ duration: 2 }] }";
    let sequence = timeline_tracks::sequence::Loader::new()
        .load_contents(timeline_fixtures::path("a.yaml"), text);
    assert_eq!(calls_in_a_warm_lap(&sequence.unwrap()), 0);
}

#[test]
fn conditions_and_blanks_allocate_nothing_once_warm() {
    let text = "
wrap: loop
parameters: { name: Rhea }
tracks:
  - type: subtitle
    clips: [{ text: 'Hail, {name}', duration: 4, if: ask == go }]
    markers:
      - { type: wait, name: ask, time: 1, timeout: 0, choices: { go: 1 }, default: go }
      - { name: hit, time: 2, payload: { who: $name }, if: name != Ada }
  - { type: custom, clips: [{ duration: 4, data: [$name] }] }";
    assert_eq!(calls_in_a_warm_lap(&Sequence::from_yaml(text).unwrap()), 0);
}
