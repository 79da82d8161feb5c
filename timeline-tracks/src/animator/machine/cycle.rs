//! How far a state has played, in integers, so that no rounding depends on the step size.

use serde::{Deserialize, Serialize};
use timeline_core::Time;

/// A number of laps, in units of 10⁻¹⁸: finer than a flick of the longest clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(i64, i64)", into = "(i64, i64)")]
pub(crate) struct Phase(i128);

const LAP: i128 = 1_000_000_000_000_000_000;

impl Phase {
    pub const BEFORE_START: Self = Self(-1);
    pub const START: Self = Self(0);
    pub const END: Self = Self(LAP);

    /// Keeps nine decimals, so that 0.1 is exactly a tenth.
    pub fn from_laps(laps: f64) -> Self {
        Self(i128::from((laps * 1e9).round() as i64) * 1_000_000_000)
    }

    /// Where `time` lies in a clip of this length.
    pub fn of(time: Time, length: Time) -> Self {
        Self((i128::from(time.flicks()) * LAP).checked_div(length.flicks().into()).unwrap_or(0))
    }

    /// The first phase after `passed` that is this one, or this one on a later lap.
    pub fn next_after(self, passed: Self) -> Self {
        Self(self.0 + ((passed.0 - self.0).div_euclid(LAP) + 1).max(0) * LAP)
    }

    /// The time in a clip of this length, which wraps or else holds at its end.
    pub fn source_time(self, length: Time, looping: bool) -> Time {
        let part = if looping { self.0.rem_euclid(LAP) } else { self.0.clamp(0, LAP) };
        Time::from_flicks(((part * i128::from(length.flicks()) + LAP / 2) / LAP) as i64)
    }

    /// The whole laps from `earlier` to this.
    pub fn laps_since(self, earlier: Self) -> i64 {
        ((self.0 - earlier.0) / LAP) as i64
    }

    pub fn laps(self) -> f64 {
        self.0 as f64 / LAP as f64
    }
}

impl From<(i64, i64)> for Phase {
    fn from((laps, part): (i64, i64)) -> Self {
        Self(i128::from(laps) * LAP + i128::from(part))
    }
}

impl From<Phase> for (i64, i64) {
    fn from(Phase(phase): Phase) -> Self {
        (phase.div_euclid(LAP) as i64, phase.rem_euclid(LAP) as i64)
    }
}

/// A phase that grows steadily from an anchor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycle {
    pub anchor: Time,
    phase: Phase,
    /// The phase one flick before the anchor.
    before: Phase,
    /// The time that a lap takes. At zero the phase stands still.
    period: Time,
}

impl Cycle {
    pub fn start(now: Time, period: Time) -> Self {
        Self { anchor: now, phase: Phase::START, before: Phase::BEFORE_START, period }
    }

    pub fn is_still(&self) -> bool {
        self.period <= Time::ZERO
    }

    pub fn phase(&self, now: Time) -> Phase {
        Phase(self.phase.0 + Phase::of(now - self.anchor, self.period).0)
    }

    /// Whether a clip of this length has played at its own rate from its start.
    #[inline]
    pub fn is_at_own_rate(&self, length: Time) -> bool {
        self.period == length && self.phase == Phase::START
    }

    /// The time in a clip of this length, which wraps or else holds at its end.
    #[inline]
    pub fn source_time(&self, now: Time, length: Time, looping: bool) -> Time {
        // A clip at its own rate gets back every flick, so the wide divisions can be spared.
        match now - self.anchor {
            _ if !self.is_at_own_rate(length) => self.phase(now).source_time(length, looping),
            time if looping => time.wrapped(length),
            time => time.clamp(Time::ZERO, length),
        }
    }

    /// The phase one flick ago: what lies between it and the present phase is reached just now.
    pub fn phase_before(&self, now: Time) -> Phase {
        if now == self.anchor { self.before } else { self.phase(now - Time::FLICK) }
    }

    /// Carries on from the present phase at another rate.
    pub fn set_period(&mut self, now: Time, period: Time) {
        if period != self.period {
            let (phase, before) = (self.phase(now), self.phase_before(now));
            *self = Self { anchor: now, phase, before, period };
        }
    }

    /// The first time, from the anchor on, at which `phase` has been reached.
    pub fn time_of(&self, phase: Phase) -> Option<Time> {
        let ahead = phase.0 - self.phase.0;
        if ahead <= 0 || self.is_still() {
            return (ahead <= 0).then_some(self.anchor);
        }
        let period = i128::from(self.period.flicks());
        let flicks = ahead / LAP * period + (ahead % LAP * period + LAP - 1) / LAP;
        i64::try_from(flicks + i128::from(self.anchor.flicks())).ok().map(Time::from_flicks)
    }
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn a_clip_at_its_own_rate_gets_back_every_flick() {
        for length in [7, 499_800_014, Time::LIMIT.flicks()].map(Time::from_flicks) {
            let cycle = Cycle::start(Time::SECOND, length);
            for time in [0, 1, 5, 499_800_013, 499_800_015, 1 << 50].map(Time::from_flicks) {
                let phase = cycle.phase(Time::SECOND + time);
                assert_eq!(phase.source_time(length, true), time.wrapped(length));
                assert_eq!(cycle.time_of(phase), Some(Time::SECOND + time));
            }
        }
    }
}
