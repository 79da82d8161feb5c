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

/// What came of one test, as text.
pub(super) struct TestResult {
    pub file: String,
    pub name: String,
    pub elapsed: Duration,
    pub verdict: Verdict,
    pub warnings: Vec<String>,
}

#[derive(PartialEq)]
pub(super) enum Verdict {
    Passed(Success),
    /// It ran, and did not give what it should.
    Failed(String),
    /// It could not run.
    Error(String),
}

pub(super) struct Report {
    progress: ProgressBar,
    results: Vec<TestResult>,
    /// The warnings from loading that have been shown, as each test of a file loads it again.
    shown: HashSet<String>,
    warnings: usize,
    /// The first failure to print. The tests still run, so that the exit status is theirs.
    written: io::Result<()>,
}

impl Report {
    pub fn new(tests: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} tests, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let progress = ProgressBar::new(tests as u64).with_style(style);
        progress.tick();
        Self { progress, results: Vec::new(), shown: HashSet::new(), warnings: 0, written: Ok(()) }
    }

    pub fn progress(&self) -> ProgressBar {
        self.progress.clone()
    }

    pub fn add(&mut self, case: &Case, outcome: Outcome, elapsed: Duration) {
        let Outcome { result, warnings, notes, diagnostics, .. } = outcome;
        let verdict = match result {
            Ok(success) => Verdict::Passed(success),
            Err(TestError::File(diagnostics)) => Verdict::Error(diagnostics.report().to_string()),
            Err(
                error @ (TestError::Differs { .. }
                | TestError::Missing(_)
                | TestError::Broken { .. }),
            ) => Verdict::Failed(error.to_string()),
            Err(error) => Verdict::Error(error.to_string()),
        };
        let (word, details) = match &verdict {
            Verdict::Passed(Success::Created) => ("created", ""),
            Verdict::Passed(Success::Updated) => ("updated", ""),
            Verdict::Passed(_) => ("ok", ""),
            Verdict::Failed(details) | Verdict::Error(details) => ("FAILED", details.as_str()),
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
                let placed =
                    Problem::new(format!("{}: {}", case.file().display(), warning.message()));
                terminal::warn(warning.hint().into_iter().fold(placed, Problem::with_hint));
            }
        });
        self.warnings += warnings.len();
        self.results.push(TestResult {
            file: case.file().display().to_string(),
            name: case.name().into(),
            elapsed,
            verdict,
            warnings: warnings.iter().map(Problem::to_string).collect(),
        });
    }

    pub fn add_stale(&mut self, snapshot: &Path) {
        self.warnings += 1;
        let cause = format!("the snapshot `{}` is stale: no test has it", snapshot.display());
        terminal::warn(Problem::new(cause).with_hint("`timeline test --prune` deletes it"));
    }

    pub fn add_removed(&mut self, snapshot: &Path) {
        self.print("removed", snapshot.display(), "");
    }

    /// Prints the totals, and gives the first failure to print anything.
    pub fn finish(&mut self) -> io::Result<()> {
        let passed = |success| {
            self.results.iter().filter(|it| it.verdict == Verdict::Passed(success)).count()
        };
        let totals = [
            (passed(Success::Passed), "passed"),
            (passed(Success::Created), "created"),
            (passed(Success::Updated), "updated"),
            (self.failures(), "failed"),
        ];
        let totals = totals.iter().filter(|(total, _)| *total > 0);
        let mut parts: Vec<_> = totals.map(|(total, word)| format!("{total} {word}")).collect();
        parts.extend(self.has_warnings().then(|| count(self.warnings, "warning")));
        let colon = if parts.is_empty() { "" } else { ": " };
        self.write(&format!("{}{colon}{}\n", count(self.results.len(), "test"), parts.join(", ")));
        std::mem::replace(&mut self.written, Ok(()))
    }

    pub fn results(&self) -> &[TestResult] {
        &self.results
    }

    pub fn has_failures(&self) -> bool {
        self.failures() > 0
    }

    pub fn has_warnings(&self) -> bool {
        self.warnings > 0
    }

    fn failures(&self) -> usize {
        self.results.iter().filter(|result| !matches!(result.verdict, Verdict::Passed(_))).count()
    }

    fn print(&mut self, word: &str, subject: impl Display, details: &str) {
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
