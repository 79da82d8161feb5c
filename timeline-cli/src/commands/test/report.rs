//! Shows each test's result as it comes, under a progress bar on a terminal, and sums them up.

use std::{
    collections::HashSet,
    fmt::Display,
    io::{self, Write},
    path::Path,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use timeline_tracks::{
    document::{Problem, Severity, escape_controls},
    testing::{Case, Outcome, Success, TestError},
};

use crate::terminal::{self, count};

/// What came of one test.
pub(super) struct TestResult {
    pub file: String,
    pub name: String,
    pub elapsed: Duration,
    pub result: Result<Success, TestError>,
    pub warnings: Vec<String>,
}

/// An error as it is reported, with the lines of a file that it points at.
pub(super) fn details(error: &TestError) -> String {
    match error {
        TestError::File(diagnostics) => diagnostics.report().to_string(),
        _ => error.to_string(),
    }
}

pub(super) struct Report {
    pub progress: ProgressBar,
    pub results: Vec<TestResult>,
    /// The warnings from loading that have been shown, as each test of a file loads it again.
    shown: HashSet<String>,
    pub warnings: usize,
    /// The first failure to print. The tests still run, so that the exit status is theirs.
    pub written: io::Result<()>,
}

impl Report {
    pub fn new(tests: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} tests, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let progress = ProgressBar::new(tests as u64).with_style(style);
        progress.tick();
        Self { progress, results: Vec::new(), shown: HashSet::new(), warnings: 0, written: Ok(()) }
    }

    pub fn add(&mut self, case: &Case, outcome: Outcome, elapsed: Duration) {
        let Outcome { result, warnings, notes, diagnostics, .. } = outcome;
        let (word, details) = match &result {
            Ok(Success::Created) => ("created", String::new()),
            Ok(Success::Updated) => ("updated", String::new()),
            Ok(_) => ("ok", String::new()),
            Err(error) => ("FAILED", details(error)),
        };
        let notes = notes.iter().map(|note| format!("note: {note}"));
        let details: Vec<_> = details.lines().map(String::from).chain(notes).collect();
        self.print(word, case, &details.join("\n"));
        self.progress.suspend(|| {
            if !diagnostics.is_empty() && self.shown.insert(diagnostics.to_string()) {
                self.warnings += diagnostics.count(Severity::Warning);
                terminal::report(&diagnostics);
            }
            for warning in &warnings {
                terminal::warn(format!("{}: {warning}", case.file().display()));
            }
        });
        self.warnings += warnings.len();
        self.results.push(TestResult {
            file: case.file().display().to_string(),
            name: case.name().into(),
            elapsed,
            result,
            warnings: warnings.iter().map(Problem::to_string).collect(),
        });
    }

    pub fn add_stale(&mut self, snapshot: &Path) {
        self.warnings += 1;
        let cause = format!("the snapshot `{}` is stale: no test has it", snapshot.display());
        terminal::warn(Problem::new(cause).with_hint("`timeline test --prune` deletes it"));
    }

    pub fn print_totals(&mut self) {
        let passed = |success| {
            self.results.iter().filter(|it| matches!(it.result, Ok(it) if it == success)).count()
        };
        let totals = [
            (passed(Success::Passed), "passed"),
            (passed(Success::Created), "created"),
            (passed(Success::Updated), "updated"),
            (self.failures(), "failed"),
        ];
        let totals = totals.iter().filter(|(total, _)| *total > 0);
        let mut parts: Vec<_> = totals.map(|(total, word)| format!("{total} {word}")).collect();
        parts.extend((self.warnings > 0).then(|| count(self.warnings, "warning")));
        let colon = if parts.is_empty() { "" } else { ": " };
        self.write(&format!("{}{colon}{}\n", count(self.results.len(), "test"), parts.join(", ")));
    }

    pub fn failures(&self) -> usize {
        self.results.iter().filter(|it| it.result.is_err()).count()
    }

    pub fn print(&mut self, word: &str, subject: impl Display, details: &str) {
        let mut text = format!("{word:7} {}\n", escape_controls(&subject.to_string()));
        text.extend(details.lines().map(|line| format!("        {}\n", escape_controls(line))));
        self.write(&text);
    }

    fn write(&mut self, text: &str) {
        if self.written.is_ok() {
            self.written = self.progress.suspend(|| io::stdout().lock().write_all(text.as_bytes()));
        }
    }
}
