//! A node's own time.

use serde::{Deserialize, Serialize};

use super::Wrap;
use crate::graph::TimeFlags;
use crate::time::{Speed, Time};

#[derive(Default)]
pub(in crate::graph) struct Clock {
    /// Not wrapped, so that laps can be counted.
    pub time: Time,
    /// The time when the last visit ended.
    pub settled: Time,
    /// What `settled` was when the last visit began.
    pub previous: Time,
    /// How far this clock ran in the last visit, whatever was set. The inputs' clocks follow it.
    pub delta: Time,
    pub speed: Speed,
    /// What [`Speed::step`] rounded away.
    pub remainder: i64,
    /// [`Time::MAX`] for none.
    pub duration: Time,
    /// Few nodes ever have one.
    pub delay: Option<Box<Delay>>,
    /// The low bits of the id of the frame in which the time must not advance, having been set.
    pub pinned: u32,
    pub wrap: Wrap,
    pub flags: TimeFlags,
    pub seek_due: bool,
    pub done: bool,
    /// Whether it was marked done by hand, which reaching or leaving the end does not change.
    pub marked_done: bool,
}

#[derive(Default)]
pub(in crate::graph) struct Delay {
    pub left: Time,
    pub lead_time: Time,
    /// Whether `prepare_data` has yet to come.
    pub data_due: bool,
    /// The low bits of the id of the last frame that shortened it.
    pub shortened_in: Option<u32>,
}

impl Delay {
    /// Spends the parent's step on the delay, and returns what is left of that step.
    pub fn wait(&mut self, parent_delta: Time) -> Time {
        let spent = parent_delta.clamp(Time::ZERO, self.left);
        self.left -= spent;
        parent_delta - spent
    }
}

/// A node's time and speed, to the part of a flick, as plain data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockSave {
    pub(super) time: Time,
    pub(super) speed: Speed,
    pub(super) remainder: i64,
}

impl Clock {
    /// At zero, with no end.
    pub fn new() -> Self {
        Self { duration: Time::MAX, pinned: u32::MAX, wrap: Wrap::None, ..Self::default() }
    }

    #[inline]
    pub fn is_delayed(&self) -> bool {
        self.delay.as_ref().is_some_and(|delay| delay.left > Time::ZERO)
    }

    /// The wrap mode in force: without a duration there is no end to wrap at.
    #[inline]
    pub fn wrap(&self) -> Wrap {
        if self.duration == Time::MAX { Wrap::None } else { self.wrap }
    }

    #[inline]
    pub fn wrapped(&self, time: Time) -> Time {
        self.wrap().apply(time, self.duration)
    }

    /// Sets the time, which then does not advance in `frame`.
    #[inline]
    pub fn put(&mut self, time: Time, sought: bool, frame: u32) {
        (self.time, self.remainder, self.pinned) = (time, 0, frame);
        self.seek_due |= sought;
        (self.done, self.marked_done) = (self.is_end(time), false);
    }

    #[inline]
    pub fn is_end(&self, time: Time) -> bool {
        time >= self.duration && self.wrap != Wrap::Loop
    }

    #[inline(always)]
    pub fn advance(&mut self, parent_delta: Time, frame: u32) {
        self.delta =
            if self.speed == Speed::ONE { parent_delta } else { self.scaled(parent_delta) };
        self.previous = self.settled;
        let sought = std::mem::take(&mut self.seek_due);
        let is_running = self.pinned != frame;
        if is_running {
            self.time += self.delta;
        }
        let flags = TimeFlags { sought, looped: false, held: false };
        self.flags =
            if self.wrap() == Wrap::None { flags } else { self.hold_or_loop(is_running, flags) };
        self.done = self.marked_done || self.is_end(self.time);
    }

    #[inline(never)]
    fn scaled(&mut self, parent_delta: Time) -> Time {
        self.speed.step(parent_delta, &mut self.remainder)
    }

    /// Applies the wrap mode to a time that has just run, or been set.
    #[inline(never)]
    fn hold_or_loop(&mut self, has_run: bool, flags: TimeFlags) -> TimeFlags {
        if self.wrap == Wrap::Loop {
            let from = if has_run && flags.sought { self.time - self.delta } else { self.previous };
            let looped = self.time.laps(self.duration) != from.laps(self.duration);
            return TimeFlags { looped, ..flags };
        }
        // A held time stays at the end that it ran into, so that a reversal leaves at once.
        if has_run && self.delta > Time::ZERO {
            self.time = self.time.min(self.duration);
        } else if has_run && self.delta < Time::ZERO {
            self.time = self.time.max(Time::ZERO);
        }
        let held =
            self.time >= self.duration || (self.time <= Time::ZERO && self.delta < Time::ZERO);
        TimeFlags { held, ..flags }
    }
}
