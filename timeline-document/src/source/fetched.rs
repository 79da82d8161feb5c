use std::{
    collections::BTreeMap,
    io::{self, Cursor},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{AssetSource, MemorySource, ReadSeek, without_dots};

/// Files that a host fetches in its own time, as from a network. Clones share their files.
///
/// A read of a file that has not been supplied fails, and the file is noted as wanted. So load,
/// supply what is wanted, and load again until nothing is. A load goes on after an error, so each
/// round finds all the files that those supplied so far name.
///
/// ```
/// use timeline_document::{AssetSource, FetchedSource};
///
/// let files = FetchedSource::new();
/// assert!(files.read("shots/../cast.yaml".as_ref()).is_err());
/// assert_eq!(files.take_wanted(), [std::path::Path::new("cast.yaml")]);
///
/// files.supply("cast.yaml", Ok(b"actors: {}".to_vec()));
/// assert_eq!(files.read("cast.yaml".as_ref())?, b"actors: {}");
/// assert!(files.take_wanted().is_empty());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FetchedSource(Arc<Mutex<Files>>);

/// Both maps are by identity.
#[derive(Debug, Default)]
struct Files {
    supplied: BTreeMap<PathBuf, Supplied>,
    /// Each path as it was written, which is how a server will know it.
    wanted: BTreeMap<PathBuf, PathBuf>,
    last_version: u64,
}

#[derive(Debug)]
struct Supplied {
    contents: io::Result<Arc<[u8]>>,
    version: u64,
}

impl FetchedSource {
    /// A source with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file, or says why it cannot be had. Either way it is no longer wanted.
    pub fn supply(&self, path: impl AsRef<Path>, contents: io::Result<Vec<u8>>) {
        let (identity, contents) = (self.identity(path.as_ref()), contents.map(Arc::from));
        let mut files = self.files();
        files.last_version += 1;
        let version = files.last_version;
        files.wanted.remove(&identity);
        files.supplied.insert(identity, Supplied { contents, version });
    }

    /// Lets go of a file, so that the next load wants it again. Loaded sequences play on.
    pub fn remove(&self, path: impl AsRef<Path>) {
        self.files().supplied.remove(&self.identity(path.as_ref()));
    }

    /// Lets go of every file.
    pub fn clear(&self) {
        self.files().supplied.clear();
    }

    /// Takes the paths that have been read before they were supplied. They have no `.` or `..`,
    /// except a leading `..`.
    pub fn take_wanted(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.files().wanted).into_values().collect()
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let (identity, mut files) = (self.identity(path), self.files());
        match files.supplied.get(&identity).map(|file| &file.contents) {
            Some(Ok(bytes)) => Ok(bytes.clone()),
            Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
            None => {
                files.wanted.entry(identity).or_insert_with(|| without_dots(path));
                Err(io::ErrorKind::NotFound.into())
            }
        }
    }
}

impl AssetSource for FetchedSource {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).map(|bytes| bytes.to_vec())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        Ok(Box::new(Cursor::new(self.get(path)?)))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        MemorySource::new().identity(path)
    }

    fn version(&self, path: &Path) -> Option<u64> {
        Some(self.files().supplied.get(&self.identity(path))?.version)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let (folder, files) = (self.identity(folder), self.files());
        let present = files.supplied.iter().filter(|(_, file)| file.contents.is_ok());
        let inside = present.filter_map(|(path, _)| path.strip_prefix(&folder).ok()?.iter().next());
        inside.map(|name| name.to_string_lossy().into_owned()).collect()
    }
}
