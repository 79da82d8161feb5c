use super::{Problem, Value, decimal_comma, normalize, number, quote};
use crate::scene::{PropertyKind, PropertyValue};

impl Value {
    /// Reads a property's value. If its `kind` is not known, a quoted number is a number, and so
    /// is each item of a list.
    ///
    /// # Errors
    /// It is not of that kind, or is no property value at all.
    pub fn to_property(&self, kind: Option<PropertyKind>) -> Result<PropertyValue, Problem> {
        let expected =
            |what: &dyn std::fmt::Display| format!("expected {what}, found {}", self.describe());
        let kind = match (kind, self) {
            (Some(kind), _) => kind,
            (None, Self::Bool(_)) => PropertyKind::Bool,
            (None, Self::Number(_)) => PropertyKind::Number,
            (None, Self::Text(text)) if looks_numeric(text) => PropertyKind::Number,
            (None, Self::Text(_)) => PropertyKind::Text,
            (None, Self::List(items)) if !items.is_empty() => PropertyKind::Vector(items.len()),
            (None, _) => {
                return Err(
                    expected(&"a number, a list of numbers, `true`, `false` or text").into()
                );
            }
        };
        let value = match (kind, self) {
            (PropertyKind::Bool, _) => self.as_bool().map(PropertyValue::Bool),
            (PropertyKind::Number, _) => Some(PropertyValue::Number(self.to_f32()?)),
            (PropertyKind::Text, _) => {
                self.spelling().map(|text| PropertyValue::from(&*normalize(text)))
            }
            (PropertyKind::Vector(width), Self::List(items)) if items.len() == width => Some(
                PropertyValue::Vector(items.iter().map(Self::to_f32).collect::<Result<_, _>>()?),
            ),
            (PropertyKind::Vector(_), _) => None,
        };
        value.ok_or_else(|| expected(&kind).into())
    }

    fn to_f32(&self) -> Result<f32, Problem> {
        let spelling = self
            .spelling()
            .ok_or_else(|| format!("expected a number, found {}", self.describe()))?;
        Some(number(spelling)? as f32)
            .filter(|number| number.is_finite())
            .ok_or_else(|| format!("{} is too large", quote(spelling)).into())
    }
}

/// Includes `0,5`, so that it is named as a mistake and not taken for text.
fn looks_numeric(text: &str) -> bool {
    number(text).is_ok()
        || (decimal_comma(text).is_some() && number(&text.replacen(',', ".", 1)).is_ok())
}
