//! What constraints have let go of, which later poses are built on: turned joints and dropped actors.

use glam::Quat;
use timeline_core::Time;

use super::{ActorId, Scene};
use crate::scene::Transform;

/// Where and when an actor was put down by whatever held it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Resumption {
    pub(crate) place: Transform,
    /// How many leaps of the route lay before it.
    pub(crate) depth: u64,
    pub(crate) time: Time,
}

impl Scene {
    /// Lays these rotations of joints over their actors' base poses, in place of any before.
    pub(crate) fn keep_joints(&mut self, joints: &[(ActorId, usize, Quat)]) {
        let mut keepers = std::mem::take(&mut self.keepers);
        for (id, ..) in joints {
            if !keepers.contains(id) {
                keepers.push(*id);
            }
        }
        keepers.retain(|&id| {
            let Some(actor) = self.get(id) else { return false };
            let count = actor.rig().nodes().len();
            let own = joints.iter().filter(|it| it.0 == id && it.1 < count).map(|it| (it.1, it.2));
            if !own.clone().eq(actor.kept_joints().iter().copied()) {
                self.get_mut(id).into_iter().for_each(|it| it.set_kept_joints(own.clone()));
                self.has_stale_poses = true;
            }
            own.count() > 0
        });
        self.keepers = keepers;
    }

    /// Where an actor's moves go on from, if it has been let go of. Its gait is timed from there.
    pub(crate) fn put_down(&self, id: ActorId) -> Option<Resumption> {
        self.put_down.iter().rfind(|it| it.0 == id).map(|it| it.1)
    }

    /// Says which actors have been put down, in place of any before.
    pub(crate) fn set_put_down(&mut self, all: &[(ActorId, Resumption)]) {
        if self.put_down != all {
            let mut list = std::mem::take(&mut self.put_down);
            for (id, _) in list.iter().chain(all) {
                self.has_stale_poses |= self.get_mut(*id).is_some();
            }
            all.clone_into(&mut list);
            self.put_down = list;
        }
    }
}
