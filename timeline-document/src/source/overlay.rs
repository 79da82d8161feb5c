use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::{self, Cursor},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{AssetSource, ReadSeek};

/// A source in which some files have other contents.
#[allow(missing_debug_implementations, reason = "a source need not be `Debug`")]
pub struct Overlay {
    /// What serves all other files.
    pub beneath: Arc<dyn AssetSource>,
    /// The other contents, by their files' identities.
    pub replaced: HashMap<PathBuf, Vec<u8>>,
}

impl Overlay {
    fn get(&self, path: &Path) -> Option<&Vec<u8>> {
        self.replaced.get(&self.identity(path))
    }
}

impl AssetSource for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).map_or_else(|| self.beneath.read(path), |bytes| Ok(bytes.clone()))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        let Some(bytes) = self.get(path) else { return self.beneath.open(path) };
        Ok(Box::new(Cursor::new(bytes.clone())))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.beneath.identity(path)
    }

    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        self.beneath.locate(path)
    }

    fn version(&self, path: &Path) -> Option<u64> {
        let Some(bytes) = self.get(path) else { return self.beneath.version(path) };
        Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes))
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.get(path).map_or_else(|| self.beneath.size(path), |bytes| Some(bytes.len() as u64))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.beneath.list(folder)
    }
}
