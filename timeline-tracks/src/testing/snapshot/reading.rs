//! One channel's value in one frame.

use std::fmt;

use serde_json::Value;

use super::data;
use crate::{
    document,
    files::yaml,
    stage::{orient, round_number},
};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::testing) enum Reading {
    /// The frame has no such channel, as for a clip that is not active.
    Absent,
    Bool(bool),
    Number(f64),
    Numbers(Box<[f64]>),
    Text(Box<str>),
}

impl Reading {
    /// `None` for a value that is made of further channels.
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => Self::Absent,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.as_f64()?),
            Value::String(text) => Self::Text(text.as_str().into()),
            Value::Array(items) if !items.is_empty() => {
                Self::Numbers(items.iter().map(Value::as_f64).collect::<Option<_>>()?)
            }
            Value::Array(_) | Value::Object(_) => return None,
        })
    }

    /// The largest difference between their parts; infinite if they are not alike.
    pub fn distance(&self, other: &Self, is_rotation: bool) -> f64 {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a - b).abs(),
            (Self::Numbers(a), Self::Numbers(b)) if a.len() == b.len() => {
                let largest = |sign: f64| {
                    a.iter().zip(b).map(|(a, b)| (a - sign * b).abs()).fold(0.0, f64::max)
                };
                if is_rotation { largest(1.0).min(largest(-1.0)) } else { largest(1.0) }
            }
            _ if self == other => 0.0,
            _ => f64::INFINITY,
        }
    }

    pub fn rounded(&self, decimals: u8, is_rotation: bool) -> Self {
        match self {
            Self::Number(number) => Self::Number(round_number(*number, decimals)),
            Self::Numbers(numbers) => {
                let mut numbers: Box<[f64]> =
                    numbers.iter().map(|number| round_number(*number, decimals)).collect();
                if is_rotation {
                    orient(&mut numbers);
                }
                Self::Numbers(numbers)
            }
            other => other.clone(),
        }
    }
}

impl From<&Reading> for document::Value {
    fn from(reading: &Reading) -> Self {
        match reading {
            Reading::Absent => Self::Null,
            Reading::Bool(value) => (*value).into(),
            Reading::Number(it) => data::number(*it),
            Reading::Numbers(numbers) => data::numbers(numbers),
            Reading::Text(text) => (&**text).into(),
        }
    }
}

/// As YAML.
impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&yaml::write_line(&self.into()))
    }
}
