use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, ErrorKind},
    path::{Component, Path, PathBuf},
};

use crate::{AssetSource, ReadSeek, normalize};

/// Files on disk.
#[derive(Clone, Debug, Default)]
pub struct FileSystem {
    confined_to: Option<PathBuf>,
}

impl FileSystem {
    /// Serves any file that the process may read. Relative paths start at the working folder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Serves only files inside `folder`, once links and `..` are followed. Relative paths start
    /// at `folder`.
    ///
    /// # Errors
    /// The folder does not exist.
    pub fn confined_to(folder: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self { confined_to: Some(folder.as_ref().canonicalize()?) })
    }

    /// The real path of an existing file or folder that may be read.
    fn find(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.confined_to.as_deref().unwrap_or(Path::new(".")).join(path);
        let found = path.canonicalize().or_else(|error| match error.kind() {
            ErrorKind::NotFound => respell(&path).ok_or(error)?.canonicalize(),
            _ => Err(error),
        });
        let Some(folder) = &self.confined_to else { return found };
        // Missing files outside the folder get the same answer, so that none can be probed for.
        let existing = || path.ancestors().find_map(|part| part.canonicalize().ok());
        match found.as_ref().ok().cloned().or_else(existing) {
            Some(real) if real.starts_with(folder) => found,
            _ => Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "it is outside the folder that loading is confined to",
            )),
        }
    }

    fn find_file(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.find(path)?;
        match fs::metadata(&real)? {
            metadata if metadata.is_file() => Ok(real),
            metadata if metadata.is_dir() => Err(io::Error::other("it is a folder")),
            // A pipe or a device could block, or never end.
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }
}

/// The path as the disk spells it, where names differ only in how accents are composed.
fn respell(path: &Path) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) if !real.join(name).exists() => {
                let wanted = normalize(name.to_str()?);
                let mut names = fs::read_dir(&real).ok()?.flatten().map(|entry| entry.file_name());
                real.push(
                    names
                        .find(|name| name.to_str().is_some_and(|name| normalize(name) == wanted))?,
                );
            }
            other => real.push(other),
        }
    }
    Some(real)
}

impl AssetSource for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(self.find_file(path)?)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        Ok(Box::new(File::open(self.find_file(path)?)?))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.find(path).unwrap_or_else(|_| path.into())
    }

    fn version(&self, path: &Path) -> Option<u64> {
        let (about, mut hasher) = (fs::metadata(self.find(path).ok()?).ok()?, DefaultHasher::new());
        (about.len(), about.modified().ok(), about.created().ok()).hash(&mut hasher);
        Some(hasher.finish())
    }

    fn size(&self, path: &Path) -> Option<u64> {
        Some(fs::metadata(self.find(path).ok()?).ok()?.len())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = self.find(folder).and_then(fs::read_dir).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn decomposed_name_on_disk_is_found_by_its_composed_spelling() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("cafe\u{301}.wav"), "x").unwrap();
        assert_eq!(FileSystem::new().read(&folder.path().join("café.wav")).unwrap(), b"x");
    }

    #[test]
    fn confined_source_serves_nothing_outside_its_folder() {
        let outer = tempfile::tempdir().unwrap();
        let inner = outer.path().join("inner");
        fs::create_dir(&inner).unwrap();
        fs::write(inner.join("in.txt"), "in").unwrap();
        fs::write(outer.path().join("out.txt"), "out").unwrap();
        let mut outside =
            vec!["../out.txt".into(), "../absent".into(), outer.path().join("out.txt")];
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(outer.path().join("out.txt"), inner.join("link")).unwrap();
            outside.push("link".into());
        }
        let source = FileSystem::confined_to(&inner).unwrap();
        assert_eq!(source.read(Path::new("../inner/in.txt")).unwrap(), b"in");
        assert_eq!(source.read(Path::new("absent")).unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(source.list(Path::new("..")), [""; 0]);
        for path in outside {
            assert_eq!(source.read(&path).unwrap_err().kind(), ErrorKind::PermissionDenied);
        }
    }
}
