//! IK that turns the end of a limb.

use timeline_tests::story::{assert_refused, load};
use timeline_tracks::Sequence;
use timeline_tracks::glam::{EulerRot, Quat};
use timeline_tracks::scene::Transform;
use timeline_tracks::testing::Plan;

use crate::{assert_near, in_corpus, run_at, with_hero};

fn world(sequence: &Sequence, seconds: f64, actor: &str, node: &str) -> Transform {
    let run = run_at(sequence, seconds);
    let actor = run.stage().actor(actor).unwrap();
    actor.world_transform(actor.rig().find_node_or_role(node).unwrap())
}

fn turn(x: f32, y: f32, z: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, y.to_radians(), x.to_radians(), z.to_radians())
}

#[track_caller]
fn assert_turned(found: Quat, expected: Quat) {
    assert!(found.dot(expected).abs() > 1.0 - 1e-6, "found {found}, expected {expected}");
}

#[test]
fn the_hand_takes_the_targets_rotation_times_its_own() {
    for scale in ["1", "[-1, 1, 1]"] {
        let text = format!("
actors:
  hero: {{ model: hero.glb, animator: idle, rotation: [0, 20, 0], scale: {scale} }}
  lever: {{ position: [0, 1.2, 0.35], rotation: [0, 40, 0] }}
tracks:
  - type: ik
    actor: hero
    node: right_hand
    clips: [{{ target: lever, rotation: [-90, 0, 30], duration: 2, ease_in: 0.5 }}, {{ target: lever, start: 1.5, duration: 2 }}]");
        let sequence = with_hero(&text, &[]);
        let hand = world(&sequence, 1.0, "hero", "right_hand");
        assert_near(hand.position, [0.0, 1.2, 0.35], 1e-4);
        assert_turned(hand.rotation, turn(0.0, 40.0, 0.0) * turn(-90.0, 0.0, 30.0));

        let plain = with_hero(&text.replace("rotation: [-90, 0, 30], ", ""), &[]);
        let [free, half] =
            [&plain, &sequence].map(|it| world(it, 1.75, "hero", "right_hand").rotation);
        assert_turned(half, free.slerp(hand.rotation, 0.5));
        assert_eq!(
            world(&sequence, 2.5, "hero", "right_hand"),
            world(&plain, 2.5, "hero", "right_hand")
        );
        Plan::new().check_promises(&sequence).unwrap();
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_grip_beyond_the_hand_is_turned_by_the_wrist() {
    let sequence = in_corpus("
actors: { knight: { model: Knight.glb, animator: Idle } }
tracks: [{ type: ik, actor: knight, node: handslot.r, clips: [{ target: [-0.3, 0.95, 0.25], rotation: [0, 0, 0], start: 1, end: 2 }] }]");
    let grip = world(&sequence, 1.5, "knight", "handslot.r");
    assert_near(grip.position, [-0.3, 0.95, 0.25], 1e-3);
    assert_turned(grip.rotation, Quat::IDENTITY);
    let in_hand = |seconds| {
        let run = run_at(&sequence, seconds);
        let knight = run.stage().actor("knight").unwrap();
        knight.pose().local(knight.rig().find_node("handslot.r").unwrap()).rotation
    };
    assert_turned(in_hand(1.5), in_hand(0.5));
}

#[test]
fn a_head_takes_no_rotation() {
    let text = "actors: { a: { nodes: [{ name: head }] } }
tracks: [{ type: ik, actor: a, node: head, solver: look_at, clips: [{ target: [0, 0, 1], rotation: [0, 0, 0], duration: 1 }] }]";
    assert_refused(text, &[], &["only `two_bone` takes `rotation`"]);
    load(&text.replace("rotation: [0, 0, 0], ", ""), &[]);
}
