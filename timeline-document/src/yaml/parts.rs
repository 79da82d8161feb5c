//! What a reader that keeps every byte needs to know of a text: its encoding and its nodes.

use std::path::Path;

use super::{Text, encoding, outline::Shape, scan, values};
use crate::{Diagnostics, KeyPath, Value};

/// One scalar, alias, list or map. The parts of a list or map follow it.
#[doc(hidden)]
#[derive(Debug)]
pub struct Part {
    pub form: Form,
    pub is_anchored: bool,
    pub value: Value,
}

#[doc(hidden)]
#[derive(Debug)]
pub enum Form {
    Scalar { spelling: Box<str>, is_plain: bool },
    Alias,
    List { items: usize },
    Map { entries: usize },
}

/// The nodes of a file in the order written.
#[doc(hidden)]
pub fn parts(file: &Path, bytes: &[u8]) -> Result<Vec<Part>, Diagnostics> {
    let top = KeyPath::root(file);
    let outline = scan::scan(Text { text: encoding::decode(&top, bytes)?, top })?;
    let mut every = vec![Value::Null; outline.nodes.len()];
    let (_, diagnostics) = values::read(&outline, &mut every)?;
    if diagnostics.has_errors() {
        return Err(diagnostics);
    }
    let part = |(index, value): (usize, Value)| {
        let node = outline.nodes[index];
        let form = match node.shape {
            Shape::Scalar { is_plain, .. } => {
                Form::Scalar { spelling: outline.spelling(index).unwrap_or("").into(), is_plain }
            }
            Shape::Alias { .. } => Form::Alias,
            Shape::List { .. } => Form::List { items: outline.children(index).count() },
            Shape::Map { .. } => Form::Map { entries: outline.entries(index).count() },
        };
        Part { form, is_anchored: node.is_anchored, value }
    };
    Ok(every.into_iter().enumerate().map(part).collect())
}

/// How a file's characters are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    /// The text with its byte-order mark and its own line endings.
    pub fn decode(self, bytes: &[u8]) -> String {
        encoding::characters(self, bytes).0
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
