//! Unity's curves, as keys with tangents.

use timeline_core::{Curve, Time};

use super::asset::Data;
use crate::document::Value;
use crate::files::import::draft::{Fields, list, number, single};
use crate::files::import::grid::Grid;

const THIRD: f64 = 1.0 / 3.0;
/// A tolerance for the parts of a quaternion. It is about a twentieth of a degree.
pub(super) const TURN_TOLERANCE: f64 = 4e-4;

/// One key, with a number for each component.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub(super) time: f64,
    pub(super) value: Vec<f64>,
    /// On arriving and on leaving. An infinite one steps.
    pub(super) slopes: [Vec<f64>; 2],
    /// Only where `weightedMode` says that they count.
    pub(super) weights: [Option<Vec<f64>>; 2],
}

/// Reads a curve whose values have `width` components. Keys that are not finite are passed over, as in Unity.
pub(super) fn read(curve: &Value, width: usize) -> Vec<Key> {
    let parts = |value: &Value, if_nan: f64| -> Vec<f64> {
        let part = |axis: &&str| {
            let text = if width == 1 { value.spelling() } else { value.field(axis).spelling() };
            let part = text.and_then(|text| text.parse::<f64>().ok()).unwrap_or(0.0);
            if part.is_nan() { if_nan } else { part }
        };
        ["x", "y", "z", "w"][..width].iter().map(part).collect()
    };
    let key = |key: &Value| {
        let slope = |name| parts(key.field(name), 0.0);
        let weight = |name, bit: i64| {
            let weights =
                || parts(key.field(name), THIRD).iter().map(|it| it.clamp(0.0, 1.0)).collect();
            (key.whole("weightedMode") & bit != 0).then(weights)
        };
        let value = Some(parts(key.field("value"), f64::NAN))
            .filter(|value| value.iter().all(|part| (*part as f32).is_finite()))?;
        Some(Key {
            time: key.number("time")?,
            value,
            slopes: [slope("inSlope"), slope("outSlope")],
            weights: [weight("inWeight", 1), weight("outWeight", 2)],
        })
    };
    curve.list("m_Curve").iter().filter_map(key).collect()
}

impl Key {
    /// A key with no slopes.
    pub(super) fn flat(time: f64, value: &[f64]) -> Self {
        let slopes = [vec![0.0; value.len()], vec![0.0; value.len()]];
        Self { time, value: value.to_vec(), slopes, weights: [None, None] }
    }

    /// Applies a linear map to the value and the slopes, then adds `shift` to the value.
    pub(super) fn transform(&mut self, linear: impl Fn(&[f64]) -> Vec<f64>, shift: &[f64]) {
        self.value = linear(&self.value)
            .iter()
            .zip(shift.iter().chain(std::iter::repeat(&0.0)))
            .map(|(part, shift)| part + shift)
            .collect();
        for slopes in &mut self.slopes {
            // A step in one component would spread to all as not-a-number.
            let finite: Vec<f64> =
                slopes.iter().map(|slope| if slope.is_finite() { *slope } else { 0.0 }).collect();
            *slopes = linear(&finite)
                .into_iter()
                .zip(&*slopes)
                .map(|(new, old)| if old.is_finite() { new } else { f64::INFINITY })
                .collect();
        }
    }

    pub(super) fn scale(&mut self, factors: &[f64]) {
        self.transform(|parts| parts.iter().zip(factors).map(|(a, b)| a * b).collect(), &[]);
    }
}

/// A curve that can be read at any time. It has no components if there are no keys.
pub(super) struct Sampler(Vec<Option<Curve>>);

impl Sampler {
    pub(super) fn new(keys: &[Key]) -> Self {
        let component = |part: usize| {
            let keys = keys.iter().map(|key| {
                let weight = |side: usize| key.weights[side].as_ref().map_or(THIRD, |it| it[part]);
                timeline_core::Key::new(Time::from_secs_f64(key.time), key.value[part])
                    .with_in_tangent(key.slopes[0][part])
                    .with_out_tangent(key.slopes[1][part])
                    .with_in_weight(weight(0))
                    .with_out_weight(weight(1))
            });
            Curve::new(keys).ok()
        };
        Self((0..keys.first().map_or(0, |key| key.value.len())).map(component).collect())
    }

    pub(super) fn at(&self, seconds: f64) -> Vec<f64> {
        let time = Time::from_secs_f64(seconds);
        self.0.iter().map(|it| it.as_ref().map_or(0.0, |curve| curve.value_at(time))).collect()
    }
}

