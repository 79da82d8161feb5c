use super::{Problem, Value, decimal_comma, normalize, number, quote};
use crate::scene::{PropertyKind, PropertyValue};

/// Reads a property's value. If its `kind` is not known, a quoted number is a number, and so
/// is each item of a list.
///
/// # Errors
/// It is not of that kind, or is no property value at all.
pub fn property_value(value: &Value, kind: Option<PropertyKind>) -> Result<PropertyValue, Problem> {
    let expected =
        |what: &dyn std::fmt::Display| format!("expected {what}, found {}", value.describe());
    let kind = match (kind, value) {
        (Some(kind), _) => kind,
        (None, Value::Bool(_)) => PropertyKind::Bool,
        (None, Value::Number(_)) => PropertyKind::Number,
        (None, Value::Text(text)) if looks_numeric(text) => PropertyKind::Number,
        (None, Value::Text(_)) => PropertyKind::Text,
        (None, Value::List(items)) if !items.is_empty() => PropertyKind::Vector(items.len()),
        (None, _) => {
            return Err(expected(&"a number, a list of numbers, `true`, `false` or text").into());
        }
    };
    let read = match (kind, value) {
        (PropertyKind::Bool, _) => value.as_bool().map(PropertyValue::Bool),
        (PropertyKind::Number, _) => Some(PropertyValue::Number(to_f32(value)?)),
        (PropertyKind::Text, _) => {
            value.spelling().map(|text| PropertyValue::from(&*normalize(text)))
        }
        (PropertyKind::Vector(width), Value::List(items)) if items.len() == width => {
            Some(PropertyValue::Vector(items.iter().map(to_f32).collect::<Result<_, _>>()?))
        }
        (PropertyKind::Vector(_), _) => None,
    };
    read.ok_or_else(|| expected(&kind).into())
}

fn to_f32(value: &Value) -> Result<f32, Problem> {
    let spelling =
        value.spelling().ok_or_else(|| format!("expected a number, found {}", value.describe()))?;
    Some(number(spelling)? as f32)
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("{} is too large", quote(spelling)).into())
}

/// Includes `0,5`, so that it is named as a mistake and not taken for text.
fn looks_numeric(text: &str) -> bool {
    number(text).is_ok()
        || (decimal_comma(text).is_some() && number(&text.replacen(',', ".", 1)).is_ok())
}
