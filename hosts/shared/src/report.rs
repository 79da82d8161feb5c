//! Diagnostics as plain data.

use serde::Serialize;
use timeline_tracks::document::{Diagnostic, Location, Severity};

/// An error or a warning in a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// Whether it stops the load.
    pub severity: Severity,
    /// The file that it is in.
    pub file: String,
    /// Counted from 1. A fault of the whole file has none.
    pub line: Option<usize>,
    /// In characters, counted from 1.
    pub column: Option<usize>,
    /// How many characters to mark.
    pub length: Option<usize>,
    /// The keys that lead to it, such as `tracks[0].actor`.
    pub path: String,
    /// What is wrong.
    pub message: String,
    /// What to try.
    pub hint: Option<String>,
}

impl From<&Diagnostic> for Finding {
    fn from(diagnostic: &Diagnostic) -> Self {
        let location = diagnostic.location();
        Self {
            severity: diagnostic.severity(),
            file: diagnostic.file().to_string_lossy().into_owned(),
            line: location.map(Location::line),
            column: location.map(Location::column),
            length: location.map(Location::width),
            path: diagnostic.path().to_string(),
            message: diagnostic.message().to_owned(),
            hint: diagnostic.hint().map(str::to_owned),
        }
    }
}
