//! Notices when the sequence, or a file that it names, changes on disk.

use std::{io, path::PathBuf};

use egui::Context;
use timeline_document::Watcher;
use timeline_tracks::edit::EditError;

use super::{Dialog, Editor};

#[derive(Default)]
pub(in crate::app) struct Watch {
    /// Made in the first frame, when there is a window to wake.
    watcher: Option<io::Result<Watcher>>,
    /// The files that a sequence which does not load has looked for.
    pub faulty: Vec<PathBuf>,
}

impl Editor {
    pub(super) fn watch_disk(&mut self, ctx: &Context) {
        let Some(file) = self.open_file.file.clone() else { return };
        let Watch { watcher, faulty } = &mut self.watch;
        let watcher = watcher.get_or_insert_with(|| {
            let ctx = ctx.clone();
            let watcher = Watcher::new(move || ctx.request_repaint_after(Watcher::SETTLING));
            watcher.inspect_err(|error| {
                self.log.warn(format!("Changes on disk will not show: {error}"))
            })
        });
        let Ok(watcher) = watcher else { return };
        let with_errors = self.errors.iter().chain(&self.log.on_disk).flatten().map(|it| it.file());
        let named = self.session.sequence().files().iter().skip(1).chain(&*faulty).chain([&file]);
        if let Err(error) = watcher.add(named.map(PathBuf::as_path).chain(with_errors)) {
            self.log.warn(format!("Some changes on disk will not show: {error}"));
        }
        if ctx.input(|it| it.pointer.any_down()) || self.dialog.is_some() {
            return;
        }
        let changed = watcher.changes();
        if watcher.is_settling() {
            ctx.request_repaint_after(Watcher::SETTLING);
        }
        // One that is missing may be halfway through a save.
        let is_touched = changed.contains(&file) && file.exists();
        let others_changed = changed.iter().any(|other| *other != file);
        if !is_touched && !others_changed {
            return;
        }
        if self.errors.is_some() {
            ctx.request_repaint();
            return self.load(self.open_file.clone());
        }
        let is_theirs = file.exists() && self.session.has_changed_on_disk();
        if others_changed {
            self.lanes.forget_waveforms();
        } else if !is_theirs {
            self.log.on_disk = None;
            return;
        }
        if !self.has_unsaved_work() && is_theirs {
            self.take_disk_version();
        } else if is_theirs {
            self.dialog = Some(Dialog::Changed);
        } else {
            match self.session.refresh() {
                Ok(()) => self.log.on_disk = None,
                Err(EditError::Invalid(errors)) => {
                    self.log.refuse_disk_version("A file that it names has errors", errors);
                }
                refused => self.report(refused),
            }
        }
    }
}
