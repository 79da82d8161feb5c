//! The playhead's course through a step, for outputs that read all the time that has passed.

use std::ops::Range;

use super::RunThroughOffset;
use crate::time::{Speed, Time};

/// Where a straight run of the playhead began. Only commands and markers move it, so no step size shows in it.
#[derive(Clone, Copy, Debug, PartialEq)]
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
/// While it runs, the playhead is at `anchor_time + overshoot + speed × (clock − anchor_clock)`. On a
/// wait it stays at `anchor_time`, and the clips that run through waits move at `speed` instead.
#[derive(Clone, Debug)]
pub struct PlayheadSegment<'a> {
    pub(crate) clock: Range<Time>,
    pub(crate) anchor: Anchor,
    /// As they stood at the anchor.
    pub(crate) offsets: &'a [RunThroughOffset],
}

impl PlayheadSegment<'_> {
    /// The span of the director's clock, which is never empty.
    pub fn clock(&self) -> Range<Time> {
        self.clock.clone()
    }

    /// The clock when this run began, which may be steps ago.
    pub fn anchor_clock(&self) -> Time {
        self.anchor.clock
    }

    /// The playhead then.
    pub fn anchor_time(&self) -> Time {
        self.anchor.time
    }

    /// The flicks, not whole, by which the playhead was then beyond [`anchor_time`](Self::anchor_time).
    pub fn overshoot(&self) -> f64 {
        self.anchor.overshoot
    }

    /// The director's speed.
    pub fn speed(&self) -> Speed {
        self.anchor.speed
    }

    /// Whether the playhead sat on a wait.
    pub fn is_waiting(&self) -> bool {
        self.anchor.waiting
    }
}
