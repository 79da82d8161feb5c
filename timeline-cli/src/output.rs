//! The files that commands write. Each passes one guard, and appears whole or not at all.

pub(crate) mod sorts;

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process,
    sync::{
        Arc, Once,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use signal_hook::{consts::TERM_SIGNALS, flag, low_level::emulate_default_handler};
use timeline_tracks::{
    files::{AtomicFile, Destination, FileSort, FileSystem},
    kind::AssetFile,
};

use crate::failure::Failure;

/// An output that the command line names.
pub(crate) struct Output(Destination);

impl Output {
    /// Refuses a path that leaves the project by a link, and a file that is among `inputs` or is of
    /// another sort. Call it before the work, so that a refusal comes at once.
    pub fn check(
        project: FileSystem,
        path: &Path,
        sort: FileSort,
        inputs: impl FnOnce() -> Vec<PathBuf>,
    ) -> Result<Self, Failure> {
        let file = AssetFile::new(Arc::new(project.with_output(path)), path);
        Destination::check(&file, sort, inputs).map(Self).map_err(Failure::Usage)
    }

    /// Makes the folders that lead to it.
    pub fn create_folders(&self) -> Result<(), Failure> {
        self.0.create_folders().map_err(|error| self.failed(&error))
    }

    /// Gives the file what `contents` writes, once that has succeeded.
    pub fn write(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.commit(self.scratch(contents)?)
    }

    /// A draft beside the file, with what `contents` writes. It is removed when it is dropped.
    pub fn scratch(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
    ) -> Result<AtomicFile, Failure> {
        let mut out = BufWriter::with_capacity(1 << 16, self.draft()?);
        match contents(&mut out).and_then(|()| Ok(out.into_inner().map_err(io::Error::from)?)) {
            Err(Failure::Write(error)) => Err(self.failed(&error)),
            other => other,
        }
    }

    /// An empty draft, for another program to write at [`AtomicFile::draft_path`].
    pub fn draft(&self) -> Result<AtomicFile, Failure> {
        discard_drafts_on_interrupt();
        self.0.create().map_err(|error| self.failed(&error))
    }

    /// Puts a draft in the file's place.
    pub fn commit(&self, draft: AtomicFile) -> Result<(), Failure> {
        draft.commit().map_err(|error| self.failed(&error))
    }

    fn failed(&self, error: &io::Error) -> Failure {
        Failure::input(format_args!("cannot write `{}`: {error}", self.0.path().display()))
    }
}

/// From now on, Ctrl-C or a request to terminate removes the drafts before it ends the process.
/// A hang-up is left alone, since a handler would undo `nohup`.
pub(crate) fn discard_drafts_on_interrupt() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // A flag is all that a signal can set on every platform.
        let caught = Arc::new(AtomicUsize::new(0));
        let seen = caught.clone();
        let watch = move || loop {
            thread::sleep(Duration::from_millis(20));
            if let signal @ 1.. = seen.load(Ordering::SeqCst) as i32 {
                AtomicFile::discard_all(|| {
                    let _ = emulate_default_handler(signal);
                    process::exit(128 + signal)
                });
            }
        };
        // Without these a draft is left, and the next write beside it removes it.
        if thread::Builder::new().name("interrupts".into()).spawn(watch).is_ok() {
            for &signal in TERM_SIGNALS {
                let _ = flag::register_usize(signal, caught.clone(), signal as usize);
            }
        }
    });
}
