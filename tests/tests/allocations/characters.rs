//! Animators and constraints allocate nothing once warm.

use timeline_core::Time;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Stage;

use crate::counter::allocator_calls;

const SCENE: &str = "
duration: 2
wrap: loop
actors:
  cup: { position: [-0.2, 1.1, 0.35] }
  hero:
    model: assets/character.glb
    animator:
      parameters: { speed: 0.0, greet: trigger }
      states:
        idle: idle
        move: { blend: { parameter: speed, points: [{ at: 1, animation: walk }, { at: 3, animation: run }] } }
      transitions:
        - { from: idle, to: move, when: speed > 0.5, duration: 0.6 }
        - { from: move, to: idle, when: speed < 0.5, duration: 0.6 }
      layers:
        - mask: [right_shoulder]
          states: { free: , wave: wave }
          transitions:
            - { from: any, to: wave, when: greet, duration: 0.2 }
            - { from: wave, to: free, exit_time: 0.2, duration: 0.2 }
tracks:
  - { type: ik, actor: hero, node: right_grip, clips: [{ target: cup, end: 1, ease_in: 0.4, ease_out: 0.4 }] }
  - { type: ik, actor: hero, node: head, solver: look_at, clips: [{ target: cup, end: 2 }] }
  - { type: attach, actor: cup, clips: [{ to: hero, node: right_grip, start: 0.5, end: 1.5 }] }";

#[test]
fn transitions_ik_and_drops_allocate_nothing_once_warm() {
    let sequence =
        Loader::new().load_contents(timeline_fixtures::path("test.yaml"), SCENE).unwrap();
    let mut stage = Stage::new();
    stage.play(&sequence).unwrap();
    let mut lap = || {
        for frame in 0..100 {
            let animator = stage.animator_mut("hero").unwrap();
            animator.set("speed", if frame % 50 < 25 { 2.0 } else { 0.0 }).unwrap();
            animator.set("greet", frame == 10).unwrap();
            stage.advance(Time::from_millis(20));
            stage.drain_events();
        }
    };
    // Each fade interrupts the one before, so the mix is at its deepest only on the second lap.
    lap();
    lap();
    assert_eq!(allocator_calls(lap), 0);
}
