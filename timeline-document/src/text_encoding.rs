//! UTF-8, and UTF-16 with a byte-order mark.
//!
//! encoding_rs does the same in one call, but links the tables of every older encoding with it,
//! which are over 100 KB of the web package's download.

use std::borrow::Cow;

/// How a text file's characters are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum TextEncoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl TextEncoding {
    /// A file's text without its byte-order mark, its encoding, and whether any of it is damaged
    /// and has been replaced by U+FFFD.
    pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Self, bool) {
        let (encoding, bytes, unit): (_, _, fn([u8; 2]) -> u16) = match bytes {
            [0xFF, 0xFE, rest @ ..] => (Self::Utf16Le, rest, u16::from_le_bytes),
            [0xFE, 0xFF, rest @ ..] => (Self::Utf16Be, rest, u16::from_be_bytes),
            [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
                return match str::from_utf8(rest) {
                    Ok(text) => (text.into(), Self::Utf8, false),
                    Err(_) => (String::from_utf8_lossy(rest), Self::Utf8, true),
                };
            }
        };
        let (pairs, odd) = bytes.as_chunks();
        let characters = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok);
        let mut is_damaged = false;
        let text = characters.chain(odd.iter().map(|_| None)).map(|character| {
            is_damaged |= character.is_none();
            character.unwrap_or(char::REPLACEMENT_CHARACTER)
        });
        (text.collect::<String>().into(), encoding, is_damaged)
    }
}

#[cfg(test)]
mod test {
    use super::TextEncoding::{self, *};

    #[test]
    fn a_mark_picks_the_encoding_and_damage_is_replaced() {
        for (bytes, text, encoding, is_damaged) in [
            (&b"\xEF\xBB\xBFa\xC3\xA9"[..], "aé", Utf8, false),
            (b"a\xE9b", "a\u{FFFD}b", Utf8, true),
            (b"\xFF\xFEa\0\x3D\xD8\x00\xDE", "a😀", Utf16Le, false),
            (b"\xFE\xFF\0a\xFF\xFD", "a\u{FFFD}", Utf16Be, false),
            (b"\xFF\xFE\x3D\xD8a\0", "\u{FFFD}a", Utf16Le, true),
            (b"\xFE\xFF\0a\0", "a\u{FFFD}", Utf16Be, true),
        ] {
            assert_eq!(TextEncoding::decode(bytes), (text.into(), encoding, is_damaged));
        }
    }
}
