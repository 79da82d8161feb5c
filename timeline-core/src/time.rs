//! Time that adds up exactly: integer instants, rational speeds and frame rates.
//!
//! ```
//! use timeline_core::{FrameRate, Speed, Time};
//!
//! let tenth: Time = "0.1".parse()?;
//! assert_eq!(tenth * 10, Time::SECOND);
//! assert_eq!(Time::from_secs(10) * "0.7".parse::<Speed>()?, Time::from_secs(7));
//! assert_eq!("29.97".parse::<FrameRate>()?.time_of(30_000), Time::from_secs(1001));
//! # Ok::<(), timeline_core::TimeError>(())
//! ```

mod decimal;
mod frame_rate;
mod speed;
#[cfg(test)]
mod test;

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use decimal::Decimal;
pub use frame_rate::FrameRate;
pub use speed::Speed;

/// An instant or a length of time, counted in flicks of 1/705,600,000 s.
///
/// Every usual frame rate and sample rate is a whole number of flicks. Arithmetic saturates at
/// [`Time::MIN`] and [`Time::MAX`], about 414 years either way. It serialises as its count of flicks.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Time(i64);

/// Why a time, a speed or a frame rate was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// The text is not a finite decimal number.
    #[error("`{}` is not a finite number", .0.escape_debug())]
    NotANumber(String),
    /// The time is further from zero than [`Time::LIMIT`].
    #[error("times must be within ±10 years")]
    TimeOutOfRange,
    /// The ratio has a zero denominator, or terms too large to keep exactly.
    #[error("the ratio is too large or too small to keep exactly")]
    RatioOutOfRange,
    /// The frame rate is not in (0, 10,000].
    #[error("a frame rate must be above 0 and at most 10,000")]
    FrameRateOutOfRange,
    /// The timecode names no frame at this rate.
    #[error("{0}")]
    Timecode(String),
}

impl Time {
    /// The number of flicks in a second.
    pub const FLICKS_PER_SECOND: i64 = 705_600_000;
    /// No time at all.
    pub const ZERO: Self = Self(0);
    /// The shortest time that there is.
    pub const FLICK: Self = Self(1);
    /// One second.
    pub const SECOND: Self = Self(Self::FLICKS_PER_SECOND);
    /// Ten years: the furthest from zero that a written time may be.
    pub const LIMIT: Self = Self::from_secs(315_576_000);
    /// Before everything.
    pub const MIN: Self = Self(-i64::MAX);
    /// After everything.
    pub const MAX: Self = Self(i64::MAX);

    /// A count of flicks.
    #[inline]
    pub const fn from_flicks(flicks: i64) -> Self {
        Self(if flicks == i64::MIN { -i64::MAX } else { flicks })
    }

    /// Whole seconds.
    pub const fn from_secs(seconds: i64) -> Self {
        Self::from_flicks(seconds.saturating_mul(Self::FLICKS_PER_SECOND))
    }

    /// Whole milliseconds.
    pub const fn from_millis(millis: i64) -> Self {
        Self::from_flicks(millis.saturating_mul(Self::FLICKS_PER_SECOND / 1000))
    }

    /// The flick nearest to `seconds`. Infinities saturate and NaN is zero; parse text to refuse them.
    pub fn from_secs_f64(seconds: f64) -> Self {
        Self::from_flicks(libm::round(seconds * Self::FLICKS_PER_SECOND as f64) as i64)
    }

    /// Saturates a count of flicks that was worked out in wide arithmetic.
    #[inline]
    pub(crate) fn from_wide(flicks: i128) -> Self {
        Self(flicks.clamp(-i128::from(i64::MAX), i128::from(i64::MAX)) as i64)
    }

    /// The count of flicks.
    #[inline]
    pub const fn flicks(self) -> i64 {
        self.0
    }

    /// The time in seconds.
    #[inline]
    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / Self::FLICKS_PER_SECOND as f64
    }

    /// The time in seconds, at the precision of a pose.
    #[inline]
    pub fn as_secs_f32(self) -> f32 {
        self.as_secs_f64() as f32
    }

    /// The distance from zero.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// Whether the time is no further from zero than [`Time::LIMIT`].
    pub fn is_within_limit(self) -> bool {
        self.abs() <= Self::LIMIT
    }

    /// The place in `[0, period)` that this time wraps to; zero for a period that is not positive.
    #[inline]
    #[must_use]
    pub const fn wrapped(self, period: Self) -> Self {
        if self.0 >= 0 && self.0 < period.0 {
            self
        } else if period.0 > 0 {
            Self(self.0.rem_euclid(period.0))
        } else {
            Self::ZERO
        }
    }

    /// How many whole periods lie before this time, negative below zero; zero for a period that is not positive.
    #[inline]
    pub const fn laps(self, period: Self) -> i64 {
        if period.0 <= 0 || (self.0 >= 0 && self.0 < period.0) {
            0
        } else {
            self.0.div_euclid(period.0)
        }
    }

    /// This time as a share of `whole`, not clamped; one for a `whole` of zero.
    #[inline]
    pub fn fraction_of(self, whole: Self) -> f64 {
        if whole.0 == 0 { 1.0 } else { self.0 as f64 / whole.0 as f64 }
    }
}

impl Time {
    /// Saturates by a branch that is never taken. Without the hints, both outcomes are computed.
    #[inline(always)]
    fn saturate(exact: Option<i64>, is_negative: bool) -> Self {
        match exact {
            Some(flicks) if flicks != i64::MIN => Self(flicks),
            _ => {
                std::hint::cold_path();
                if std::hint::black_box(is_negative) { Self::MIN } else { Self::MAX }
            }
        }
    }
}

/// Reads decimal seconds exactly, then rounds to the nearest flick. Refuses what is past [`Time::LIMIT`].
impl FromStr for Time {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let flicks = Decimal::parse(text)?.times(Self::FLICKS_PER_SECOND);
        flicks
            .map(Self::from_wide)
            .filter(|time| time.is_within_limit())
            .ok_or(TimeError::TimeOutOfRange)
    }
}

impl From<Duration> for Time {
    fn from(duration: Duration) -> Self {
        let nanos = duration.as_nanos() as i128;
        Self::from_wide((nanos * i128::from(Self::FLICKS_PER_SECOND) + 500_000_000) / 1_000_000_000)
    }
}

/// Seconds, without a unit.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_secs_f64().fmt(f)
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}s", self.as_secs_f64())
    }
}

impl Add for Time {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::saturate(self.0.checked_add(other.0), self.0 < 0)
    }
}

impl Sub for Time {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::saturate(self.0.checked_sub(other.0), other.0 > 0)
    }
}

impl Neg for Time {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Mul<i64> for Time {
    type Output = Self;

    #[inline]
    fn mul(self, count: i64) -> Self {
        Self::saturate(self.0.checked_mul(count), (self.0 < 0) != (count < 0))
    }
}

impl AddAssign for Time {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Time {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl std::iter::Sum for Time {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, Add::add)
    }
}
