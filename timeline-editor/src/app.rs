//! The application: a file, its preview, and the panels around them.

mod branches;
mod command;
mod files;
mod jobs;
mod log;
mod sidebar;
mod transport;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use egui::{CentralPanel, Frame, Margin, Panel, Ui, ViewportCommand};
use timeline_core::Time;
use timeline_tracks::{
    document::Diagnostics,
    edit::{EditError, EditSession, Field, Item},
    sequence::Loader,
};

use crate::{
    Element, Inspector, Lanes, Preview, Speaker, SpeakerSearch, Viewport, assets::Assets,
    inspector, theme,
};
pub use files::{Choice, Purpose};
use files::{Dialog, Drafts, FileTask, OpenFile, Watch};
use log::Log;
use sidebar::Tab;

/// The whole editor, in whatever [`Ui`] it is given.
pub struct Editor {
    loader: Loader,
    /// The folders to add to each file's project. With `None` the loader's own source is used.
    roots: Option<Vec<PathBuf>>,
    file_dialog: fn(Purpose, &Path) -> Choice,
    /// Gives the `timeline` command, to add arguments to.
    command: Box<dyn Fn() -> Command>,
    job: Option<jobs::Job>,
    drafts: Drafts,
    /// The loader of the open file, with its project and its locale.
    project: Loader,
    session: EditSession,
    open_file: OpenFile,
    /// The sequences that were left to open one that they nest, outermost first.
    parents: Vec<PathBuf>,
    /// Why the file does not load. The session is then an empty one.
    errors: Option<Diagnostics>,
    watch: Watch,
    preview: Preview,
    /// The session's revision that the preview shows.
    shown: u64,
    lanes: Lanes,
    inspector: Inspector,
    viewport: Viewport,
    /// The lanes' selection when it was last looked at.
    selected: Vec<Item>,
    tab: Tab,
    assets: Assets,
    log: Log,
    dialog: Option<Dialog>,
    title: String,
    may_close: bool,
    /// The time of the last frame, if that one asked for the next at once.
    clock: Option<f64>,
}

impl Editor {
    /// With an empty sequence, and no sound until it has a [speaker](Self::set_speaker).
    pub fn new(loader: Loader) -> Self {
        let loader = loader.keeping_documents().tolerating_missing_files();
        let session = files::untitled(&loader);
        Self {
            preview: Preview::new(session.sequence()).expect("an empty sequence plays"),
            shown: session.revision(),
            inspector: Inspector::new(loader.registry()),
            project: loader.clone(),
            loader,
            command: Box::new(|| Command::new("timeline")),
            job: None,
            drafts: Drafts::default(),
            selected: Vec::new(),
            tab: Tab::Assets,
            assets: Assets::default(),
            roots: None,
            file_dialog: |_, _| Choice::Unavailable,
            session,
            open_file: OpenFile::default(),
            parents: Vec::new(),
            errors: None,
            watch: Watch::default(),
            lanes: Lanes::default(),
            viewport: Viewport::default(),
            log: Log::default(),
            dialog: None,
            title: String::new(),
            may_close: false,
            clock: None,
        }
    }

    /// As [`new`](Self::new), but it reads and writes only in the
    /// [project](timeline_tracks::files::FileSystem::project_of) of the file that is open, and in `roots`.
    pub fn in_projects(loader: Loader, roots: Vec<PathBuf>) -> Self {
        let mut editor = Self { roots: Some(roots), ..Self::new(loader) };
        editor.load(OpenFile::default());
        editor
    }

    /// Has it ask for files with the system's dialogs, which start at the path that they are given.
    /// Without them it asks for a path to be typed.
    pub fn set_file_dialog(&mut self, dialog: fn(Purpose, &Path) -> Choice) {
        self.file_dialog = dialog;
    }

    /// Says how to run the `timeline` command, or your own with the same kinds of track, for films and
    /// diffs. By default it is the one on the `PATH`.
    pub fn set_command(&mut self, command: impl Fn() -> Command + 'static) {
        self.command = Box::new(command);
    }

    /// Has it keep copies of unsaved edits in a folder, from which they come back after a crash.
    pub fn keep_drafts_in(&mut self, folder: impl Into<PathBuf>) {
        self.drafts.home = Some(folder.into());
    }

    /// Opens a file, or begins one that is empty or not there, after asking about unsaved work. If it has errors, it shows those.
    pub fn open(&mut self, file: impl Into<PathBuf>) {
        self.begin(FileTask::Open(OpenFile { file: Some(file.into()), locale: None }));
    }

    /// Gives it somewhere to be heard, or the reason why there is nowhere.
    pub fn set_speaker(&mut self, speaker: Result<Box<dyn Speaker>, String>) {
        self.preview.set_speaker(speaker);
    }

    /// Gives it a way to find a speaker whenever it has none.
    pub fn set_speaker_search(&mut self, search: SpeakerSearch) {
        self.preview.set_speaker_search(search);
    }

    /// The views, and what is chosen on the stage.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// What is being edited.
    pub fn session(&self) -> &EditSession {
        &self.session
    }

    /// What is being shown and played.
    pub fn preview(&self) -> &Preview {
        &self.preview
    }

    /// The zoom and the selection.
    pub fn lanes(&self) -> &Lanes {
        &self.lanes
    }

    /// Draws one frame, and does what the user asks in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.poll_files(ui.ctx());
        self.poll_job(ui.ctx());
        self.shortcuts(ui.ctx());
        self.run_clock(ui.input(|it| it.time));

