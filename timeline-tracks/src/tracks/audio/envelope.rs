//! The factors whose product is a voice's gain, and whose sum is its pan.
//!
//! They are evaluated on the audio thread, which must not allocate.

use std::ops::Range;

use timeline_core::timeline::sweep::TimeMap;
use timeline_core::{Clip, Clips, Curve, Time};

use super::CrossFade;
use super::span::SampleLine;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Gain,
    Pan,
}

#[derive(Debug, Clone)]
pub(super) struct Factor {
    pub role: Role,
    shape: Shape,
}

#[derive(Debug, Clone)]
enum Shape {
    Constant(f32),
    Ramp { progress: SampleLine, from: f32, to: f32 },
    Curve { flicks: SampleLine, curve: Curve },
    Clip { flicks: SampleLine, clips: Clips, place: usize, law: CrossFade },
}

impl Factor {
    pub fn constant(role: Role, value: f32) -> Self {
        Self { role, shape: Shape::Constant(value) }
    }

    /// Holds `from` before `samples` and `to` after them.
    pub fn ramp(role: Role, samples: Range<i64>, from: f32, to: f32) -> Self {
        if from == to {
            return Self::constant(role, to);
        }
        Self { role, shape: Shape::Ramp { progress: SampleLine::across(samples), from, to } }
    }

    pub fn curve(role: Role, curve: &Curve, time_map: TimeMap, rate: u32) -> Self {
        if let [key] = curve.keys() {
            return Self::constant(role, key.value() as f32);
        }
        let flicks = SampleLine::along(time_map, Time::FLICKS_PER_SECOND, rate);
        Self { role, shape: Shape::Curve { flicks, curve: curve.clone() } }
    }

    /// The gain that a clip's eases and cross-fades give it, over its timeline's time.
    pub fn clip(clips: &Clips, place: usize, law: CrossFade, time_map: TimeMap, rate: u32) -> Self {
        let flicks = SampleLine::along(time_map, Time::FLICKS_PER_SECOND, rate);
        Self { role: Role::Gain, shape: Shape::Clip { flicks, clips: clips.clone(), place, law } }
    }

    /// The value over all of `samples`, if it does not change there.
    pub fn flat_value(&self, samples: Range<i64>) -> Option<f32> {
        let (first, last) = (samples.start, samples.end - 1);
        let is_flat = match &self.shape {
            Shape::Constant(_) => true,
            Shape::Ramp { progress, .. } => progress.at(first) >= 1.0 || progress.at(last) <= 0.0,
            Shape::Curve { flicks, curve } => is_curve_flat(curve, times(flicks, first, last)),
            Shape::Clip { flicks, clips, place, .. } => {
                is_weight_flat(&clips[*place], times(flicks, first, last))
            }
        };
        is_flat.then(|| self.value_at(first))
    }

    #[inline]
    pub fn value_at(&self, sample: i64) -> f32 {
        match &self.shape {
            Shape::Constant(value) => *value,
            Shape::Ramp { progress, from, to } => {
                let progress = progress.at(sample).clamp(0.0, 1.0) as f32;
                from * (1.0 - progress) + to * progress
            }
            Shape::Curve { flicks, curve } => curve.value_at(time_at(flicks, sample)) as f32,
            Shape::Clip { flicks, clips, place, law } => {
                law.gain(clips[*place].weight_at(time_at(flicks, sample)))
            }
        }
    }
}

/// Whether a curve is certainly the same, to the bit, at every time in `first..=last`.
fn is_curve_flat(curve: &Curve, [first, last]: [Time; 2]) -> bool {
    let keys = curve.keys();
    let next = keys.partition_point(|key| key.time() <= first);
    let Some(to) = keys.get(next).filter(|_| first < last) else { return true };
    let is_level = |slope: Option<f64>| slope.is_none_or(|slope| slope == 0.0);
    last < to.time()
        && keys[..next].last().is_none_or(|from| {
            from.value() == to.value() && is_level(from.out_tangent()) && is_level(to.in_tangent())
        })
}

/// The same for a clip's weight.
fn is_weight_flat(clip: &Clip, [first, last]: [Time; 2]) -> bool {
    let is_between_eases = first >= clip.start() + clip.ease_in().duration()
        && last <= clip.end() - clip.ease_out().duration();
    first == last || is_between_eases || last < clip.start() || first > clip.end()
}

/// The local times of two samples, the earlier first.
fn times(flicks: &SampleLine, first: i64, last: i64) -> [Time; 2] {
    let (first, last) = (time_at(flicks, first), time_at(flicks, last));
    [first.min(last), first.max(last)]
}

#[inline]
fn time_at(flicks: &SampleLine, sample: i64) -> Time {
    let flicks = flicks.at(sample);
    Time::from_flicks((flicks + 0.5_f64.copysign(flicks)) as i64)
}

/// Folds the factors of one role over the samples from `first`, in their order.
///
/// Returns the result if it is the same for all those samples. Otherwise it is left in `values`.
/// Both ways give the same bits, so the result does not depend on where a block begins.
pub(super) fn combine(
    factors: &[Factor],
    role: Role,
    first: i64,
    values: &mut [f32],
) -> Option<f32> {
    let fold = |total: f32, value: f32| match role {
        Role::Gain => total * value.max(0.0),
        Role::Pan => total + value,
    };
    let mut flat = Some(if role == Role::Gain { 1.0 } else { 0.0 });
    for factor in factors.iter().filter(|factor| factor.role == role) {
        match (flat, factor.flat_value(first..first + values.len() as i64)) {
            (Some(total), Some(value)) => flat = Some(fold(total, value)),
            (None, Some(value)) => values.iter_mut().for_each(|total| *total = fold(*total, value)),
            (_, None) => {
                if let Some(total) = flat.take() {
                    values.fill(total);
                }
                for (total, sample) in values.iter_mut().zip(first..) {
                    *total = fold(*total, factor.value_at(sample));
                }
            }
        }
    }
    flat
}
