//! Finds which way a body stands and faces, from its legs.

use glam::{DQuat, DVec3, Vec3};

use crate::humanoid::{Humanoid, Role, Side};
use crate::rotation::cross;
use crate::{Rig, Transform};

/// The cosine of how far a rest pose may be turned from the way that the model was made to face.
const TURNED_AT_REST: f64 = 0.42;

/// The nodes of two legs, each pair left and then right.
pub(super) struct Legs {
    pub hips: usize,
    pub thighs: [usize; 2],
    pub knees: [usize; 2],
    pub ankles: Option<[usize; 2]>,
    pub toes: Option<[usize; 2]>,
    /// From hip joint to ankle, at rest.
    pub length: f32,
}

pub(super) fn both(roles: &Humanoid, role: fn(Side) -> Role) -> Option<[usize; 2]> {
    Some([roles.node(role(Side::Left))?, roles.node(role(Side::Right))?])
}

pub(super) fn span(pose: &[Transform], from: usize, to: usize) -> Vec3 {
    pose[to].position - pose[from].position
}

impl Legs {
    pub(super) fn of(roles: &Humanoid, rest: &[Transform]) -> Option<Self> {
        let (thighs, knees) = (both(roles, Role::UpperLeg)?, both(roles, Role::LowerLeg)?);
        let ankles = both(roles, Role::Foot);
        let thigh = span(rest, thighs[0], knees[0]).length();
        let length =
            thigh + ankles.map_or(thigh, |ankles| span(rest, knees[0], ankles[0]).length());
        let (hips, toes) = (roles.node(Role::Hips)?, ankles.and(both(roles, Role::Toes)));
        thigh.is_normal().then_some(Self { hips, thighs, knees, ankles, toes, length })
    }

    /// The ankles, or without them the knees.
    pub(super) fn ends(&self) -> [usize; 2] {
        self.ankles.unwrap_or(self.knees)
    }

    /// From the ends of the legs to the hip joints.
    pub(super) fn up(&self, pose: &[Transform]) -> Vec3 {
        (0..2).map(|side| span(pose, self.ends()[side], self.thighs[side])).sum::<Vec3>() / 2.0
    }

    /// From the right hip joint to the left.
    pub(super) fn left(&self, pose: &[Transform]) -> Vec3 {
        span(pose, self.thighs[1], self.thighs[0])
    }

    /// −1 if the body is a mirror image, with its left leg on the right. The toes tell, however
    /// the mirroring was done. Without them only a negative scale does.
    fn handedness(&self, pose: &[Transform]) -> f32 {
        let evidence = self.ankles.zip(self.toes).map_or(0.0, |(ankles, toes)| {
            let towards = |from, to| span(pose, from, to).normalize_or_zero();
            let side = |it: usize| {
                cross(towards(ankles[it], self.knees[it]), towards(ankles[it], toes[it]))
            };
            (side(0) + side(1)).dot(self.left(pose).normalize_or_zero())
        });
        if evidence.abs() > 0.4 { evidence.signum() } else { pose[self.hips].handedness() }
    }

    /// Whether an ankle at this height may belong to a foot that stands at height 0.
    fn is_ankle_height(&self, height: f32) -> bool {
        (-0.02 * self.length..=0.6 * self.length).contains(&height)
    }

    /// The height of the ground under a standing pose.
    pub(super) fn floor(&self, pose: &[Transform]) -> f32 {
        match self.ankles.map(|ankles| pose[ankles[0]].position.y) {
            Some(height) if !self.is_ankle_height(height) => height - 0.1 * self.length,
            _ => 0.0,
        }
    }

    /// Moves the body up, and leaves what carries the hips.
    pub(super) fn raise(&self, rig: &Rig, pose: &mut [Transform], by: f32) {
        let carriers: Vec<_> = rig.ancestors(self.hips).map(|node| (node, pose[node])).collect();
        pose.iter_mut().for_each(|node| node.position.y += by);
        carriers.into_iter().for_each(|(node, before)| pose[node] = before);
    }
}

