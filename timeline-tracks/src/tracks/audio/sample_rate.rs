//! Conversions between exact time and counts of samples.

use timeline_core::Time;

const SECOND: i128 = Time::FLICKS_PER_SECOND as i128;

/// The first sample at or after `time`.
pub(super) fn sample_at(time: Time, rate: u32) -> i64 {
    let scaled = i128::from(time.flicks()) * i128::from(rate);
    (scaled + SECOND - 1).div_euclid(SECOND) as i64
}

/// The time of `sample`, rounded down, so that [`sample_at`] gives the sample back.
pub(super) fn time_of(sample: i64, rate: u32) -> Time {
    Time::from_flicks((i128::from(sample) * SECOND).div_euclid(i128::from(rate)) as i64)
}
