use timeline_core::PlayableBehaviour;

use crate::scene::Pose;

/// A node that holds one pose, to fade from: a ragdoll's, or an actor's as it was interrupted.
///
/// It gives the nodes and their morph weights, and leaves the placement and the properties alone.
/// On an actor whose rig has other nodes it gives nothing.
#[derive(Clone, Debug)]
pub struct CapturedPose {
    pose: Pose,
}

impl CapturedPose {
    /// Holds a copy of `pose`.
    pub fn new(pose: &Pose) -> Self {
        Self { pose: pose.clone() }
    }

    /// Holds a copy of another pose, in the same memory.
    pub fn capture(&mut self, pose: &Pose) {
        self.pose.copy_from(pose);
    }

    /// The pose that it holds.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }
}

impl PlayableBehaviour for CapturedPose {}
