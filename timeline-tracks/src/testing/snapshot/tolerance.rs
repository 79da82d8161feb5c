//! How precisely times and numbers are stored and compared.

use std::{fmt, ops::Add};

use timeline_core::Time;

/// A time on the run's clock in whole microseconds, which a decimal spells exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::testing) struct Instant(pub i64);

impl Instant {
    pub fn of(time: Time) -> Self {
        Self::from_secs(time.as_secs_f64())
    }

    pub fn from_secs(seconds: f64) -> Self {
        Self((seconds * 1e6).round() as i64)
    }

    pub fn as_secs(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl Add for Instant {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_secs().fmt(f)
    }
}

/// How far a number of a frame may be off, and what follows from that for times and levels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::testing) struct Tolerance(pub f64);

impl Tolerance {
    /// Unless a test says otherwise.
    pub const DEFAULT: Self = Self(1e-4);

    /// Enough decimals for rounding to use up a twentieth of it at most.
    pub fn decimals(self) -> u8 {
        let mut unit = 1.0;
        let is_fine = |_: &u8| {
            unit /= 10.0;
            unit * 10.0 <= self.0 * 1.000_001
        };
        (1..16).find(is_fine).unwrap_or(u8::MAX)
    }

    /// In seconds. A tolerance that is loose enough for poses must not let a marker move by frames.
    pub fn of_times(self) -> f64 {
        self.0.clamp(1.5e-6, Self::DEFAULT.0)
    }

    pub fn admits_time(self, a: Instant, b: Instant) -> bool {
        a.0.abs_diff(b.0) as f64 <= self.of_times() * 1e6
    }

    /// For levels in decibels it is taken as a ratio, and is no less than platforms' effects differ by.
    pub fn admits_levels(self, a: [f64; 2], b: [f64; 2]) -> bool {
        let slack = (20.0 * libm::log10(1.0 + self.0)).max(0.01);
        a.iter().zip(b).all(|(a, b)| (a - b).abs() <= slack)
    }
}
