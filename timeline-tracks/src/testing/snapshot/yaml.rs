//! Spells values for a snapshot's file.
//!
//! No YAML crate lets a list of numbers stay on one line inside a block.

use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use crate::files::yaml::scalar;

/// A text as the key of a block map whose keys stand `indent` columns in.
pub(super) fn key(text: &str, indent: usize) -> String {
    let key = scalar(text);
    // YAML allows a longer key than this only after a question mark.
    if key.len() > 1000 { format!("? {key}\n{:indent$}", "") } else { key }
}

/// A text as the key of a map between braces.
pub(super) fn flow_key(text: &str) -> String {
    format!("{}{}", if text.len() > 100 { "? " } else { "" }, scalar(text))
}

/// Any value on one line.
pub(super) struct Flow<'a>(pub &'a Value);

impl Display for Flow<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            Value::String(text) => scalar(text).fmt(f),
            Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().fmt(f),
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| Flow(item).to_string()).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Value::Object(map) => {
                let entry =
                    |(key, value): (&String, _)| format!("{}: {}", flow_key(key), Flow(value));
                write!(f, "{{ {} }}", map.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            other => other.fmt(f),
        }
    }
}
