//! A node's own time.

use serde::{Deserialize, Serialize};

use super::Wrap;
use crate::graph::TimeFlags;
use crate::time::{Speed, Time};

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
    pub delay: Time,
    pub lead_time: Time,
    /// The low bits of the id of the frame in which the time must not advance, having been set.
    pub pinned: u32,
    pub wrap: Wrap,
    pub flags: TimeFlags,
    pub seek_due: bool,
    pub data_due: bool,
    pub done: bool,
    /// Whether it was marked done by hand, which reaching or leaving the end does not change.
    pub marked_done: bool,
}

/// A node's time and speed, to the part of a flick, as plain data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockSave {
    pub(super) time: Time,
    pub(super) speed: Speed,
    pub(super) remainder: i64,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            time: Time::ZERO,
            settled: Time::ZERO,
            previous: Time::ZERO,
            delta: Time::ZERO,
            speed: Speed::ONE,
            remainder: 0,
            duration: Time::MAX,
            delay: Time::ZERO,
            lead_time: Time::ZERO,
            pinned: u32::MAX,
            wrap: Wrap::None,
            flags: TimeFlags::default(),
            seek_due: false,
            data_due: false,
            done: false,
            marked_done: false,
        }
    }
}

impl Clock {
    #[inline]
    pub fn is_delayed(&self) -> bool {
        self.delay > Time::ZERO
    }

    /// The wrap mode in force: without a duration there is no end to wrap at.
    #[inline]
    fn wrap(&self) -> Wrap {
        if self.duration == Time::MAX { Wrap::None } else { self.wrap }
    }

    #[inline]
    pub fn wrapped(&self, time: Time) -> Time {
        match self.wrap() {
            Wrap::Hold => time.clamp(Time::ZERO, self.duration),
            Wrap::Loop => time.wrapped(self.duration),
            Wrap::None => time,
        }
    }

    #[inline]
    pub fn set(&mut self, time: Time) {
        self.time = time;
        self.remainder = 0;
        (self.done, self.marked_done) = (self.is_at_end(), false);
    }

    #[inline]
    fn is_at_end(&self) -> bool {
        self.time >= self.duration && self.wrap != Wrap::Loop
    }

    /// Spends the parent's step on the delay, and returns what is left of it.
    pub fn wait(&mut self, parent_delta: Time) -> Time {
        let spent = parent_delta.clamp(Time::ZERO, self.delay);
        self.delay -= spent;
        parent_delta - spent
    }

    #[inline]
    pub fn advance(&mut self, parent_delta: Time, frame: u32) {
        self.delta = self.speed.step(parent_delta, &mut self.remainder);
        self.previous = self.settled;
        let wrap = self.wrap();
        if self.pinned != frame {
            self.time += self.delta;
            if wrap == Wrap::Hold && self.delta != Time::ZERO {
                // A held time stays at the end that it ran into, so that a reversal leaves at once.
                self.time = if self.delta > Time::ZERO {
                    self.time.min(self.duration)
                } else {
                    self.time.max(Time::ZERO)
                };
            }
        }
        self.done = self.marked_done || self.is_at_end();
        let sought = std::mem::take(&mut self.seek_due);
        let from =
            if sought && self.pinned != frame { self.time - self.delta } else { self.previous };
        self.flags = TimeFlags {
            sought,
            looped: wrap == Wrap::Loop && self.time.laps(self.duration) != from.laps(self.duration),
            held: wrap == Wrap::Hold
                && (self.time >= self.duration
                    || (self.time <= Time::ZERO && self.delta < Time::ZERO)),
        };
    }
}
