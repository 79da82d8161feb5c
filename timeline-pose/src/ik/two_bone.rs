//! Bends a limb of two bones so that its end is on a target.

use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};

use super::Goal;
use super::space::{between, into_parent_of, parent, turn, weigh};
use crate::humanoid::{Humanoid, Role, Side, Stance};
use crate::rotation::wide::{arc, twist};
use crate::{Pose, Rig};

/// Below this sine of its bend a limb counts as straight, and its own plane as noise.
const STRAIGHT: f64 = 0.02;
/// The same for a knee or an elbow that is bent the wrong way, as they often are by a few degrees.
const NEARLY_STRAIGHT: f64 = 0.25;
/// One pass is exact unless a bone is scaled unevenly, when each further pass comes closer.
const PASSES: usize = 12;

/// A limb of three joints. Only the upper and the middle one turn.
#[derive(Clone, Copy, Debug)]
pub struct TwoBone {
    /// The upper one and the middle one.
    #[doc(hidden)]
    pub joints: [usize; 2],
    end: usize,
    /// The way that the middle joint moves when the straight limb bends, in that joint's frame.
    outward: DVec3,
    /// Below this sine, a bend that is not `outward` counts as none.
    straight: f64,
}

impl TwoBone {
    /// The limb that ends at a node: the humanoid arm or leg that it is part of, or else its parent
    /// and grandparent. `None` if it has neither.
    pub fn ending_at(rig: &Arc<Rig>, end: usize) -> Option<Self> {
        let humanoid = Humanoid::of(rig).unwrap_or_default();
        let middle = rig.nodes().get(end)?.parent()?;
        let is_finger = matches!(humanoid.role(middle), Some(Role::Finger(..)));
        let arm = |side| (Role::UpperArm(side), Role::LowerArm(side));
        let leg = |side| (Role::UpperLeg(side), Role::LowerLeg(side));
        let limbs = Side::BOTH.into_iter().flat_map(|side| [arm(side), leg(side)]);
        let ending_here =
            |(upper, lower)| Self::new(rig, [humanoid.node(upper)?, humanoid.node(lower)?, end]);
        let own = limbs.filter(|_| !is_finger).find_map(ending_here);
        own.or_else(|| Self::new(rig, [rig.nodes()[middle].parent()?, middle, end]))
    }

    /// The limb with these upper, middle and end joints. `None` unless each is an ancestor of the next.
    pub fn new(rig: &Arc<Rig>, [upper, middle, end]: [usize; 3]) -> Option<Self> {
        rig.nodes().get(end)?;
        let mut above = rig.ancestors(end);
        (above.any(|node| node == middle) && above.any(|node| node == upper)).then_some(())?;

        let roles = Humanoid::of(rig).unwrap_or_default();
        let stance = Stance::with_roles(rig, &roles);
        Some(Self::in_stance(&stance, [upper, middle, end], roles.role(middle)))
    }

    /// A limb that stands straight bends a knee to the body's front, and anything else to its back.
    /// `role` is the middle joint's.
    pub(crate) fn in_stance(stance: &Stance, joints: [usize; 3], role: Option<Role>) -> Self {
        let [a, b, c] = joints.map(|node| stance.in_body(node).position.as_dvec3());
        let (first, second) = ((b - a).normalize_or_zero(), (c - b).normalize_or_zero());
        let (usual, straight) = match role {
            Some(Role::LowerLeg(_)) => (Vec3::Z, NEARLY_STRAIGHT),
            Some(Role::LowerArm(_)) => (Vec3::NEG_Z, NEARLY_STRAIGHT),
            _ => (Vec3::NEG_Z, STRAIGHT),
        };
        let plane = first.cross(second);
        let outward = if plane.length() > straight { second.cross(plane).as_vec3() } else { usual };
        let outward = stance.direction_in(joints[1], outward).as_dvec3().normalize_or_zero();
        Self { joints: [joints[0], joints[1]], end: joints[2], outward, straight }
    }

    /// The same limb in another rig, whose nodes have the same axes.
    pub(crate) fn moved_to(self, [upper, middle, end]: [usize; 3]) -> Self {
        Self { joints: [upper, middle], end, ..self }
    }

