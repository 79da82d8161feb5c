//! Opening, saving and watching the file, so that no work is lost without a question.

mod dialog;
mod draft;
mod watch;

use std::path::{Path, PathBuf};

use egui::{Button, Context, RichText, Ui, ViewportCommand};
use timeline_tracks::{
    edit::{ClipId, EditError, EditSession, SaveError},
    files::FileSystem,
    kind::{AssetSource, Media},
    sequence::Loader,
};

use super::{Editor, jobs::Film, sidebar::Tab};
use crate::{Lanes, Viewport, assets::Assets, theme};
pub(super) use dialog::Dialog;
pub(super) use draft::Drafts;
pub(super) use watch::Watch;

const UNTITLED: &str = "untitled.yaml";

/// Why a file is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// To open it.
    Open,
    /// To save under its name. The dialog asks before it gives one that exists.
    Save,
    /// To write a film under its name.
    Export,
}

/// What came of a file dialog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The user chose this file.
    File(PathBuf),
    /// The user chose none.
    Cancelled,
    /// There is no dialog to show.
    Unavailable,
}

/// What is open.
#[derive(Clone, Default)]
pub(super) struct OpenFile {
    /// `None` until a new sequence is saved.
    pub file: Option<PathBuf>,
    pub locale: Option<String>,
}

/// Something that would lose unsaved work, or that needs it to be on disk.
pub(super) enum FileTask {
    Open(OpenFile),
    /// Opens a sequence that this one nests.
    Enter(OpenFile),
    Quit,
    Export(Film, PathBuf),
    Compare,
}

impl OpenFile {
    pub fn name(&self) -> String {
        name_of(self.file.as_deref().unwrap_or(Path::new(UNTITLED)))
    }
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned()
}

pub(super) fn untitled(loader: &Loader) -> EditSession {
    let session = EditSession::from_contents(loader.clone(), UNTITLED, "fps: 30\n");
    session.expect("a frame rate alone is a sequence")
}

impl Editor {
    /// Whether there are edits that no file holds. An untouched new sequence has none.
    pub(super) fn has_unsaved_work(&self) -> bool {
        match self.open_file.file {
            Some(_) => self.errors.is_none() && self.session.is_modified(),
            None => self.session.undo_name().is_some(),
        }
    }

    /// Does a task, once unsaved work has been saved or given up.
    pub(super) fn begin(&mut self, task: FileTask) {
        let typed = self.inspector.finish(&mut self.session);
        self.report(typed);
        if self.has_unsaved_work() {
            self.dialog = Some(Dialog::Unsaved(task));
        } else {
            self.carry_out(task);
        }
    }

    fn carry_out(&mut self, task: FileTask) {
        match task {
            FileTask::Open(place) => {
                let back = self.parents.iter().position(|it| Some(it) == place.file.as_ref());
                let kept = if place.file == self.open_file.file { self.parents.len() } else { 0 };
                self.parents.truncate(back.unwrap_or(kept));
                self.load(place);
            }
            FileTask::Enter(place) => {
                self.parents.extend(self.open_file.file.clone());
                self.load(place);
            }
            FileTask::Quit => {
                self.drafts.discard();
                self.may_close = true;
            }
            FileTask::Export(film, to) => self.export(&film, to),
            FileTask::Compare => self.show_changes(),
        }
    }

    /// Does a task that reads the file, once that holds all the edits.
    pub(super) fn after_saving(&mut self, task: FileTask) {
        let is_saved = !self.has_unsaved_work()
            && self.session.path().exists()
            && self.open_file.file.is_some();
        match task {
            _ if is_saved => self.carry_out(task),
            FileTask::Compare => self.dialog = Some(Dialog::SaveFirst(task)),
            _ => self.save(Some(task)),
        }
    }

    pub(super) fn ask_to_export(&mut self) {
        let name = name_of(&self.own_path().with_extension("mp4"));
        let film = Film { name, height: 720, burns_in: false, span: Default::default() };
        self.dialog = Some(Dialog::Export(film));
    }

