//! Notices when files change on disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{self, Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

/// Watches files, whether or not they exist yet.
///
/// It watches their folders, since many editors save by giving a new file the old one's name.
#[derive(Debug)]
pub struct Watcher {
    system: RecommendedWatcher,
    events: Receiver<(Instant, Event)>,
    /// Each path as it was given, with the real paths of its name and of what a link there leads to.
    files: BTreeMap<PathBuf, [PathBuf; 2]>,
    folders: BTreeSet<PathBuf>,
    changed: BTreeSet<PathBuf>,
    last_change: Instant,
}

impl Watcher {
    /// How long the files must be left alone before a change is told. An editor may empty a file
    /// before it writes it.
    pub const SETTLING: Duration = Duration::from_millis(100);

    /// `wake` is called on another thread whenever [`changes`](Self::changes) is worth asking for.
    ///
    /// # Errors
    /// The system has no more watchers to give.
    pub fn new(wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                let _ = sender.send((Instant::now(), event));
                wake();
            }
        });
        let (files, folders, changed) = Default::default();
        let system = system.map_err(io::Error::other)?;
        Ok(Self { system, events, files, folders, changed, last_change: Instant::now() })
    }

    /// Watches these files too.
    ///
    /// # Errors
    /// A folder cannot be watched, as when the system's limit on them is reached.
    pub fn add(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<()> {
        for file in files {
            if !self.files.contains_key(file.as_ref()) {
                self.follow(file.as_ref())?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, file: &Path) -> io::Result<()> {
        let whole = path::absolute(file)?;
        // If its folder is missing, the first change is the making of that.
        let name = whole
            .ancestors()
            .find_map(|it| Some(it.parent()?.canonicalize().ok()?.join(it.file_name()?)));
        let name = name.unwrap_or(whole);
        let real = [name.canonicalize().unwrap_or_else(|_| name.clone()), name];
        self.files.insert(file.into(), real.clone());
        for folder in real.iter().filter_map(|path| path.parent()) {
            if self.folders.insert(folder.into()) {
                self.system.watch(folder, RecursiveMode::NonRecursive).map_err(io::Error::other)?;
            }
        }
        Ok(())
    }

    /// The files that have changed since it last told of any, once they have settled.
    pub fn changes(&mut self) -> BTreeSet<PathBuf> {
        for (when, event) in self.events.try_iter() {
            // A folder that is removed or replaced is no longer watched.
            self.folders.retain(|folder| !event.paths.contains(folder));
            let is_touched = |real: &PathBuf| event.paths.iter().any(|path| real.starts_with(path));
            for (file, real) in &self.files {
                if event.need_rescan() || real.iter().any(is_touched) {
                    self.changed.insert(file.clone());
                    self.last_change = when;
                }
            }
        }
        if self.last_change.elapsed() < Self::SETTLING {
            return BTreeSet::new();
        }
        let changed = std::mem::take(&mut self.changed);
        // A link may lead elsewhere now, or a folder be a new one. If that fails, loading will too, and say why.
        changed.iter().for_each(|file| drop(self.follow(file)));
        changed
    }

    /// Whether a change has been seen that has not been told yet.
    pub fn is_settling(&self) -> bool {
        !self.changed.is_empty()
    }
}

#[cfg(test)]
mod test {
    use std::{fs, thread};

    use super::*;

    #[test]
    fn write_rename_and_new_folder_are_told_and_a_read_or_a_neighbour_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let [a, b, late] = ["a", "b", "new/late"].map(|name| folder.path().join(name));
        fs::write(&a, "").unwrap();
        fs::write(&b, "").unwrap();
        let mut watcher = Watcher::new(|| {}).unwrap();
        watcher.add([&a, &b, &late]).unwrap();
        let mut next = || {
            let wait = |_| {
                thread::sleep(Duration::from_millis(10));
                watcher.changes()
            };
            Vec::from_iter((0..1000).map(wait).find(|it| !it.is_empty()).unwrap())
        };
        fs::read(&b).unwrap();
        // This renames a new file into place.
        crate::AtomicFile::create(&a).unwrap().commit().unwrap();
        assert_eq!(next(), [a.as_path()]);
        fs::write(&b, "in place").unwrap();
        assert_eq!(next(), [b.as_path()]);
        for _ in 0..2 {
            fs::create_dir(late.parent().unwrap()).unwrap();
            assert_eq!(next(), [late.as_path()]);
            fs::write(&late, "").unwrap();
            assert_eq!(next(), [late.as_path()]);
            fs::remove_dir_all(late.parent().unwrap()).unwrap();
            assert_eq!(next(), [late.as_path()]);
        }
    }
}
