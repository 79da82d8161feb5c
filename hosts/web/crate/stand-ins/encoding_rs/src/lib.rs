//! Takes the place of `encoding_rs` in the web package. The engine reads only UTF-8 and UTF-16, but one
//! `match` in that crate leads to the decoders and tables of every legacy encoding.

use std::borrow::Cow;

#[derive(Debug, PartialEq)]
pub struct Encoding {
    byte_order_mark: &'static [u8],
}

pub static UTF_8: &Encoding = &Encoding { byte_order_mark: b"\xEF\xBB\xBF" };
pub static UTF_16LE: &Encoding = &Encoding { byte_order_mark: b"\xFF\xFE" };
pub static UTF_16BE: &Encoding = &Encoding { byte_order_mark: b"\xFE\xFF" };

impl Encoding {
    /// The text, in this encoding unless a byte-order mark names another; that encoding; and whether
    /// anything malformed was replaced.
    pub fn decode<'a>(&'static self, bytes: &'a [u8]) -> (Cow<'a, str>, &'static Self, bool) {
        let marked = |it: &'static Self| Some((it, bytes.strip_prefix(it.byte_order_mark)?));
        let (encoding, bytes) =
            [UTF_8, UTF_16LE, UTF_16BE].into_iter().find_map(marked).unwrap_or((self, bytes));
        if encoding == UTF_8 {
            let text = String::from_utf8_lossy(bytes);
            let is_damaged = matches!(text, Cow::Owned(_));
            return (text, encoding, is_damaged);
        }
        let unit = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
        let (pairs, odd_byte) = bytes.as_chunks();
        let mut units: Vec<_> = pairs.iter().copied().map(unit).collect();
        // An odd byte counts as the first half of a surrogate pair, or as part of one just before it.
        if !odd_byte.is_empty() && !matches!(units.last(), Some(0xD800..0xDC00)) {
            units.push(0xD800);
        }
        match String::from_utf16(&units) {
            Ok(text) => (text.into(), encoding, false),
            Err(_) => (String::from_utf16_lossy(&units).into(), encoding, true),
        }
    }
}
