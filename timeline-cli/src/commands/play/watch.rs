//! Loads a sequence again when any of its files changes.
//!
//! It polls, which also works on network drives and with editors that save by renaming.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use timeline_tracks::{
    sequence::{Loader, Sequence},
    stage::Run,
};

use super::Play;
use crate::{failure::Failure, input};

const INTERVAL: Duration = Duration::from_millis(100);

/// When a file was written, and its length; `None` while it is missing.
type Stamp = Option<(Option<SystemTime>, u64)>;

pub(super) struct Watch<'a> {
    options: &'a Play,
    /// The one that loaded the first version, and so has its models and sounds.
    loader: Loader,
    stamps: BTreeMap<PathBuf, Stamp>,
    looked: Instant,
    /// Whether there is a change that has not been loaded.
    is_stale: bool,
}

impl<'a> Watch<'a> {
    pub fn new(options: &'a Play, loader: Loader, sequence: &Sequence) -> Result<Self, Failure> {
        let mut given = options.script.iter().chain([&options.input.file]);
        if let Some(stream) = given.find(|file| !file.is_file()) {
            return Err(Failure::usage(format_args!(
                "--watch needs files, and `{}` is not one",
                stream.display()
            )));
        }
        let mut watch = Self {
            options,
            loader,
            stamps: BTreeMap::new(),
            looked: Instant::now(),
            is_stale: false,
        };
        watch.add(sequence.files().iter().chain(&options.script));
        Ok(watch)
    }

    /// Reloads the run, or says why not, once a change has settled. An editor may empty a file before it writes it.
    pub fn poll(&mut self, run: &mut Run) -> Option<Result<(), Failure>> {
        if self.looked.elapsed() < INTERVAL {
            return None;
        }
        self.looked = Instant::now();
        let mut is_changing = false;
        for (file, known) in &mut self.stamps {
            let now = stamp(file);
            is_changing |= std::mem::replace(known, now) != now;
        }
        (std::mem::replace(&mut self.is_stale, is_changing) && !is_changing)
            .then(|| self.reload(run))
    }

    fn reload(&mut self, run: &mut Run) -> Result<(), Failure> {
        let options = self.options;
        let (document, loader) = (input::document(&options.input.file)?, self.loader.clone());
        // A fault may lie in a file that the last good version did not use, or that is not there yet.
        let sequence =
            loader.build(&document).inspect_err(|_| self.add(&loader.files_of(&document)))?;
        self.add(sequence.files());
        Ok(run.reload(&sequence, options.script(&sequence)?)?)
    }

    fn add<'b>(&mut self, files: impl IntoIterator<Item = &'b PathBuf>) {
        for file in files {
            self.stamps.entry(file.clone()).or_insert_with(|| stamp(file));
        }
    }
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().ok().map(|about| (about.modified().ok(), about.len()))
}

/// What the command line would print for a failure.
pub(super) fn describe(failure: Failure) -> String {
    match failure {
        Failure::File(diagnostics) => diagnostics.report().to_string(),
        Failure::Input(problem) | Failure::Usage(problem) => format!("error: {problem}"),
        Failure::Reported | Failure::ClosedPipe => String::new(),
    }
}
