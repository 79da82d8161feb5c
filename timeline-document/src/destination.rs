//! The checks that every output passes before it is written.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use crate::{AssetFile, AtomicFile, Problem, source::LFS_HEADER};

const OTHER_NAME: &str = "choose another name, or delete the file first";

/// A sort of file, such as a WAV sound. An output replaces only a file of its own sort.
#[derive(Clone, Copy, Debug)]
pub struct FileSort {
    name: &'static str,
    matches: fn(&Path, &[u8]) -> bool,
}

impl FileSort {
    /// `name` completes "it is not …". `matches` gets a file's real path and its first kilobyte.
    pub const fn new(name: &'static str, matches: fn(&Path, &[u8]) -> bool) -> Self {
        Self { name, matches }
    }
}

/// A place where an output may be written, since nothing will be lost by it.
///
/// ```
/// # use std::sync::Arc;
/// # use timeline_document::{AssetFile, Destination, FileSort, FileSystem};
/// # let folder = tempfile::tempdir()?;
/// const PAGE: FileSort = FileSort::new("a web page", |_, head| head.starts_with(b"<!doctype"));
/// let file = AssetFile::new(Arc::new(FileSystem::confined_to(&folder)?), "index.html");
/// Destination::check(&file, PAGE, Vec::new)?.write(b"some notes")?;
/// assert!(Destination::check(&file, PAGE, Vec::new).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    real: PathBuf,
}

impl Destination {
    /// Checks `file` as the place for an output of this `sort`. `inputs` lists the files that must
    /// outlast it, and is called only if there is a file to replace.
    ///
    /// # Errors
    /// The file's source does not serve its path, as when a link leads out of the project. Or the
    /// file is one of the inputs, or is of another sort and not empty.
    pub fn check(
        file: &AssetFile,
        sort: FileSort,
        inputs: impl FnOnce() -> Vec<PathBuf>,
    ) -> Result<Self, Problem> {
        let (source, path) = (file.source(), file.path());
        let shown = path.display();
        let cannot = |error: io::Error| Problem::from(format!("cannot write `{shown}`: {error}"));
        let real = source.locate(path).map_err(cannot)?;
        if !real.is_file() {
            // `/dev/stdout` may be a link to a pipe, which has no path of its own.
            let is_pipe = !real.exists() && path.exists();
            return Ok(Self { real: if is_pipe { path.into() } else { real }, path: path.into() });
        }
        if inputs().iter().any(|input| source.identity(input) == real) {
            let cause = format!("the sequence reads `{shown}`, so it will not be written over");
            return Err(Problem::new(cause).with_hint(OTHER_NAME));
        }
        let mut head = Vec::new();
        File::open(&real).and_then(|it| it.take(1024).read_to_end(&mut head)).map_err(cannot)?;
        // What a Git LFS pointer stands for is safe on the server.
        let is_pointer = head.starts_with(LFS_HEADER) && real.extension() == path.extension();
        if !(head.is_empty() || is_pointer || (sort.matches)(&real, &head)) {
            let cause = format!("`{shown}` is not {}, so it will not be written over", sort.name);
            return Err(Problem::new(cause).with_hint(OTHER_NAME));
        }
        Ok(Self { path: path.into(), real })
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes the folders that lead to it.
    ///
    /// # Errors
    /// One could not be made.
    pub fn create_folders(&self) -> io::Result<()> {
        self.real.parent().map_or(Ok(()), fs::create_dir_all)
    }

    /// Begins the file, which appears when it is committed.
    ///
    /// # Errors
    /// The folder is missing or may not be written to, or the file is read-only.
    pub fn create(&self) -> io::Result<AtomicFile> {
        // Only a ring of links is still a link once it has been followed.
        if self.real.is_symlink() && !self.real.exists() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is a link that leads nowhere"));
        }
        AtomicFile::create(&self.real)
    }

    /// Writes the whole file.
    ///
    /// # Errors
    /// It could not be written, and is as it was.
    pub fn write(&self, contents: &[u8]) -> io::Result<()> {
        let mut file = self.create()?;
        file.write_all(contents)?;
        file.commit()
    }
}
