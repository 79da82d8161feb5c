//! What a playing sequence holds.

use timeline_tracks::{Sequence, Stage, Time};

use crate::counter::bytes_held;

#[test]
fn a_sequence_of_fifty_clips_holds_under_16_kb_beside_its_poses() {
    let model = timeline_fixtures::path("assets/character.glb");
    let clips = "{ animation: walk, duration: 0.5 }, ".repeat(50);
    let sequence = Sequence::from_yaml(&format!(
        "actors: {{ hero: {{ model: {model:?} }} }}
tracks: [{{ type: animation, actor: hero, clips: [{clips}] }}]"
    ))
    .unwrap();
    let mut stage = Stage::new();
    stage.spawn(sequence.actor("hero").unwrap()).unwrap();
    let first = stage.play(&sequence).unwrap();
    stage.advance(Time::ZERO);
    stage.remove(first).unwrap();

    let before = bytes_held();
    stage.play(&sequence).unwrap();
    stage.advance(Time::from_secs(1));
    let held = bytes_held() - before;
    assert!((1_000..16_000).contains(&held), "{held} bytes");
}
