use std::sync::Arc;

use glam::Quat;
use timeline_core::{Curve, Ease, Time};

use super::segment::Segment;
use crate::{PropertyKind, PropertyValue, rotation};

/// A channel's values over time. Outside its keys a channel holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Keys {
    /// Arrays as glTF has them.
    Sampled {
        /// How to get from one key to the next.
        interpolation: Interpolation,
        /// In seconds, never decreasing. Channels that share times are sampled together.
        times: Arc<[f32]>,
        /// The same count of numbers for each time.
        values: Vec<f32>,
    },
    /// One curve for each number. Four that make a quaternion are normalised after evaluation.
    Curves(Vec<Curve>),
    /// Quaternions joined by shortest arcs, in any order.
    Rotations(Vec<RotationKey>),
    /// Booleans or text, each holding until the next, in any order.
    Stepped(Vec<(Time, PropertyValue)>),
}

/// How [`Keys::Sampled`] gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each value holds until the next key.
    Step,
    /// In a straight line, or by the shortest arc.
    Linear,
    /// By a Hermite spline. A key holds its in-tangent, value and out-tangent, in that order.
    Cubic,
}

/// A key of [`Keys::Rotations`].
#[derive(Clone, Debug)]
pub struct RotationKey {
    time: Time,
    value: Quat,
    ease: Ease,
}

impl RotationKey {
    /// `ease` shapes the arc that starts here. `value` need not be of unit length.
    pub fn new(time: Time, value: Quat, ease: Ease) -> Self {
        Self { time, value, ease }
    }
}

impl Keys {
    /// [`Keys::Sampled`], from anything that converts.
    pub fn sampled(
        interpolation: Interpolation,
        times: impl Into<Arc<[f32]>>,
        values: impl Into<Vec<f32>>,
    ) -> Self {
        Self::Sampled { interpolation, times: times.into(), values: values.into() }
    }

    /// Sampled keys with linear interpolation.
    pub fn linear(times: impl Into<Arc<[f32]>>, values: impl Into<Vec<f32>>) -> Self {
        Self::sampled(Interpolation::Linear, times, values)
    }

    /// One value, held at all times.
    pub fn constant(value: impl Into<PropertyValue>) -> Self {
        let value = value.into();
        if value.kind().is_stepped() {
            Self::Stepped(vec![(Time::ZERO, value)])
        } else {
            Self::linear([0.0], value.numbers())
        }
    }

    /// The sort of value that the keys give. There must be at least one key.
    pub(super) fn kind(&self) -> PropertyKind {
        let width = match self {
            Self::Sampled { interpolation, times, values } => {
                values.len() / (times.len() * interpolation.values_per_key())
            }
            Self::Curves(curves) => curves.len(),
            Self::Rotations(_) => 4,
            Self::Stepped(keys) => return keys[0].1.kind(),
        };
        if width == 1 { PropertyKind::Number } else { PropertyKind::Vector(width) }
    }

    /// Checks the keys by themselves, and puts them in order.
    pub(super) fn prepare(&mut self) -> Result<(), String> {
        let empty = match self {
            Self::Sampled { times, .. } => times.is_empty(),
            Self::Curves(curves) => curves.is_empty(),
            Self::Rotations(keys) => keys.is_empty(),
            Self::Stepped(keys) => keys.is_empty(),
        };
        if empty {
            return Err("it has no keys".into());
        }
        match self {
            Self::Sampled { interpolation, times, values } => {
                check_sampled(*interpolation, times, values)?
            }
            Self::Curves(_) => {}
            Self::Rotations(keys) => {
                for (index, key) in keys.iter_mut().enumerate() {
                    key.value = rotation::try_normalize(key.value)
                        .ok_or_else(|| format!("key {index} is a zero or non-finite quaternion"))?;
                }
                keys.sort_by_key(|key| key.time);
            }
            Self::Stepped(keys) => {
                let kind = keys[0].1.kind();
                if !kind.is_stepped() || keys.iter().any(|key| key.1.kind() != kind) {
                    return Err("stepped keys must be all booleans or all text".into());
                }
                keys.sort_by_key(|key| key.0);
            }
        }
        let (start, end) = self.span();
        if !(start.is_within_limit() && end.is_within_limit()) {
            return Err("a key's time is beyond the limit of 10 years".into());
        }
        Ok(())
    }

    /// The times of the first and last keys.
    pub(super) fn span(&self) -> (Time, Time) {
        match self {
            Self::Sampled { times, .. } => {
                (exact_time(times[0]), exact_time(times[times.len() - 1]))
            }
            Self::Curves(curves) => {
                curves.iter().fold((Time::MAX, Time::MIN), |(start, end), curve| {
                    (start.min(curve.start()), end.max(curve.end()))
                })
            }
            Self::Rotations(keys) => (keys[0].time, keys[keys.len() - 1].time),
            Self::Stepped(keys) => (keys[0].0, keys[keys.len() - 1].0),
        }
    }

