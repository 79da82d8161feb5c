use std::sync::Arc;

use glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Pose, Rig, Transform, rotation};

/// A body, then a straight limb of 0.4 m and 0.3 m that hangs from it.
fn limb(names: [&str; 3]) -> Arc<Rig> {
    let mut rig = Rig::builder();
    let mut parent = rig.node("body", None, Transform::IDENTITY);
    for (name, drop) in names.into_iter().zip([0.0, 0.4, 0.3]) {
        parent = rig.node(name, Some(parent), Transform::from_position(Vec3::NEG_Y * drop));
    }
    rig.build().unwrap()
}

fn reach(pose: &mut Pose, goal: Goal) -> [Vec3; 2] {
    TwoBone::ending_at(pose.rig(), 3).unwrap().solve(pose, &goal);
    [2, 3].map(|node| pose.world(node).position)
}

fn arm() -> Pose {
    Pose::rest(&limb(["a", "b", "c"]))
}

#[test]
fn the_middle_joint_points_at_the_pole() {
    // Sides of 0.4, 0.3 and 0.5 put the elbow 0.32 along and 0.24 out.
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Y] {
        let [elbow, hand] = reach(&mut arm(), Goal::new(Vec3::Z * 0.5).with_pole(side * 5.0));
        assert!(elbow.abs_diff_eq(Vec3::Z * 0.32 + side * 0.24, 1e-5), "{elbow}");
        assert!(hand.abs_diff_eq(Vec3::Z * 0.5, 1e-5));
    }
}

#[test]
fn a_straight_arm_bends_its_elbow_back_and_a_leg_its_knee_forward() {
    for (names, z) in
        [(["arm_l", "forearm_l", "hand_l"], -0.24), (["thigh_l", "calf_l", "foot_l"], 0.24)]
    {
        let [middle, _] = reach(&mut Pose::rest(&limb(names)), Goal::new(Vec3::NEG_Y * 0.5));
        assert!(middle.abs_diff_eq(Vec3::new(0.0, -0.32, z), 1e-5), "{middle}");
    }
}

#[test]
fn a_target_out_of_reach_is_pointed_at() {
    assert!(reach(&mut arm(), Goal::new(Vec3::X * 1e30))[1].abs_diff_eq(Vec3::X * 0.7, 1e-5));
    assert!(reach(&mut arm(), Goal::new(Vec3::Y * 9.0))[1].abs_diff_eq(Vec3::Y * 0.7, 1e-5));
    assert!(reach(&mut arm(), Goal::new(Vec3::X * 0.01))[1].abs_diff_eq(Vec3::X * 0.1, 1e-5));
}

#[test]
fn half_the_weight_turns_the_joints_half_way() {
    let [_, hand] = reach(&mut arm(), Goal::new(Vec3::X).with_weight(0.5));
    assert!(hand.abs_diff_eq(Vec3::new(1.0, -1.0, 0.0).normalize() * 0.7, 1e-5));
}

#[test]
fn degenerate_limbs_and_targets_stay_finite() {
    let squashed = Transform { scale: Vec3::ZERO, ..Transform::IDENTITY };
    for (node, local) in
        [(0, Transform::IDENTITY), (0, squashed), (1, squashed), (2, Transform::IDENTITY)]
    {
        for target in [Vec3::ZERO, Vec3::MAX, Vec3::NAN, Vec3::NEG_Y] {
            let (mut pose, goal) = (arm(), Goal::new(target).with_pole(target));
            pose.set_local(node, local);
            reach(&mut pose, goal);
            LookAt::new(pose.rig(), 1).unwrap().solve(&mut pose, &goal);
            assert!((0..4).all(|node| pose.local(node).is_finite()), "{node} {target}");
        }
    }
}

#[test]
fn a_wrist_between_the_forearm_and_the_hand_does_not_shorten_the_limb() {
    let mut rig = limb(["upperarm.l", "lowerarm.l", "wrist.l"]).to_builder();
    let hand = rig.node("hand.l", Some(3), Transform::from_position(Vec3::NEG_Y * 0.1));
    let mut pose = Pose::rest(&rig.build().unwrap());
    TwoBone::ending_at(pose.rig(), hand).unwrap().solve(&mut pose, &Goal::new(Vec3::X * 0.75));
    assert!(pose.world(hand).position.abs_diff_eq(Vec3::X * 0.75, 1e-5));
}

#[test]
fn a_head_turns_and_tips_without_leaning() {
    let (mut pose, target) = (arm(), Vec3::new(3.0, 2.0, -1.0));
    LookAt::new(pose.rig(), 1).unwrap().solve(&mut pose, &Goal::new(target));
    let turn = pose.world(1).rotation;
    assert!((turn * Vec3::Z).abs_diff_eq(target.normalize(), 1e-5));
    assert!((turn * Vec3::X).y.abs() < 1e-5);
}

#[test]
fn a_head_looks_along_the_models_forward_whatever_its_own_axes() {
    let (mut rig, axes) = (Rig::builder(), rotation::from_euler_degrees([70.0, 10.0, -120.0]));
    rig.node("head", None, Transform::from_rotation(axes));
    let rig = rig.build().unwrap();
    let (look, mut pose) = (LookAt::new(&rig, 0).unwrap(), Pose::rest(&rig));
    look.solve(&mut pose, &Goal::new(Vec3::X));
    assert!(
        pose.local(0).rotation.angle_between(Quat::from_rotation_y(90f32.to_radians()) * axes)
            < 1e-3
    );
    look.with_forward(Vec3::NEG_Z).unwrap().solve(&mut pose, &Goal::new(Vec3::X));
    assert!((pose.local(0).rotation * Vec3::NEG_Z).abs_diff_eq(Vec3::X, 1e-5));
}

fn turn() -> impl Strategy<Value = Quat> {
    prop::array::uniform3(-180.0..180.0).prop_map(rotation::from_euler_degrees)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..ProptestConfig::with_cases(512) })]

    #[test]
    fn a_reachable_target_is_reached_from_any_pose_under_any_scale(
        start in prop::array::uniform3(turn()),
        reachable in prop::array::uniform2(turn()),
        scale in prop::array::uniform3(prop_oneof![0.5f32..2.0, -2.0f32..-0.5]),
        mirror in prop::sample::select(vec![1.0, -1.0]),
        pole in prop::option::of(prop::array::uniform3(-3.0f32..3.0)),
    ) {
        let posed = |[upper, middle]: [Quat; 2]| {
            let mut pose = arm();
            pose.set_placement(Transform::new(Vec3::splat(20.0), start[0], scale.into()));
            pose.set_local(1, Transform::new(Vec3::ZERO, upper, Vec3::new(mirror, 1.0, 1.0)));
            pose.set_local(2, Transform { rotation: middle, ..pose.local(2) });
            pose
        };
        let target = posed(reachable).world(3).position;
        let goal = pole.map_or(Goal::new(target), |pole| Goal::new(target).with_pole(pole.into()));
        let [_, hand] = reach(&mut posed([start[1], start[2]]), goal);
        prop_assert!(hand.distance(target) < 1e-4, "{} m off", hand.distance(target));
    }
}
