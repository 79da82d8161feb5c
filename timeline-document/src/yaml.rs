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
mod outline;
#[doc(hidden)]
pub mod parts;
mod scan;
mod syntax;
#[cfg(test)]
mod test;
mod values;
mod write;

use std::{path::Path, sync::Arc};

pub use write::{Layout, write};
#[doc(hidden)]
pub use write::{double_quoted, needs_escape, write_sequence};

use crate::{Diagnostic, Diagnostics, Document, KeyPath, Location, Problem};

/// The most nodes that a document may have once its aliases are expanded.
pub const MAX_NODES: u64 = 10_000_000;

/// How deeply lists and maps may nest.
pub const MAX_DEPTH: usize = 128;

/// Parses the contents of `file`: UTF-8 or UTF-16, with any line endings.
///
/// Faults that can be read past, such as a duplicate key, are carried by the document and
/// reported when it is read.
///
/// # Errors
/// The bytes are not text, the text is not one YAML document, or it is past a limit.
pub fn parse(file: impl AsRef<Path>, bytes: &[u8]) -> Result<Document, Diagnostics> {
    let top = KeyPath::root(&file);
    let text = Text { top: top.clone(), text: encoding::decode(&top, bytes)? };
    let outline = scan::scan(text)?;
    let (root, diagnostics) = values::read(&outline, &mut [])?;
    Ok(Document::new(file, root).with_source_map(Arc::new(outline)).with_diagnostics(diagnostics))
}

/// A file's decoded text, with `\n` as its only line ending.
struct Text {
    top: KeyPath,
    text: String,
}

/// A run of characters on one line. The line counts from 1 and the column from 0.
#[derive(Clone, Copy, Debug)]
struct Span {
    line: u32,
    column: u32,
    width: u32,
}

impl Text {
    fn line(&self, line: u32) -> &str {
        self.text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default()
    }

    fn location(&self, span: Span) -> Location {
        let Span { line, column, width } = span;
        Location::new(line as usize, column as usize + 1, width as usize, self.line(line))
    }

    fn error(&self, span: Span, problem: impl Into<Problem>) -> Diagnostic {
        Diagnostic::error(&self.top, problem).with_location(self.location(span))
    }
}