/// Keys for `convert` of a curve's value: one at each of its own keys, and between them as many as
/// keep every component within `tolerance`.
pub(super) fn converted(
    keys: &[Key],
    tolerance: f64,
    convert: impl Fn(&[f64]) -> Vec<f64>,
) -> Vec<Key> {
    /// In seconds. Slopes are measured over a tenth of it, and shorter segments are not halved.
    const SHORTEST: f64 = 0.01;
    const MOST_HALVINGS: u32 = 8;
    let original = Sampler::new(keys);
    let mut ends: Vec<(f64, u32)> = keys.iter().map(|key| (key.time, 0)).collect();
    ends.sort_by(|a, b| b.0.total_cmp(&a.0));
    ends.dedup_by(|a, b| b.0 - a.0 < 1e-5);
    let mut made =
        Vec::from_iter(ends.pop().map(|(time, _)| Key::flat(time, &convert(&original.at(time)))));
    while let Some(((end, halvings), mut from)) = ends.pop().zip(made.last().cloned()) {
        let first = from.value.clone();
        let at = |time: f64| {
            let value = convert(&original.at(time));
            // Of `q` and `-q`, which are one rotation, the nearer keeps a curve unbroken.
            let dot: f64 = value.iter().zip(&first).map(|(a, b)| a * b).sum();
            let sign = if value.len() == 4 && dot < 0.0 { -1.0 } else { 1.0 };
            Vec::from_iter(value.into_iter().map(|part| part * sign))
        };
        let slope = |a: f64, b: f64| -> Vec<f64> {
            at(a).iter().zip(at(b)).map(|(from, to)| (to - from) / (b - a)).collect()
        };
        let (start, mut to) = (from.time, Key::flat(end, &at(end)));
        let near = (end - start).min(SHORTEST) / 10.0;
        let holds =
            [start + near, start.midpoint(end), end - near].map(at).iter().all(|it| *it == first);
        if holds && to.value != first {
            from.slopes[1].fill(f64::INFINITY);
        } else {
            (from.slopes[1], to.slopes[0]) = (slope(start, start + near), slope(end - near, end));
        }
        let guess = Sampler::new(&[from.clone(), to.clone()]);
        let strays = [0.2, 0.5, 0.8].map(|it| start + it * (end - start)).into_iter().any(|time| {
            at(time).iter().zip(guess.at(time)).any(|(a, b)| (a - b).abs() > tolerance)
        });
        if strays && halvings < MOST_HALVINGS && end - start > 2.0 * SHORTEST {
            ends.extend([end, start.midpoint(end)].map(|time| (time, halvings + 1)));
        } else {
            made.splice(made.len() - 1.., [from, to]);
        }
    }
    made
}

fn parts(parts: &[f64]) -> Value {
    // Turning a vector leaves rounding errors in the components that should be zero.
    let dust =
        parts.iter().filter(|part| part.is_finite()).fold(0.0, |most, part| part.abs().max(most))
            * 1e-12;
    let part = |part: &f64| single(if part.abs() < dust { 0.0 } else { *part });
    if let [one] = parts { part(one) } else { parts.iter().map(part).collect() }
}

/// One number where all the components agree.
fn shared(all: &[f64]) -> Value {
    parts(if all.iter().all(|part| *part == all[0]) { &all[..1] } else { all })
}

/// Writes keys, with `ease` for the segments that are a step, a line or a smoothstep. Without a grid, times are plain numbers.
pub(super) fn write(keys: &[Key], grid: Option<Grid>) -> Vec<Fields> {
    let (mut written, mut is_hermite) = (Vec::new(), false);
    for (place, key) in keys.iter().enumerate() {
        let time = grid.map_or_else(|| single(key.time), |grid| grid.spell_single(key.time));
        let mut fields = Fields::default().with("time", time).with("value", parts(&key.value));
        if is_hermite {
            fields
                .set("in_tangent", shared(&key.slopes[0]))
                .set_some("in_weight", key.weights[0].as_deref().map(shared));
        }
        let ease = keys.get(place + 1).map(|next| ease_between(key, next));
        is_hermite = ease == Some(None);
        match ease {
            Some(None) => fields
                .set("out_tangent", shared(&key.slopes[1]))
                .set_some("out_weight", key.weights[1].as_deref().map(shared)),
            _ => fields.set_some("ease", ease.flatten().filter(|ease| *ease != "linear")),
        };
        written.push(fields);
    }
    written
}

/// `{ keys: […] }`, for a curve that has some.
pub(super) fn keyed(keys: &[Key], grid: Option<Grid>) -> Value {
    Fields::default().with("keys", list(write(keys, grid))).into()
}

fn ease_between(from: &Key, to: &Key) -> Option<&'static str> {
    let all = |test: &dyn Fn(f64, f64, f64) -> bool| {
        (0..from.value.len()).all(|part| {
            test(
                from.slopes[1][part],
                to.slopes[0][part],
                (to.value[part] - from.value[part]) / (to.time - from.time),
            )
        })
    };
    let is_near = |slope: f64, chord: f64| (slope - chord).abs() <= 2e-6 * chord.abs();
    // An ease turns a quaternion by the shortest arc, where Unity goes part by part.
    if all(&|leaving, arriving, _| leaving.is_infinite() || arriving.is_infinite()) {
        Some("step")
    } else if from.value.len() == 4 {
        None
    } else if all(&|leaving, arriving, chord| is_near(leaving, chord) && is_near(arriving, chord)) {
        Some("linear")
    } else {
        (from.weights[1].is_none()
            && to.weights[0].is_none()
            && all(&|leaving, arriving, _| leaving == 0.0 && arriving == 0.0))
        .then_some("smooth")
    }
}

/// A clip's own mix curve as an ease, which always rises.
pub(super) fn ease(curve: &Value, falls: bool) -> Value {
    let mut keys = read(curve, 1);
    if falls {
        keys.iter_mut().for_each(|key| key.transform(|parts| vec![-parts[0]], &[1.0]));
    }
    match &keys[..] {
        [] | [_] => "smooth".into(),
        [from, to] if (from.time, from.value[0], to.time, to.value[0]) == (0.0, 0.0, 1.0, 1.0) => {
            if let Some(named) = ease_between(from, to) {
                return named.into();
            }
            let [a, b] = [&from.weights[1], &to.weights[0]]
                .map(|weight| weight.as_ref().map_or(THIRD, |weight| weight[0]));
            let bezier = [a, a * from.slopes[1][0], 1.0 - b, 1.0 - b * to.slopes[0][0]];
            Value::from_iter(bezier.map(|part| number((part * 1e6).round() / 1e6)))
        }
        _ => keyed(&keys, None),
    }
}
