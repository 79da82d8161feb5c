//! The playhead's path through a step, for outputs that read all the time that has passed.

use std::ops::Range;

use super::RunThroughOffset;
use crate::time::{Speed, Time};

/// Where a straight run of the playhead began. Only commands and markers move it, so it is
/// the same whatever the size of the steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Anchor {
    pub(crate) clock: Time,
    pub(crate) time: Time,
    /// The flicks, not whole, that the playhead was beyond `time`.
    pub(crate) overshoot: f64,
    pub(crate) speed: Speed,
    pub(crate) lap: i64,
    pub(crate) waiting: bool,
}

impl Anchor {
    /// Where a playhead that has kept to this run stands at a time of its clock.
    pub(crate) fn time_at(&self, clock: Time) -> Time {
        let run = (clock - self.clock) * self.speed + Time::from_flicks(self.overshoot as i64);
        if self.waiting { self.time } else { self.time + run }
    }
}

/// A span of a director's clock over which its playhead ran straight, or sat on one wait.
///
/// While it runs, the playhead is at `time + overshoot + speed × (clock − anchor clock)`. On a
/// wait it stays at the anchor's `time`, and the clips that run through waits move at `speed` instead.
#[derive(Clone, Debug)]
pub(crate) struct PlayheadSegment<'a> {
    /// Never empty.
    pub(crate) clock: Range<Time>,
    pub(crate) anchor: Anchor,
    /// As they stood at the anchor.
    pub(crate) offsets: &'a [RunThroughOffset],
}
