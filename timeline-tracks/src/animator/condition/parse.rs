use indexmap::IndexMap;

use super::{Comparison, Condition, ConditionError, Operand};
use crate::animator::Parameter;
use crate::document::condition::{Grammar, Word, parse};
use crate::scene::canonical_name;

type Result<T> = std::result::Result<T, ConditionError>;

impl Condition {
    /// `parameters` is keyed by canonical name.
    pub fn parse(text: &str, parameters: &IndexMap<String, Parameter>) -> Result<Self> {
        parse(text, &mut Parameters(parameters))
    }
}

struct Parameters<'a>(&'a IndexMap<String, Parameter>);

impl Grammar for Parameters<'_> {
    type Condition = Condition;
    type Error = ConditionError;

    fn compare(&mut self, word: Word, right: Option<(Comparison, Word)>) -> Result<Condition> {
        use Comparison::{Equal, Unequal};
        use Parameter::{Bool, Float, Trigger};
        let (left, kind) = self.operand(word.text)?;
        let (comparison, (right, other)) = match right {
            Some((comparison, right)) => (comparison, self.operand(right.text)?),
            None if matches!(kind, Float(_)) => {
                return Err(ConditionError::BareNumber { name: word.text.to_owned() });
            }
            None => (Equal, (Operand::Constant(1.0), Bool(true))),
        };
        match (left, kind, comparison, right, other) {
            (Operand::Parameter(index), Trigger(_), Equal, Operand::Constant(1.0), Bool(_)) => {
                Ok(Condition::Trigger(index))
            }
            (_, Trigger(_), ..) | (.., Trigger(_)) => Err(ConditionError::NegatedTrigger),
            (_, Float(_), _, _, Float(_)) | (_, Bool(_), Equal | Unequal, _, Bool(_)) => {
                Ok(Condition::Compare(left, comparison, right))
            }
            _ => Err(ConditionError::MixedComparison),
        }
    }

    fn not(&mut self, inner: Condition) -> Result<Condition> {
        let mut triggered = false;
        inner.triggers(&mut |_| triggered = true);
        if triggered {
            Err(ConditionError::NegatedTrigger)
        } else {
            Ok(Condition::Not(Box::new(inner)))
        }
    }

    fn all(&mut self, parts: Vec<Condition>) -> Condition {
        Condition::All(parts)
    }

    fn any(&mut self, parts: Vec<Condition>) -> Condition {
        Condition::Any(parts)
    }
}

impl Parameters<'_> {
    /// An operand, and a value of its kind.
    fn operand(&self, name: &str) -> Result<(Operand, Parameter)> {
        if let Some((index, _, &kind)) = self.0.get_full(canonical_name(name).as_ref()) {
            return Ok((Operand::Parameter(index), kind));
        }
        let number = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
        let value = match (name.to_ascii_lowercase().parse::<bool>(), number(name)) {
            (Ok(on), _) => Parameter::Bool(on),
            (_, Some(number)) => Parameter::Float(number),
            _ if number(&name.replace(',', ".")).is_some() => {
                return Err(ConditionError::DecimalComma { number: name.to_owned() });
            }
            _ => return Err(ConditionError::UnknownParameter { name: name.to_owned() }),
        };
        Ok((Operand::Constant(value.number()), value))
    }
}
