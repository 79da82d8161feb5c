use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The value of one of an actor's properties.
///
/// Numbers and vectors blend. Booleans and text are *stepped*: the heavier side of a blend wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum PropertyValue {
    /// On or off.
    Bool(bool),
    /// One number.
    Number(f32),
    /// A vector or a colour, of any length.
    Vector(Vec<f32>),
    /// Text, shared so that copying it allocates nothing.
    Text(Arc<str>),
}

impl PropertyValue {
    /// What sort of value this is.
    pub fn kind(&self) -> PropertyKind {
        match self {
            Self::Bool(_) => PropertyKind::Bool,
            Self::Number(_) => PropertyKind::Number,
            Self::Vector(parts) => PropertyKind::Vector(parts.len()),
            Self::Text(_) => PropertyKind::Text,
        }
    }

    /// The numbers of a number or a vector; none for a stepped value.
    pub fn numbers(&self) -> &[f32] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vector(parts) => parts,
            Self::Bool(_) | Self::Text(_) => &[],
        }
    }
}

impl From<bool> for PropertyValue {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f32> for PropertyValue {
    fn from(value: f32) -> Self {
        Self::Number(value)
    }
}

impl From<Vec<f32>> for PropertyValue {
    fn from(value: Vec<f32>) -> Self {
        Self::Vector(value)
    }
}

impl<const N: usize> From<[f32; N]> for PropertyValue {
    fn from(value: [f32; N]) -> Self {
        Self::Vector(value.to_vec())
    }
}

impl From<&str> for PropertyValue {
    fn from(value: &str) -> Self {
        Self::Text(value.into())
    }
}

/// The sort of a [`PropertyValue`]. A property keeps the sort of its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    /// On or off.
    Bool,
    /// One number.
    Number,
    /// This many numbers.
    Vector(usize),
    /// Text.
    Text,
}

impl PropertyKind {
    /// How many numbers a value holds; 0 for a stepped one.
    pub fn width(self) -> usize {
        match self {
            Self::Bool | Self::Text => 0,
            Self::Number => 1,
            Self::Vector(width) => width,
        }
    }

    /// Whether values switch instead of blending.
    pub fn is_stepped(self) -> bool {
        matches!(self, Self::Bool | Self::Text)
    }
}

impl fmt::Display for PropertyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("true or false"),
            Self::Number => f.write_str("a number"),
            Self::Vector(width) => write!(f, "a list of {width} numbers"),
            Self::Text => f.write_str("text"),
        }
    }
}

/// A property that a [`Rig`](super::Rig) declares.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub(super) name: String,
    pub(super) default: PropertyValue,
    pub(super) offset: usize,
}

impl Property {
    /// Its name, as declared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value in the rest pose.
    pub fn default(&self) -> &PropertyValue {
        &self.default
    }

    /// The sort of its values.
    pub fn kind(&self) -> PropertyKind {
        self.default.kind()
    }

    /// Where it lies in [`Pose::stepped`](super::Pose::stepped) if it is stepped, and otherwise
    /// in [`Pose::floats`](super::Pose::floats).
    #[doc(hidden)]
    pub fn channels(&self) -> Range<usize> {
        self.offset..self.offset + self.kind().width().max(1)
    }
}
