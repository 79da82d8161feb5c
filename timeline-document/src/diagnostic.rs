mod list;
mod report;

use std::path::Path;

pub use list::Diagnostics;
#[cfg(feature = "yaml")]
pub(crate) use report::is_control;
pub use report::{Report, escape_controls};
use serde::Serialize;

use super::{KeyPath, Problem};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Legal, but likely a mistake.
    Warning,
    /// The file cannot be played.
    Error,
}

/// A position in a file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    line: usize,
    column: usize,
    /// The part of the line that a report shows, and the characters of it to mark.
    excerpt: String,
    marked: std::ops::Range<usize>,
}

impl Location {
    /// Marks `width` characters of the line `text`. `line` and `column` count from 1.
    pub fn new(line: usize, column: usize, width: usize, text: &str) -> Self {
        // A minified file is one long line, so only what is near the mark is kept.
        const SHOWN: usize = 160;
        let start = column.saturating_sub(1);
        let skipped = if start < SHOWN - 20 { 0 } else { start - SHOWN / 2 };
        let mut rest = text.chars().skip(skipped);
        let mut excerpt = String::from(if skipped > 0 { "…" } else { "" });
        excerpt.extend(rest.by_ref().take(SHOWN));
        excerpt.extend(rest.next().map(|_| '…'));
        let first = start - skipped + usize::from(skipped > 0);
        Self { line, column, excerpt, marked: first..first + width.clamp(1, SHOWN) }
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// How many characters are marked, from the column on.
    pub fn width(&self) -> usize {
        self.marked.len()
    }
}

/// Finds where the values of one document stand in its text.
pub trait SourceMap: Send + Sync {
    /// The position of the value at `path`, or of its key if `key` is set. For a value that is not
    /// written, that of the nearest map or list around it.
    fn locate(&self, path: &KeyPath, key: bool) -> Option<Location>;

    /// The keys whose value is a map with an anchor.
    fn anchor_keys(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A place that a [`Diagnostic`] mentions.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    path: KeyPath,
    location: Option<Location>,
}

impl Place {
    /// The file and the keys.
    pub fn path(&self) -> &KeyPath {
        &self.path
    }

    /// The line and column, if the document was read from text.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

/// An error or a warning about one place in one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    severity: Severity,
    place: Place,
    on_key: bool,
    problem: Problem,
    chain: Vec<Place>,
}

impl Diagnostic {
    /// An error in the value at `at`.
    pub fn error(at: &KeyPath, problem: impl Into<Problem>) -> Self {
        Self {
            severity: Severity::Error,
            place: Place { path: at.clone(), location: None },
            on_key: false,
            problem: problem.into(),
            chain: Vec::new(),
        }
    }

    /// A warning about the value at `at`.
    pub fn warning(at: &KeyPath, problem: impl Into<Problem>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(at, problem) }
    }

    /// Points at the last key of the path rather than at its value.
    pub fn on_key(mut self) -> Self {
        self.on_key = true;
        self
    }

    /// Gives the position directly, for a fault in the text that has no key path.
    pub(crate) fn with_location(mut self, location: Location) -> Self {
        self.place.location = Some(location);
        self
    }

    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file that it is about.
    pub fn file(&self) -> &Path {
        self.place.path.file()
    }

    /// The value that it is about.
    pub fn path(&self) -> &KeyPath {
        &self.place.path
    }

    /// The line and column, if the document was read from text.
    pub fn location(&self) -> Option<&Location> {
        self.place.location()
    }

    /// The cause.
    pub fn message(&self) -> &str {
        self.problem.message()
    }

    /// What the author can do about it.
    pub fn hint(&self) -> Option<&str> {
        self.problem.hint()
    }

    /// The places that led to this file, innermost first.
    pub fn chain(&self) -> &[Place] {
        &self.chain
    }
}
