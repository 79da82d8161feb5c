//! A transition's `when`: comparisons of parameters, joined by `and`, `or` and `not`.

mod parse;
#[cfg(test)]
mod test;

use timeline_core::timeline::Comparison;

pub use crate::document::condition::ConditionError;

use super::Parameter;

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Compare(Operand, Comparison, Operand),
    Not(Box<Condition>),
    /// Holds when empty.
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// Never lies under a `Not`, so consuming a trigger cannot make any condition true.
    Trigger(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Parameter(usize),
    Constant(f32),
}

impl Condition {
    pub const ALWAYS: Self = Self::All(Vec::new());

    pub fn holds(&self, parameters: &[Parameter]) -> bool {
        let value = |operand: &Operand| match *operand {
            Operand::Parameter(index) => parameters[index].number(),
            Operand::Constant(number) => number,
        };
        match self {
            Self::Compare(left, comparison, right) => comparison.holds(value(left), value(right)),
            Self::Not(inner) => !inner.holds(parameters),
            Self::All(parts) => parts.iter().all(|part| part.holds(parameters)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(parameters)),
            Self::Trigger(index) => parameters[*index] == Parameter::Trigger(true),
        }
    }

    /// Visits every trigger that it names.
    pub fn triggers(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Trigger(index) => visit(*index),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|it| it.triggers(visit)),
            Self::Not(inner) => inner.triggers(visit),
            Self::Compare(..) => {}
        }
    }
}
