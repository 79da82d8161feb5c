//! One test of one sequence.

use std::{
    collections::HashSet,
    fmt,
    path::{Path, PathBuf},
};

use super::{Revision, Snapshot, TestError, store, verdict::LoadedTest, words::capped};
use crate::{
    document::{Diagnostics, Problem, serves_locale},
    files::Destination,
    sequence::{Loader, TestSpec},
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
    /// What the test does not cover, such as the choices past a limit.
    pub notes: Vec<String>,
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
        let (warnings, notes, diagnostics) = Default::default();
        let mut outcome = Outcome { result: Ok(Success::Passed), warnings, notes, diagnostics };
        outcome.result = match self.snapshot() {
            Some(path) => self.check_snapshot(loader, &path, mode, &mut outcome),
            None => self.check_promises(loader, &mut outcome).map(|()| Success::Passed),
        };
        outcome
    }

    /// Loads the test, and adds its warnings to `outcome`.
    fn load(&self, loader: &Loader, outcome: &mut Outcome) -> Result<LoadedTest, TestError> {
        let spec = match &self.job {
            Job::Listed(spec) => Some(&**spec),
            _ => None,
        };
        let test = LoadedTest::new(Revision::load(loader, &self.file)?, spec)?;
        let sequence = &test.sequence;
        outcome.diagnostics = sequence.warnings().clone();
        if let Some(wanted) = spec.and_then(|spec| spec.locale.as_ref())
            && !sequence.locales().iter().any(|given| serves_locale(given, wanted))
            && !sequence.locales().is_empty()
        {
            outcome.warnings.push(Problem::unknown("locale", wanted, sequence.locales()));
        }
        Ok(test)
    }

    /// Compares the test's runs with the snapshot at `path`, and in an update makes them agree.
    fn check_snapshot(
        &self,
        loader: &Loader,
        path: &Path,
        mode: Mode,
        outcome: &mut Outcome,
    ) -> Result<Success, TestError> {
        let (mut test, file) = (self.load(loader, outcome)?, &loader.file(path));
        let fault = |action, source| TestError::Io { action, path: path.into(), source };
        let differs = |difference| TestError::Differs { snapshot: path.into(), difference };
        let contents = store::read(file).map_err(|error| fault("read", error))?;
        let stored = match contents.as_ref().map(|it| (Snapshot::parse(path, it), it)) {
            Some((Err(_), it)) if mode == Mode::Update && !Snapshot::is_newer(it) => None,
            other => other.map(|(stored, _)| stored).transpose()?,
        };
        if let Some(stored) = stored.as_ref().filter(|it| it.is_outdated() && mode == Mode::Compare)
        {
            if test.plan.takes_every_frame() {
                let note = "the snapshot has version 1, which guards only some frames of one run; `--update` renews it";
                outcome.notes.push(note.into());
            }
            let sampled = Snapshot::from(test.plan.sample(&test.sequence)?);
            return sampled.compare(stored).map(|()| Success::Passed).map_err(differs);
        }

        let mut snapshot = test.record(&mut outcome.notes)?;
        match (&stored, mode) {
            (None, Mode::Compare) => return Err(TestError::Missing(path.into())),
            (Some(stored), _) if !stored.is_outdated() => {
                match test.difference(&snapshot, stored)? {
                    None => return Ok(Success::Passed),
                    Some(difference) if mode == Mode::Compare => return Err(differs(difference)),
                    Some(_) => snapshot = snapshot.keeping(stored),
                }
            }
            _ => {}
        }
        if snapshot.is_summary() {
            snapshot.inputs = test.inputs();
        }
        let to = Destination::check(file, store::SNAPSHOT, Vec::new)?;
        let written = to.create_folders().and_then(|()| to.write(snapshot.to_string().as_bytes()));
        written.map_err(|error| fault("write", error))?;
        Ok(if contents.is_some() { Success::Updated } else { Success::Created })
    }

    /// Checks the default run, and each other script and locale that the sequence's tests use.
    fn check_promises(&self, loader: &Loader, outcome: &mut Outcome) -> Result<(), TestError> {
        const MOST_POPS: usize = 20;
        let LoadedTest { revision, sequence, plan, .. } = self.load(loader, outcome)?;
        plan.check_promises(&sequence)?;
        let pops = plan.find_pops(&sequence)?.into_iter().map(|pop| pop.to_string());
        let pops = capped(pops, MOST_POPS, |more| format!("and {more} more pops or teleports"));
        outcome.warnings.extend(pops.into_iter().map(Problem::new));
        for spec in distinct_runs(sequence.tests()) {
            let test = LoadedTest::new(revision.clone(), Some(spec))?;
            test.plan.check_promises(&test.sequence)?;
        }
        Ok(())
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

/// The tests whose runs differ from the default run, and from those of the tests before them.
fn distinct_runs(tests: &[TestSpec]) -> impl Iterator<Item = &TestSpec> {
    let mut seen = HashSet::from([(&None, &None)]);
    tests.iter().filter(move |it| !it.set.is_empty() || seen.insert((&it.script, &it.locale)))
}

#[cfg(test)]
mod test {
    #[test]
    fn a_test_that_sets_parameters_does_not_stand_for_one_that_sets_none() {
        let text = "
parameters: { n: 1 }
tests:
  - { name: plain }
  - { name: set, script: a.script.yaml, set: { n: 2 } }
  - { name: unset, script: a.script.yaml }
  - { name: again, script: a.script.yaml }";
        let sequence = crate::Sequence::from_yaml(text).unwrap();
        let runs = super::distinct_runs(sequence.tests());
        assert_eq!(Vec::from_iter(runs.map(|it| it.set.len())), [1, 0]);
    }
}
