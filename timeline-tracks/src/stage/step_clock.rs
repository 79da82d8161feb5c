//! Cuts a host's step at a point, on all its clocks at once.

use timeline_core::{Tick, Time, UpdateMode};

/// A step, with points in it counted along its longest clock. The others keep in proportion.
#[derive(Clone, Copy)]
pub(super) struct StepClock<'a> {
    /// The game's clock as the step begins.
    start: Time,
    tick: &'a Tick,
    pub(super) length: Time,
    /// Whether all the clocks run alike, as they usually do.
    is_even: bool,
}

impl<'a> StepClock<'a> {
    #[inline]
    pub(super) fn new(start: Time, tick: &'a Tick) -> Self {
        let real = tick.delta(UpdateMode::UnscaledTime).max(tick.delta(UpdateMode::AudioClock));
        let length = real.max(tick.delta(UpdateMode::GameTime));
        Self { start, tick, length, is_even: *tick == Tick::new(length) }
    }

    /// How far one clock has run by a point.
    #[inline]
    pub(super) fn run_by(&self, mode: UpdateMode, point: Time) -> Time {
        let delta = self.tick.delta(mode);
        if delta == self.length {
            return point;
        }
        std::hint::cold_path();
        self.scaled(delta, point)
    }

    #[inline(never)]
    fn scaled(&self, delta: Time, point: Time) -> Time {
        let exact = i128::from(delta.flicks()) * i128::from(point.flicks())
            / i128::from(self.length.flicks());
        Time::from_flicks(exact as i64)
    }

    #[inline]
    pub(super) fn between(&self, mode: UpdateMode, from: Time, to: Time) -> Time {
        if self.is_even && mode != UpdateMode::Manual {
            return to - from;
        }
        self.run_by(mode, to) - self.run_by(mode, from)
    }

    /// The first point at which one clock has run for `delta` since `from`, if the step holds it.
    #[inline]
    pub(super) fn point_after(&self, mode: UpdateMode, from: Time, delta: Time) -> Option<Time> {
        let (run, whole) = (self.run_by(mode, from) + delta, self.tick.delta(mode));
        if run > whole {
            return None;
        } else if delta <= Time::ZERO {
            return Some(from);
        } else if whole == self.length {
            return Some(run);
        }
        let (scaled, whole) = (
            i128::from(run.flicks()) * i128::from(self.length.flicks()),
            i128::from(whole.flicks()),
        );
        Some(Time::from_flicks(((scaled + whole - 1) / whole) as i64))
    }

    #[inline(always)]
    pub(super) fn part(&self, from: Time, to: Time) -> Tick {
        if self.is_even {
            Tick::new(to - from)
        } else {
            Tick::new(self.between(UpdateMode::UnscaledTime, from, to))
                .with_game(self.between(UpdateMode::GameTime, from, to))
                .with_audio(self.between(UpdateMode::AudioClock, from, to))
        }
    }

    pub(super) fn game_clock(&self, point: Time) -> Time {
        self.start + self.run_by(UpdateMode::GameTime, point)
    }
}