/// Body space in the actor's frame, from the rest pose and any bind pose.
pub(super) fn body_frame(
    rig: &Rig,
    roles: &Humanoid,
    legs: Option<&Legs>,
    rest: &[Transform],
    bind: Option<&Vec<Transform>>,
) -> Transform {
    let Some(legs) = legs else {
        let by_arms = both(roles, Role::UpperArm).and_then(|[left, right]| {
            let handedness = rig.nodes()[left].parent().map_or(1.0, |it| rest[it].handedness());
            Some(frame_of(nearest_axis(span(rest, right, left).with_y(0.0))?, DVec3::Y, handedness))
        });
        return by_arms.unwrap_or_default();
    };
    // A file with another up axis has its hips at a height of 0 and its feet where that axis is 0.
    // A body that merely lies on the ground has thickness.
    let stands_along = |up: &DVec3| {
        let height = |node: usize| rest[node].position.dot(up.as_vec3());
        rest[legs.hips].position.y.abs() < 0.08 * legs.length
            && up.y == 0.0
            && height(legs.hips) > 0.7 * legs.length
            && legs.is_ankle_height(height(legs.ends()[0]).min(height(legs.ends()[1])))
    };
    let up = nearest_axis(legs.up(rest)).filter(stands_along).unwrap_or(DVec3::Y);
    let made = bind.map_or(rest, |bind| bind);
    let handedness =
        legs.handedness(made) * made[legs.hips].handedness() * rest[legs.hips].handedness();

    // A rest pose may stand side-on, as a fighter does. So the way that the skin faces, or else
    // +Z, counts unless the rest pose is clearly turned from it.
    let left = legs.left(rest).reject_from_normalized(up.as_vec3());
    let is_near = |usual: &DVec3| usual.dot(left.as_dvec3().normalize_or_zero()) > TURNED_AT_REST;
    let plain = DVec3::X * f64::from(handedness);
    let usual = bind.map_or(Some(plain), |bind| nearest_axis(legs.left(bind)));
    let is_wrapped =
        rig.nodes()[legs.hips].parent().is_some_and(|it| rest[it].rotation.w.abs() < 0.99);
    let usual = usual.filter(|_| !is_wrapped).filter(is_near);
    frame_of(usual.or(nearest_axis(left)).unwrap_or(plain), up, handedness)
}

/// Brings a standing pose that is in any space into body space, at the size of `rest`, which is
/// in body space already. The legs show how: they hang down, side by side, and keep their length.
pub(super) fn stand_up(
    rig: &Rig,
    legs: &Legs,
    pose: &[Transform],
    rest: &[Transform],
) -> Option<Vec<Transform>> {
    let up = nearest_axis(legs.up(pose))?;
    let left = nearest_axis(legs.left(pose).reject_from_normalized(up.as_vec3()))?;
    let thigh = |pose| span(pose, legs.thighs[0], legs.knees[0]).length();
    let mut space = frame_of(left, up, pose[legs.hips].handedness() * rest[legs.hips].handedness());
    space.scale *= Some(thigh(pose) / thigh(rest)).filter(|units| units.is_normal())?;
    let mut standing: Vec<_> = pose
        .iter()
        .zip(rest)
        .map(|(node, rest)| space.localize(node).with_signs(rest.signs()))
        .collect();
    // What carries the hips is no part of the body, and stays as it rests.
    rig.ancestors(legs.hips).for_each(|node| standing[node] = rest[node]);
    Some(standing)
}

/// The frame that takes +X to `left` and +Y to `up`, which are at right angles.
fn frame_of(left: DVec3, up: DVec3, handedness: f32) -> Transform {
    let x = left * f64::from(handedness);
    let turn = DQuat::from_rotation_axes(x, up, x.cross(up)).as_quat();
    Transform::new(Vec3::ZERO, crate::rotation::normalize(turn), Vec3::new(handedness, 1.0, 1.0))
}

pub(super) fn nearest_axis(direction: Vec3) -> Option<DVec3> {
    let direction = direction.as_dvec3().try_normalize()?;
    let axis = direction.abs().max_position();
    Some(DVec3::AXES[axis] * direction[axis].signum())
}
