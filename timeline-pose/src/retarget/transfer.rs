//! Turns one pose of the source into a pose of the target.
//!
//! Each joint turns away from the target's stance as its counterpart turns away from the source's.
//! Limbs are first swung to lie as the source's do, so a T-pose and an A-pose agree. Both poses are
//! compared in body space, so it does not matter which way either model faces or whether it is
//! mirrored.

mod setup;

use glam::{Quat, Vec3};

use super::ground::{Adjustment, Ground};
use crate::humanoid::compose_all;
use crate::rotation::{multiply, normalize, rotate};
use crate::{Pose, Transform};

pub struct Transfer {
    /// By target node.
    joints: Vec<Joint>,
    /// By target node: whether the result keys its position, rotation and scale.
    pub keyed: Vec<[bool; 3]>,
    /// The source's and the target's actor frames, in body space.
    actors: [Transform; 2],
    /// The target's size over the source's.
    size: f32,
    /// `None` unless the clip poses a whole body that has feet.
    ground: Option<Ground>,
}

#[derive(Clone, Copy)]
struct Joint {
    /// The local transform, where nothing replaces it.
    local: Transform,
    /// The source's node, and the turn from its rotation in body space to this joint's.
    follows: Option<(usize, Quat)>,
    position: Position,
    /// The limb and the bone of it that this joint turns with, when a limb is bent to the ground.
    bone: Option<(usize, usize)>,
}

/// Where a joint's position comes from.
#[derive(Clone, Copy)]
enum Position {
    /// It keeps its bone's length.
    None,
    /// The source's, scaled, measured from these two points in body space.
    Hips(Vec3, Vec3),
    /// The same, for the node that carries the hips, which is not lifted with them.
    Root(Vec3, Vec3),
    /// The source's shift from rest, taken from its parent's frame to this joint's parent's.
    Local(Transform),
    /// It lies outside its limb in the hierarchy, and is carried at this offset from that node.
    Carried(usize, Vec3),
}

impl Transfer {
    /// A pose of the source in body space.
    pub fn in_body(&self, source: &Pose) -> Vec<Transform> {
        compose_all(source.rig(), self.actors[0], |node| source.local(node))
    }

    /// Writes the pose of the target that matches a pose of the source. `nearby` gives the
    /// source in body space, so many seconds later.
    pub fn apply(
        &self,
        source: &Pose,
        nearby: impl FnMut(f32) -> Vec<Transform>,
        target: &mut Pose,
    ) {
        let from = self.in_body(source);
        let mut to = vec![Transform::IDENTITY; self.joints.len()];
        self.place(source, &from, &Adjustment::default(), target, &mut to);
        if let Some(ground) = &self.ground {
            let tilt = ground.tilt(&from, &to);
            if tilt != Quat::IDENTITY {
                let tilted = Adjustment { tilt, ..Adjustment::default() };
                self.place(source, &from, &tilted, target, &mut to);
            }
            let adjustment = ground.adjust(tilt, &from, &to, nearby);
            self.place(source, &from, &adjustment, target, &mut to);
        }
    }

    fn place(
        &self,
        source: &Pose,
        from: &[Transform],
        adjustment: &Adjustment,
        target: &mut Pose,
        to: &mut [Transform],
    ) {
        let rig = target.rig().clone();
        // Each pass settles one more joint that is carried by a node later in the order.
        let carried =
            self.joints.iter().filter(|joint| matches!(joint.position, Position::Carried(..)));
        for node in (0..=carried.count().min(4)).flat_map(|_| rig.parents_first()) {
            let Joint { mut local, follows, position, bone } = self.joints[node];
            let parent = rig.nodes()[node].parent().map_or(self.actors[1], |parent| to[parent]);
            if let Some((leader, offset)) = follows {
                let bend = bone.map_or(Quat::IDENTITY, |(limb, bone)| adjustment.bends[limb][bone]);
                let bend = if matches!(position, Position::Root(..)) {
                    bend
                } else {
                    multiply(bend, adjustment.tilt)
                };
                let turn = multiply(bend, multiply(from[leader].rotation, offset));
                local.rotation =
                    normalize(parent.localize(&Transform::from_rotation(turn)).rotation);
                let (now, rest) = (source.local(leader), source.rig().nodes()[leader].rest());
                let scaled =
                    |origin: Vec3, ours: Vec3| ours + (from[leader].position - origin) * self.size;
                local.position = match position {
                    Position::None => local.position,
                    Position::Hips(origin, ours) => parent
                        .inverse_transform_point(scaled(origin, ours) + Vec3::Y * adjustment.lift),
                    Position::Root(origin, ours) => {
                        parent.inverse_transform_point(scaled(origin, ours))
                    }
                    Position::Local(frames) => {
                        local.position + frames.transform_point(now.position - rest.position)
                    }
                    Position::Carried(by, offset) => parent
                        .inverse_transform_point(to[by].position + rotate(to[by].rotation, offset)),
                };
                if matches!(position, Position::Root(..) | Position::Local(_)) {
                    local.scale *= rest.localize(&now).scale;
                }
            }
            target.set_local(node, local);
            to[node] = parent.compose(&local);
        }
    }
}
