//! How values and errors cross between JavaScript and Rust.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use timeline_host::{Error, ErrorKind, Handle, Time};
use timeline_tracks::scene::{Actor, PropertyValue};
use timeline_tracks::timeline_core::ParameterValue;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    type TimelineError;

    #[wasm_bindgen(constructor)]
    fn new(kind: &str, message: &str) -> TimelineError;
}

/// An error that JavaScript sees thrown as a `TimelineError`.
pub struct Thrown(Error);

pub type Result<T = ()> = std::result::Result<T, Thrown>;

impl<E: Into<Error>> From<E> for Thrown {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(Error { kind, message }): Thrown) -> Self {
        TimelineError::new(to_json(&kind).trim_matches('"'), &message).into()
    }
}

pub fn bad_value(message: impl std::fmt::Display) -> Thrown {
    Error::new(ErrorKind::Value, message).into()
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect_throw("every key of the engine's data is text")
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(bad_value)
}

pub fn handle(number: f64) -> Handle {
    Handle(number as u64)
}

pub fn number(handle: Handle) -> f64 {
    handle.0 as f64
}

/// The nearest flick. `undefined` and other things that are no numbers arrive as NaN.
pub fn time(seconds: f64) -> Result<Time> {
    match seconds.is_finite() {
        true => Ok(Time::from_secs_f64(seconds)),
        false => {
            Err(bad_value(format_args!("a time is a finite number of seconds, not {seconds}")))
        }
    }
}

pub fn parameter(value: &Value) -> Result<ParameterValue> {
    match (value, value.as_f64()) {
        (_, Some(number)) => Ok(ParameterValue::Number(number)),
        (Value::Bool(on), _) => Ok(ParameterValue::Bool(*on)),
        (Value::String(text), _) => Ok(ParameterValue::Text(text.as_str().into())),
        _ => Err(bad_value("a parameter is a finite number, a boolean or text")),
    }
}

pub fn parameter_json(value: &ParameterValue) -> Value {
    match value {
        ParameterValue::Bool(on) => (*on).into(),
        ParameterValue::Number(number) => (*number).into(),
        ParameterValue::Text(text) => (**text).into(),
    }
}

pub fn property(value: &Value) -> Result<PropertyValue> {
    let number = |value: &Value| value.as_f64().map(|number| number as f32);
    let property = match value {
        Value::Bool(on) => Some((*on).into()),
        Value::String(text) => Some(text.as_str().into()),
        Value::Array(parts) => parts.iter().map(number).collect::<Option<Vec<_>>>().map(Into::into),
        _ => number(value).map(Into::into),
    };
    property.ok_or_else(|| bad_value("a property is finite numbers, a boolean or text"))
}

pub fn properties_json(actor: &Actor) -> serde_json::Map<String, Value> {
    let json = |value| match value {
        PropertyValue::Bool(on) => on.into(),
        PropertyValue::Number(number) => number.into(),
        PropertyValue::Vector(parts) => parts.into(),
        PropertyValue::Text(text) => Value::from(&*text),
    };
    actor.properties().map(|(name, value)| (name.to_owned(), json(value))).collect()
}
