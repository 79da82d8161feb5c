//! Loads a sequence again when any of its files changes.

use std::io;

use timeline_document::Watcher;
use timeline_tracks::{
    sequence::{Loader, Sequence},
    stage::Run,
};

use super::Play;
use crate::{failure::Failure, input};

pub(super) struct Watch<'a> {
    options: &'a Play,
    /// The one that loaded the first version, and so has its models and sounds.
    loader: Loader,
    watcher: Watcher,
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
        let mut watcher = Watcher::new(|| {}).map_err(cannot_watch)?;
        watcher.add(sequence.files().iter().chain(&options.script)).map_err(cannot_watch)?;
        Ok(Self { options, loader, watcher })
    }

    /// Reloads the run, or says why not, if a file has changed.
    pub fn poll(&mut self, run: &mut Run) -> Option<Result<(), Failure>> {
        (!self.watcher.changes().is_empty()).then(|| self.reload(run))
    }

    fn reload(&mut self, run: &mut Run) -> Result<(), Failure> {
        let document = input::document(&self.options.input.file)?;
        let sequence = self.loader.build(&document);
        // A fault may lie in a file that the last good version did not use, or that is not there yet.
        let files = sequence
            .as_ref()
            .map_or_else(|_| self.loader.files_of(&document), |it| it.files().into());
        let (watching, sequence) = (self.watcher.add(files), sequence?);
        watching.map_err(cannot_watch)?;
        Ok(run.reload(&sequence, input::script(self.options.script.as_deref(), &sequence)?)?)
    }
}

fn cannot_watch(error: io::Error) -> Failure {
    Failure::input(format_args!("cannot watch the sequence's files: {error}"))
}
