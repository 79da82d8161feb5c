//! Where files come from.

mod fetched;
mod memory;
mod overlay;

use std::{
    io::{self, Cursor, Read, Seek},
    path::{Component, Path, PathBuf},
    sync::Arc,
};

pub use fetched::FetchedSource;
pub use memory::MemorySource;
pub use overlay::Overlay;

use super::limits;
use crate::{Problem, nearest, paths::without_dots, quote};

/// Serves the files that a sequence names: from disk, from memory, or from a game's pack.
pub trait AssetSource: Send + Sync {
    /// A whole file.
    ///
    /// # Errors
    /// There is no such file, or it may not be read.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A reader for a file that may be too long to hold, such as music.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        Ok(Box::new(Cursor::new(self.read(path)?)))
    }

    /// The same value for every path to one file, by which it is loaded once and cycles are found.
    fn identity(&self, path: &Path) -> PathBuf {
        without_dots(path)
    }

    /// Where a file is kept, or would be if it were written. On disk this is its real path.
    ///
    /// # Errors
    /// The source does not serve that path, whether or not there is a file.
    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.identity(path))
    }

    /// A number that changes whenever the file does, such as a hash of its size and date.
    ///
    /// A loader decodes a model or a sound again when this differs. With `None` it takes the file
    /// to be as it was, until it is told to forget it.
    fn version(&self, _path: &Path) -> Option<u64> {
        None
    }

    /// A file's length in bytes, by which a huge sequence is refused without being read.
    fn size(&self, _path: &Path) -> Option<u64> {
        None
    }

    /// The names in a folder, from which to suggest one when a file is missing.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// An open file.
pub trait ReadSeek: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> ReadSeek for T {}

/// One file of an [`AssetSource`], read with errors that an author can act on.
#[derive(Clone)]
pub struct AssetFile {
    source: Arc<dyn AssetSource>,
    path: PathBuf,
}

impl AssetFile {
    /// The file at `path`, which need not exist.
    pub fn new(source: Arc<dyn AssetSource>, path: impl Into<PathBuf>) -> Self {
        Self { source, path: path.into() }
    }

    /// The file that the name `written` means inside this one. Either slash separates folders.
    ///
    /// # Errors
    /// The name is empty or is a URL.
    pub fn sibling(&self, written: &str) -> Result<Self, Problem> {
        let is_scheme =
            |scheme: &str| scheme.len() > 1 && scheme.bytes().all(|b| b.is_ascii_alphanumeric());
        if written.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) {
            let cause = format!("{} is a URL, and none is ever fetched", quote(written));
            let hint = "save the file beside this one and give its path";
            return Err(Problem::new(cause).with_hint(hint));
        } else if written.contains(char::is_control) {
            let cause = format!("the path {} has a control character", quote(written));
            let hint = "inside double quotes `\\t` and `\\n` are escapes: write the path with `/`";
            return Err(Problem::new(cause).with_hint(hint));
        } else if written.trim().is_empty() {
            return Err("the file name is empty".into());
        }
        let path = self.path.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"));
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        Ok(Self::new(self.source.clone(), path))
    }

    /// Its path within the source.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The source that serves it.
    pub fn source(&self) -> &Arc<dyn AssetSource> {
        &self.source
    }

    /// All of its bytes.
    ///
    /// # Errors
    /// It is missing, unreadable, or a Git LFS pointer.
    pub fn read(&self) -> Result<Vec<u8>, Problem> {
        let bytes = self.source.read(&self.path).map_err(|error| self.explain(&error))?;
        lfs_pointer(&self.path, &bytes).map_or(Ok(bytes), Err)
    }

    /// All the bytes of a sequence or a script.
    ///
    /// # Errors
    /// As for [`read`](Self::read), or it is past [`limits::FILE_BYTES`], and so is not read.
    pub fn read_document(&self) -> Result<Vec<u8>, Problem> {
        match self.source.size(&self.path) {
            Some(size) if size > limits::FILE_BYTES => Err(limits::FILE_TOO_LARGE.into()),
            _ => self.read(),
        }
    }

    /// A reader at its start.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn open(&self) -> Result<Box<dyn ReadSeek>, Problem> {
        let mut head = Vec::new();
        let opened = self.source.open(&self.path).and_then(|mut reader| {
            reader.by_ref().take(LFS_HEADER.len() as u64).read_to_end(&mut head)?;
            reader.rewind().map(|()| reader)
        });
        let reader = opened.map_err(|error| self.explain(&error))?;
        lfs_pointer(&self.path, &head).map_or(Ok(reader), Err)
    }

    /// Notes, without reading it, that what is being decoded refers to this file, as a model does
    /// to its textures. It then counts among the sequence's files, and need not exist.
    ///
    /// # Errors
    /// The source would refuse to serve it.
    pub fn depend_on(&self) -> Result<(), Problem> {
        match self.source.locate(&self.path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(self.explain(&error)),
            _ => Ok(()),
        }
    }

    fn explain(&self, error: &io::Error) -> Problem {
        let shown = self.path.display();
        if error.kind() != io::ErrorKind::NotFound {
            return format!("cannot read `{shown}`: {error}").into();
        }
        let problem = Problem::new(format!("file not found: `{shown}`"));
        // The mistake is in the last part of the path whose folder exists.
        let hint = self.path.ancestors().find_map(|part| {
            let names = self.source.list(part.parent()?);
            let written = part.file_name()?.to_string_lossy();
            // Unity and Godot keep a file of settings beside each asset, which is never the one meant.
            let assets =
                names.iter().filter(|it| !it.ends_with(".meta") && !it.ends_with(".import"));
            let near = nearest(&written, assets.map(String::as_str));
            (!names.is_empty()).then(|| near.filter(|&near| near != written).map(quote))
        });
        match hint.flatten() {
            Some(near) => problem.with_hint(format!("did you mean {near}?")),
            None => problem,
        }
    }
}

impl std::fmt::Debug for AssetFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.path.fmt(f)
    }
}

pub(crate) const LFS_HEADER: &[u8] = b"version https://git-lfs";

pub(crate) fn lfs_pointer(path: &Path, bytes: &[u8]) -> Option<Problem> {
    bytes.starts_with(LFS_HEADER).then(|| {
        Problem::new(format!("`{}` is a Git LFS pointer, not the file itself", path.display()))
            .with_hint("run `git lfs pull` to fetch it")
    })
}
