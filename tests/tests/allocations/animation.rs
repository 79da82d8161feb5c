//! Posing allocates nothing once it is warm.

use timeline_tests::puppet::Puppet;
use timeline_tracks::kind::MemorySource;
use timeline_tracks::sequence::Loader;

use crate::counter::allocator_calls;

#[test]
fn layers_root_motion_and_nesting_allocate_nothing_after_a_warm_lap() {
    let model = "character.glb";
    let cast = format!("
animations:
  shift: {{ channels: [{{ property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 1, value: [1, 0, 0] }}] }}] }}
actors: {{ hero: {{ model: {model:?}, animator: idle }}, door: {{ position: [1, 0, 0] }} }}");
    let child = format!("{cast}
tracks: [{{ type: animation, actor: hero, on_finish: keep, clips: [{{ animation: wave, duration: 0.5 }}] }}]");
    let parent = format!("{cast}
wrap: loop
origin: door
output_weight: 0.9
tracks:
  - type: animation
    actor: hero
    root_motion: root
    clips:
      - {{ animation: walk, duration: 2, loop: true }}
      - {{ animation: run, start: 1.5, duration: 2, loop: true, from: {{ position: [0, 0, 1] }} }}
      - {{ animation: shift, start: 3 }}
    layers: [{{ additive: true, mask: [spine], weight: 0.5, clips: [{{ animation: wave, duration: 2 }}] }}]
  - {{ type: control, clips: [{{ sequence: child.yaml, start: 1 }}] }}");
    let bytes = std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap();
    let files = MemorySource::new().with(model, bytes).with("child.yaml", child);
    let mut puppet =
        Puppet::play(&Loader::new().with_source(files).load_contents("main.yaml", parent).unwrap());
    let mut lap = || {
        for _ in 0..40 {
            puppet.advance(0.1).stage.drain_events().for_each(drop);
        }
    };
    lap();
    assert_eq!(allocator_calls(lap), 0);
}
