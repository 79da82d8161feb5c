//! The playhead's course through a step, for outputs that read all the time that has passed.

use std::ops::Range;

use crate::time::{Speed, Time};
use crate::timeline::Carry;

/// Where a straight run of the playhead began. Only commands and markers move it, so no step size shows in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Anchor {
    pub(super) clock: Time,
    pub(super) time: Time,
    /// The flicks, not whole, that the playhead was beyond `time`.
    pub(super) overshoot: f64,
    pub(super) speed: Speed,
    pub(super) waiting: bool,
}

/// A span of a director's clock over which its playhead ran straight, or sat on one wait.
///
/// While it runs, the playhead is at `anchor_time + overshoot + speed × (clock − anchor_clock)`. On a
/// wait it stays at `anchor_time`, and the clips that run through waits move at `speed` instead.
#[derive(Clone, Debug)]
pub struct Passage<'a> {
    clock: Range<Time>,
    anchor: Anchor,
    /// As they stood at the anchor.
    pub(crate) carries: &'a [Carry],
}

impl Passage<'_> {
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

    /// Whether any clip has run ahead of the playhead, through a wait or a jump.
    pub fn has_carries(&self) -> bool {
        !self.carries.is_empty()
    }
}

/// What has happened to the playhead since the last evaluation. Once that is over, what happened before it.
pub(super) struct Travel {
    recording: bool,
    finished: bool,
    step: Range<Time>,
    /// How much of the clock the playhead has moved in.
    running: Time,
    passages: Vec<(Range<Time>, Anchor, Range<usize>)>,
    carries: Vec<Carry>,
}

impl Travel {
    pub(super) fn new(recording: bool) -> Self {
        let (step, running) = (Time::ZERO..Time::ZERO, Time::ZERO);
        Self {
            recording,
            finished: false,
            step,
            running,
            passages: Vec::new(),
            carries: Vec::new(),
        }
    }

    /// Forgets the last step, if it has been evaluated.
    #[inline]
    pub(super) fn begin(&mut self) {
        if std::mem::take(&mut self.finished) {
            self.restart_at(self.step.end);
        }
    }

    #[inline]
    pub(super) fn restart_at(&mut self, clock: Time) {
        (self.step, self.running) = (clock..clock, Time::ZERO);
        self.passages.clear();
        self.carries.clear();
    }

    /// Ends the step at `clock`, and returns its length and the part of that in which the playhead moved.
    #[inline]
    pub(super) fn finish(&mut self, clock: Time) -> (Time, Time) {
        (self.step.end, self.finished) = (clock, true);
        (clock - self.step.start, self.running)
    }

    #[inline]
    pub(super) fn pass(&mut self, clock: Range<Time>, anchor: &Anchor, carries: &[Carry]) {
        if !anchor.waiting {
            self.running += clock.end - clock.start;
        }
        if !self.recording || clock.is_empty() {
            return;
        }
        match self.passages.last_mut() {
            Some((span, last, _)) if last == anchor && span.end == clock.start => {
                span.end = clock.end
            }
            _ => {
                self.passages.push((
                    clock,
                    *anchor,
                    self.carries.len()..self.carries.len() + carries.len(),
                ));
                self.carries.extend_from_slice(carries);
            }
        }
    }

    pub(super) fn step(&self) -> Range<Time> {
        self.step.clone()
    }

    pub(super) fn passages(&self) -> impl ExactSizeIterator<Item = Passage<'_>> + Clone {
        self.passages.iter().map(|(clock, anchor, carries)| Passage {
            clock: clock.clone(),
            anchor: *anchor,
            carries: &self.carries[carries.clone()],
        })
    }
}
