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
        self.scratch(contents)?.commit().map_err(|error| self.failed(&error))
    }

    /// A draft beside the file, with what `contents` writes. It is removed when it is dropped.
    pub fn scratch(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
    ) -> Result<AtomicFile, Failure> {
        self.draft(|draft| {
            let mut out =
                ErrorKeeper { out: BufWriter::with_capacity(1 << 16, draft), error: None };
            let result = contents(&mut out).and_then(|()| Ok(out.flush()?));
            out.error.map_or(result, |error| Err(self.failed(&error)))
        })
    }

    /// As [`write`](Self::write), for contents that need to seek, or that another program writes at
    /// [`AtomicFile::draft_path`].
    pub fn write_draft(
        &self,
        contents: impl FnOnce(&mut AtomicFile) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.draft(contents)?.commit().map_err(|error| self.failed(&error))
    }

    fn draft(
        &self,
        contents: impl FnOnce(&mut AtomicFile) -> Result<(), Failure>,
    ) -> Result<AtomicFile, Failure> {
        discard_drafts_on_interrupt();
        let mut draft = self.0.create().map_err(|error| self.failed(&error))?;
        contents(&mut draft).map(|()| draft)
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

/// Keeps the first error of a writer, so that it can be reported with the file's name.
struct ErrorKeeper<W> {
    out: W,
    error: Option<io::Error>,
}

impl<W> ErrorKeeper<W> {
    fn keep(&mut self, error: io::Error) -> io::Error {
        let kind = error.kind();
        if kind != io::ErrorKind::Interrupted {
            self.error.get_or_insert(error);
        }
        kind.into()
    }
}

impl<W: Write> Write for ErrorKeeper<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.keep(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.keep(error))
    }
}
