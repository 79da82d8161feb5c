//! Morph targets by name.

use serde_json::json;
use timeline_tests::story::{assert_like, assert_refused, load, sample};
use timeline_tracks::explain::Subject;
use timeline_tracks::testing::Plan;

use crate::{in_corpus, run_at};

const HEAD: &str = "actors:
  a: { nodes: [{ name: face, morph: { jaw: 0, blink: 0, smile: 0.25 } }, { name: teeth, morph: { Jaw: 0 } }, { name: ears, morph: [0, 0] }] }\n";

fn weights(text: &str, seconds: f64) -> serde_json::Value {
    let sequence = load(text, &[]);
    Plan::new().check_promises(&sequence).unwrap();
    (0..3)
        .map(|node| {
            sample(&sequence, &format!("/actors/a/nodes/{node}/morph"), &[seconds])[0].clone()
        })
        .collect()
}

#[test]
fn a_blink_leaves_the_lips_alone() {
    let text = format!("{HEAD}animations:
  lips: {{ channels: [{{ property: morph.jaw, keys: [{{ time: 0, value: 1 }}] }}] }}
  blink: {{ channels: [{{ node: face, property: morph.blink, keys: [{{ time: 0, value: 0 }}, {{ time: 1, value: 1 }}] }}] }}
tracks: [{{ type: animation, actor: a, clips: [{{ animation: lips, duration: 1 }}], layers: [{{ clips: [{{ animation: blink }}] }}] }}]");
    assert_like(&weights(&text, 0.5), json!([[1, 0.5, 0.25], [1], [0, 0]]));
}

#[test]
fn a_property_track_drives_a_target_on_every_node_or_on_one() {
    let text = format!("{HEAD}tracks:
  - {{ type: property, actor: a, property: morph.jaw, clips: [{{ value: 1, duration: 2, ease_in: {{ duration: 1, curve: linear }} }}] }}
  - {{ type: property, actor: a, node: teeth, property: morph.jaw, keys: [{{ time: 0, value: 0.1 }}] }}
  - {{ type: property, actor: a, node: ears, property: morph.1, keys: [{{ time: 0, value: 0.7 }}] }}
  - {{ type: property, actor: a, node: ears, property: position, keys: [{{ time: 0, value: [0, 2, 0] }}] }}");
    assert_like(&weights(&text, 0.5), json!([[0.5, 0, 0.25], [0.1], [0, 0.7]]));
    let run = run_at(&load(&text, &[]), 0.5);
    assert_eq!(run.stage().actor("a").unwrap().world_position(2).y, 2.0);
    let names = |name| {
        Vec::from_iter(
            Subject::find(run.stage().scene(), name).unwrap().iter().map(|it| it.name().to_owned()),
        )
    };
    assert_eq!(names("a.morph.jaw"), ["a/face.morph.jaw", "a/teeth.morph.jaw"]);
    assert_eq!(names("a/face.morph.blink"), ["a/face.morph.blink"]);
}

#[test]
fn a_nested_sequence_finds_the_name_in_another_order() {
    let wink = "actors: { a: { nodes: [{ name: head, morph: { blink: 0 } }] } }
tracks: [{ type: property, actor: a, property: morph.blink, clips: [{ value: 1, duration: 1 }] }]";
    let sequence = load(
        &format!("{HEAD}tracks: [{{ type: control, clips: [{{ sequence: wink.yaml }}] }}]"),
        &[("wink.yaml", wink)],
    );
    assert_like(&sample(&sequence, "/actors/a/nodes/0/morph", &[0.5]), json!([[0, 1, 0.25]]));
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_models_targets_go_by_their_names() {
    let sequence = in_corpus(
        "actors: { a: { model: MorphStressTest-sparse.glb } }
tracks: [{ type: property, actor: a, property: morph.Key 3, keys: [{ time: 1, value: 1 }] }]",
    );
    let run = run_at(&sequence, 0.5);
    let actor = run.stage().actor("a").unwrap();
    let all: Vec<f32> =
        (0..actor.rig().nodes().len()).flat_map(|node| actor.pose().morph(node).to_vec()).collect();
    assert_eq!(all, [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_wrong_name_or_value_is_refused() {
    for (keys, words) in [
        ("actor: a, property: morph.blnk, keys: [{ time: 0, value: 1 }]", "did you mean `blink`"),
        ("actor: a, node: ears, property: morph.jaw, keys: [{ time: 0, value: 1 }]", "from 0 to 1"),
        ("actor: a, property: morph.jaw, keys: [{ time: 0, value: [1, 0] }]", "number"),
        (
            "actor: a, node: face, property: glow, keys: [{ time: 0, value: 1 }]",
            "property of a node",
        ),
        ("property: morph.jaw, keys: [{ time: 0, value: 1 }]", "needs `actor`"),
    ] {
        assert_refused(&format!("{HEAD}tracks: [{{ type: property, {keys} }}]"), &[], &[words]);
    }
}
