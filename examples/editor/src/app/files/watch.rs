//! Notices when the sequence, or a file that it names, changes on disk.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use egui::Context;

use super::{Dialog, Editor};

const POLL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(in crate::app) struct Watch {
    /// Each file's age and length when it was last looked at.
    stamps: HashMap<PathBuf, Option<(SystemTime, u64)>>,
    /// When they are next looked at, on egui's clock.
    due: f64,
}

impl Watch {
    /// Since the last call. One that is missing may be halfway through a save, and has not yet.
    pub fn has_changed(&mut self, file: &Path) -> bool {
        let stamp =
            std::fs::metadata(file).ok().and_then(|it| Some((it.modified().ok()?, it.len())));
        let before = self.stamps.insert(file.to_owned(), stamp);
        stamp.is_some() && before.is_some_and(|before| before != stamp)
    }
}

impl Editor {
    pub(super) fn watch_disk(&mut self, ctx: &Context) {
        let Some(file) = &self.place.file else { return };
        ctx.request_repaint_after(POLL);
        let (now, is_pressed) = ctx.input(|it| (it.time, it.pointer.any_down()));
        if now < self.watch.due || is_pressed || self.dialog.is_some() {
            return;
        }
        self.watch.due = now + POLL.as_secs_f64() / 2.0;
        let is_touched = self.watch.has_changed(file);
        let faulty = self.errors.iter().chain(&self.log.on_disk).flatten().map(|it| it.file());
        let named = self.session.sequence().files().iter().map(PathBuf::as_path).chain(faulty);
        let mut others_changed = false;
        for other in named.filter(|other| other != file) {
            others_changed |= self.watch.has_changed(other);
        }
        if !is_touched && !others_changed {
            return;
        }
        if self.errors.is_some() {
            return self.load(self.place.clone());
        }
        let is_theirs = is_touched && self.session.has_changed_on_disk();
        if others_changed {
            self.lanes.forget_waveforms();
        } else if !is_theirs {
            self.log.on_disk = None;
            return;
        }
        if !self.has_unsaved_work() {
            self.take_disk_version();
        } else if is_theirs {
            self.dialog = Some(Dialog::Changed);
        } else {
            self.log.tell("A file that it names has changed, which the next edit will show".into());
        }
    }
}
