//! Conditions over a director's parameters, flags and choices.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The value of a parameter, a flag or a choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum ParameterValue {
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
}

/// One side of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// A value that never changes.
    Constant(ParameterValue),
    /// The director's value of this name, or else the default. A value of another sort than the
    /// default does not count. For text, the choice last made at a wait of this name comes first.
    Named(Arc<str>, ParameterValue),
}

/// How two values are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

/// What must hold for a track, a clip or a marker to play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// Only numbers have an order.
    Compare(Operand, Comparison, Operand),
    /// The opposite of another.
    Not(Arc<Condition>),
    /// Holds when empty.
    All(Vec<Arc<Condition>>),
    /// Fails when empty.
    Any(Vec<Arc<Condition>>),
}

impl ParameterValue {
    /// Whether both are booleans, both numbers or both text.
    pub fn is_same_sort(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl Operand {
    /// Its value where nothing has been set or chosen.
    pub fn default_value(&self) -> &ParameterValue {
        let (Self::Constant(value) | Self::Named(_, value)) = self;
        value
    }
}

impl Comparison {
    /// Whether it holds between two values.
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }
}

impl Condition {
    /// That a flag has this value. A flag is false until it is set.
    pub fn flag(name: impl Into<Arc<str>>, value: bool) -> Self {
        let flag = Operand::Named(name.into(), false.into());
        Self::Compare(flag, Comparison::Equal, Operand::Constant(value.into()))
    }

    /// That `extra` holds, and `first` too if there is one.
    pub(super) fn both(first: Option<Arc<Self>>, extra: Arc<Self>) -> Option<Arc<Self>> {
        Some(match first {
            Some(first) => Arc::new(Self::All(vec![first, extra])),
            None => extra,
        })
    }

    /// The flag and the value that it needs, if that is all that it asks.
    pub(super) fn as_flag(&self) -> Option<(&str, bool)> {
        use ParameterValue::Bool;
        match self {
            Self::Compare(
                Operand::Named(name, Bool(false)),
                Comparison::Equal,
                Operand::Constant(Bool(value)),
            ) => Some((name, *value)),
            Self::Not(inner) => inner.as_flag().map(|(name, value)| (name, !value)),
            _ => None,
        }
    }

    /// Whether it holds, given the value of each operand.
    pub fn holds<'a>(&'a self, value_of: &impl Fn(&'a Operand) -> &'a ParameterValue) -> bool {
        match self {
            Self::Compare(left, comparison, right) => {
                match (value_of(left), value_of(right), comparison) {
                    (ParameterValue::Number(left), ParameterValue::Number(right), _) => {
                        comparison.holds(left, right)
                    }
                    (left, right, Comparison::Equal) => left == right,
                    (left, right, Comparison::Unequal) => left != right,
                    _ => false,
                }
            }
            Self::Not(inner) => !inner.holds(value_of),
            Self::All(parts) => parts.iter().all(|part| part.holds(value_of)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(value_of)),
        }
    }

    /// Visits each name that it reads, with its default.
    pub fn names<'a>(&'a self, visit: &mut impl FnMut(&'a Arc<str>, &'a ParameterValue)) {
        match self {
            Self::Compare(left, _, right) => {
                for operand in [left, right] {
                    if let Operand::Named(name, default) = operand {
                        visit(name, default);
                    }
                }
            }
            Self::Not(inner) => inner.names(visit),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.names(visit)),
        }
    }
}

impl fmt::Display for Condition {
    /// As a sequence's file spells it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inner = |part: &Self| match part {
            Self::All(_) | Self::Any(_) => format!("({part})"),
            _ => part.to_string(),
        };
        let joined = |parts: &[Arc<Self>], word| {
            parts.iter().map(|it| inner(it)).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Compare(
                left,
                Comparison::Equal,
                Operand::Constant(ParameterValue::Bool(value)),
            ) => {
                write!(f, "{}{left}", if *value { "" } else { "not " })
            }
            Self::Compare(left, comparison, right) => {
                let sign = ["<", "<=", "==", "!=", ">=", ">"][*comparison as usize];
                write!(f, "{left} {sign} {right}")
            }
            Self::Not(part) => write!(f, "not {}", inner(part)),
            Self::All(parts) => f.write_str(&joined(parts, " and ")),
            Self::Any(parts) => f.write_str(&joined(parts, " or ")),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => value.fmt(f),
            Self::Named(name, _) => name.fmt(f),
        }
    }
}

impl fmt::Display for ParameterValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

impl From<bool> for ParameterValue {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f64> for ParameterValue {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl From<i32> for ParameterValue {
    fn from(value: i32) -> Self {
        Self::Number(value.into())
    }
}

impl From<&str> for ParameterValue {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for ParameterValue {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}
