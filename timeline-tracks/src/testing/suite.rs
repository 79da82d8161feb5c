//! The tests of many sequences, run on many threads.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    str::FromStr,
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use super::{Case, case::Job, revision::list_includes, store};
use crate::{
    document::{Document, Problem, Reader, normalize},
    sequence::{Loader, TestSpec},
};

/// One of several equal parts of a suite, written `K/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        match text.split_once('/').and_then(|(k, n)| number(k).zip(number(n))) {
            Some((k, count)) if (1..=count).contains(&k) => Ok(Self { index: k - 1, count }),
            _ => Err(Problem::new("write it as `K/N` with K from 1 to N, as in `2/4`")),
        }
    }
}

/// The tests of some sequence files, in the order of the files.
#[derive(Clone, Debug)]
pub struct Suite {
    cases: Vec<Case>,
    /// Snapshots of these files that none of their tests has.
    unclaimed: BTreeSet<PathBuf>,
    loader: Loader,
}

impl Suite {
    /// Lists each file's `tests`, or its default run, without loading what it refers to.
    ///
    /// A file that cannot be read gets one case, which fails with the reason. A file that a test
    /// names as its script gets none. Nor does one that another includes, unless it has tracks,
    /// tests or a snapshot of its own.
    pub fn new(loader: &Loader, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let (mut cases, mut unclaimed) = (Vec::new(), BTreeSet::new());
        let (mut seen, mut scripts, mut stored) = (HashSet::new(), HashSet::new(), HashMap::new());
        let (mut included, mut trackless) = (HashSet::new(), HashSet::new());
        for file in files.into_iter().map(Into::into) {
            // A link to a sequence has snapshots of its own, so only its folder is resolved.
            let folder = Path::new(".").join(&file).parent().map(identity);
            if !seen.insert((folder, file.file_name().map(ToOwned::to_owned))) {
                continue;
            }
            let document = loader.document(&file).ok();
            let specs = document.as_ref().and_then(list_tests);
            let other = |name: &str| {
                let other = identity(loader.file(&file).sibling(name).ok()?.path());
                (other != identity(&file)).then_some(other)
            };
            included.extend(document.iter().flat_map(list_includes).filter_map(other));
            scripts.extend(specs.iter().flatten().filter_map(|it| other(it.script.as_ref()?)));
            let has = |key| document.as_ref().is_none_or(|it| it.root().get(key).is_some());
            if !has("tracks") && !has("tests") && !store::path(&file, None).exists() {
                trackless.insert(identity(&file));
            }

            let mut jobs: Vec<_> =
                specs.iter().flatten().map(|spec| Job::Listed(spec.clone().into())).collect();
            jobs.extend(jobs.is_empty().then_some(Job::DefaultRun));
            let first = cases.len();
            cases.extend(jobs.into_iter().map(|job| Case { file: file.clone(), job }));
            if specs.is_some() {
                let claimed: HashSet<_> =
                    cases[first..].iter().filter_map(Case::snapshot).collect();
                let own = store::owner(&file);
                let beside = (stored.entry(file.with_file_name(store::FOLDER)))
                    .or_insert_with_key(|folder| store::list(folder));
                let stale =
                    beside.iter().filter(|(path, owner)| *owner == own && !claimed.contains(path));
                let stale: Vec<_> = stale.map(|(path, _)| path.clone()).collect();
                // A slip such as `test:` for `tests:` hides the tests, and only a whole load shows it.
                if !stale.is_empty() && loader.load(&file).is_ok() {
                    unclaimed.extend(stale);
                }
            }
        }
        let mut parts = scripts;
        parts.extend(included.intersection(&trackless).cloned());
        cases.retain(|case| parts.is_empty() || !parts.contains(&identity(&case.file)));
        Self { cases, unclaimed, loader: loader.clone() }
    }

    /// Whether any snapshot is stored for a file, which shows that it is a sequence.
    pub fn has_snapshots(file: &Path) -> bool {
        let own = store::owner(file);
        store::list(&file.with_file_name(store::FOLDER)).iter().any(|(_, owner)| *owner == own)
    }

    /// Adds a check of the promises after the tests of each file.
    #[must_use]
    pub fn with_promises(self) -> Self {
        let files = self.cases.chunk_by(|a, b| a.file == b.file).flat_map(|cases| {
            let promises = Case { file: cases[0].file.clone(), job: Job::Promises };
            cases.iter().filter(|case| case.snapshot().is_some()).cloned().chain([promises])
        });
        Self { cases: files.collect(), ..self }
    }

    /// Keeps the cases whose file and name, as they display, hold `text` in any letter case.
    #[must_use]
    pub fn with_filter(mut self, text: &str) -> Self {
        let text = normalize(text).to_lowercase();
        self.cases.retain(|case| normalize(&case.to_string()).to_lowercase().contains(&text));
        self
    }

    /// Keeps one part of the cases. Every case is in exactly one of the parts.
    #[must_use]
    pub fn with_shard(mut self, shard: Shard) -> Self {
        // Snapshots and promises are dealt out apart, or every other shard would get all of one kind.
        let mut dealt = [0, 0];
        self.cases.retain(|case| {
            let dealt = &mut dealt[usize::from(matches!(case.job, Job::Promises))];
            *dealt += 1;
            (*dealt - 1) % shard.count == shard.index
        });
        self
    }

    /// Its cases.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The snapshots that no test has: those of its files' former tests, and anywhere under
    /// `folders` those of files that are gone. A filter or a shard makes none stale, and neither does
    /// a file that fails to load. What cannot be read as a snapshot may be another program's, and is left out.
    pub fn stale_snapshots(
        &self,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Vec<PathBuf> {
        let mut stale = self.unclaimed.clone();
        stale.extend(folders.into_iter().flat_map(|folder| store::orphans(folder.as_ref())));
        stale.into_iter().filter(|path| store::is_own(&self.loader, path)).collect()
    }

    /// Calls `run` for each case on a number of threads, and `done` on this one, in the order of the cases.
    pub fn run_each<T: Send>(
        &self,
        threads: NonZeroUsize,
        run: impl Fn(&Case) -> T + Sync,
        mut done: impl FnMut(&Case, T),
    ) {
        /// That of a main thread, which the limits on nesting are set for.
        const STACK: usize = 8 << 20;
        let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
        let work = |sender: mpsc::Sender<(usize, T)>| loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if self.cases.get(index).is_none_or(|case| sender.send((index, run(case))).is_err()) {
                return;
            }
        };
        thread::scope(|scope| {
            let start = |_: &usize| {
                let (work, sender) = (&work, sender.clone());
                thread::Builder::new()
                    .stack_size(STACK)
                    .spawn_scoped(scope, move || work(sender))
                    .is_ok()
            };
            match (0..threads.get().min(self.cases.len())).take_while(start).count() {
                0 => work(sender),
                _ => drop(sender),
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, result) in receiver {
                early.insert(index, result);
                while let Some(result) = early.remove(&due) {
                    done(&self.cases[due], result);
                    due += 1;
                }
            }
        });
    }
}

/// `None` if its `tests` cannot be read.
fn list_tests(document: &Document) -> Option<Vec<TestSpec>> {
    let Some(tests) = document.root().get("tests") else { return Some(Vec::new()) };
    let mut reader = Reader::default();
    reader.read(tests, &document.top().key("tests")).filter(|_| !reader.diagnostics().has_errors())
}
