//! The application: a file, its preview, and the panels around them.

mod command;
mod files;
mod log;
mod transport;

use std::path::{Path, PathBuf};

use egui::{CentralPanel, Frame, Margin, Panel, Ui, ViewportCommand};
use timeline_core::Time;
use timeline_tracks::{
    document::Diagnostics,
    edit::{EditError, EditSession, Item},
    sequence::Loader,
};

use crate::{Inspector, Lanes, Preview, Speaker, Viewport, action, inspector, theme};
pub use files::{Choice, Purpose};
use files::{Dialog, Errand, Place, Watch};
use log::Log;

/// The whole editor, in whatever [`Ui`] it is given.
pub struct Editor {
    loader: Loader,
    /// The folders to add to each file's project. With `None` the loader's own source is used.
    roots: Option<Vec<PathBuf>>,
    file_dialog: fn(Purpose, &Path) -> Choice,
    session: EditSession,
    place: Place,
    /// The sequences that were left to open one that they nest, outermost first.
    trail: Vec<PathBuf>,
    /// Why the file at `place` does not open. The session is then an empty one.
    errors: Option<Diagnostics>,
    watch: Watch,
    preview: Preview,
    /// The session's revision that the preview shows.
    shown: u64,
    lanes: Lanes,
    inspector: Inspector,
    viewport: Viewport,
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
        let loader = loader.keeping_documents();
        let session = files::untitled(&loader);
        Self {
            preview: Preview::new(session.sequence()).expect("an empty sequence plays"),
            shown: session.revision(),
            inspector: Inspector::new(loader.registry()),
            loader,
            roots: None,
            file_dialog: |_, _| Choice::Unavailable,
            session,
            place: Place::default(),
            trail: Vec::new(),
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
        editor.load(Place::default());
        editor
    }

    /// Has it ask for files with the system's dialogs, which start at the path that they are given.
    /// Without them it asks for a path to be typed.
    pub fn set_file_dialog(&mut self, dialog: fn(Purpose, &Path) -> Choice) {
        self.file_dialog = dialog;
    }

    /// Opens a file, after asking about unsaved work. If it has errors, it shows those.
    pub fn open(&mut self, file: impl Into<PathBuf>) {
        self.begin(Errand::Open(Place { file: Some(file.into()), locale: None }));
    }

    /// Gives it somewhere to be heard, or the reason why there is nowhere.
    pub fn set_speaker(&mut self, speaker: Result<Box<dyn Speaker>, String>) {
        self.preview.set_speaker(speaker);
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
        self.mind_files(ui.ctx());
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

        if self.catch_up() || self.preview.is_busy() {
            ui.ctx().request_repaint();
        }
        self.clock = self.preview.is_busy().then(|| ui.input(|it| it.time));
        let mark = if self.has_unsaved_work() { "*" } else { "" };
        let title = format!("{mark}{} - timeline editor", self.place.name());
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn workspace(&mut self, ui: &mut Ui, bar: Frame) {
        let item = self.lanes.selection().last().copied();
        let item =
            item.filter(|it| self.session.view().fields(*it).is_some()).unwrap_or(Item::Sequence);
        let side = Panel::right("inspector").default_size(320.0).size_range(260.0..=520.0);
        side.frame(bar.inner_margin(Margin { left: 10, right: 4, top: 8, bottom: 4 })).show(
            ui,
            |ui| {
                if self.log.is_open() {
                    let frame = Frame::new().inner_margin(Margin::symmetric(0, 6));
                    let log = Panel::bottom("log").frame(frame).resizable(true).default_size(200.0);
                    log.show(ui, |ui| self.show_log(ui));
                }
                let outcome = self.inspector.show(ui, &mut self.session, item);
                self.report(outcome);
            },
        );

        let height = ui.available_height();
        let lanes = Panel::bottom("lanes").resizable(true).default_size(height * 0.57);
        lanes.size_range(140.0..=(height * 0.78).max(140.0)).frame(Frame::NONE).show(ui, |ui| {
            Panel::top("transport").frame(bar).show(ui, |ui| self.transport(ui));
            let response = self.lanes.show(ui, &mut self.session, self.preview.time());
            self.report(response.refused.map_or(Ok(()), Err));
            if let Some(time) = response.seek {
                self.preview.seek(time);
                ui.ctx().request_repaint();
            }
            response.opened.into_iter().for_each(|clip| self.enter(clip));
        });
        if self.catch_up() {
            ui.ctx().request_repaint();
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let (view, all) = (self.session.view(), ui.max_rect());
            let track = action::track_of(view, item).and_then(|id| view.track(id));
            let fields = view.fields(item).into_iter().chain(track.map(|it| it.fields()));
            let actor = fields.into_iter().find_map(|it| it.get("actor")?.spelling());
            self.viewport.show(ui, &self.preview, actor);
            self.wait_prompt(ui, all);
        });
    }

    fn run_clock(&mut self, now: f64) {
        let before = self.preview.time();
        self.preview.advance(Time::from_secs_f64(now - self.clock.unwrap_or(now)));
        if self.preview.time() != before && !self.lanes.is_dragging() {
            self.lanes.reveal(self.preview.time());
        }
        if let Some(warning) = self.preview.take_warning() {
            self.log.warn(warning);
        }
    }

    /// Gives the preview the latest edit. Returns whether there was one.
    fn catch_up(&mut self) -> bool {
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
