//! The file that a render writes. It appears whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use timeline_tracks::files::AtomicFile;

use crate::failure::Failure;

/// Writes under a temporary name beside `path`, and renames the file once `contents` has succeeded.
pub(crate) fn write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let failed = |error: io::Error| {
        Failure::input(format_args!("cannot write `{}`: {error}", path.display()))
    };
    let file = AtomicFile::create(path).map_err(failed)?;
    let mut out = Watched { out: BufWriter::with_capacity(1 << 16, file), error: None };
    let result = contents(&mut out).and_then(|()| Ok(out.flush()?));
    out.error.map_or(result, |error| Err(failed(error)))?;
    out.out.into_parts().0.commit().map_err(failed)
}

/// Refuses to write over a file that the sequence is made from.
pub(crate) fn refuse_inputs(path: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    let Ok(real) = fs::canonicalize(path) else { return Ok(()) };
    if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == real)) {
        return Err(Failure::usage(format_args!(
            "the sequence reads `{}`, so it will not be written over",
            path.display()
        )));
    }
    Ok(())
}

/// Keeps the first error of a writer, so that it can be reported with the file's name.
struct Watched<W> {
    out: W,
    error: Option<io::Error>,
}

impl<W> Watched<W> {
    fn keep(&mut self, error: io::Error) -> io::Error {
        let kind = error.kind();
        if kind != io::ErrorKind::Interrupted {
            self.error.get_or_insert(error);
        }
        kind.into()
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.keep(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.keep(error))
    }
}
