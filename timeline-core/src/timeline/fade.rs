//! Weights that rise at a start and fall at an end.

use super::Fault;
use crate::curve::Ease;
use crate::time::Time;

/// A rise from 0 to 1, or a fall from 1 to 0, over a duration. The default takes no time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fade {
    pub(super) duration: Time,
    pub(super) curve: Option<Ease>,
}

impl Fade {
    /// A fade along [`Ease::Smooth`]. In a cross-fade it mirrors the other side's curve, if that has one.
    pub fn new(duration: Time) -> Self {
        Self { duration, curve: None }
    }

    /// Sets the curve. A fall is 1 minus it. Its values are clamped to [0, 1].
    #[must_use]
    pub fn with_curve(self, curve: Ease) -> Self {
        Self { curve: Some(curve), ..self }
    }

    /// The same curve over another duration.
    #[must_use]
    pub fn with_duration(self, duration: Time) -> Self {
        Self { duration, ..self }
    }

    /// How long it takes.
    pub fn duration(&self) -> Time {
        self.duration
    }

    /// The curve in force.
    #[inline]
    pub fn curve(&self) -> &Ease {
        self.curve.as_ref().unwrap_or(&Ease::Smooth)
    }

    /// The weight `elapsed` after a rise began; 1 throughout if it takes no time.
    #[inline]
    pub fn rising(&self, elapsed: Time) -> f64 {
        if elapsed >= self.duration || self.duration == Time::ZERO {
            return 1.0;
        }
        self.curve().apply(elapsed.fraction_of(self.duration)).clamp(0.0, 1.0)
    }

    /// The weight with `left` to go until a fall ends; 1 throughout if it takes no time.
    #[inline]
    pub fn falling(&self, left: Time) -> f64 {
        if left >= self.duration || self.duration == Time::ZERO {
            return 1.0;
        }
        1.0 - self.curve().apply((self.duration - left).fraction_of(self.duration)).clamp(0.0, 1.0)
    }
}

impl From<Time> for Fade {
    fn from(duration: Time) -> Self {
        Self::new(duration)
    }
}

/// A sequence's own output weight: a value, faded in at its start and out at its end.
#[derive(Clone, Debug, PartialEq)]
pub struct Fades {
    value: f32,
    fade_in: Fade,
    fade_out: Fade,
}

impl Default for Fades {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl Fades {
    /// A constant weight.
    pub fn new(value: f32) -> Self {
        Self { value, fade_in: Fade::default(), fade_out: Fade::default() }
    }

    /// Sets the rise at the start. When looping, only the first lap has it.
    #[must_use]
    pub fn with_fade_in(self, fade: impl Into<Fade>) -> Self {
        Self { fade_in: fade.into(), ..self }
    }

    /// Sets the fall at the end, which a loop does not have. It is also the default fade of a stop.
    #[must_use]
    pub fn with_fade_out(self, fade: impl Into<Fade>) -> Self {
        Self { fade_out: fade.into(), ..self }
    }

    /// The weight between the fades.
    pub fn value(&self) -> f32 {
        self.value
    }

    /// The rise at the start.
    pub fn fade_in(&self) -> &Fade {
        &self.fade_in
    }

    /// The fall at the end.
    pub fn fade_out(&self) -> &Fade {
        &self.fade_out
    }

    /// The weight at `time` in a sequence of this `length`. `lap` is `None` unless it loops.
    #[inline]
    pub fn weight_at(&self, time: Time, length: Time, lap: Option<i64>) -> f32 {
        self.at(time, length, lap).weight()
    }

    /// The same as separate factors.
    #[inline]
    pub fn at(&self, time: Time, length: Time, lap: Option<i64>) -> Fading {
        Fading {
            fade_in: if lap.unwrap_or(0) == 0 { self.fade_in.rising(time) } else { 1.0 },
            fade_out: if lap.is_none() { self.fade_out.falling(length - time) } else { 1.0 },
            value: self.value,
            stop: 1.0,
        }
    }

    /// A time before which the factors stay as they are at `time`.
    pub(crate) fn steady_until(&self, time: Time, length: Time, lap: Option<i64>) -> Time {
        match lap {
            None | Some(0) if time < self.fade_in.duration => time,
            None => length - self.fade_out.duration,
            Some(_) => Time::MAX,
        }
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        crate::GraphError::check_weight(self.value).map_err(|_| Fault::Weight)?;
        Fault::check_time(self.fade_in.duration, "the fade-in")?;
        Fault::check_time(self.fade_out.duration, "the fade-out")
    }
}

/// The factors of a sequence's own weight at one moment.
///
/// They travel apart because some things, such as a kept value or a held prop, follow the fade-in
/// and outlast the fade-out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fading {
    fade_in: f64,
    fade_out: f64,
    value: f32,
    pub(crate) stop: f32,
}

impl Fading {
    /// The product of all the factors.
    #[inline]
    pub fn weight(self) -> f32 {
        self.value * (self.fade_in * self.fade_out) as f32 * self.stop
    }

    /// The sequence's weight between its fades.
    #[inline]
    pub fn value(self) -> f32 {
        self.value
    }

    /// The rise at the start of the first lap.
    #[inline]
    pub fn fade_in(self) -> f32 {
        self.fade_in as f32
    }

    /// The fall at the end, which a loop does not have.
    pub fn fade_out(self) -> f32 {
        self.fade_out as f32
    }

    /// The fall after the host has stopped the director.
    pub fn stop(self) -> f32 {
        self.stop
    }

    /// The two falls together: all that leads to the release.
    #[inline]
    pub fn fall(self) -> f32 {
        self.fade_out as f32 * self.stop
    }
}
