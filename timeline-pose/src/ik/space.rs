//! The geometry that the solvers share. glam's `f64` types are scalar and fuse nothing, so they
//! give the same bits on every CPU.

use glam::{DAffine3, DQuat};

use crate::{Pose, Transform, rotation};

/// From a node's frame to that of `above`, an ancestor. `None` is the actor's own frame.
pub fn between(pose: &Pose, node: Option<usize>, above: Option<usize>) -> DAffine3 {
    std::iter::successors(node, |&node| parent(pose, node))
        .take_while(|&node| Some(node) != above)
        .fold(DAffine3::IDENTITY, |below, node| affine(pose.local(node)) * below)
}

/// From the world to the frame of a node's parent: the one space in which turning the node is a
/// plain rotation, whatever scale or mirroring lies above. It is not finite under a scale of zero.
pub fn into_parent_of(pose: &Pose, node: usize) -> DAffine3 {
    (affine(pose.placement()) * between(pose, parent(pose, node), None)).inverse()
}

pub fn parent(pose: &Pose, node: usize) -> Option<usize> {
    pose.rig().nodes()[node].parent()
}

/// Turns a node within its parent's frame. A turn that is not finite is left out.
pub fn turn(pose: &mut Pose, node: usize, by: DQuat) {
    let local = pose.local(node);
    if let Some(rotation) = rotation::try_normalize((by * local.rotation.as_dquat()).as_quat()) {
        pose.set_local(node, Transform { rotation, ..local });
    }
}

/// Takes a node back toward the rotation that it had, leaving `weight` of the change.
pub fn weigh(pose: &mut Pose, node: usize, before: Transform, weight: f32) {
    let rotation = rotation::slerp(before.rotation, pose.local(node).rotation, weight);
    pose.set_local(node, Transform { rotation, ..before });
}

fn affine(Transform { position, rotation, scale }: Transform) -> DAffine3 {
    let rotation = rotation.as_dquat().normalize();
    DAffine3::from_scale_rotation_translation(scale.as_dvec3(), rotation, position.as_dvec3())
}
