//! Exact playback rates.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Mul, Neg};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Decimal, Time, TimeError};

/// A playback rate as an exact ratio: `0.7` is 7/10. Negative runs backward.
///
/// `time * speed` rounds down to a flick. It serialises as `[numerator, denominator]`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "(i64, i64)", into = "(i64, i64)")]
pub struct Speed {
    numerator: i64,
    /// Positive, and shares no factor with the numerator.
    denominator: i64,
}

impl Speed {
    /// Standing still.
    pub const ZERO: Self = Self::whole(0);
    /// Normal speed.
    pub const ONE: Self = Self::whole(1);

    /// A whole multiple of normal speed.
    pub const fn whole(multiple: i32) -> Self {
        Self { numerator: multiple as i64, denominator: 1 }
    }

    /// `numerator / denominator`.
    ///
    /// # Errors
    /// The denominator is zero, or a term is `i64::MIN`.
    pub const fn new(numerator: i64, denominator: i64) -> Result<Self, TimeError> {
        if denominator == 0 || denominator == i64::MIN || numerator == i64::MIN {
            return Err(TimeError::RatioOutOfRange);
        }
        let (mut divisor, mut rest) = (numerator.abs(), denominator.abs());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let divisor = divisor * denominator.signum();
        Ok(Self { numerator: numerator / divisor, denominator: denominator / divisor })
    }

    /// The shortest decimal that reads back as `value`, so `0.7` is 7/10.
    ///
    /// # Errors
    /// The value is not finite, or not between 1e-18 and 1e18 in size.
    pub fn from_f64(value: f64) -> Result<Self, TimeError> {
        format!("{value:e}").parse()
    }

    /// The numerator in lowest terms, which carries the sign.
    #[inline]
    pub const fn numerator(self) -> i64 {
        self.numerator
    }

    /// The denominator in lowest terms, always positive.
    #[inline]
    pub const fn denominator(self) -> i64 {
        self.denominator
    }

    /// The rate as a float.
    #[inline]
    pub fn as_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// Whether time runs backward at this rate.
    #[inline]
    pub const fn is_reverse(self) -> bool {
        self.numerator < 0
    }

    /// The same rate, forward.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self { numerator: self.numerator.abs(), denominator: self.denominator }
    }

    /// The shortest time in which this rate, in either direction, covers `distance`.
    /// It is [`Time::MAX`] at speed zero.
    pub fn time_to_cover(self, distance: Time) -> Time {
        if self.numerator == 0 {
            return Time::MAX;
        }
        let scaled = i128::from(distance.flicks()) * i128::from(self.denominator);
        Time::from_wide(-(-scaled).div_euclid(i128::from(self.numerator.abs())))
    }

    /// Scales one step and keeps what was rounded away in `remainder`, so that steps add up exactly.
    ///
    /// `remainder` counts 1/[`denominator`](Self::denominator) of a flick and starts at zero.
    #[inline]
    pub fn step(self, delta: Time, remainder: &mut i64) -> Time {
        if self.denominator == 1 {
            return delta * self.numerator;
        }
        self.step_by_fraction(delta, remainder)
    }

    #[inline(never)]
    fn step_by_fraction(self, delta: Time, remainder: &mut i64) -> Time {
        let exact =
            i128::from(delta.flicks()) * i128::from(self.numerator) + i128::from(*remainder);
        let (whole, rest) = match i64::try_from(exact) {
            Ok(exact) => {
                (i128::from(exact.div_euclid(self.denominator)), exact.rem_euclid(self.denominator))
            }
            Err(_) => {
                let denominator = i128::from(self.denominator);
                (exact.div_euclid(denominator), exact.rem_euclid(denominator) as i64)
            }
        };
        *remainder = rest;
        Time::from_wide(whole)
    }

    /// Restates a `remainder` that [`step`](Self::step) kept at this speed for use at the `next` one.
    pub(crate) fn carry_remainder(self, remainder: i64, next: Self) -> i64 {
        (i128::from(remainder) * i128::from(next.denominator) / i128::from(self.denominator)) as i64
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::ONE
    }
}

impl From<i32> for Speed {
    fn from(multiple: i32) -> Self {
        Self::whole(multiple)
    }
}

impl TryFrom<(i64, i64)> for Speed {
    type Error = TimeError;

    fn try_from((numerator, denominator): (i64, i64)) -> Result<Self, TimeError> {
        Self::new(numerator, denominator)
    }
}

impl From<Speed> for (i64, i64) {
    fn from(speed: Speed) -> Self {
        (speed.numerator, speed.denominator)
    }
}

/// Reads a decimal such as `0.7`, or a ratio of whole numbers such as `1/3`.
impl FromStr for Speed {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let term =
            |term: &str| term.trim().parse().map_err(|_| TimeError::NotANumber(text.to_owned()));
        match text.split_once('/') {
            Some((numerator, denominator)) => Self::new(term(numerator)?, term(denominator)?),
            None => Decimal::parse(text)?.ratio().ok_or(TimeError::RatioOutOfRange)?.try_into(),
        }
    }
}

impl Ord for Speed {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| i128::from(a.numerator) * i128::from(b.denominator);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Speed {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Neg for Speed {
    type Output = Self;

    fn neg(self) -> Self {
        Self { numerator: -self.numerator, denominator: self.denominator }
    }
}

impl Mul<Speed> for Time {
    type Output = Self;

    #[inline]
    fn mul(self, speed: Speed) -> Self {
        speed.step(self, &mut 0)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

impl fmt::Debug for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.numerator, self.denominator)
    }
}
