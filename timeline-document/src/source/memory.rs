use std::{
    collections::BTreeMap,
    io::{self, Cursor},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{AssetSource, ReadSeek, without_dots};
use crate::normalize;

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemorySource {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl MemorySource {
    /// A source with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces it.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        self.files.insert(self.identity(path.as_ref()), contents.as_ref().into());
        self
    }

    fn get(&self, path: &Path) -> io::Result<&Arc<[u8]>> {
        self.files.get(&self.identity(path)).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl AssetSource for MemorySource {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).map(|bytes| bytes.to_vec())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        Ok(Box::new(Cursor::new(self.get(path)?.clone())))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        normalize(&without_dots(path).to_string_lossy()).into_owned().into()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let folder = self.identity(folder);
        let inside =
            self.files.keys().filter_map(|path| path.strip_prefix(&folder).ok()?.iter().next());
        inside.map(|name| name.to_string_lossy().into_owned()).collect()
    }
}
