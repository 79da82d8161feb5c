//! From bytes to text, and back.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::{Span, Text};
use crate::{Diagnostic, Diagnostics, KeyPath, Problem, limits, source::lfs_pointer};

/// How a file's characters were stored, so that it can be saved alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding {
    encoding: &'static encoding_rs::Encoding,
    has_mark: bool,
}

/// The text of the file at `top`, with its own line endings and without its byte-order mark.
///
/// # Errors
/// It is too long, or is not UTF-8 nor marked as UTF-16.
pub fn decode<'a>(top: &KeyPath, bytes: &'a [u8]) -> Result<(Cow<'a, str>, Encoding), Diagnostics> {
    let refuse = |problem: Problem| Err(Diagnostic::error(top, problem).into());
    if let Some(problem) = lfs_pointer(top.file(), bytes) {
        return refuse(problem);
    } else if bytes.len() as u64 > limits::FILE_BYTES {
        return refuse(limits::FILE_TOO_LARGE.into());
    }
    let (text, encoding, is_damaged) = UTF_8.decode(bytes);
    if text.bytes().take(64).any(|byte| byte == 0) {
        let hint = "a model or a sound is played by naming it in a sequence; text in UTF-32, or in UTF-16 without a byte-order mark, must be saved as UTF-8";
        return refuse(
            Problem::new("this is a binary file, not YAML or JSON text").with_hint(hint),
        );
    } else if is_damaged {
        let text = Text::new(top, &text);
        let before = text.text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = before.matches('\n').count() as u32 + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() as u32;
        let problem = Problem::new(match encoding == UTF_8 {
            true => "this character is not UTF-8: the file is in an older encoding",
            false => "the file's UTF-16 is broken or cut short here",
        });
        let span = Span { line, column, width: 1 };
        return Err(text.error(span, problem.with_hint("save the file as UTF-8")).into());
    }
    let has_mark = encoding != UTF_8 || text.len() < bytes.len();
    Ok((text, Encoding { encoding, has_mark }))
}

impl Encoding {
    /// The byte-order mark that the file began with, if any.
    pub fn mark(self) -> &'static str {
        if self.has_mark { "\u{feff}" } else { "" }
    }

    /// The bytes of a text. encoding_rs writes no UTF-16.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        }
    }
}