    /// Puts the end on the goal's target, or as near as the limb reaches. Without a pole the limb
    /// keeps the plane that the pose gives it.
    ///
    /// # Panics
    /// If the pose lacks the limb's nodes.
    pub fn solve(&self, pose: &mut Pose, goal: &Goal) {
        let before = self.joints.map(|node| (node, pose.local(node)));
        let (space, origin) = (into_parent_of(pose, self.upper()), before[0].1.position.as_dvec3());
        let target = space.transform_point3(goal.target.as_dvec3()) - origin;
        let pole = goal
            .pole
            .map(|(pole, amount)| (space.transform_point3(pole.as_dvec3()) - origin, amount));
        let mut missed = f64::INFINITY;
        for pass in 0..PASSES {
            self.bend(pose, target.length());
            let reach = self.aim(pose, target, pole.filter(|_| pass == 0));
            let miss = (reach - target.length()).abs();
            if miss < 1e-5 * reach || std::mem::replace(&mut missed, miss) * 0.99 < miss {
                break;
            }
        }
        for (node, before) in before {
            weigh(pose, node, before, goal.weight);
        }
    }

    fn upper(&self) -> usize {
        self.joints[0]
    }

    fn middle(&self) -> usize {
        self.joints[1]
    }

    /// The two bones, and the unit axis of their bend, in the upper joint's parent's frame.
    fn bones(&self, pose: &Pose) -> Option<(DVec3, DVec3, DVec3)> {
        let above = parent(pose, self.upper());
        let [a, b, c] =
            [self.upper(), self.middle(), self.end].map(|node| between(pose, Some(node), above));
        let (first, second) = (b.translation - a.translation, c.translation - b.translation);
        let along = first.try_normalize()?;
        let plane = along.cross(second.try_normalize()?);
        // Handing over gradually from the plane to the hinge keeps a straightening limb steady.
        let hinge = b.transform_vector3(self.outward).cross(second);
        let hinge = hinge.reject_from_normalized(along).normalize_or_zero();
        let wrong_way = (1.0 - 2.0 * plane.normalize_or_zero().dot(hinge)).clamp(0.0, 1.0);
        let straight = STRAIGHT + (self.straight - STRAIGHT) * wrong_way;
        let axis = (plane + hinge * 2.0 * (straight - plane.length()).max(0.0)).try_normalize();
        Some((first, second, axis.unwrap_or_else(|| along.any_orthonormal_vector())))
    }

    /// Turns the middle joint so that the end is `distance` from the upper one.
    fn bend(&self, pose: &mut Pose, distance: f64) {
        let Some((first, second, axis)) = self.bones(pose) else { return };
        let (a, b) = (first.length(), second.length());
        let cosine = ((distance * distance - a * a - b * b) / (2.0 * a * b)).clamp(-1.0, 1.0);
        let bent = first * cosine + axis.cross(first) * (1.0 - cosine * cosine).sqrt();
        let inward =
            between(pose, parent(pose, self.middle()), parent(pose, self.upper())).inverse();
        let [first, second, bent, axis] =
            [first, second, bent, axis].map(|it| inward.transform_vector3(it));
        turn(pose, self.middle(), arc(first, bent, axis) * arc(second, first, axis));
    }

    /// Turns the upper joint so that the end lies toward `target`, and gives the end's distance.
    fn aim(&self, pose: &mut Pose, target: DVec3, pole: Option<(DVec3, f32)>) -> f64 {
        let origin = pose.local(self.upper()).position.as_dvec3();
        let reach = between(pose, Some(self.end), parent(pose, self.upper())).translation - origin;
        let axis = self.bones(pose).map_or(DVec3::X, |(_, _, axis)| axis);
        let swing = arc(reach, target, axis);
        let roll =
            pole.zip(target.try_normalize()).map_or(DQuat::IDENTITY, |((pole, amount), toward)| {
                twist(toward, toward.cross(swing * axis), pole, amount.into())
            });
        turn(pose, self.upper(), roll * swing);
        reach.length()
    }
}
