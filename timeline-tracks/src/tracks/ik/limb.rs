//! A limb that turns its end as well as placing it.

use std::sync::Arc;

use glam::{DQuat, Quat};
use timeline_pose::humanoid::{Humanoid, Role};
use timeline_pose::rotation;

use super::{Goal, TwoBone};
use crate::scene::{Actor, Pose, Rig, Transform};
use crate::tracks::constraint::{Aim, Solver};

pub(super) struct TurningLimb {
    to_end: TwoBone,
    to_wrist: TwoBone,
    /// The upper joint, the middle one, and the wrist: the hand or the foot if the end is a grip or a toe
    /// beyond it, and otherwise the end itself.
    joints: [usize; 3],
    end: usize,
}

impl TurningLimb {
    pub fn new(rig: &Arc<Rig>, to_end: TwoBone, end: usize) -> Option<Self> {
        let ([upper, middle], roles) = (to_end.joints, Humanoid::of(rig).unwrap_or_default());
        let is_wrist =
            |node: &usize| matches!(roles.role(*node), Some(Role::Hand(_) | Role::Foot(_)));
        let wrist =
            rig.ancestors(end).take_while(|&node| node != middle).find(is_wrist).unwrap_or(end);
        let joints = [upper, middle, wrist];
        Some(Self { to_end, to_wrist: TwoBone::new(rig, joints)?, joints, end })
    }

    /// Turns the wrist so that the end has this rotation in the world.
    fn turn_end(&self, pose: &mut Pose, wanted: Quat) {
        let wrist = self.joints[2];
        let above =
            pose.rig().nodes()[wrist].parent().map_or(pose.placement(), |node| pose.world(node));
        let (frame, local) = (above.rotation.as_dquat(), pose.local(wrist));
        let by = frame.inverse()
            * wanted.as_dquat()
            * pose.world(self.end).rotation.as_dquat().inverse()
            * frame;
        // Seen through a mirror, a turn has its axis mirrored and runs the other way.
        let axis = by.xyz() * (above.signs() * above.handedness()).as_dvec3();
        let turned = DQuat::from_vec4(axis.extend(by.w)) * local.rotation.as_dquat();
        if let Some(rotation) = rotation::try_normalize(turned.as_quat()) {
            pose.set_local(wrist, Transform { rotation, ..local });
        }
    }
}

impl Solver for TurningLimb {
    fn joints(&self) -> &[usize] {
        &self.joints
    }

    fn solve(&self, actor: &mut Actor, aim: &Aim) {
        actor.edit_pose(|pose| {
            self.to_end.solve(pose, &aim.goal());
            let Some((target, share)) = aim.turn else { return };
            let reached = pose.world(self.end);
            let wanted = rotation::slerp(reached.rotation, target, aim.weight * share);
            self.turn_end(pose, wanted);
            if self.joints[2] != self.end {
                // The turn has swung the end off its place, and the wrist makes up for that.
                let wrist = pose.world(self.joints[2]).position
                    + (reached.position - pose.world(self.end).position);
                self.to_wrist.solve(pose, &Goal::new(wrist));
                self.turn_end(pose, wanted);
            }
        });
    }
}
