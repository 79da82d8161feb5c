//! Writing a file so that it appears whole or not at all.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::TempPath;

/// A draft's name is random letters between these two.
const PREFIX: &str = ".timeline-";
const SUFFIX: &str = ".draft";

struct Drafts {
    /// Those that this process is writing.
    open: BTreeSet<PathBuf>,
    /// The folders that it has cleared of other processes' abandoned ones.
    cleared: BTreeSet<PathBuf>,
}

fn drafts() -> MutexGuard<'static, Drafts> {
    static DRAFTS: Mutex<Drafts> =
        Mutex::new(Drafts { open: BTreeSet::new(), cleared: BTreeSet::new() });
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An entry of [`Drafts::open`].
#[derive(Debug)]
struct OpenDraft(PathBuf);

impl Drop for OpenDraft {
    fn drop(&mut self) {
        drafts().open.remove(&self.0);
    }
}

/// A file that is written under a temporary name, and takes its own on [`commit`](Self::commit).
/// Dropped before that, it leaves nothing behind. A draft that a killed process left is removed
/// when another process next writes to that folder.
///
/// A link is followed, and a file that is replaced hands on its permissions. A pipe or a device is
/// written to directly.
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    draft: Option<(TempPath, OpenDraft)>,
    path: PathBuf,
    may_replace: bool,
}

impl AtomicFile {
    /// Begins a file that will replace any at `path`.
    ///
    /// # Errors
    /// The folder is missing or may not be written to, or the file is read-only.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        match path.metadata() {
            Ok(about) if !about.is_file() => {
                Ok(Self { file: File::create(&path)?, draft: None, path, may_replace: true })
            }
            Ok(about) if about.permissions().readonly() => {
                Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
            }
            about => {
                let new = Self::beside(path, true)?;
                // Some file systems have no permissions to set.
                let _ = about.and_then(|about| new.file.set_permissions(about.permissions()));
                Ok(new)
            }
        }
    }

    /// Begins a file whose commit fails with [`ErrorKind::AlreadyExists`] if the name is taken.
    ///
    /// # Errors
    /// The folder is missing or may not be written to.
    pub fn create_new(path: &Path) -> io::Result<Self> {
        Self::beside(path.to_owned(), false)
    }

    /// Waits until the contents are on the disk, and gives the file its name.
    ///
    /// # Errors
    /// Either failed. Whatever had the name is as it was.
    pub fn commit(self) -> io::Result<()> {
        let Some((draft, _entry)) = self.draft else { return Ok(()) };
        self.file.sync_data()?;
        let rename = if self.may_replace { TempPath::persist } else { TempPath::persist_noclobber };
        rename(draft, self.path).map_err(|refusal| refusal.error)
    }

    /// The path at which another program can write the contents, in place of this one.
    pub fn draft_path(&self) -> &Path {
        // There a lock would keep the other program out.
        #[cfg(windows)]
        let _ = self.file.unlock();
        self.draft.as_ref().map_or(&self.path, |(draft, _)| draft)
    }

    /// Removes every draft of this process and then calls `exit`, during which none can be begun.
    /// It is for a program that has been interrupted.
    pub fn discard_all(exit: impl FnOnce()) {
        let drafts = drafts();
        drafts.open.iter().for_each(|draft| drop(fs::remove_file(draft)));
        exit();
    }

    fn beside(path: PathBuf, may_replace: bool) -> io::Result<Self> {
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let mut drafts = drafts();
        if drafts.cleared.insert(folder.into()) {
            remove_abandoned(folder);
        }
        // A file of tempfile's own making would be readable by its owner alone, and its errors
        // would have a name that the user has never heard of.
        let draft =
            tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, begin)?;
        let (file, draft) = draft.into_parts();
        drafts.open.insert(draft.to_path_buf());
        let entry = OpenDraft(draft.to_path_buf());
        Ok(Self { file, draft: Some((draft, entry)), path, may_replace })
    }
}

/// Makes a draft and locks it. The lock ends with the process, which tells an abandoned draft from a live one.
fn begin(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Another process may have taken it for abandoned before it was locked. This error has tempfile try another name.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry
            .file_name()
            .to_str()
            .is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

#[cfg(test)]
mod test {
    use super::*;

    fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
        let mut file = AtomicFile::create(path)?;
        file.write_all(contents).and_then(|()| file.commit())
    }

    #[test]
    fn file_changes_only_on_commit_and_no_draft_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        write_atomically(&path, b"old").unwrap();
        AtomicFile::create(&path).unwrap().write_all(b"dropped").unwrap();
        let refusal = AtomicFile::create_new(&path).unwrap().commit().unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        let missing = write_atomically(&folder.path().join("no/a"), b"").unwrap_err();
        assert!(!missing.to_string().contains(".timeline-"), "{missing}");
    }

    #[test]
    fn abandoned_draft_is_removed_and_a_live_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let [abandoned, live, own] = [".timeline-a.draft", ".timeline-b.draft", ".timeline-config"]
            .map(|name| folder.path().join(name));
        let _held = begin(&live).unwrap();
        fs::write(&abandoned, "half").unwrap();
        fs::write(&own, "the user's").unwrap();
        write_atomically(&folder.path().join("a"), b"").unwrap();
        assert_eq!([abandoned, live, own].map(|path| path.exists()), [false, true, true]);
    }

    #[cfg(unix)]
    #[test]
    fn link_and_permissions_outlast_a_write() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
        assert_eq!(write_atomically(&link, b"").unwrap_err().kind(), ErrorKind::PermissionDenied);
        assert_eq!(fs::read(&real).unwrap(), b"new");
    }
}
