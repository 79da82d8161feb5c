//! Loads a sequence again when any of its files changes.
//!
//! It polls, which also works on network drives and with editors that save by renaming.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use timeline_core::{DirectorState, Time};
use timeline_tracks::{sequence::Sequence, stage::Run};

use super::Play;
use crate::{failure::Failure, input};

const INTERVAL: Duration = Duration::from_millis(100);

/// When a file was written, and its length; `None` while it is missing.
type Stamp = Option<(Option<SystemTime>, u64)>;

pub(super) struct Watch<'a> {
    options: &'a Play,
    stamps: BTreeMap<PathBuf, Stamp>,
    looked: Instant,
    /// Whether there is a change that has not been loaded.
    is_stale: bool,
}

impl<'a> Watch<'a> {
    pub fn new(options: &'a Play, sequence: &Sequence) -> Result<Self, Failure> {
        let mut given = options.script.iter().chain([&options.input.file]);
        if let Some(stream) = given.find(|file| !file.is_file()) {
            return Err(Failure::usage(format_args!(
                "--watch needs files, and `{}` is not one",
                stream.display()
            )));
        }
        let mut watch =
            Self { options, stamps: BTreeMap::new(), looked: Instant::now(), is_stale: false };
        watch.add(sequence.files().iter().chain(&options.script));
        Ok(watch)
    }

    /// A new run, or why there is none, once a change has settled. An editor may empty a file before it writes it.
    pub fn poll(&mut self) -> Option<Result<Run, Failure>> {
        if self.looked.elapsed() < INTERVAL {
            return None;
        }
        self.looked = Instant::now();
        let mut is_changing = false;
        for (file, known) in &mut self.stamps {
            let now = stamp(file);
            is_changing |= std::mem::replace(known, now) != now;
        }
        (std::mem::replace(&mut self.is_stale, is_changing) && !is_changing).then(|| self.load())
    }

    fn load(&mut self) -> Result<Run, Failure> {
        let options = self.options;
        let (document, loader) = (input::document(&options.input.file)?, options.input.loader());
        // A fault may lie in a file that the last good version did not use, or that is not there yet.
        let sequence =
            loader.build(&document).inspect_err(|_| self.add(&loader.files_of(&document)))?;
        self.add(sequence.files());
        options.start(&sequence)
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

/// Puts a new run where the old one stands, as the viewer had set it, with no events on the way.
pub(super) fn take_over(run: &mut Run, old: &Run) {
    let was = old.director();
    if run.next_command().is_some() {
        // A command that the new version refuses has had its time; the rest still count.
        while run.advance(old.clock() - run.clock()).is_err() {
            run.stage_mut().drain_events();
            if run.next_command().is_none_or(|(at, _)| at > old.clock()) {
                break;
            }
        }
    }
    let mut director = run.director_mut();
    if director.is_released() {
        director.restart();
    }
    // Both are refused only for a loop of no length and a weight that the old run cannot have had.
    if was.wrap() != old.sequence().timeline().wrap() {
        let _ = director.set_wrap(was.wrap());
    }
    let _ = director.set_host_weight(was.host_weight(), Time::ZERO);
    director.set_speed(was.speed());
    director.seek(was.time());
    if was.state() == DirectorState::Paused {
        director.pause()
    } else {
        director.resume()
    }
    drop(director);
    run.stage_mut().refresh();
    run.stage_mut().drain_events();
}

/// What the command line would print for a failure.
pub(super) fn describe(failure: Failure) -> String {
    match failure {
        Failure::File(diagnostics) => diagnostics.report().to_string(),
        Failure::Input(problem) | Failure::Usage(problem) => format!("error: {problem}"),
        Failure::Reported | Failure::ClosedPipe => String::new(),
    }
}
