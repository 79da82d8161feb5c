//! The flag that an activation track with `on_finish: keep` leaves.

use std::sync::Arc;

use timeline_core::timeline::Moment;
use timeline_core::{OutputKind, Timeline, Track};

use super::{ActivationTrack, OUTPUT, PART_OUTPUT, Presence};
use crate::kind::OnFinish;
use crate::tracks::past::is_leapt_over;
use crate::tracks::past::kept::KeptValue;

/// Whether the actor is active or, with `IS_PART`, whether one of its nodes is shown.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeptFlag<const IS_PART: bool>(pub(super) bool);

impl<const IS_PART: bool> KeptValue for KeptFlag<IS_PART> {
    const OUTPUT: OutputKind = if IS_PART { PART_OUTPUT } else { OUTPUT };

    fn of(track: &Track, moment: &Moment, keeps_all: bool, earlier: Option<&Self>) -> Option<Self> {
        let keeps = track.asset_as::<ActivationTrack>()?.on_finish == OnFinish::Keep;
        let is_active = track.clips_at(moment).any(|active| !is_leapt_over(active.clip(), moment));
        (keeps || keeps_all).then_some(Self(is_active || earlier.is_some_and(|it| it.0)))
    }

    /// Of two shots that cross-fade, either can have the actor on.
    fn overlap(&mut self, earlier: &Self) {
        self.0 |= earlier.0;
    }

    fn private_targets(timeline: &Timeline) -> Vec<Arc<str>> {
        let firsts = timeline.tracks().iter().filter_map(|track| track.clips().first());
        let presences = firsts.filter_map(|clip| clip.asset_as::<Presence>());
        presences.flat_map(|it| &it.0).map(|(name, _)| name.clone()).collect()
    }
}
