//! Actors that give light.

use serde_json::json;
use timeline_tests::story::{assert_like, assert_refused, load, sample};

#[test]
fn a_lights_numbers_are_properties() {
    let text = "
actors:
  torch: { light: { type: spot, color: [1, 0.5, 0], intensity: 20 } }
  sun: { light: { type: directional } }
tracks: [{ type: property, actor: torch, property: intensity, keys: [{ time: 0, value: 20 }, { time: 2, value: 0 }] }]";
    let sequence = load(text, &[]);
    assert_like(
        &sample(&sequence, "/actors/torch/properties", &[1.0])[0],
        json!({ "color": [1, 0.5, 0], "intensity": 10, "range": 0, "angle": 45 }),
    );
    assert_eq!(
        sample(&sequence, "/actors/sun/properties", &[1.0])[0],
        json!({ "color": [1.0, 1.0, 1.0], "intensity": 1.0 })
    );
    assert!(sequence.warnings().is_empty(), "{}", sequence.warnings());
}

#[test]
fn what_a_light_cannot_have_is_refused() {
    for (actor, words) in [
        ("light: { angle: 20 }", "only a spot"),
        ("light: { type: spot, angle: 120 }", "half the width"),
        ("light: { type: directional, range: 3 }", "has no `range`"),
        ("light: { intensity: -1 }", "cannot be negative"),
        ("light: { type: area }", "area"),
        ("light: { intensity: 2 }, properties: { intensity: 3 }", "keep one"),
        ("light: {}, properties: { color: red }", "the actor's property is"),
    ] {
        assert_refused(&format!("actors: {{ lamp: {{ {actor} }} }}"), &[], &[words]);
    }
}
