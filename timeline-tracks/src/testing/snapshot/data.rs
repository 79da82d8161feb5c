//! Turns the parts of a snapshot into plain data, for the YAML writer.

use super::{Event, Instant};
use crate::document::Value;

/// A number with no exponent and no needless decimals.
pub(super) fn number(number: f64) -> Value {
    Value::Number(number.to_string().into())
}

pub(super) fn numbers(numbers: &[f64]) -> Value {
    numbers.iter().copied().map(number).collect()
}

/// A map of those sections that have anything in them.
pub(super) fn sections(sections: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let is_empty = |value: &Value| match value {
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.is_empty(),
        _ => value.is_null(),
    };
    sections.into_iter().filter(|(_, value)| !is_empty(value)).collect()
}

/// `{ TIME: VALUE }`.
pub(super) fn timed(at: Instant, value: Value) -> Value {
    Value::from_iter([(at.to_string(), value)])
}

pub(super) fn events(events: &[Event]) -> Value {
    events.iter().map(|(at, keys)| timed(*at, from_json(keys))).collect()
}

pub(super) fn from_json(json: &serde_json::Value) -> Value {
    use serde_json::Value as Json;
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => (*value).into(),
        Json::Number(it) if it.is_f64() => number(it.as_f64().unwrap_or_default()),
        Json::Number(whole) => Value::Number(whole.to_string().into()),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Object(map) => map.iter().map(|(key, it)| (key.as_str(), from_json(it))).collect(),
    }
}
