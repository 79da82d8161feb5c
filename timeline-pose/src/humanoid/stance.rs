use glam::{DQuat, DVec3, Quat, Vec3};

use super::{Humanoid, Role, Side};
use crate::{Rig, Transform};

/// How a model stands as it was made: upright, with flat feet and a level head.
///
/// For a rig with two legs this is the pose that its skin was bound in, brought into the actor's
/// frame. For any other it is the rest pose.
#[derive(Clone, Debug)]
pub struct Stance {
    transforms: Vec<Transform>,
    facing: Quat,
}

impl Stance {
    /// The stance of a rig, by its own roles.
    pub fn of(rig: &Rig) -> Self {
        Self::with_roles(rig, &Humanoid::of(rig).unwrap_or_default())
    }

    /// The stance of a rig whose nodes have these roles.
    ///
    /// # Panics
    /// If the roles name a node that the rig lacks.
    pub fn with_roles(rig: &Rig, roles: &Humanoid) -> Self {
        let rest = in_actor_frame(rig, |node| rig.nodes()[node].rest());
        Self::from_bind_pose(rig, roles, &rest)
            .unwrap_or(Self { transforms: rest, facing: Quat::IDENTITY })
    }

    /// A node's transform in the actor's frame.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn transform(&self, node: usize) -> Transform {
        self.transforms[node]
    }

    /// The quarter turns about Y that take +Z to the way the model faces.
    pub fn facing(&self) -> Quat {
        self.facing
    }

    /// A skin is bound in its mesh's space, which may have other axes and units than the scene's.
    /// The legs show which: they hang down, stand side by side, and keep their length.
    fn from_bind_pose(rig: &Rig, roles: &Humanoid, rest: &[Transform]) -> Option<Self> {
        let bind = in_actor_frame(rig, |node| rig.nodes()[node].bind());
        let both = |role: fn(Side) -> Role| {
            Some([roles.node(role(Side::Left))?, roles.node(role(Side::Right))?])
        };
        let (hips, thighs, knees) =
            (roles.node(Role::Hips)?, both(Role::UpperLeg)?, both(Role::LowerLeg)?);
        let span = |pose: &[Transform], from: usize, to: usize| {
            (pose[to].position - pose[from].position).as_dvec3()
        };
        let feet = both(Role::Foot).unwrap_or(knees);
        let up = nearest_axis(span(&bind, feet[0], thighs[0]) + span(&bind, feet[1], thighs[1]))?;
        let left = nearest_axis(span(&bind, thighs[1], thighs[0]).reject_from_normalized(up))?;
        let rest_left =
            nearest_axis(span(rest, thighs[1], thighs[0]).with_y(0.0)).unwrap_or(DVec3::X);
        let facing = DQuat::from_rotation_axes(rest_left, DVec3::Y, rest_left.cross(DVec3::Y));
        let upright = facing * DQuat::from_rotation_axes(left, up, left.cross(up)).conjugate();
        let thigh = |pose| span(pose, thighs[0], knees[0]).length();
        let units = (thigh(rest) / thigh(&bind)) as f32;
        let mut space = Transform::new(Vec3::ZERO, upright.as_quat(), Vec3::splat(units));
        (units.is_normal()).then_some(())?;

        // The mesh's origin is taken for the ground, unless the feet are nowhere near it.
        let height = |node: usize| space.transform_point(bind[node].position).y;
        let (ankle, leg) = (height(feet[0]), height(thighs[0]) - height(feet[0]));
        if roles.node(Role::Foot(Side::Left)).is_some()
            && !(-0.02 * leg..=0.6 * leg).contains(&ankle)
        {
            space.position.y = rest[feet[0]].position.y.min(rest[feet[1]].position.y) - ankle;
        }
        // What carries the hips is no part of the skin, and stays as it rests.
        let mut transforms: Vec<Transform> =
            bind.iter().map(|joint| space.compose(joint)).collect();
        rig.ancestors(hips).for_each(|node| transforms[node] = rest[node]);
        Some(Self { transforms, facing: facing.as_quat() })
    }
}

fn in_actor_frame(rig: &Rig, local: impl Fn(usize) -> Transform) -> Vec<Transform> {
    let mut transforms = vec![Transform::IDENTITY; rig.nodes().len()];
    for node in rig.parents_first() {
        let parent =
            rig.nodes()[node].parent().map_or(Transform::IDENTITY, |parent| transforms[parent]);
        transforms[node] = parent.compose(&local(node));
    }
    transforms
}

fn nearest_axis(direction: DVec3) -> Option<DVec3> {
    let direction = direction.try_normalize()?;
    let axis = direction.abs().max_position();
    Some(DVec3::AXES[axis] * direction[axis].signum())
}
