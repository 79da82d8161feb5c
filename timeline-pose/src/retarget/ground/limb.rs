//! Bends one of the target's limbs until its joints are at the right heights.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Contact, fading};
use crate::humanoid::{Role, Stance};
use crate::ik::{Goal, TwoBone};
use crate::rotation::{arc, multiply, rotate};
use crate::{Pose, Rig, Transform};

pub struct Limb {
    /// The target's upper, middle and end joints.
    joints: [usize; 3],
    /// A rig of those three alone, since the target may keep a foot outside its leg.
    chain: Arc<Rig>,
    solver: TwoBone,
}

impl Limb {
    /// `role` is that of the middle joint.
    pub fn new(stance: &Stance, joints: [usize; 3], role: Role) -> Option<Self> {
        let mut chain = Rig::builder();
        for parent in [None, Some(0), Some(1)] {
            chain.node("", parent, Transform::IDENTITY);
        }
        let solver = TwoBone::in_stance(stance, joints, Some(role)).moved_to([0, 1, 2]);
        Some(Self { joints, chain: chain.build().ok()?, solver })
    }

    /// The turns of its two bones, in a pose of the target that is then raised by `lift`.
    pub fn bend(&self, pose: &[Transform], lift: f32, middle: Contact, end: Contact) -> [Quat; 2] {
        let joints = self.joints.map(|node| Transform { scale: pose[node].signs(), ..pose[node] });
        let bones = [0, 1].map(|bone| joints[bone + 1].position - joints[bone].position);
        let rise =
            |turns: [Quat; 2], bone: usize| rotate(turns[bone], bones[bone]).y - bones[bone].y;

        // A limb that rests on its knee or elbow has its bones swung one by one instead.
        let mut turns = self.reach(joints, end.shortfall(lift) * (1.0 - middle.weight));
        let upper = swing(rotate(turns[0], bones[0]), middle.shortfall(lift + rise(turns, 0)));
        turns[0] = multiply(upper, turns[0]);
        let shortfall = end.shortfall(lift + rise(turns, 0) + rise(turns, 1));
        turns[1] = multiply(swing(rotate(turns[1], bones[1]), shortfall), turns[1]);
        turns
    }

    /// The turns that move the end straight up by `rise`.
    fn reach(&self, joints: [Transform; 3], rise: f32) -> [Quat; 2] {
        let length = joints[0].position.distance(joints[2].position);
        // Solving also turns a nearly straight limb into its usual plane, which must come gradually.
        let weight = 1.0 - fading(rise.abs() / (0.01 * length));
        if weight == 0.0 {
            return [Quat::IDENTITY; 2];
        }
        let mut pose = Pose::rest(&self.chain);
        pose.set_local(0, joints[0]);
        (1..3).for_each(|joint| pose.set_local(joint, joints[joint - 1].localize(&joints[joint])));
        self.solver
            .solve(&mut pose, &Goal::new(joints[2].position + Vec3::Y * rise).with_weight(weight));
        [0, 1].map(|joint| multiply(pose.model(joint).rotation, joints[joint].rotation.conjugate()))
    }
}

/// The turn that raises the tip of a bone by `rise`, as far as it can. A bone that stands on end
/// has no side to swing to, and stays.
pub fn swing(bone: Vec3, rise: f32) -> Quat {
    let (length, level) = (bone.length(), bone.with_y(0.0));
    let rise = rise * (1.0 - fading(level.length() / (0.5 * length)));
    let height = (bone.y + rise).max(bone.y.min(-0.95 * length)).min(bone.y.max(0.95 * length));
    let across = (length * length - height * height).max(0.0).sqrt();
    if rise == 0.0 {
        Quat::IDENTITY
    } else {
        arc(bone, (level.normalize_or_zero() * across).with_y(height))
    }
}