        let bar = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(8, 4));
        Panel::top("menus").frame(bar).show(ui, |ui| self.menus(ui));
        Panel::bottom("status").frame(bar).show(ui, |ui| self.status(ui));
        if self.errors.is_some() {
            CentralPanel::default().show(ui, |ui| self.broken_file(ui));
        } else {
            self.workspace(ui, bar);
        }
        self.show_dialog(ui.ctx());
        if !self.may_close {
            self.keep_draft(ui.ctx());
        }

        if self.sync_preview() || self.preview.is_busy() {
            ui.ctx().request_repaint();
        }
        self.clock = self.preview.is_busy().then(|| ui.input(|it| it.time));
        let mark = if self.has_unsaved_work() { "*" } else { "" };
        let title = format!("{mark}{} - timeline editor", self.open_file.name());
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn workspace(&mut self, ui: &mut Ui, bar: Frame) {
        let width = ui.available_width();
        let frame = bar.inner_margin(Margin { left: 10, right: 4, top: 8, bottom: 4 });
        let side = Panel::right("inspector")
            .default_size(310.0)
            .size_range(260.0..=(width * 0.3).max(260.0));
        side.frame(frame).show(ui, |ui| {
            if self.log.is_open() {
                let frame = Frame::new().inner_margin(Margin::symmetric(0, 6));
                let log = Panel::bottom("log").frame(frame).resizable(true).default_size(200.0);
                log.show(ui, |ui| self.show_log(ui));
            }
            self.inspect(ui);
        });
        let side =
            Panel::left("sidebar").default_size(230.0).size_range(200.0..=(width * 0.2).max(200.0));
        side.frame(frame).show(ui, |ui| self.sidebar(ui));
        let height = ui.available_height();
        let lanes = Panel::bottom("lanes").resizable(true).default_size(height * 0.45);
        lanes.size_range(140.0..=(height - 240.0).max(140.0)).frame(Frame::NONE).show(ui, |ui| {
            Panel::top("transport").frame(bar).show(ui, |ui| self.transport(ui));
            self.lanes.follow(&self.preview);
            let response = self.lanes.show(ui, &mut self.session, self.preview.time());
            self.report(response.refused.map_or(Ok(()), Err));
            if let Some(time) = response.seek {
                self.preview.seek(time);
                ui.ctx().request_repaint();
            }
            response.opened.into_iter().for_each(|clip| self.enter(clip));
        });
        if self.sync_preview() {
            ui.ctx().request_repaint();
        }
        // What is selected in the lanes takes the place of what was chosen on the stage.
        if self.selected != self.lanes.selection() {
            self.selected = self.lanes.selection().to_vec();
            if !self.selected.is_empty() {
                self.viewport.choose(None);
            }
            ui.ctx().request_repaint();
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let all = ui.max_rect();
            let response =
                self.viewport.show(ui, &mut self.session, &mut self.preview, &self.selected);
            if let Some(selection) = response.selection {
                self.selected.clone_from(&selection);
                self.lanes.select(selection);
            }
            response.notice.into_iter().for_each(|notice| self.log.warn(notice));
            self.report(response.refused.map_or(Ok(()), Err));
            self.wait_prompt(ui, all);
        });
    }

    fn inspect(&mut self, ui: &mut Ui) {
        let chosen = self.viewport.chosen().cloned();
        let outcome = match chosen.as_ref().and_then(Element::declaration) {
            Some((section, name)) => {
                self.inspector.show_declared(ui, &mut self.session, section, name)
            }
            None => {
                let item = self.lanes.selection().last().copied();
                let item = item.filter(|it| self.session.view().fields(*it).is_some());
                self.inspector.show(ui, &mut self.session, item.unwrap_or(Item::Sequence))
            }
        };
        self.report(outcome);
        self.follow_rename();
    }

    /// Keeps what was renamed chosen.
    fn follow_rename(&mut self) {
        let Some((field, name)) = self.inspector.take_renamed() else { return };
        let declared = self.viewport.chosen().and_then(Element::declaration);
        match declared.filter(|(section, old)| field == Field::from(*section).key(old)) {
            Some(("marks", _)) => self.viewport.choose(Some(Element::Mark(name))),
            Some(_) => self.viewport.choose(Some(Element::Actor(name))),
            None => {}
        }
    }

    fn run_clock(&mut self, now: f64) {
        let before = self.preview.time();
        self.preview.advance(Time::from_secs_f64(now - self.clock.unwrap_or(now)));
        if self.preview.time() != before && !self.lanes.is_dragging() {
            self.lanes.reveal(self.preview.time());
        }
        if let Some(warning) = self.assets.sounding().unwrap_or(&mut self.preview).take_warning() {
            self.log.warn(warning);
        }
    }

    /// Gives the preview the latest edit. Returns whether there was one.
    fn sync_preview(&mut self) -> bool {
        let is_behind = std::mem::replace(&mut self.shown, self.session.revision()) != self.shown;
        if is_behind {
            self.log.clear();
            if let Err(error) = self.preview.reload(self.session.sequence()) {
                self.log.warn(format!("The preview cannot show this edit: {error}"));
            }
        }
        is_behind
    }

    fn report(&mut self, outcome: Result<(), EditError>) {
        if let Err(error) = outcome {
            self.log.warn(format!("Not done: {}", inspector::cause(&error)));
        }
    }
}
