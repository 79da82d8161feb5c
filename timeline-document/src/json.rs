//! Reads strict JSON into a [`Document`], for builds without the `yaml` feature.
//!
//! ```
//! let document = timeline_document::json::parse("shot.json", br#"{ "duration": 2 }"#)?;
//! assert_eq!(document.root().get("duration").and_then(|time| time.as_f64()), Some(2.0));
//! # Ok::<(), timeline_document::Diagnostics>(())
//! ```

use std::path::Path;

use crate::{Diagnostic, Diagnostics, Document, KeyPath, Location};

/// Parses the UTF-8 contents of `file`. Errors that are found later give key paths, not lines.
///
/// # Errors
/// It is not JSON, or a map has one key twice.
pub fn parse(file: impl AsRef<Path>, bytes: &[u8]) -> Result<Document, Diagnostics> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).map(|root| Document::new(&file, root)).map_err(|error| {
        let (message, number) = (error.to_string(), error.line().max(1));
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let line = bytes.split(|&byte| byte == b'\n').nth(number - 1).unwrap_or_default();
        let before = String::from_utf8_lossy(line.get(..error.column()).unwrap_or(line));
        let (column, line) = (before.chars().count().max(1), String::from_utf8_lossy(line));
        Diagnostic::error(&KeyPath::root(&file), format!("cannot read this as JSON: {cause}"))
            .with_location(Location::new(number, column, 1, line.trim_end()))
            .into()
    })
}

#[cfg(test)]
mod test {
    #[test]
    fn reads_as_the_yaml_parser_does() {
        let text = "\u{feff}{ \"a\": [1, -2, 0.7, null, true, \"é\"], \"b\": {} }".as_bytes();
        let (ours, theirs) = (super::parse("a", text), crate::yaml::parse("a", text));
        assert_eq!(ours.unwrap().root(), theirs.unwrap().root());
    }

    #[test]
    fn duplicate_key_and_yaml_are_refused_with_their_place() {
        let refusal = |text: &str| super::parse("a", text.as_bytes()).unwrap_err().to_string();
        let twice = refusal("{ \"é\": 1,\n  \"é\": 2 }");
        assert!(
            twice.starts_with("a:2:5: error: cannot read this as JSON: duplicate key `é`"),
            "{twice}"
        );
        assert!(refusal("duration: 1").starts_with("a:1:1: error: cannot read this as JSON"));
        assert!(refusal("").starts_with("a:1:1: error"));
        assert!(refusal(&"[".repeat(100_000)).contains("recursion limit"));
    }
}
