//! Reads YAML and JSON text into a [`Document`] that knows where each value stands, and writes YAML.
//!
//! ```
//! use timeline_document::yaml;
//!
//! let document = yaml::parse("shot.yaml", b"base: &base { speed: 0.70 }\nclip: { <<: *base }\n")?;
//! let speed = document.root().get("clip").and_then(|clip| clip.get("speed"));
//! assert_eq!(speed.and_then(|speed| speed.spelling()), Some("0.70"));
//! # Ok::<(), timeline_document::Diagnostics>(())
//! ```

mod brackets;
mod encoding;
mod mistakes;
mod outline;
#[doc(hidden)]
pub mod parts;
mod plain;
mod read;
mod syntax;
#[cfg(test)]
mod test;
mod write;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

pub use write::{Layout, write};
#[doc(hidden)]
pub use {
    encoding::{Encoding, decode},
    plain::{can_be_plain, plain_value},
    write::{double_quoted, needs_escape, scalar, write_line, write_sequence},
};

use self::read::Parsed;
use crate::{Diagnostic, Diagnostics, Document, KeyPath, Location, Problem};

/// The most nodes that a document may have once its aliases are expanded.
pub const MAX_NODES: u64 = 10_000_000;

/// How deeply lists and maps may nest.
pub const MAX_DEPTH: usize = 128;

/// Parses the contents of `file`: UTF-8, or UTF-16 with a byte-order mark, and any line endings.
///
/// Faults that can be read past, such as a duplicate key, are carried by the document and
/// reported when it is read.
///
/// # Errors
/// The bytes are not text, the text is not one YAML document, or it is past a limit.
pub fn parse(file: impl AsRef<Path>, bytes: &[u8]) -> Result<Document, Diagnostics> {
    let top = KeyPath::root(&file);
    let text = Text::new(&top, &decode(&top, bytes)?.0);
    let Parsed { outline, root, diagnostics, .. } = read::read(text, false)?;
    Ok(Document::new(file, root).with_source_map(Arc::new(outline)).with_diagnostics(diagnostics))
}

/// A file's text, with `\n` as its only line ending.
struct Text {
    top: KeyPath,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

/// A run of characters on one line. The line counts from 1 and the column from 0.
#[derive(Clone, Copy, Debug)]
struct Span {
    line: u32,
    column: u32,
    width: u32,
}

impl Text {
    fn new(top: &KeyPath, text: &str) -> Self {
        // DOS programs end a file with this mark, and some tools add a second byte-order mark.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.into(),
        };
        Self { top: top.clone(), text, line_starts: OnceLock::new() }
    }

    fn line(&self, line: u32) -> &str {
        let starts = self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(at, _)| at + 1);
            [0].into_iter().chain(later).chain([self.text.len() + 1]).collect()
        });
        match starts.get(line.saturating_sub(1) as usize..) {
            Some(&[start, next, ..]) => &self.text[start..next - 1],
            _ => "",
        }
    }

    fn location(&self, span: Span) -> Location {
        let Span { line, column, width } = span;
        Location::new(line as usize, column as usize + 1, width as usize, self.line(line))
    }

    fn error(&self, span: Span, problem: impl Into<Problem>) -> Diagnostic {
        Diagnostic::error(&self.top, problem).with_location(self.location(span))
    }
}
