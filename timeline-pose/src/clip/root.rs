//! Takes a node's travel out of a clip's poses.

use glam::Vec3;
use timeline_core::Time;

use super::BoundClip;
use crate::planar::Planar;
use crate::{Pose, Transform, rotation};

/// The node that carries a clip's root motion, on one rig.
///
/// The *ground frame* is the frame in which that node stands over its rest position and faces as
/// it does at rest. Poses are given in that frame, and the frame's own motion is the travel.
#[derive(Debug)]
pub(super) struct Root {
    node: usize,
    /// Whether the clip keys the node's position and rotation.
    keyed: [bool; 2],
    /// The node's parent in the actor's frame, as the clip begins.
    parent: Transform,
    rest_local: Transform,
    /// The node at rest, in the actor's frame.
    rest: Transform,
    /// The ground frame at the clip's start and end.
    ends: [Planar; 2],
    duration: Time,
}

impl Root {
    pub(super) fn new(clip: &BoundClip, duration: Time, node: usize, mut pose: Pose) -> Self {
        let [position, rotation, _] = clip.drives(pose.rig(), node);
        let (rest_local, rest) = (pose.local(node), pose.model(node));
        clip.sample(Time::ZERO, &mut pose);
        let parent = pose.rig().nodes()[node]
            .parent()
            .map_or(Transform::IDENTITY, |parent| pose.model(parent));
        let (keyed, ends) = ([position, rotation], Default::default());
        let mut root = Self { node, keyed, parent, rest_local, rest, ends, duration };
        root.ends[0] = root.ground(&pose);
        clip.sample(duration, &mut pose);
        root.ends[1] = root.ground(&pose);
        root
    }

    /// The node in the actor's frame. Parts that the clip does not key count as at rest.
    fn model(&self, pose: &Pose) -> Transform {
        let (sampled, mut local) = (pose.local(self.node), self.rest_local);
        if self.keyed[0] {
            local.position = sampled.position;
        }
        if self.keyed[1] {
            local.rotation = sampled.rotation;
        }
        self.parent.compose(&local)
    }

    /// The ground frame of a pose that was just sampled.
    pub(super) fn ground(&self, pose: &Pose) -> Planar {
        let model = self.model(pose);
        let turn = rotation::multiply(model.rotation, self.rest.rotation.conjugate());
        let yaw = if self.keyed[1] { rotation::yaw(turn) } else { 0.0 };
        let over = |position: Vec3, yaw| Planar { x: position.x.into(), z: position.z.into(), yaw };
        over(model.position, yaw).then(over(-self.rest.position, 0.0))
    }

    /// Brings a pose that was just sampled into its ground frame.
    pub(super) fn pin(&self, pose: &mut Pose) {
        let pinned = self.ground(pose).inverse().to_transform().compose(&self.model(pose));
        let position = Vec3::new(self.rest.position.x, pinned.position.y, self.rest.position.z);
        let pinned = self.parent.localize(&Transform { position, ..pinned });
        let mut local = pose.local(self.node);
        if self.keyed[0] {
            local.position = pinned.position;
        }
        if self.keyed[1] {
            local.rotation = rotation::normalize(pinned.rotation);
        }
        pose.set_local(self.node, local);
    }

    /// Splits a local time into whole laps and a source time.
    pub(super) fn lap_and_time(&self, local_time: Time, looping: bool) -> (i64, Time) {
        if looping && self.duration > Time::ZERO {
            (local_time.laps(self.duration), local_time.wrapped(self.duration))
        } else {
            (0, local_time.clamp(Time::ZERO, self.duration))
        }
    }

    /// The step from one ground frame to another that lies `laps` later.
    pub(super) fn between(&self, from: Planar, laps: i64, to: Planar) -> Planar {
        if laps == 0 {
            return from.to(to);
        }
        let [start, end] = self.ends;
        from.to(start).then(start.to(end).repeated(laps)).then(start.to(to))
    }
}