    /// The project of a file, with the roots that were added. `None` if the loader's own source is used.
    fn project_of(&self, file: &Path) -> Option<FileSystem> {
        Some(self.roots.as_ref()?.iter().fold(FileSystem::project_of(file), FileSystem::with_root))
    }

    /// The folders in which assets are looked for, the sequence's own first.
    fn folders(&self, named: &Path) -> Vec<PathBuf> {
        let project = self.project_of(named);
        let roots = project.iter().flat_map(FileSystem::roots).map(Path::to_owned);
        [self.own_path().with_file_name("")].into_iter().chain(roots).collect()
    }

    /// The loader for the project of a file that the user has named.
    fn loader_for(&self, file: &Path, locale: Option<&String>) -> Loader {
        let source = self.project_of(file).map(|project| project.with_output(file));
        let loader = source.into_iter().fold(self.loader.clone(), Loader::with_source);
        locale.into_iter().fold(loader, |loader, locale| loader.with_locale(locale))
    }

    pub(super) fn load(&mut self, place: OpenFile) {
        // A nested sequence was named by a file and not by the user, so it stays in that file's project.
        let named =
            self.parents.first().or(place.file.as_ref()).cloned().unwrap_or(UNTITLED.into());
        let loader = self.loader_for(&named, place.locale.as_ref());
        self.watch = Watch::default();
        self.drafts.discard();
        self.assets.stop(&mut self.preview);
        // What another file names must be there, but what the user names can be new.
        let open = |file| match self.parents.is_empty() {
            true => EditSession::open_or_begin(loader.clone(), file),
            false => EditSession::open(loader.clone(), file),
        };
        let opened = place.file.as_ref().map(open).transpose();
        let missing = |file| Some(loader.files_of(&loader.document(file).ok()?));
        self.watch.faulty =
            place.file.as_ref().filter(|_| opened.is_err()).and_then(missing).unwrap_or_default();
        self.errors = opened.as_ref().err().cloned();
        self.session = opened.ok().flatten().unwrap_or_else(|| untitled(&loader));
        (self.open_file, self.shown, self.log.on_disk) = (place, self.session.revision(), None);
        (self.lanes, self.viewport) = (Lanes::default(), Viewport::default());
        (self.assets, self.project) = (Assets::new(self.folders(&named)), loader);
        self.inspector.reset();
        self.log.clear();
        if let Err(error) = self.preview.open(self.session.sequence()) {
            self.log.warn(format!("The preview cannot show this sequence: {error}"));
        }
        if !self.session.sequence().warnings().is_empty() {
            self.log.show_problems();
        }
        self.recover();
        self.tab = if self.staging().cast().next().is_some() { Tab::Scene } else { Tab::Assets };
    }

    /// Opens the sequence that a control clip plays.
    pub(super) fn enter(&mut self, clip: ClipId) {
        let view = self.session.view();
        let named = view.clip(clip).and_then(|clip| {
            let (key, media) = view.track(clip.track())?.info().plays()?;
            clip.fields().get(key).filter(|_| media == Media::Sequence)
        });
        let Some(named) = named else { return };
        let local = self.open_file.locale.as_ref().and_then(|locale| named.get(locale));
        let named = local.or(named.as_map().and_then(|it| it.values().next())).unwrap_or(named);
        let file = named.spelling().map(|name| self.session.path().with_file_name("").join(name));
        file.into_iter().for_each(|file| self.enter_file(file));
    }

    /// Opens a file that this one nests or includes.
    pub(super) fn enter_file(&mut self, file: PathBuf) {
        self.begin(FileTask::Enter(OpenFile { file: Some(file), locale: None }));
    }

    pub(super) fn breadcrumbs(&mut self, ui: &mut Ui) {
        for file in self.parents.clone() {
            if ui.add(Button::new(RichText::new(name_of(&file)).color(theme::ACCENT))).clicked() {
                self.open(file);
            }
            ui.weak("›");
        }
        ui.label(self.open_file.name()).on_hover_text(self.session.path().display().to_string());
        if self.has_unsaved_work() {
            ui.colored_label(theme::WARNING, "• edited");
        }
    }

