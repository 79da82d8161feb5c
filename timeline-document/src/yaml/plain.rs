//! What a scalar means without quotes. serde_yaml decides, for the reader and the writer alike, so
//! that our files mean the same to a program that reads them with it.

use serde_yaml::Value as Resolved;

use super::needs_escape;
use crate::Value;

/// The value that `text` has when it is written without quotes.
pub fn plain_value(text: &str) -> Value {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).as_bytes();
    // Starting a parser takes microseconds, so ordinary decimals and words are told here.
    let is_decimal = matches!(unsigned, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..]);
    let is_sign = |byte: u8| byte.is_ascii_alphanumeric() || b"+-._~".contains(&byte);
    if is_decimal && text.parse::<f64>().is_ok_and(f64::is_finite) {
        return Value::Number(text.into());
    } else if text.is_empty() {
        return Value::Null;
    }
    let is_word = match unsigned.first() {
        Some(first) if first.is_ascii_alphabetic() => {
            !["true", "false", "null"].iter().any(|word| text.eq_ignore_ascii_case(word))
        }
        _ => is_decimal || !text.bytes().all(is_sign),
    };
    // In brackets, so that `---` is not the start of a document.
    let resolved: Option<[Resolved; 1]> =
        (!is_word).then(|| serde_yaml::from_str(&format!("[{text}]")).ok()).flatten();
    match resolved {
        Some([Resolved::Null]) => Value::Null,
        Some([Resolved::Bool(_)]) => Value::Bool(text.into()),
        Some([Resolved::Number(_)]) => Value::Number(text.into()),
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

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn shortcuts_agree_with_serde_yaml(text in "[-+]?([0-9]|[0-9.exobf_~+-]|true|TRUE|tRUE|Null|inf|nan|e999){1,5}") {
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
