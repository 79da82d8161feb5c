//! What builders take as arguments, and how each is spelled in the format.

use std::time::Duration;

use glam::{Quat, Vec3};
use timeline_core::{Extrapolation, FrameRate, Speed, Time, Wrap};

use super::fields::{Fields, IntoValue};
use crate::{document::Value, kind::OnFinish, tracks::animation::Placement};

/// Declares an argument that is made from any of some types.
macro_rules! argument {
    ($(#[$doc:meta])* $name:ident: $($from:ty),*) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name(Value);

        impl IntoValue for $name {
            fn into_value(self) -> Value {
                self.0
            }
        }

        $(impl From<$from> for $name {
            fn from(value: $from) -> Self {
                Self(value.into_value())
            }
        })*
    };
}
pub(super) use argument;

argument! {
    /// A time: a [`Time`], a `Duration`, seconds, or any spelling of the format, such as `"impact + 2f"`.
    When: Time, Duration, f64, f32, i32, &str, String
}

argument! {
    /// A speed or a frame rate. A decimal is exact: 0.7 is 7/10, and 29.97 frames a second are 30000/1001.
    Rate: Speed, FrameRate, f64, f32, i32
}

argument! {
    /// A rotation: a quaternion, or degrees about X, Y and Z.
    Turn: Quat, [f32; 3]
}

argument! {
    /// Text or a file's name; or from an array of pairs, one for each locale.
    Text: &str, String
}

argument! {
    /// A property's value, a payload, or any other data. An array of pairs makes a map.
    Data: Value, bool, f64, f32, i32, i64, &str, String, Vec3, Quat
}

argument! {
    /// A frame of reference: that of the actor with this name, or a [fixed](Frame::fixed) one.
    Frame: &str, String
}

argument! {
    /// A place to reach for or look at: a position, or somewhere on an actor.
    Point: Vec3, [f32; 3]
}

argument! {
    /// A place: the mark with this name, a position, or a [turned](Place::turned) one.
    Place: &str, String, Vec3, [f32; 3]
}

impl Place {
    /// A position with a rotation.
    pub fn turned(position: impl Into<Vec3>, rotation: impl Into<Turn>) -> Self {
        Self(Frame::fixed(position, rotation).0)
    }
}

impl When {
    /// A number of frames at the sequence's rate.
    pub fn frames(count: i64) -> Self {
        format!("{count}f").into()
    }

    /// The start of the clip with this id.
    pub fn start_of(id: &str) -> Self {
        format!("{id}.start").into()
    }

    /// The end of the clip with this id.
    pub fn end_of(id: &str) -> Self {
        format!("{id}.end").into()
    }
}

impl Frame {
    /// One that no actor gives.
    pub fn fixed(position: impl Into<Vec3>, rotation: impl Into<Turn>) -> Self {
        let fields = Fields::default().with("position", position.into());
        Self(fields.with("rotation", rotation.into()).into_value())
    }
}

impl Point {
    /// The mark with this name.
    pub fn mark(mark: &str) -> Self {
        Self(mark.into_value())
    }

    /// Where an actor stands.
    pub fn actor(actor: &str) -> Self {
        Self(Fields::default().with("actor", actor).into_value())
    }

    /// One of an actor's nodes.
    pub fn node(actor: &str, node: &str) -> Self {
        Self(Fields::default().with("actor", actor).with("node", node).into_value())
    }

    /// A position in the frame of an actor, or of one of its nodes.
    pub fn on(actor: &str, node: Option<&str>, position: impl Into<Vec3>) -> Self {
        let fields = Fields::default().with("actor", actor).with("node", node);
        Self(fields.with("position", position.into()).into_value())
    }
}

impl<const N: usize> From<[(&str, &str); N]> for Text {
    fn from(by_locale: [(&str, &str); N]) -> Self {
        Self(by_locale.into_iter().map(|(locale, text)| (locale, text.into_value())).collect())
    }
}

impl<const N: usize> From<[f32; N]> for Data {
    fn from(numbers: [f32; N]) -> Self {
        Self(numbers.into_value())
    }
}

impl<T: Into<Data>, const N: usize> From<[(&str, T); N]> for Data {
    fn from(entries: [(&str, T); N]) -> Self {
        Self(entries.into_iter().map(|(key, value)| (key, value.into().0)).collect())
    }
}

macro_rules! spelled {
    ($($type:ty: |$value:ident| $spelling:expr;)*) => {$(
        impl IntoValue for $type {
            fn into_value(self) -> Value {
                let $value = self;
                $spelling
            }
        }
    )*};
}

spelled! {
    Value: |value| value;
    bool: |value| value.into();
    f64: |number| number.into();
    // With its own digits, so that 0.7 stays 0.7.
    f32: |number| number.to_string().parse().unwrap_or(f64::NAN).into();
    i64: |number| number.into();
    i32: |number| i64::from(number).into();
    u32: |number| i64::from(number).into();
    &str: |text| text.into();
    String: |text| text.as_str().into();
    Vec3: |vector| vector.to_array().into_value();
    Quat: |turn| turn.to_array().into_value();
    Duration: |duration| Time::from(duration).into_value();
    Time: |time| Value::Number(exact_seconds(time).into());
    Speed: |speed| format!("{}/{}", speed.numerator(), speed.denominator()).into_value();
    FrameRate: |rate| rate.ratio().into_value();
    Wrap: |wrap| keyword(wrap);
    Extrapolation: |gap| keyword(gap);
    OnFinish: |on_finish| keyword(on_finish);
    Placement: |placement| keyword(placement);
}

impl<T: IntoValue> IntoValue for Vec<T> {
    fn into_value(self) -> Value {
        self.into_iter().map(T::into_value).collect()
    }
}

impl<T: IntoValue, const N: usize> IntoValue for [T; N] {
    fn into_value(self) -> Value {
        self.into_iter().map(T::into_value).collect()
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Value {
        self.map_or(Value::Null, T::into_value)
    }
}

pub(super) fn names(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

/// The format's keywords are the variants' names in snake case.
fn keyword(variant: impl std::fmt::Debug) -> Value {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars() {
        word.extend((letter.is_ascii_uppercase() && !word.is_empty()).then_some('_'));
        word.push(letter.to_ascii_lowercase());
    }
    word.into_value()
}

/// Ten decimals tell any two flicks apart, which the digits of an `f64` do not past a few weeks.
fn exact_seconds(time: Time) -> String {
    const SCALE: u128 = 10_u128.pow(10);
    let flicks = u128::from(time.flicks().unsigned_abs());
    let scaled = flicks * SCALE / Time::FLICKS_PER_SECOND as u128;
    let sign = if time < Time::ZERO { "-" } else { "" };
    let text = format!("{sign}{}.{:010}", scaled / SCALE, scaled % SCALE);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