    fn own_path(&self) -> PathBuf {
        let file = self.open_file.file.as_deref().unwrap_or(Path::new(UNTITLED));
        std::path::absolute(file).unwrap_or_else(|_| file.into())
    }

    pub(super) fn ask_to_open(&mut self) {
        match (self.file_dialog)(Purpose::Open, &self.own_path()) {
            Choice::File(file) => self.open(file),
            Choice::Cancelled => {}
            Choice::Unavailable => self.dialog = Some(Dialog::Open(String::new())),
        }
    }

    pub(super) fn ask_for_name(&mut self, then: Option<FileTask>) {
        match (self.file_dialog)(Purpose::Save, &self.own_path()) {
            Choice::File(file) if file.extension().is_some() => self.save_as(file, then),
            Choice::File(file) => self.save_as_typed(file, then),
            Choice::Cancelled => {}
            Choice::Unavailable => self.dialog = Some(Dialog::SaveAs(self.open_file.name(), then)),
        }
    }

    /// For a name that nothing has checked against the files that exist.
    fn save_as_typed(&mut self, mut file: PathBuf, then: Option<FileTask>) {
        if file.extension().is_none() {
            file.set_extension("yaml");
        }
        match file.exists() {
            true => self.dialog = Some(Dialog::Replace(file, then)),
            false => self.save_as(file, then),
        }
    }

    fn save_as(&mut self, file: PathBuf, then: Option<FileTask>) {
        // The new name may lie in any project, but not behind a link that leaves the present one.
        let is_reached =
            FileSystem::project_of(self.own_path()).with_output(&file).locate(&file).is_ok();
        let named = if is_reached { file.clone() } else { self.own_path() };
        let loader = self.loader_for(&named, self.open_file.locale.as_ref());
        let outcome = self.session.save_as_with(&loader, file);
        if outcome.is_ok() {
            self.assets.stop(&mut self.preview);
            self.open_file.file = Some(self.session.path().to_owned());
            (self.assets, self.project) = (Assets::new(self.folders(&named)), loader);
        }
        self.saved(outcome, then);
    }

    pub(super) fn save(&mut self, then: Option<FileTask>) {
        if self.open_file.file.is_none() {
            return self.ask_for_name(then);
        }
        let outcome = self.session.save();
        self.saved(outcome, then);
    }

    /// The task goes ahead only if the work is safe.
    fn saved(&mut self, outcome: Result<(), SaveError>, then: Option<FileTask>) {
        match outcome {
            Ok(()) => {
                self.open_file.file = Some(self.session.path().to_owned());
                self.log.on_disk = None;
                self.drafts.discard();
                self.log.tell(format!("Saved {}", self.open_file.name()));
                then.into_iter().for_each(|task| self.carry_out(task));
            }
            Err(SaveError::ChangedOnDisk { path, .. }) => {
                self.dialog = Some(Dialog::Conflict(name_of(&path), then))
            }
            Err(error) => self.dialog = Some(Dialog::Report("It was not saved", error.to_string())),
        }
    }

    fn take_disk_version(&mut self) {
        let (outcome, name) = (self.session.reload(), self.open_file.name());
        self.log.on_disk = None;
        match outcome {
            Ok(()) => self.log.tell(format!("Reloaded {name} from disk")),
            Err(EditError::Invalid(errors)) => {
                self.log.refuse_disk_version(&format!("{name} has errors on disk"), errors)
            }
            refused => self.report(refused),
        }
    }

    /// Deals with a request to close the window, a dropped file, and a change on disk.
    pub(super) fn poll_files(&mut self, ctx: &Context) {
        if ctx.input(|it| it.viewport().close_requested()) && !self.may_close {
            self.begin(FileTask::Quit);
            if !self.may_close {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        } else if self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        if let Some(file) =
            ctx.input(|it| it.raw.dropped_files.first().map(|it| it.path().to_owned()))
        {
            self.open(file);
        }
        self.watch_disk(ctx);
    }
}
