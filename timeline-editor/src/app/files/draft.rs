//! Keeps a copy of unsaved edits on disk, so that they outlast a crash.
//!
//! Each editor has a folder of its own, with a file that it holds a lock on. The system lets go of
//! that lock however the editor ends, so a folder that can be locked has been left behind.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use egui::Context;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::{Dialog, Editor};

/// The least time between two copies.
const PAUSE: Duration = Duration::from_millis(250);
const LOCK: &str = "lock";
const EDITS: &str = "edits";

/// The first line of a copy. The files' contents follow it, one after another.
#[derive(Serialize, Deserialize)]
struct Index {
    /// The sequence. For a new one it is where that would be saved.
    sequence: PathBuf,
    /// Each with the lengths of its edited contents and of what was on disk, which follow in turn.
    files: Vec<(PathBuf, usize, usize)>,
}

/// A folder of a copy, which is this editor's for as long as this lives.
pub(in crate::app) struct Draft {
    folder: PathBuf,
    _lock: File,
}

/// Edits that an earlier editor left.
pub(in crate::app) struct RecoveredDraft {
    pub draft: Draft,
    files: Vec<(PathBuf, Vec<u8>)>,
    /// Whether each file is on disk as it was when they were made.
    is_current: bool,
}

#[derive(Default)]
pub(in crate::app) struct Drafts {
    pub home: Option<PathBuf>,
    own: Option<Draft>,
    /// The session's revision that was last copied, and when.
    written: Option<(u64, Instant)>,
}

impl Draft {
    fn lock(folder: PathBuf) -> io::Result<Self> {
        let lock = File::options().create(true).append(true).open(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder, _lock: lock })
    }

    pub fn discard(self) {
        let Self { folder, _lock } = self;
        let _ = fs::remove_file(folder.join(EDITS));
        drop(_lock);
        let _ = fs::remove_dir_all(folder);
    }

    fn read(self, sequence: &Path) -> Option<RecoveredDraft> {
        let bytes = fs::read(self.folder.join(EDITS)).ok()?;
        let (index, mut rest) = bytes.split_at(bytes.iter().position(|it| *it == b'\n')? + 1);
        let index =
            serde_json::from_slice::<Index>(index).ok().filter(|it| it.sequence == sequence)?;
        let (mut files, mut is_current) = (Vec::new(), true);
        for (file, edited, was) in index.files {
            let (edited, was) = (rest.split_off(..edited)?, rest.split_off(..was)?);
            is_current &= fs::read(&file).unwrap_or_default() == was;
            files.push((file, edited.to_vec()));
        }
        Some(RecoveredDraft { draft: self, files, is_current })
    }
}

impl Drafts {
    /// The work is saved, or given up.
    pub fn discard(&mut self) {
        self.own.take().into_iter().for_each(Draft::discard);
        self.written = None;
    }

    fn write(
        &mut self,
        home: &Path,
        sequence: PathBuf,
        files: Vec<(PathBuf, Vec<u8>)>,
        was: &[Vec<u8>],
    ) -> io::Result<()> {
        let draft = match &mut self.own {
            Some(draft) => draft,
            none => {
                fs::create_dir_all(home)?;
                let folder = tempfile::Builder::new().prefix("draft-").tempdir_in(home)?.keep();
                none.insert(Draft::lock(folder)?)
            }
        };
        let lengths = files
            .iter()
            .zip(was)
            .map(|((file, edited), was)| (file.clone(), edited.len(), was.len()));
        let mut copy = NamedTempFile::new_in(&draft.folder)?;
        let index = serde_json::to_string(&Index { sequence, files: lengths.collect() })?;
        writeln!(copy, "{index}")?;
        for ((_, edited), was) in files.iter().zip(was) {
            copy.write_all(edited).and_then(|()| copy.write_all(was))?;
        }
        copy.persist(draft.folder.join(EDITS))?;
        Ok(())
    }
}

/// The same for every path to a file, which need not exist.
fn real(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default();
    let beside = |_| file.with_file_name(".").canonicalize().map(|folder| folder.join(name));
    file.canonicalize().or_else(beside).unwrap_or_else(|_| file.into())
}

impl Editor {
    pub(in crate::app) fn keep_draft(&mut self, ctx: &Context) {
        let (Some(home), revision) = (self.drafts.home.clone(), self.session.revision()) else {
            return;
        };
        if !self.has_unsaved_work() {
            return self.drafts.discard();
        }
        match self.drafts.written {
            Some((written, _)) if written == revision => return,
            Some((_, when)) if when.elapsed() < PAUSE => return ctx.request_repaint_after(PAUSE),
            _ => self.drafts.written = Some((revision, Instant::now())),
        }
        let files: Vec<_> =
            self.session.unsaved().into_iter().map(|(file, bytes)| (real(&file), bytes)).collect();
        // If the disk has changed since the edits began, a stand-in that matches no file makes recovery ask first.
        let is_stale = self.session.has_changed_on_disk();
        let was = files
            .iter()
            .map(|(file, _)| if is_stale { vec![0] } else { fs::read(file).unwrap_or_default() });
        let was: Vec<_> = was.collect();
        if let Err(error) = self.drafts.write(&home, real(self.session.path()), files, &was) {
            self.log.warn(format!(
                "Unsaved edits would not outlast a crash: {}: {error}",
                home.display()
            ));
        }
    }

    /// Brings back the unsaved edits to this sequence that an editor left when it crashed or was killed.
    /// [`open`](Self::open) does so by itself.
    pub fn recover(&mut self) {
        let (Some(home), None) = (&self.drafts.home, &self.errors) else { return };
        let folders = fs::read_dir(home).into_iter().flatten().flatten().map(|it| it.path());
        let mut folders: Vec<_> = folders
            .filter_map(|it| Some((it.join(EDITS).metadata().ok()?.modified().ok()?, it)))
            .collect();
        folders.sort();
        let sequence = real(self.session.path());
        let mut newest_first = folders.into_iter().rev();
        match newest_first.find_map(|(_, folder)| Draft::lock(folder).ok()?.read(&sequence)) {
            Some(found) if found.is_current => self.restore(found),
            Some(found) => self.dialog = Some(Dialog::Recovered(found)),
            None => {}
        }
    }

    pub(super) fn restore(&mut self, RecoveredDraft { draft, files, .. }: RecoveredDraft) {
        match self.session.restore(&files) {
            Ok(()) => {
                self.drafts.discard();
                self.drafts.own = Some(draft);
                self.sync_preview();
                self.log
                    .warn("Unsaved edits from last time are back. Undo takes them away.".into());
            }
            Err(error) => {
                let kept = draft.folder.join(EDITS);
                let said = format!("{error}\n\nThey are kept in {}", kept.display());
                self.dialog =
                    Some(Dialog::Report("Unsaved edits from last time do not load", said));
            }
        }
    }
}
