//! The values that each step builds over the base values.

use timeline_pose::Ahead;

use super::{Actor, Pose, RootDelta, Transform};

/// Current values, for the code that drives outputs.
impl Actor {
    /// Builds the current pose afresh: `build` starts from the base pose under the supplied one.
    /// Meanwhile the memory of `next`, the actor that is to be posed after this one, is fetched.
    #[inline(always)]
    pub(crate) fn rebuild_pose<R>(
        &mut self,
        next: Option<&Actor>,
        build: impl FnOnce(&mut Pose) -> R,
    ) -> R {
        if self.base.is_none() && self.supplied.is_none() {
            self.pose.reset_at(&self.base_placement);
        } else {
            std::hint::cold_path();
            self.return_to_base();
        }
        let result = build(&mut self.pose);
        let next = next.filter(|next| next.driven);
        let ahead = next.map(|next| Ahead { blocks: next.pose.blocks(), matrices: &next.matrices });
        self.update_matrices(ahead.unwrap_or_default());
        (self.driven, self.corrected) = (true, false);
        result
    }

    /// Makes the current pose the base pose under the supplied one.
    #[inline(never)]
    fn return_to_base(&mut self) {
        match &self.base {
            Some(base) => self.pose.copy_from(base),
            None => self.pose.reset(),
        }
        for &(joint, rotation) in &self.kept_joints {
            self.pose.set_local(joint, Transform { rotation, ..self.pose.local(joint) });
        }
        if let Some(supplied) = &self.supplied {
            let morphs = supplied.rig().morph_count();
            let (blocks, floats, _) = self.pose.channels_mut();
            blocks.copy_from_slice(supplied.blocks());
            floats[..morphs].copy_from_slice(&supplied.floats()[..morphs]);
        }
        self.pose.set_placement(self.base_placement);
    }

    /// Builds the placement afresh, and leaves the rest of the pose.
    pub(crate) fn rebuild_placement(&mut self, build: impl FnOnce(&mut Pose)) {
        self.pose.set_placement(self.base_placement);
        build(&mut self.pose);
    }

    /// Drops whatever was laid over the base pose. Costs nothing if nothing was.
    #[inline]
    pub(crate) fn reset_pose(&mut self) {
        if self.driven {
            self.rebuild_pose(None, |_| ());
            self.driven = false;
        }
    }

    /// Changes the current pose until the next step, and brings the matrices up to date.
    #[inline]
    pub fn edit_pose<R>(&mut self, edit: impl FnOnce(&mut Pose) -> R) -> R {
        let result = edit(&mut self.pose);
        self.update_matrices(Ahead::default());
        (self.driven, self.corrected) = (true, true);
        result
    }

    /// Moves the actor until the next step.
    pub fn set_current_placement(&mut self, placement: Transform) {
        self.pose.set_placement(placement);
        self.driven = true;
    }

    /// Switches the actor on or off until [`reset_active`](Self::reset_active).
    pub fn set_current_active(&mut self, active: bool) {
        self.active = active;
    }

    /// Returns to the base value of the active flag.
    pub fn reset_active(&mut self) {
        self.active = self.base_active;
    }

    /// Records the step's root motion.
    #[inline]
    pub(crate) fn set_root_delta(&mut self, delta: RootDelta) {
        self.root_delta = delta;
    }
}
