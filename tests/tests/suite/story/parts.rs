//! Actors whose parts another plays: one that a parent sequence or a host binds.

use serde_json::json;
use timeline_tests::story::{assert_like, assert_refused, at, load, sample};
use timeline_tracks::Stage;
use timeline_tracks::stage::Play;

/// Lifts the `hinge` of a `door`, which is declared as `actor`, by a metre a second.
fn lift(actor: &str) -> String {
    format!(
        "
wrap: none
actors: {{ door: {actor} }}
animations:
  lift:
    channels:
      - {{ node: hinge, property: position, keys: [{{ time: 0, value: [0, 0, 0] }}, {{ time: 2, value: [0, 2, 0] }}] }}
tracks: [{{ type: animation, actor: door, mask: [hinge], clips: [{{ animation: lift }}] }}]"
    )
}

/// Plays `file` twice, with a `door` that is declared as `actor`.
fn parent(actor: &str, file: &str) -> String {
    format!(
        "
wrap: none
actors: {{ door: {actor} }}
tracks: [{{ type: control, clips: [{{ sequence: {file} }}, {{ sequence: {file} }}] }}]"
    )
}

const HINGED: &str = "{ nodes: [{ name: hinge }] }";
const EXTERNAL: &str = "{ external: true }";

#[test]
fn an_external_actor_with_no_stand_in_is_animated_by_the_nodes_of_whoever_plays_it() {
    let child = lift(EXTERNAL);
    let nested = load(&parent(HINGED, "lift.yaml"), &[("lift.yaml", &child)]);
    assert_eq!(nested.warnings().to_string(), "");
    assert_like(&sample(&nested, "/actors/door/nodes/0/position/1", &[0.5]), json!([0.5]));

    let (mut stage, alone) = (Stage::new(), load(&child, &[]));
    assert_eq!(alone.warnings().to_string(), "");
    let gate = stage.spawn(nested.actor("door").unwrap()).unwrap();
    stage.play_with(&alone, &Play::new().bind("door", gate)).unwrap();
    stage.advance(at(1.5));
    assert_eq!(stage.actor(gate).unwrap().pose().local(0).position.y, 1.5);
}

#[test]
fn a_stand_in_or_an_actor_of_our_own_must_have_the_nodes() {
    for actor in ["{}", "{ external: true, nodes: [{ name: frame }] }"] {
        let text = lift(actor).replace("mask: [hinge], ", "");
        assert_refused(&text, &[], &["matches none of the actor's nodes"]);
    }
}

#[test]
fn the_hint_for_an_animation_that_fits_no_node_is_not_what_the_actor_has_already() {
    for (actor, hint) in [("{}", "or `retarget: true`"), ("{ retarget: true }", "or `roles`")] {
        assert_refused(&lift(actor).replace("mask: [hinge], ", ""), &[], &[hint]);
    }
}

#[test]
fn a_node_that_the_parents_actor_lacks_is_warned_of_once_from_any_depth() {
    for child in [lift(HINGED), lift(EXTERNAL)] {
        let middle = parent(EXTERNAL, "lift.yaml");
        let files = [("lift.yaml", &*child), ("middle.yaml", &*middle)];
        for file in ["lift.yaml", "middle.yaml"] {
            let sequence = load(&parent("{ nodes: [{ name: pivot }] }", file), &files);
            let warnings = sequence.warnings().to_string();
            let cause = "channels of `lift` do nothing on `door`: the actor has no node \"hinge\"";
            assert!(warnings.starts_with("main.yaml:4:") && warnings.contains(cause), "{warnings}");
            assert_eq!(warnings.matches("warning:").count(), 1, "{warnings}");

            let mapped = "{ nodes: [{ name: pivot }], node_map: { hinge: pivot } }";
            assert_eq!(load(&parent(mapped, file), &files).warnings().to_string(), "");
        }
    }
}