    pub(super) fn push_times(&self, out: &mut Vec<Time>) {
        match self {
            Self::Sampled { times, .. } => out.extend(times.iter().map(|&time| exact_time(time))),
            Self::Curves(curves) => {
                out.extend(curves.iter().flat_map(Curve::keys).map(|key| key.time()))
            }
            Self::Rotations(keys) => out.extend(keys.iter().map(|key| key.time)),
            Self::Stepped(keys) => out.extend(keys.iter().map(|key| key.0)),
        }
    }

    /// Writes `out.len()` of the numbers at `time`, beginning with number `first`.
    pub(super) fn numbers_at(&self, time: Time, first: usize, out: &mut [f32]) {
        match self {
            Self::Sampled { interpolation, times, values } => {
                sample(*interpolation, times, values, time.as_secs_f64(), first, out);
            }
            Self::Curves(curves) => {
                for (number, curve) in out.iter_mut().zip(&curves[first..]) {
                    *number = (curve.value_at(time) as f32).clamp(f32::MIN, f32::MAX);
                }
            }
            Self::Rotations(keys) => {
                let next = keys.partition_point(|key| key.time <= time);
                let from = &keys[next.saturating_sub(1)];
                let value = match keys.get(next) {
                    Some(to) if time > from.time => {
                        let share =
                            from.ease.apply((time - from.time).fraction_of(to.time - from.time));
                        rotation::slerp(from.value, to.value, share as f32)
                    }
                    _ => from.value,
                };
                out.iter_mut().zip(&value.to_array()[first..]).for_each(|(to, part)| *to = *part);
            }
            Self::Stepped(_) => {}
        }
    }

    pub(super) fn stepped_at(&self, time: Time) -> Option<&PropertyValue> {
        let Self::Stepped(keys) = self else { return None };
        Some(&keys[keys.partition_point(|key| key.0 <= time).saturating_sub(1)].1)
    }

    pub(super) fn memory(&self) -> usize {
        match self {
            Self::Sampled { times, values, .. } => (times.len() + values.capacity()) * 4,
            Self::Curves(curves) => curves.iter().map(|curve| size_of_val(curve.keys())).sum(),
            Self::Rotations(keys) => size_of_val(&keys[..]),
            Self::Stepped(keys) => size_of_val(&keys[..]),
        }
    }
}

impl Interpolation {
    fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// The time that a 32-bit key time stands for: a frame or a millisecond if one rounds to it.
/// Without this a loop of 17 frames would gain a few flicks on every lap.
pub(super) fn exact_time(seconds: f32) -> Time {
    const GRID: i64 = 6000;
    let ticks = (f64::from(seconds) * GRID as f64).round();
    if seconds.abs() < 1000.0 && (ticks / GRID as f64) as f32 == seconds {
        Time::from_flicks(ticks as i64 * (Time::FLICKS_PER_SECOND / GRID))
    } else {
        Time::from_secs_f64(f64::from(seconds))
    }
}

fn check_sampled(
    interpolation: Interpolation,
    times: &[f32],
    values: &[f32],
) -> Result<(), String> {
    let per_number = times.len() * interpolation.values_per_key();
    if values.is_empty() || !values.len().is_multiple_of(per_number) {
        return Err(format!("{} numbers do not divide among {} keys", values.len(), times.len()));
    }
    if let Some(key) = times.iter().position(|time| !time.is_finite()) {
        return Err(format!("the time of key {key} is not finite"));
    }
    if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(format!("key {} comes before key {key} in time", key + 1));
    }
    match values.iter().position(|value| !value.is_finite()) {
        Some(at) => {
            Err(format!("the value of key {} is not finite", at / (values.len() / times.len())))
        }
        None => Ok(()),
    }
}

fn sample(
    interpolation: Interpolation,
    times: &[f32],
    values: &[f32],
    seconds: f64,
    first: usize,
    out: &mut [f32],
) {
    let segment = Segment::search(times, seconds);
    let ([from, to], u) = (segment.keys(), segment.share);
    let stride = values.len() / times.len();
    let (a, b) = (&values[from * stride..][..stride], &values[to * stride..][..stride]);
    let width = stride / interpolation.values_per_key();
    let length = times[to] - times[from];
    for (i, number) in (first..width).zip(out) {
        *number = match interpolation {
            Interpolation::Step => a[i],
            Interpolation::Linear => a[i] + (b[i] - a[i]) * u,
            Interpolation::Cubic => {
                let (start, end) = (a[width + i], b[width + i]);
                let (leaving, arriving) = (a[2 * width + i] * length, b[i] * length);
                let bend = (leaving * (1.0 - u) - arriving * u) * (u * (1.0 - u));
                start + (end - start) * (u * u * (3.0 - 2.0 * u)) + bend
            }
        };
    }
}
