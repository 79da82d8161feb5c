//! Files on disk, and the part of the disk that a project may use.

#[cfg(test)]
mod test;

use std::{
    collections::BTreeSet,
    env,
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, ErrorKind},
    path::{Component, Path, PathBuf},
};

use crate::{AssetSource, Problem, ReadSeek, normalize};

/// What version control keeps at the top of a working copy.
const REPOSITORY_MARKS: [&str; 5] = [".git", ".hg", ".jj", ".svn", ".plastic"];

/// Files on disk.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileSystem {
    /// Where relative paths start, if not at the working folder.
    base: Option<PathBuf>,
    /// The real paths of the folders and files that may be used. `None` allows all.
    roots: Option<BTreeSet<PathBuf>>,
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
        let folder = folder.as_ref().canonicalize()?;
        Ok(Self { base: Some(folder.clone()), roots: Some([folder].into()) })
    }

    /// Serves only the project of the sequence at `file`, as the command line does: the repository
    /// that holds it, or else the working folder and its own. The folders that the environment's
    /// `TIMELINE_ROOT` lists are added. Relative paths start at the working folder.
    pub fn project_of(file: impl AsRef<Path>) -> Self {
        let listed = env::var_os("TIMELINE_ROOT").unwrap_or_default();
        let added = env::split_paths(&listed).filter(|root| !root.as_os_str().is_empty());
        let nothing = Self { base: None, roots: Some(BTreeSet::new()) };
        added.fold(nothing, Self::with_root).with_project_of(file)
    }

    /// Also serves the project of the sequence at `file`.
    #[must_use]
    pub fn with_project_of(self, file: impl AsRef<Path>) -> Self {
        let folder = self.resolve(file.as_ref().parent().unwrap_or(Path::new("")));
        let is_top = |folder: &&Path| REPOSITORY_MARKS.iter().any(|it| folder.join(it).exists());
        match folder.ancestors().find(is_top) {
            Some(repository) => self.with_root(repository),
            None => self.with_root(".").with_root(folder),
        }
    }

    /// Also serves one file, or all that is in a folder, wherever it lies.
    #[must_use]
    pub fn with_root(mut self, path: impl AsRef<Path>) -> Self {
        let real = self.resolve(path.as_ref());
        if let Some(roots) = &mut self.roots {
            roots.insert(real);
        }
        self
    }

    /// Also serves a file that the user has named as an output, unless the way to it is through a
    /// link in the project. Whoever made that link, and not the user, chose where it leads.
    #[must_use]
    pub fn with_output(self, file: impl AsRef<Path>) -> Self {
        let leaves = |part: &Path| {
            self.absolute(part).is_symlink()
                && part.parent().is_some_and(|folder| self.locate(folder).is_ok())
                && self.locate(part).is_err()
        };
        if file.as_ref().ancestors().any(leaves) { self } else { self.with_root(file) }
    }

    /// The real paths of the folders and files that it is confined to.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.roots.iter().flatten().map(PathBuf::as_path)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.base.as_deref().unwrap_or(Path::new(".")).join(path)
    }

    /// A path with every link and `..` followed, whether or not anything is there.
    fn resolve(&self, path: &Path) -> PathBuf {
        /// As many links as Linux follows.
        const MOST_LINKS: usize = 40;
        let mut path = self.absolute(path);
        for _ in 0..MOST_LINKS {
            let existing = path.ancestors().find_map(|part| {
                Some((part.canonicalize().ok()?, path.strip_prefix(part).ok()?.components()))
            });
            let Some((folder, mut rest)) = existing else { break };
            let Some(first) = rest.next() else { return folder };
            // A link whose target is missing still says where a file would be made.
            path = match fs::read_link(folder.join(first)) {
                Ok(target) => folder.join(target).components().chain(rest).collect(),
                // The system finds nothing through a missing folder, even if `..` comes next.
                Err(_) => return folder.join(first).components().chain(rest).collect(),
            };
        }
        path
    }

    /// Passes a [resolved](Self::resolve) path if it may be used. A missing file gets the same
    /// answer as any other, so that none outside can be probed for.
    fn admit(&self, real: PathBuf) -> io::Result<PathBuf> {
        let Some(roots) = &self.roots else { return Ok(real) };
        // Version control's own folder may hold the keys to the server. git-annex keeps assets there.
        let is_private = |folder: &Path| {
            folder.file_name().is_some_and(|name| {
                REPOSITORY_MARKS.iter().any(|mark| name.eq_ignore_ascii_case(mark))
            }) && !real.starts_with(folder.join("annex"))
        };
        let mut folders = real.ancestors().take_while(|folder| !is_private(folder));
        let is_plain = !real.components().any(|part| part == Component::ParentDir);
        if folders.any(|folder| roots.contains(folder)) {
            return if is_plain { Ok(real) } else { Err(ErrorKind::NotFound.into()) };
        }
        let problem = match self.base {
            Some(_) => Problem::new("it is outside the folder that loading is confined to"),
            None => Problem::new("it is outside the project").with_hint(
                "add the folder that it lies in, once links are followed, with `--root DIR` or `TIMELINE_ROOT`",
            ),
        };
        Err(io::Error::new(ErrorKind::PermissionDenied, problem))
    }

    /// The real path of an existing file or folder that may be read.
    fn find(&self, path: &Path) -> io::Result<PathBuf> {
        let written = self.absolute(path);
        let found = written.canonicalize().or_else(|error| match error.kind() {
            ErrorKind::NotFound => respell(&written).ok_or(error)?.canonicalize(),
            _ => Err(error),
        });
        match found {
            Ok(real) => self.admit(real),
            Err(error) => self.locate(path).and(Err(error)),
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
        // A file that is deleted keeps the identity that it had.
        self.find(path).or_else(|_| self.locate(path)).unwrap_or_else(|_| path.into())
    }

    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        self.admit(self.resolve(path))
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
