//! The spellings of numbers, booleans, keywords and names.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::Problem;

/// A name in the one form (NFC) in which names are compared.
pub fn normalize(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

/// Reads a finite number as people type it: `.5`, `5e-1`, `+ 2`, with spaces around it.
pub fn number(spelling: &str) -> Result<f64, Problem> {
    match extended(spelling) {
        Some(number) if number.is_finite() => Ok(number),
        Some(_) => Err(not_finite(spelling)),
        None => Err(decimal_comma(spelling)
            .unwrap_or_else(|| format!("expected a number, found {}", quote(spelling)).into())),
    }
}

pub(crate) fn not_finite(spelling: &str) -> Problem {
    format!("{} is not a finite number", quote(spelling)).into()
}

/// Reads any number, infinities included.
pub(crate) fn extended(spelling: &str) -> Option<f64> {
    let text = spelling.trim();
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let (sign, digits) = match text.strip_prefix(['-', '−']) {
        Some(rest) => (-1.0, rest.trim_start()),
        None => (1.0, text.strip_prefix('+').unwrap_or(text).trim_start()),
    };
    let radix = |prefix, radix| u64::from_str_radix(digits.strip_prefix(prefix)?, radix).ok();
    let magnitude = if digits.contains(['+', '-']) && !digits.contains(['e', 'E']) {
        return None;
    } else if digits.eq_ignore_ascii_case(".inf") {
        f64::INFINITY
    } else if digits.eq_ignore_ascii_case(".nan") {
        f64::NAN
    } else if let Some(whole) = radix("0x", 16).or(radix("0o", 8)).or(radix("0b", 2)) {
        whole as f64
    } else if digits.starts_with(['+', '-']) {
        return None;
    } else {
        digits.parse().ok()?
    };
    Some(sign * magnitude)
}

/// Names the mistake if `spelling` has a comma between digits.
pub fn decimal_comma(spelling: &str) -> Option<Problem> {
    let is_comma = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
    spelling.as_bytes().windows(3).any(is_comma).then(|| {
        let hint = if spelling.contains('.') {
            "write the number with a decimal point and no thousands separator".into()
        } else {
            format!("write {} with a point", quote(&spelling.replace(',', ".")))
        };
        Problem::new(format!("{} has a decimal comma", quote(spelling))).with_hint(hint)
    })
}

pub(crate) fn boolean(spelling: &str) -> Option<bool> {
    let is = |word: &&str| spelling.trim().eq_ignore_ascii_case(word);
    if ["true", "yes", "on", "1"].iter().any(is) {
        Some(true)
    } else {
        ["false", "no", "off", "0"].iter().any(is).then_some(false)
    }
}

/// Whether `spelling` is `keyword`, whatever its letter case and however its words are joined.
pub fn is_keyword(spelling: &str, keyword: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.trim().bytes().filter(|b| !b"_- ".contains(b)).map(|b| b.to_ascii_lowercase())
    }
    letters(spelling).eq(letters(keyword))
}

/// A user's text in backticks, cut short if it would swamp a message.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// Deserializes any scalar by handing its spelling to `parse`. `expecting` completes "expected …".
///
/// # Errors
/// The value is not a scalar, or `parse` refuses it.
pub fn from_spelling<'de, D: serde::Deserializer<'de>, T>(
    deserializer: D,
    expecting: &str,
    parse: impl FnOnce(&str) -> Result<T, Problem>,
) -> Result<T, D::Error> {
    struct Spelling<'a, F>(&'a str, F);

    impl<T, F: FnOnce(&str) -> Result<T, Problem>> serde::de::Visitor<'_> for Spelling<'_, F> {
        type Value = T;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str(self.0)
        }

        fn visit_str<E: serde::de::Error>(self, spelling: &str) -> Result<T, E> {
            (self.1)(spelling).map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Spelling(expecting, parse))
}
