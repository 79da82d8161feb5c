use glam::{Quat, Vec3};
use timeline_core::Time;

use super::*;
use crate::{Channel, ChannelProperty, Interpolation, Keys};
use crate::{Pose, RigBuilder, Transform, rotation};

/// A root, a tail and its tip, which lies `length` along +X. The tail's own axes are turned by `twist`.
fn tail(names: [&str; 3], twist: Quat, length: f32) -> RigBuilder {
    let mut rig = Rig::builder();
    let root = rig.node(names[0], None, Transform::IDENTITY);
    let tail = rig.node(names[1], Some(root), Transform::from_rotation(twist));
    let tip = rig.node(
        names[2],
        Some(tail),
        Transform::from_position(twist.conjugate() * Vec3::X * length),
    );
    rig.morph(tip, [0.0]);
    rig
}

/// Over 1 s the root moves 1 m along Z, the tail turns from +X to +Y, and a morph weight rises.
fn swish(interpolation: Interpolation) -> Arc<AnimationClip> {
    let keys = |values: Vec<f32>| Keys::sampled(interpolation, [0.0, 1.0], values);
    let turn =
        [Quat::IDENTITY, rotation::from_euler_degrees([0.0, 0.0, 90.0])].map(|it| it.to_array());
    let mut clip = AnimationClip::builder("swish");
    clip.rig(&tail(["root", "tail", "tip"], Quat::IDENTITY, 1.0).build().unwrap())
        .channel(Channel::new(
            0,
            ChannelProperty::Position,
            keys(vec![0.0, 0.0, 0.0, 0.0, 0.0, 1.0]),
        ))
        .channel(Channel::new(1, ChannelProperty::Rotation, keys(turn.concat())))
        .channel(Channel::new(2, ChannelProperty::Morph, keys(vec![0.0, 1.0])));
    clip.build().unwrap()
}

fn played(clip: &AnimationClip, mut rig: RigBuilder, millis: i64) -> Pose {
    rig.retarget(true);
    let rig = rig.build().unwrap();
    let mut pose = Pose::rest(&rig);
    clip.bind(&rig).unwrap().sample(Time::from_millis(millis), &mut pose);
    pose
}

fn odd_twist() -> Quat {
    rotation::from_euler_degrees([40.0, -100.0, 15.0])
}

#[test]
fn motion_is_the_same_whatever_a_bones_axes_and_scales_with_its_length() {
    let pose =
        played(&swish(Interpolation::Linear), tail(["root", "tail", "tip"], odd_twist(), 2.0), 500);
    let diagonal = 2.0 * std::f32::consts::FRAC_1_SQRT_2;
    assert!(pose.model(2).position.abs_diff_eq(Vec3::new(diagonal, diagonal, 1.0), 1e-4));
    assert!((pose.morph(2)[0] - 0.5).abs() < 1e-5);
}

#[test]
fn a_node_map_pairs_names_that_differ() {
    let mut rig = tail(["base", "whip", "end"], odd_twist(), 2.0);
    rig.map_node("root", "base").map_node("tail", "whip").map_node("tip", "end");
    let pose = played(&swish(Interpolation::Linear), rig, 1000);
    assert!(pose.model(2).position.abs_diff_eq(Vec3::new(0.0, 2.0, 2.0), 1e-4));
    assert_eq!(pose.morph(2), [1.0]);
}

#[test]
fn stepped_keys_stay_steps() {
    let at = |millis| {
        played(&swish(Interpolation::Step), tail(["root", "tail", "tip"], odd_twist(), 1.0), millis)
    };
    assert!(at(999).model(2).position.abs_diff_eq(Vec3::X, 1e-4));
    assert!(at(1000).model(2).position.abs_diff_eq(Vec3::Y + Vec3::Z, 1e-4));
}

#[test]
fn rigs_with_nothing_in_common_are_still_an_error() {
    let mut rig = tail(["a", "b", "c"], Quat::IDENTITY, 1.0);
    rig.retarget(true);
    assert!(swish(Interpolation::Linear).bind(&rig.build().unwrap()).is_err());
}

#[test]
fn a_retargeted_clip_does_not_keep_the_rig_alive() {
    let (clip, mut rig) =
        (swish(Interpolation::Linear), tail(["root", "tail", "tip"], odd_twist(), 1.0));
    rig.retarget(true);
    let rig = rig.build().unwrap();
    clip.bind(&rig).unwrap();
    assert_eq!(Arc::strong_count(&rig), 1);
}

#[test]
fn roles_that_an_actor_is_given_hold_for_the_same_names_in_an_animation() {
    let body = |arm: Vec3| {
        let mut rig = Rig::builder();
        let mut parent = rig.node("pelvis", None, Transform::from_position(Vec3::Y));
        for (name, offset) in
            [("braco", Vec3::new(0.2, 0.5, 0.0)), ("antebraco", arm), ("mao", arm)]
        {
            parent = rig.node(name, Some(parent), Transform::from_position(offset));
        }
        rig
    };
    let still = Keys::linear([0.0, 1.0], [Quat::IDENTITY.to_array(); 2].concat());
    let mut clip = AnimationClip::builder("hang");
    clip.rig(&body(Vec3::new(0.3, -0.4, 0.0)).build().unwrap());
    for node in 0..4 {
        clip.channel(Channel::new(node, ChannelProperty::Rotation, still.clone()));
    }
    let mut rig = body(Vec3::X * 0.5);
    rig.role("left_upper_arm", "braco")
        .role("left_lower_arm", "antebraco")
        .role("left_hand", "mao");
    let pose = played(&clip.build().unwrap(), rig, 500);
    let arm = pose.model(3).position - pose.model(1).position;
    assert!(arm.abs_diff_eq(Vec3::new(0.6, -0.8, 0.0), 1e-4), "{arm}");
}
