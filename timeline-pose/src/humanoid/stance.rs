mod body;
mod neutral;

use body::{Legs, body_frame, stand_up};
use glam::{Quat, Vec3};
pub(crate) use neutral::Evidence;

use super::Humanoid;
use crate::{Rig, Transform};

/// How a model stands as it was made: upright, with flat feet and a level head.
///
/// For a rig with two legs this is the pose that its skin was bound in, brought into the actor's
/// frame. Without a skin it is the rest pose, straightened if that is a frame of an animation. For
/// any other rig it is the rest pose.
#[derive(Clone, Debug)]
pub struct Stance {
    /// By node, in *body space*: +Y is up, +Z the body's front and +X its left.
    transforms: Vec<Transform>,
    /// Body space in the actor's frame. It turns and may mirror X, and does nothing else.
    frame: Transform,
    /// The height of the ground.
    floor: f32,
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
        Self::with_evidence(rig, roles, &Evidence::default())
    }

    /// The same, with what else is known about a rig that has no skin.
    pub(crate) fn with_evidence(rig: &Rig, roles: &Humanoid, evidence: &Evidence) -> Self {
        let rest = compose_all(rig, Transform::IDENTITY, |node| rig.nodes()[node].rest());
        let legs = Legs::of(roles, &rest);
        let is_skinned = rig.nodes().iter().any(crate::Node::is_skinned);
        let bind = compose_all(rig, Transform::IDENTITY, |node| rig.nodes()[node].bind());
        let frame = body_frame(rig, roles, legs.as_ref(), &rest, is_skinned.then_some(&bind));
        let rest: Vec<_> = rest.iter().map(|node| frame.localize(node)).collect();
        let found = if is_skinned {
            legs.as_ref().and_then(|legs| bound_pose(rig, legs, &bind, &rest))
        } else {
            neutral::recover(rig, roles, legs.as_ref(), (&frame, &rest), evidence)
        };
        let transforms = found.unwrap_or(rest);
        Self { floor: legs.map_or(0.0, |legs| legs.floor(&transforms)), transforms, frame }
    }

    /// A node's transform in the actor's frame.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn transform(&self, node: usize) -> Transform {
        self.frame.compose(&self.transforms[node])
    }

    /// The quarter turns that take +Z to the way the model faces, and +Y to its up.
    pub fn facing(&self) -> Quat {
        self.frame.rotation
    }

    /// A node's transform in body space.
    pub(crate) fn in_body(&self, node: usize) -> Transform {
        self.transforms[node]
    }

    /// The actor's frame in body space.
    pub(crate) fn actor_in_body(&self) -> Transform {
        self.frame.localize(&Transform::IDENTITY)
    }

    /// The height of the ground in body space: 0, unless the feet are nowhere near that.
    pub(crate) fn floor(&self) -> f32 {
        self.floor
    }

    /// A direction in body space, as a unit vector in a node's own frame.
    pub(crate) fn direction_in(&self, node: usize, direction: Vec3) -> Vec3 {
        let node = self.transforms[node];
        crate::rotation::rotate(node.rotation.conjugate(), direction) * node.signs()
    }
}

/// Each node's transform, with the rig's roots given in the frame `top`.
pub(crate) fn compose_all(
    rig: &Rig,
    top: Transform,
    local: impl Fn(usize) -> Transform,
) -> Vec<Transform> {
    let mut transforms = vec![Transform::IDENTITY; rig.nodes().len()];
    for node in rig.parents_first() {
        let parent = rig.nodes()[node].parent().map_or(top, |parent| transforms[parent]);
        transforms[node] = parent.compose(&local(node));
    }
    transforms
}

/// The pose that the skin was bound in, in body space. A skin is bound in its mesh's space, which
/// may have other axes and units than the scene's.
fn bound_pose(
    rig: &Rig,
    legs: &Legs,
    bind: &[Transform],
    rest: &[Transform],
) -> Option<Vec<Transform>> {
    let mut pose = stand_up(rig, legs, bind, rest)?;
    // The mesh's origin is taken for the ground, unless the feet are nowhere near it.
    if legs.floor(&pose) != 0.0 {
        let lowest = |pose: &[Transform]| {
            pose[legs.ends()[0]].position.y.min(pose[legs.ends()[1]].position.y)
        };
        let lift = lowest(rest) - lowest(&pose);
        legs.raise(rig, &mut pose, lift);
    }
    Some(pose)
}
