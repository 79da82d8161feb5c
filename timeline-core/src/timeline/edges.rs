//! Every time at which a clip of a timeline becomes or stops being active.

use std::ops::Range;

use super::interval_index::count_up_to;
use super::{LanePlan, Track};
use crate::time::Time;

/// Between two neighbouring edges the same clips are active, so a plan holds there.
pub(super) struct Edges {
    /// In order.
    times: Vec<Time>,
    /// Beside `times`: a lane, and the clip's place on that lane's track.
    clips: Vec<(u32, u32)>,
    /// The most clips that are active at once.
    pub(super) most_active: usize,
}

impl Edges {
    pub(super) fn new(tracks: &[Track], lanes: &[LanePlan]) -> Self {
        let (mut edges, mut active) = (Vec::new(), 0);
        for (lane, plan) in (0..).zip(lanes) {
            let clips = (0..).zip(&tracks[plan.track].clips()[..]);
            for (place, clip) in clips.filter(|(_, clip)| !clip.active.is_empty()) {
                match clip.active.start {
                    Time::MIN => active += 1,
                    start => edges.push((start, true, (lane, place))),
                }
                if clip.active.end < Time::MAX {
                    edges.push((clip.active.end, false, (lane, place)));
                }
            }
        }
        edges.sort_by_key(|&(time, is_start, _)| (time, is_start));
        let mut most_active = active;
        for &(_, is_start, _) in &edges {
            active = if is_start { active + 1 } else { active - 1 };
            most_active = most_active.max(active);
        }
        let (times, clips) = edges.into_iter().map(|(time, _, clip)| (time, clip)).unzip();
        Self { times, clips, most_active }
    }

    /// How many edges lie at or before a time.
    #[inline]
    pub(super) fn passed(&self, time: Time) -> usize {
        count_up_to(&self.times, time)
    }

    /// The times at which this many edges have been passed.
    pub(super) fn span(&self, passed: usize) -> Range<Time> {
        let start = passed.checked_sub(1).map_or(Time::MIN, |last| self.times[last]);
        start..self.times.get(passed).copied().unwrap_or(Time::MAX)
    }

    /// The lane and the place of the clip at each edge between two counts, in either order.
    pub(super) fn between(&self, a: usize, b: usize) -> &[(u32, u32)] {
        &self.clips[a.min(b)..a.max(b)]
    }
}
