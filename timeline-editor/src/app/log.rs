//! The status line, the sequence's problems and events, and the page for a file with errors.

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Ui};
use timeline_tracks::document::{Diagnostic, Diagnostics, Severity, Step};

use super::Editor;
use crate::{Element, proposal::Created, theme, timecode};

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Problems,
    Events,
}

#[derive(Default)]
pub(super) struct Log {
    /// With whether it is a warning.
    message: Option<(String, bool)>,
    /// Whether the message has been drawn, and so may give way to an edit.
    is_read: bool,
    page: Option<Page>,
    /// Why the version on disk could not be taken.
    pub on_disk: Option<Diagnostics>,
}

impl Log {
    pub fn tell(&mut self, text: String) {
        (self.message, self.is_read) = (Some((text, false)), false);
    }

    pub fn warn(&mut self, text: String) {
        (self.message, self.is_read) = (Some((text, true)), false);
    }

    /// Says why what is on disk was not loaded, and lists its errors.
    pub fn refuse_disk_version(&mut self, cause: &str, errors: Diagnostics) {
        self.warn(format!("{cause}, so the last good version is shown"));
        self.on_disk = Some(errors);
        self.show_problems();
    }

    pub fn clear(&mut self) {
        self.message.take_if(|_| self.is_read);
    }

    pub fn is_open(&self) -> bool {
        self.page.is_some()
    }

    pub fn show_problems(&mut self) {
        self.page = Some(Page::Problems);
    }
}

impl Editor {
    fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let errors = self.errors.iter().chain(&self.log.on_disk).flatten();
        errors.chain(self.session.sequence().warnings())
    }

    pub(super) fn status(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let count = self.problems().count() + self.viewport.warnings().len();
            let problems = match count {
                0 => RichText::new("No problems"),
                1 => RichText::new("1 problem").color(theme::WARNING),
                _ => RichText::new(format!("{count} problems")).color(theme::WARNING),
            };
            for (page, title) in [(Page::Problems, problems), (Page::Events, "Events".into())] {
                let is_open = self.log.page == Some(page);
                let button = Button::selectable(is_open, title);
                if ui.add_enabled(self.errors.is_none(), button).clicked() {
                    self.log.page = (!is_open).then_some(page);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let sequence = self.session.sequence();
                if self.errors.is_none() {
                    let length = timecode::seconds(sequence.duration());
                    ui.weak(format!("{length} · {} fps", sequence.fps()));
                }
                self.job_status(ui);
                if let count @ 2.. = self.lanes.selection().len() {
                    ui.weak(format!("{count} selected ·"));
                }
                let Some((text, is_warning)) = &self.log.message else { return };
                let colour = if *is_warning { theme::WARNING } else { theme::FAINT };
                let text = RichText::new(text).color(colour);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(text).truncate())
                });
            });
        });
        self.log.is_read = true;
    }

    pub(super) fn show_log(&mut self, ui: &mut Ui) {
        let is_events = self.log.page == Some(Page::Events);
        let (mut sought, mut time) = (None, None);
        let area = ScrollArea::vertical().id_salt(is_events).auto_shrink(false);
        area.stick_to_bottom(is_events).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut lines = 0;
            let mut line = |text: RichText| {
                lines += 1;
                ui.add(Button::selectable(false, text).wrap()).clicked()
            };
            for (at, event) in self.preview.events().filter(|_| is_events) {
                let text = format!("{}  {event}", self.session.sequence().fps().spell_timecode(at));
                time = line(RichText::new(text).monospace()).then_some(at).or(time);
            }
            for problem in self.problems().filter(|_| !is_events) {
                let is_error = problem.severity() == Severity::Error;
                let colour = if is_error { theme::ERROR } else { theme::WARNING };
                let text = RichText::new(summary(problem)).color(colour);
                sought = line(text).then(|| self.subject_of(problem)).or(sought.take());
            }
            for warning in self.viewport.warnings().iter().filter(|_| !is_events) {
                line(RichText::new(warning).color(theme::WARNING));
            }
            if lines == 0 {
                ui.weak(if is_events {
                    "Events show here as they fire."
                } else {
                    "Nothing is wrong."
                });
            }
        });
        time.into_iter().for_each(|time| self.go(time));
        sought.into_iter().for_each(|made| self.select(made));
    }

    /// The actor or the item that a problem is about.
    fn subject_of(&self, problem: &Diagnostic) -> Created {
        match &problem.path().steps()[..] {
            [Step::Key(section), Step::Key(name), ..] if &**section == "actors" => {
                Created { item: None, element: Some(Element::Actor(name.to_string())) }
            }
            _ => Created { item: Some(self.session.view().item_at(problem.path())), element: None },
        }
    }

    pub(super) fn broken_file(&mut self, ui: &mut Ui) {
        let Some(errors) = &self.errors else { return };
        ui.add_space(8.0);
        let heading = RichText::new(format!("{} does not open", self.open_file.name())).heading();
        ui.label(heading.color(theme::ERROR));
        let report = errors.report().to_string();
        ui.horizontal(|ui| {
            ui.label(
                "Mend it in a text editor. It opens here as soon as it is saved without errors.",
            );
            if ui.button("Try again").clicked() {
                self.load(self.open_file.clone());
            }
        });
        ui.separator();
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            ui.add(
                Label::new(RichText::new(report).monospace().size(13.0)).selectable(true).extend(),
            );
        });
    }
}

fn summary(problem: &Diagnostic) -> String {
    let file = problem.file().file_name().unwrap_or_default().to_string_lossy();
    let line = problem.location().map_or(String::new(), |at| format!(":{}", at.line()));
    let hint = problem.hint().map_or(String::new(), |hint| format!(" ({hint})"));
    format!("{file}{line}  {}{hint}", problem.message())
}
