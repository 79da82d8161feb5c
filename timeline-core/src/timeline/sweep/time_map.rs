//! A local time as a straight-line function of the clock.

use std::ops::Range;

use crate::time::Time;

/// A local time that moves at a constant speed: `local = anchor + speed × (clock − anchor clock)`.
///
/// The numbers are floats, so that speeds can multiply through any depth of nesting. They are made
/// only from anchors that do not depend on the size of a step, and so neither do their bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeMap {
    clock: Time,
    flicks: f64,
    speed: f64,
}

impl TimeMap {
    /// The time map on which the local time is `time` at `clock`.
    pub fn new(clock: Time, time: Time, speed: f64) -> Self {
        Self { clock, flicks: time.flicks() as f64, speed }
    }

    /// The clock time at which the time map is anchored.
    pub fn clock(self) -> Time {
        self.clock
    }

    /// Local seconds for each second of the clock.
    pub fn speed(self) -> f64 {
        self.speed
    }

    /// The local time at `clock`, in flicks and not rounded.
    pub fn flicks_at(self, clock: Time) -> f64 {
        self.flicks + self.speed * (clock - self.clock).flicks() as f64
    }

    /// The local time at `clock`, to the nearest flick.
    pub fn time_at(self, clock: Time) -> Time {
        nearest(self.flicks_at(clock))
    }

    /// The time map of a child whose time is `child` when this one's is `time`, and moves `speed` times
    /// as fast.
    #[must_use]
    pub fn then(self, time: Time, child: Time, speed: f64) -> Self {
        let flicks = child.flicks() as f64 + (self.flicks - time.flicks() as f64) * speed;
        Self { clock: self.clock, flicks, speed: self.speed * speed }
    }

    /// The clock times at which the local time lies in `times`. `Time::MIN` and `Time::MAX` stand
    /// for no bound.
    pub fn clock_range(self, times: Range<Time>) -> Range<Time> {
        if self.speed == 0.0 {
            let is_inside = times.contains(&nearest(self.flicks));
            return if is_inside { Time::MIN..Time::MAX } else { Time::ZERO..Time::ZERO };
        }
        let clock_at = |time: Time| match time {
            Time::MIN | Time::MAX if (time == Time::MAX) == (self.speed > 0.0) => Time::MAX,
            Time::MIN | Time::MAX => Time::MIN,
            _ => self.clock + nearest((time.flicks() as f64 - self.flicks) / self.speed),
        };
        let (first, second) = (clock_at(times.start), clock_at(times.end));
        if self.speed > 0.0 { first..second } else { second..first }
    }

    /// The same time map, later by a number of flicks that need not be whole.
    pub(super) fn beyond(self, flicks: f64) -> Self {
        Self { flicks: self.flicks + flicks, ..self }
    }

    /// The time map of the same time plus an amount that is `ahead` at the anchor and grows at `rate`.
    pub(super) fn plus(self, ahead: Time, rate: f64) -> Self {
        Self { flicks: self.flicks + ahead.flicks() as f64, speed: self.speed + rate, ..self }
    }

    /// Cuts `clock` where the local time passes from one piece to the next. `piece_at` gives the
    /// piece that holds a local time, with its span. The time map must move.
    ///
    /// It yields the clock range of each whole piece, which may reach beyond `clock`.
    pub(super) fn pieces<T>(
        self,
        clock: Range<Time>,
        piece_at: impl Fn(Time) -> (Range<Time>, T),
    ) -> impl Iterator<Item = (Range<Time>, T)> {
        let is_forward = self.speed > 0.0;
        // A little early, as rounding could otherwise leave the first flick in no piece.
        let first = self.time_at(clock.start - Time::FLICK);
        let mut next = Some(if is_forward { first - Time::FLICK } else { first + Time::FLICK });
        std::iter::from_fn(move || {
            let (span, piece) = piece_at(next?);
            let whole = self.clock_range(span.clone());
            let after = if is_forward { span.end } else { span.start - Time::FLICK };
            next = Some(after).filter(|&after| whole.end < clock.end && Some(after) != next);
            Some((whole, piece))
        })
    }

    /// The laps that a source of `length` loops through during `clock`: the clock range of each
    /// whole lap, and the time within it. Laps of less than a quarter of a millisecond are left out.
    pub fn laps(
        self,
        clock: Range<Time>,
        length: Time,
    ) -> impl Iterator<Item = (Range<Time>, Self)> {
        let laps = (self.speed != 0.0 && !self.repeats_too_fast(length)).then(|| {
            self.pieces(clock, move |time| {
                let start = length * time.laps(length);
                (start..start + length, self.then(start, Time::ZERO, 1.0))
            })
        });
        laps.into_iter().flatten()
    }

    /// Whether something of this length that repeats would do so too often to be followed.
    pub(super) fn repeats_too_fast(self, length: Time) -> bool {
        (length.flicks() as f64) < self.speed.abs() * (Time::FLICKS_PER_SECOND / 4000) as f64
    }
}

fn nearest(flicks: f64) -> Time {
    Time::from_flicks(libm::round(flicks) as i64)
}
