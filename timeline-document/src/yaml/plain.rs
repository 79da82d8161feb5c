//! What a scalar means without quotes, for the reader and the writer alike. serde_yaml decides what
//! is a number, so that our files mean the same to a program that reads them with it.

use super::needs_escape;
use crate::Value;

/// The value that `text` has when it is written without quotes.
pub fn plain_value(text: &str) -> Value {
    let is_number = || match text.strip_prefix(['-', '+']).unwrap_or(text).as_bytes() {
        // A whole number that is too long for serde_yaml's integers is still a number.
        [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..] => text.parse().is_ok_and(f64::is_finite),
        [b'0' | b'.', ..] => text.parse::<serde_yaml::Number>().is_ok(),
        _ => false,
    };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Value::Bool(text.into()),
        _ if is_number() => Value::Number(text.into()),
        _ => Value::Text(text.into()),
    }
}

/// Whether `text` stays that text without quotes, in a block or else between brackets.
pub fn can_be_plain(text: &str, in_flow: bool) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_safe = |c: char| match c {
        ',' | '?' => !in_flow,
        _ => !needs_escape(c) && !"[]{}#\"\\".contains(c),
    };
    unsigned.starts_with(|c: char| !c.is_ascii() || c.is_alphanumeric() || "_./(".contains(c))
        && text.chars().all(is_safe)
        && text == text.trim()
        && !text.ends_with(':')
        && !text.contains(": ")
        && !text.starts_with("...")
        && matches!(plain_value(text), Value::Text(_))
}

#[cfg(test)]
mod test {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_yaml::Value as Resolved;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn scalars_mean_what_they_do_to_serde_yaml(text in "[-+]?([0-9]|[0-9.exobf_~+-]|true|True|TRUE|tRUE|false|False|FALSE|null|Null|NULL|inf|nan|e999){1,5}") {
            let theirs = serde_yaml::from_str::<[Resolved; 1]>(&format!("[{text}]"));
            let is_alike = match (plain_value(&text), theirs) {
                (Value::Null, Ok([it])) => it.is_null(),
                (Value::Bool(_), Ok([it])) => it.is_bool(),
                (Value::Number(_), Ok([it])) => it.is_number(),
                (Value::Text(_), Ok([it])) => it.is_string() || text == "-",
                (ours, _) => matches!(ours, Value::Text(_)),
            };
            prop_assert!(is_alike);
        }
    }
}
