//! The values that a game sets to steer an animator.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A parameter's value. A parameter keeps the kind that it was declared with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Parameter {
    /// A number, for comparisons, blend trees and layer weights.
    Float(f32),
    /// On or off.
    Bool(bool),
    /// On until a transition that names it is taken.
    Trigger(bool),
}

impl Parameter {
    /// Off counts as 0 and on as 1.
    pub(super) fn number(self) -> f32 {
        match self {
            Self::Float(number) => number,
            Self::Bool(on) | Self::Trigger(on) => f32::from(u8::from(on)),
        }
    }

    /// `value` as a parameter of this one's kind, if it can be one.
    pub(super) fn replaced_by(self, value: Self) -> Option<Self> {
        match (self, value) {
            (Self::Float(_), Self::Float(number)) if number.is_finite() => Some(value),
            (Self::Bool(_), Self::Bool(_)) => Some(value),
            (Self::Trigger(_), Self::Bool(on) | Self::Trigger(on)) => Some(Self::Trigger(on)),
            _ => None,
        }
    }

    pub(super) fn kind(self) -> &'static str {
        match self {
            Self::Float(_) => "a finite number",
            Self::Bool(_) => "true or false",
            Self::Trigger(_) => "a trigger",
        }
    }
}

impl From<f32> for Parameter {
    fn from(number: f32) -> Self {
        Self::Float(number)
    }
}

impl From<bool> for Parameter {
    fn from(on: bool) -> Self {
        Self::Bool(on)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(number) => number.fmt(f),
            Self::Bool(on) => on.fmt(f),
            Self::Trigger(_) => f.write_str("a trigger"),
        }
    }
}
