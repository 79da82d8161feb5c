//! One key, and the segment that starts at it.

use super::{Ease, bezier};
use crate::time::Time;

/// The handle length at which a Bézier segment is the plain Hermite one.
const THIRD: f64 = 1.0 / 3.0;

/// A value at a time, and the shape of the curve around it.
///
/// The segment from one key to the next follows the first key's ease if it has one. Otherwise it is a
/// Hermite cubic if either end has a tangent on that side (the other is then flat), and else a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    time: Time,
    value: f64,
    ease: Option<Ease>,
    in_tangent: Option<f64>,
    out_tangent: Option<f64>,
    in_weight: f64,
    out_weight: f64,
}

impl Key {
    /// A key with straight lines on both sides.
    pub fn new(time: Time, value: f64) -> Self {
        Self {
            time,
            value,
            ease: None,
            in_tangent: None,
            out_tangent: None,
            in_weight: THIRD,
            out_weight: THIRD,
        }
    }

    /// Shapes the segment that starts here.
    #[must_use]
    pub fn with_ease(self, ease: Ease) -> Self {
        Self { ease: Some(ease), ..self }
    }

    /// Sets the slope on arrival, in value per second. An infinite slope makes the segment a step.
    #[must_use]
    pub fn with_in_tangent(self, slope: f64) -> Self {
        Self { in_tangent: Some(slope), ..self }
    }

    /// Sets the slope on leaving, in value per second. An infinite slope makes the segment a step.
    #[must_use]
    pub fn with_out_tangent(self, slope: f64) -> Self {
        Self { out_tangent: Some(slope), ..self }
    }

    /// Sets how far the arriving tangent reaches, as a share of its segment. The default is a third.
    #[must_use]
    pub fn with_in_weight(self, weight: f64) -> Self {
        Self { in_weight: weight, ..self }
    }

    /// Sets how far the leaving tangent reaches, as a share of its segment. The default is a third.
    #[must_use]
    pub fn with_out_weight(self, weight: f64) -> Self {
        Self { out_weight: weight, ..self }
    }

    /// When the curve passes through this key.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The curve's value there.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The ease of the segment that starts here, if one was given.
    pub fn ease(&self) -> Option<&Ease> {
        self.ease.as_ref()
    }

    /// The slope on arrival, if one was given.
    pub fn in_tangent(&self) -> Option<f64> {
        self.in_tangent
    }

    /// The slope on leaving, if one was given.
    pub fn out_tangent(&self) -> Option<f64> {
        self.out_tangent
    }

    /// The share of the segment before that the arriving tangent reaches over.
    pub fn in_weight(&self) -> f64 {
        self.in_weight
    }

    /// The share of the segment after that the leaving tangent reaches over.
    pub fn out_weight(&self) -> f64 {
        self.out_weight
    }

    pub(super) fn validate(&self) -> Result<(), &'static str> {
        if !self.value.is_finite() {
            Err("a key's value must be finite")
        } else if [self.in_tangent, self.out_tangent].into_iter().flatten().any(f64::is_nan) {
            Err("a key's tangent must be a number")
        } else if ![self.in_weight, self.out_weight]
            .iter()
            .all(|weight| (0.0..=1.0).contains(weight))
        {
            Err("a tangent's weight must be between 0 and 1")
        } else {
            Ok(())
        }
    }

    /// The value at a `time` strictly between this key and the `next`.
    pub(super) fn toward(&self, next: &Self, time: Time) -> f64 {
        let length = next.time - self.time;
        let u = (time - self.time).fraction_of(length);
        if self.ease.is_some() || (self.out_tangent.is_none() && next.in_tangent.is_none()) {
            let share = self.ease.as_ref().map_or(u, |ease| ease.apply(u));
            return self.value + (next.value - self.value) * share;
        }
        let rise = |tangent: Option<f64>| tangent.unwrap_or(0.0) * length.as_secs_f64();
        let (leaving, arriving) = (rise(self.out_tangent), rise(next.in_tangent));
        if leaving.is_infinite() || arriving.is_infinite() {
            return self.value;
        }
        let (a, b) = (self.out_weight, next.in_weight);
        let s = if a == THIRD && b == THIRD { u } else { bezier::solve(a, 1.0 - b, u) };
        bezier::point(
            [self.value, self.value + a * leaving, next.value - b * arriving, next.value],
            s,
        )
    }
}
