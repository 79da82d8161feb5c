//! From bytes to text.

use super::{Span, Text, parts::Encoding};
use crate::{Diagnostic, Diagnostics, KeyPath, Problem, limits, source::lfs_pointer};

pub(super) fn decode(top: &KeyPath, bytes: &[u8]) -> Result<String, Diagnostics> {
    let refuse = |problem: Problem| Err(Diagnostic::error(top, problem).into());
    let resave = |what: &str| Problem::new(what).with_hint("save the file as UTF-8");
    if let Some(problem) = lfs_pointer(top.file(), bytes) {
        return refuse(problem);
    }
    let encoding = Encoding::of(bytes);
    let (text, fault) = match bytes {
        _ if bytes.len() as u64 > limits::FILE_BYTES => {
            return refuse(limits::FILE_TOO_LARGE.into());
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return refuse(resave("the file is UTF-32"));
        }
        _ if encoding == Encoding::Utf8 && bytes[..bytes.len().min(64)].contains(&0) => {
            let hint = "a model or a sound is played by naming it in a sequence";
            return refuse(
                Problem::new("this is a binary file, not YAML or JSON text").with_hint(hint),
            );
        }
        _ => characters(encoding, bytes),
    };
    let Some((valid, what)) = fault else { return Ok(join_surrogates(tidy(text))) };
    let before = tidy(text[..valid].to_owned());
    let line = before.matches('\n').count() as u32 + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() as u32;
    let text = Text { top: top.clone(), text: tidy(text) };
    Err(text.error(Span { line, column, width: 1 }, resave(what)).into())
}

/// The text, with replacement characters where it is broken, and the first such place.
type Decoded = (String, Option<(usize, &'static str)>);

pub(super) fn characters(encoding: Encoding, bytes: &[u8]) -> Decoded {
    match encoding {
        Encoding::Utf8 => utf8(bytes),
        Encoding::Utf16Le => utf16(bytes, u16::from_le_bytes),
        Encoding::Utf16Be => utf16(bytes, u16::from_be_bytes),
    }
}

fn utf8(bytes: &[u8]) -> Decoded {
    let fault = str::from_utf8(bytes).err().map(|error| {
        (error.valid_up_to(), "this character is not UTF-8: the file is in an older encoding")
    });
    (String::from_utf8_lossy(bytes).into_owned(), fault)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    const BROKEN: &str = "the file's UTF-16 is broken or cut short here";
    let (pairs, rest) = bytes.as_chunks();
    let (mut text, mut fault) = (String::with_capacity(pairs.len()), None);
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        fault = fault.or(decoded.is_err().then_some((text.len(), BROKEN)));
        text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    let fault = fault.or((!rest.is_empty()).then_some((text.len(), BROKEN)));
    (text, fault)
}

/// Drops byte-order marks and DOS's end-of-file mark, and makes every line ending `\n`.
fn tidy(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text.truncate(text.trim_end_matches('\x1a').len());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// JSON escapes an emoji as two surrogates, which YAML forbids; YAML has one longer escape.
fn join_surrogates(text: String) -> String {
    let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
    if !(text.contains("\\ud") || text.contains("\\uD")) || !is_json() {
        return text;
    }
    let unit = |at: &str| u16::from_str_radix(at.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let pair = |at: &str| {
        let units = [unit(at)?, unit(at.get(6..)?)?];
        char::decode_utf16(units).next()?.ok().filter(|c| c.len_utf16() == 2)
    };
    let (mut joined, mut rest) = (String::with_capacity(text.len()), text.as_str());
    while let Some(at) = rest.find('\\') {
        joined.push_str(&rest[..at]);
        let length = match pair(&rest[at..]) {
            Some(c) => {
                joined.push_str(&format!("\\U{:08X}", u32::from(c)));
                12
            }
            // In valid JSON an ASCII character follows every backslash.
            None => {
                joined.push_str(&rest[at..at + 2]);
                2
            }
        };
        rest = &rest[at + length..];
    }
    joined + rest
}
