//! Level of detail: leaving out matrices, and posing less often.

use fearless_simd::Level;
use timeline_pose::{Ahead, Matrices, local_to_model};

use super::Actor;

/// Doing less for an actor that is far away, or whose host needs only its local transforms.
impl Actor {
    /// Says whether steps work out its [matrices](Self::matrices), as they do at first.
    pub fn set_keeps_matrices(&mut self, keeps: bool) {
        self.matrices = Matrices::new(if keeps { self.rig().nodes().len() } else { 0 });
        self.update_matrices(Ahead::default());
    }

    /// Has a stage pose it only in every so many steps; 1 at first. Actors with one interval take
    /// turns. Its placement, root motion and events still follow every step, and so does its pose
    /// while a constraint corrects it.
    pub fn set_pose_interval(&mut self, steps: u32) {
        self.pose_interval = steps.max(1);
    }

    /// Takes these settings from another actor.
    pub(crate) fn copy_detail_from(&mut self, other: &Self) {
        self.set_keeps_matrices(other.matrices.len() == other.rig().nodes().len());
        self.pose_interval = other.pose_interval;
        self.travel.clone_from(&other.travel);
    }

    #[inline]
    pub(crate) fn is_always_posed(&self) -> bool {
        self.pose_interval == 1
    }

    /// Whether its interval lets it keep its pose on this turn.
    #[inline]
    pub(crate) fn skips_turn(&self, turn: u64) -> bool {
        let is_turn = self.pose_interval == 1 || turn.is_multiple_of(self.pose_interval.into());
        !is_turn && self.driven && !self.corrected
    }

    #[inline]
    pub(super) fn update_matrices(&mut self, ahead: Ahead) {
        if !self.matrices.is_empty() {
            local_to_model(Level::new(), &self.pose, &mut self.matrices, ahead);
        }
    }
}
