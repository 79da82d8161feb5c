//! Turns one node to face a target.

use glam::{DVec3, Vec3};

use super::Goal;
use super::space::{between, into_parent_of, parent, turn, weigh};
use crate::humanoid::Stance;
use crate::rotation::wide::{arc, twist};
use crate::{Pose, Rig};

/// A node that looks, and which of its own axes are its forward and its up.
#[derive(Clone, Copy, Debug)]
pub struct LookAt {
    #[doc(hidden)]
    pub node: usize,
    forward: DVec3,
    up: DVec3,
}

impl LookAt {
    /// Looks along the node's axis that points to the model's front when the model stands as it was made.
    /// `None` if there is no such node.
    pub fn new(rig: &Rig, node: usize) -> Option<Self> {
        rig.nodes().get(node)?;
        let stance = Stance::of(rig);
        let [forward, up] = [Vec3::Z, Vec3::Y].map(|it| stance.direction_in(node, it).as_dvec3());
        Some(Self { node, forward, up })
    }

    /// Looks along this axis of the node's own frame instead. `None` if it is zero.
    pub fn with_forward(self, forward: Vec3) -> Option<Self> {
        let forward = forward.as_dvec3().try_normalize()?;
        let up = self.up.reject_from_normalized(forward).try_normalize();
        Some(Self { forward, up: up.unwrap_or_else(|| forward.any_orthonormal_vector()), ..self })
    }

    /// Turns the node about its up axis and then tips it, so that it does not lean sideways. With
    /// a pole, it then rolls its top toward that.
    ///
    /// # Panics
    /// If the pose lacks the node.
    pub fn solve(&self, pose: &mut Pose, goal: &Goal) {
        let (before, space) = (pose.local(self.node), into_parent_of(pose, self.node));
        let frame = between(pose, Some(self.node), parent(pose, self.node));
        let toward = |point: Vec3| space.transform_point3(point.as_dvec3()) - frame.translation;
        let Some(target) = toward(goal.target).try_normalize() else { return };
        let [forward, up] =
            [self.forward, self.up].map(|it| frame.transform_vector3(it).normalize_or_zero());
        let around = twist(up, forward, target, 1.0);
        let mut facing = arc(around * forward, target, up) * around;
        if let Some((pole, amount)) = goal.pole {
            facing = twist(target, facing * up, toward(pole), amount.into()) * facing;
        }
        turn(pose, self.node, facing);
        weigh(pose, self.node, before, goal.weight);
    }
}
