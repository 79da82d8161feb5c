//! One test of one sequence.

use std::{
    collections::HashSet,
    fmt,
    path::{Path, PathBuf},
};

use super::{Plan, Snapshot, TestError, store};
use crate::{
    document::{Diagnostics, Problem, serves_locale},
    kind::AssetFile,
    sequence::{Loader, Sequence, TestSpec},
};

/// One test of one sequence. It displays as the file and, after `::`, the test's name if it has one.
#[derive(Clone, Debug)]
pub struct Case {
    pub(super) file: PathBuf,
    pub(super) job: Job,
}

#[derive(Clone, Debug)]
pub(super) enum Job {
    DefaultRun,
    Listed(Box<TestSpec>),
    Promises,
}

/// What to do about a run that its snapshot does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Fail.
    Compare,
    /// Write the snapshot.
    Update,
}

/// How a test passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Success {
    /// All was as it should be, and nothing was written.
    Passed,
    /// There was no snapshot, and now there is.
    Created,
    /// The snapshot differed, and has been rewritten.
    Updated,
}

/// What came of a test.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether it passed.
    pub result: Result<Success, TestError>,
    /// What is likely wrong though it fails no test, such as a pose pop.
    pub warnings: Vec<Problem>,
    /// The warnings from loading the sequence.
    pub diagnostics: Diagnostics,
}

impl Case {
    /// The sequence's file.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The name under `tests`, or `default`, or `(promises)`.
    pub fn name(&self) -> &str {
        match &self.job {
            Job::DefaultRun => "default",
            Job::Listed(spec) => &spec.name,
            Job::Promises => "(promises)",
        }
    }

    /// Where its snapshot is kept. The check of the promises has none.
    pub fn snapshot(&self) -> Option<PathBuf> {
        match &self.job {
            Job::DefaultRun => Some(store::path(&self.file, None)),
            Job::Listed(spec) => Some(store::path(&self.file, Some(&spec.name))),
            Job::Promises => None,
        }
    }

    /// Loads the sequence and runs the test.
    pub fn run(&self, loader: &Loader, mode: Mode) -> Outcome {
        let mut attempt = Attempt { case: self, loader, warnings: Vec::new(), diagnostics: None };
        let result = match self.snapshot() {
            Some(path) => {
                attempt.record().and_then(|snapshot| settle(&snapshot, &loader.file(path), mode))
            }
            None => attempt.check_promises().map(|()| Success::Passed),
        };
        let diagnostics = attempt.diagnostics.unwrap_or_default();
        Outcome { result, warnings: attempt.warnings, diagnostics }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.job {
            Job::DefaultRun => self.file.display().fmt(f),
            _ => write!(f, "{}::{}", self.file.display(), self.name()),
        }
    }
}

struct Attempt<'a> {
    case: &'a Case,
    loader: &'a Loader,
    warnings: Vec<Problem>,
    diagnostics: Option<Diagnostics>,
}

impl Attempt<'_> {
    fn load(&mut self, locale: Option<&str>) -> Result<Sequence, TestError> {
        let loader = locale.into_iter().fold(self.loader.clone(), Loader::with_locale);
        let sequence = loader.load(&self.case.file)?;
        self.diagnostics.get_or_insert_with(|| sequence.warnings().clone());
        Ok(sequence)
    }

    fn record(&mut self) -> Result<Snapshot, TestError> {
        let Job::Listed(spec) = &self.case.job else {
            return Plan::new().record(&self.load(None)?);
        };
        let sequence = self.load(spec.locale.as_deref())?;
        if let Some(wanted) = &spec.locale
            && !sequence.locales().iter().any(|given| serves_locale(given, wanted))
            && !sequence.locales().is_empty()
        {
            self.warnings.push(Problem::unknown("locale", wanted, sequence.locales()));
        }
        Plan::read(spec, &sequence, self.loader)?.record(&sequence)
    }

    /// Checks the default run, and each other script and locale that the sequence's tests use.
    fn check_promises(&mut self) -> Result<(), TestError> {
        const MOST_POPS: usize = 20;
        let sequence = self.load(None)?;
        Plan::new().check_promises(&sequence)?;
        let pops = Plan::new().find_pops(&sequence)?;
        self.warnings.extend(pops.iter().take(MOST_POPS).map(|pop| Problem::new(pop.to_string())));
        if let more @ 1.. = pops.len().saturating_sub(MOST_POPS) {
            self.warnings.push(Problem::new(format!("and {more} more pops or teleports")));
        }
        let mut checked = HashSet::from([(&None, &None)]);
        for spec in sequence.tests().iter().filter(|it| checked.insert((&it.script, &it.locale))) {
            let sequence = match &spec.locale {
                Some(locale) => self.load(Some(locale))?,
                None => sequence.clone(),
            };
            Plan::read(spec, &sequence, self.loader)?.check_promises(&sequence)?;
        }
        Ok(())
    }
}

/// Compares a run with the snapshot in `file`, and in an update makes them agree.
fn settle(snapshot: &Snapshot, file: &AssetFile, mode: Mode) -> Result<Success, TestError> {
    let path = file.path().to_owned();
    let fault = |action, source| TestError::Io { action, path: path.clone(), source };
    let write = |text: &str, success| {
        let to = store::destination(file)?;
        let written = to.create_folders().and_then(|()| to.write(text.as_bytes()));
        written.map(|()| success).map_err(|error| fault("write", error))
    };
    let text = snapshot.to_string();
    let Some(contents) = store::read(file).map_err(|error| fault("read", error))? else {
        return match mode {
            Mode::Compare => Err(TestError::Missing(path)),
            Mode::Update => write(&text, Success::Created),
        };
    };
    // Rounding stays well inside the tolerance, so the same text needs no reading.
    if contents == text.as_bytes() {
        return Ok(Success::Passed);
    }
    let stored = match Snapshot::parse(&path, &contents) {
        Ok(stored) => stored,
        Err(_) if mode == Mode::Update && !Snapshot::is_newer(&contents) => {
            return write(&text, Success::Updated);
        }
        Err(diagnostics) => return Err(diagnostics.into()),
    };
    match (snapshot.compare(&stored), mode) {
        (Ok(()), _) => Ok(Success::Passed),
        (Err(_), Mode::Update) => write(&snapshot.keeping(&stored).to_string(), Success::Updated),
        (Err(difference), Mode::Compare) => Err(TestError::Differs { snapshot: path, difference }),
    }
}
