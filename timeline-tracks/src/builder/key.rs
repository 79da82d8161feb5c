//! Keyframes, and the numbers that may be keyed.

use timeline_core::{Ease, Speed};

use super::fields::{Fields, IntoValue, builder, setters};
use super::values::{Data, When, argument};
use crate::document::Value;

builder! {
    /// A value at a time.
    Key
}

impl Key {
    /// A key that leads on to the next at an even pace.
    pub fn new(time: impl Into<When>, value: impl Into<Data>) -> Self {
        Self::of(Fields::default().with("time", time.into()).with("value", value.into()))
    }

    setters! {
        /// The shape of the segment that starts here.
        ease: Ease;
        /// The slope on arriving, in units a second: one number, or one for each component.
        in_tangent: impl Into<Data> as Data;
        /// The slope on leaving.
        out_tangent: impl Into<Data> as Data;
        /// The share of the segment before that its tangent reaches over.
        in_weight: impl Into<Data> as Data;
        /// The share of the segment after.
        out_weight: impl Into<Data> as Data;
    }
}

argument! {
    /// A weight, a volume, a pan or a nested sequence's speed: a number, or [keys](Level::keys).
    Level: f64, f32, i32, Speed
}

impl Level {
    /// One that changes over time.
    pub fn keys(keys: impl IntoIterator<Item = Key>) -> Self {
        Self(Fields::default().with("keys", Vec::from_iter(keys)).into_value())
    }

    /// A volume in decibels.
    pub fn decibels(decibels: impl Into<f64>) -> Self {
        Self(format!("{}dB", decibels.into()).into_value())
    }
}

impl IntoValue for Ease {
    fn into_value(self) -> Value {
        match self {
            Ease::Bezier { 0: points, .. } => (*points).into_value(),
            Ease::Keyed(curve) => Level::keys(curve.keys().iter().map(copy)).0,
            named => Ease::names()
                .find(|name| name.parse().is_ok_and(|ease: Ease| ease == named))
                .unwrap_or_else(|| format!("{named:?}"))
                .into_value(),
        }
    }
}

fn copy(key: &timeline_core::Key) -> Key {
    let fields = Key::new(key.time(), key.value()).fields.with("ease", key.ease().cloned());
    let fields = fields.with("in_tangent", key.in_tangent()).with("out_tangent", key.out_tangent());
    let fields = fields.with("in_weight", key.in_tangent().map(|_| key.in_weight()));
    Key::of(fields.with("out_weight", key.out_tangent().map(|_| key.out_weight())))
}
