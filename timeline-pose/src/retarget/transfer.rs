//! Turns one pose of the source into a pose of the target.
//!
//! Each joint turns away from the target's stance as its counterpart turns away from the source's.
//! Limbs are first swung to lie as the source's do, so a T-pose and an A-pose agree.

mod setup;

use glam::{Quat, Vec3};

use crate::rotation::{multiply, normalize, rotate};
use crate::{Pose, Transform};

pub struct Transfer {
    /// By target node.
    joints: Vec<Joint>,
    /// By target node: whether the result keys its position, rotation and scale.
    pub keyed: Vec<[bool; 3]>,
    /// Turns the way that the source faces into the way that the target does.
    facing: Quat,
    /// The target's size over the source's.
    size: f32,
    /// How far a foot may sink in the source, in the target's units, and still count as on the ground.
    give: f32,
    /// Each ankle and ball: the source's node and the target's, with their heights when standing.
    soles: Vec<[(usize, f32); 2]>,
}

#[derive(Clone, Copy)]
struct Joint {
    /// The local transform, where nothing replaces it.
    local: Transform,
    /// The source's node, and the turn from its rotation in the actor's frame to this joint's.
    follows: Option<(usize, Quat)>,
    travel: Travel,
}

/// Where a joint's position comes from.
#[derive(Clone, Copy)]
enum Travel {
    /// It keeps its bone's length.
    None,
    /// The source's, scaled, between these two points in the actors' frames.
    Hips(Vec3, Vec3),
    /// The source's shift from rest, taken from its parent's frame to this joint's parent's.
    Local(Transform),
    /// It lies outside its limb in the hierarchy, and is carried at this offset from that node.
    Carried(usize, Vec3),
}

impl Transfer {
    /// Writes the pose of the target that matches a pose of the source.
    pub fn apply(&self, source: &Pose, target: &mut Pose) {
        let mut from = vec![Transform::IDENTITY; source.rig().nodes().len()];
        for node in source.rig().parents_first() {
            let parent = source.rig().nodes()[node].parent();
            from[node] =
                parent.map_or(Transform::IDENTITY, |it| from[it]).compose(&source.local(node));
        }
        let mut to = vec![Transform::IDENTITY; self.joints.len()];
        // Each pass settles one more joint that is carried by a node later in the order.
        let carried =
            self.joints.iter().filter(|joint| matches!(joint.travel, Travel::Carried(..)));
        let passes = 1 + carried.count().min(4);
        (0..passes).for_each(|_| self.place(source, &from, 0.0, target, &mut to));

        // Bones differ in their proportions, so the hips are raised until the lower foot clears
        // the ground as the source's does.
        let clearance = |side: usize, pose: &[Transform]| {
            self.soles
                .iter()
                .map(|sole| pose[sole[side].0].position.y - sole[side].1)
                .reduce(f32::min)
        };
        if let Some((wanted, found)) = clearance(0, &from).zip(clearance(1, &to)) {
            let wanted = wanted * self.size;
            let wanted = if wanted < 0.0 { (wanted + self.give).min(0.0) } else { wanted };
            (0..passes).for_each(|_| self.place(source, &from, wanted - found, target, &mut to));
        }
    }

    fn place(
        &self,
        source: &Pose,
        from: &[Transform],
        lift: f32,
        target: &mut Pose,
        to: &mut [Transform],
    ) {
        let rig = target.rig().clone();
        for node in rig.parents_first() {
            let Joint { mut local, follows, travel } = self.joints[node];
            let parent =
                rig.nodes()[node].parent().map_or(Transform::IDENTITY, |parent| to[parent]);
            if let Some((leader, offset)) = follows {
                let turn = multiply(self.facing, multiply(from[leader].rotation, offset));
                local.rotation = normalize(multiply(parent.rotation.conjugate(), turn));
                match travel {
                    Travel::None => {}
                    Travel::Hips(origin, ours) => {
                        let position =
                            ours + rotate(self.facing, from[leader].position - origin) * self.size;
                        local.position = parent.inverse_transform_point(position + Vec3::Y * lift);
                    }
                    Travel::Local(frames) => {
                        let change =
                            source.rig().nodes()[leader].rest().localize(&source.local(leader));
                        let shift = source.local(leader).position
                            - source.rig().nodes()[leader].rest().position;
                        local.position += frames.transform_point(shift);
                        local.scale *= change.scale;
                    }
                    Travel::Carried(by, offset) => {
                        let position = to[by].position + rotate(to[by].rotation, offset);
                        local.position = parent.inverse_transform_point(position);
                    }
                }
            }
            target.set_local(node, local);
            to[node] = parent.compose(&local);
        }
    }
}
