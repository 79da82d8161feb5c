//! The questions that the editor asks.

use std::path::PathBuf;

use egui::{
    Align, Button, Context, Frame, Id, Key, Label, Layout, Modal, Modifiers, RichText, ScrollArea,
    TextEdit, Ui,
};

use super::{Choice, Editor, FileTask, Purpose, draft::RecoveredDraft, name_of};
use crate::{
    app::jobs::{Film, HEIGHTS},
    theme,
};

/// What a dialog leaves free of the window's width and height, with room for its title and buttons.
const MARGIN: egui::Vec2 = egui::vec2(90.0, 200.0);

/// One that interrupts a save holds the task that was to follow the save.
pub(in crate::app) enum Dialog {
    Unsaved(FileTask),
    /// The file has changed on disk, and so has the session.
    Changed,
    /// A save has found that the file with this name has changed on disk.
    Conflict(String, Option<FileTask>),
    /// These two stand in for the system's dialogs, with the path typed so far.
    Open(String),
    SaveAs(String, Option<FileTask>),
    Replace(PathBuf, Option<FileTask>),
    SaveFirst(FileTask),
    /// Edits that were left by a crash, to a file that has changed since.
    Recovered(RecoveredDraft),
    Export(Film),
    /// A title, and text that may be long.
    Report(&'static str, String),
}

impl Editor {
    pub(in crate::app) fn show_dialog(&mut self, ctx: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        let frame = Frame::popup(&ctx.global_style()).inner_margin(18).corner_radius(8);
        Modal::new(Id::unique(("dialog", std::mem::discriminant(&dialog)))).frame(frame).show(
            ctx,
            |ui| {
                let width: f32 = if matches!(dialog, Dialog::Report(..)) { 720.0 } else { 430.0 };
                ui.set_width(width.min(ctx.content_rect().width() - MARGIN.x));
                ui.spacing_mut().item_spacing.y = 8.0;
                if !ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Escape)) {
                    self.dialog = self.ask(ui, dialog).or(self.dialog.take());
                }
            },
        );
        if self.dialog.is_none()
            || ctx.input(|it| it.pointer.any_released() || !it.keys_down.is_empty())
        {
            ctx.request_repaint();
        }
    }

    /// Gives the dialog back if it has no answer yet.
    fn ask(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Dialog> {
        let name = self.open_file.name();
        let changed = format!("{name} has changed on disk");
        match dialog {
            Dialog::Unsaved(task) => {
                let title = format!("Save the changes to {name}?");
                let text = "They are lost if you do not.";
                match question(ui, &title, text, &["Save", "Discard", "Cancel"]) {
                    Some("Save") => self.save(Some(task)),
                    Some("Discard") => self.carry_out(task),
                    Some(_) => {}
                    None => return Some(Dialog::Unsaved(task)),
                }
            }
            Dialog::Changed => {
                let text = "You have unsaved edits too. If you reload, Undo brings them back.";
                match question(ui, &changed, text, &["Keep mine", "Reload"]) {
                    Some("Reload") => self.take_disk_version(),
                    Some(_) => {}
                    None => return Some(Dialog::Changed),
                }
            }
            Dialog::Conflict(file, then) => {
                let changed = format!("{file} has changed on disk");
                let text =
                    "Saving would lose those changes. If you reload, Undo brings yours back.";
                match question(ui, &changed, text, &["Save as…", "Overwrite", "Reload", "Cancel"])
                {
                    Some("Save as…") => self.ask_for_name(then),
                    Some("Overwrite") => {
                        let outcome = self.session.overwrite();
                        self.saved(outcome, then);
                    }
                    Some("Reload") => self.take_disk_version(),
                    Some(_) => {}
                    None => return Some(Dialog::Conflict(file, then)),
                }
            }
            Dialog::Open(mut typed) => {
                let Some(file) = self.ask_for_path(ui, "Open", &mut typed) else {
                    return Some(Dialog::Open(typed));
                };
                self.open(file?);
            }
            Dialog::SaveAs(mut typed, then) => {
                let Some(file) = self.ask_for_path(ui, "Save", &mut typed) else {
                    return Some(Dialog::SaveAs(typed, then));
                };
                self.save_as_typed(file?, then);
            }
            Dialog::Replace(file, then) => {
                let title = format!("Replace {}?", name_of(&file));
                let text = "A file of that name is there already.";
                match question(ui, &title, text, &["Cancel", "Replace"]) {
                    Some("Replace") => self.save_as(file, then),
                    Some(_) => {}
                    None => return Some(Dialog::Replace(file, then)),
                }
            }
            Dialog::SaveFirst(task) => {
                let text = "It is the file on disk that is compared.";
                match question(ui, &format!("Save {name} first?"), text, &["Save", "Cancel"]) {
                    Some("Save") => self.save(Some(task)),
                    Some(_) => {}
                    None => return Some(Dialog::SaveFirst(task)),
                }
            }
            Dialog::Recovered(found) => {
                let text = format!(
                    "{name} has changed on disk since. If you bring them back, Undo gives the version on disk."
                );
                let title = "There are unsaved edits from last time";
                match question(ui, title, &text, &["Bring them back", "Discard them", "Later"]) {
                    Some("Bring them back") => self.restore(found),
                    Some("Discard them") => found.draft.discard(),
                    Some(_) => {}
                    None => return Some(Dialog::Recovered(found)),
                }
            }
            Dialog::Export(film) => return self.ask_for_film(ui, film).map(Dialog::Export),
            Dialog::Report(heading, text) => {
                title(ui, heading);
                let height = ui.ctx().content_rect().height() - MARGIN.y;
                Frame::new().fill(theme::WELL).inner_margin(8).corner_radius(4).show(ui, |ui| {
                    let label = Label::new(RichText::new(&text).monospace()).selectable(true);
                    let area =
                        ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                    area.auto_shrink([false, true]).show(ui, |ui| ui.add(label.wrap()));
                });
                return answers(ui, &["OK"]).is_none().then_some(Dialog::Report(heading, text));
            }
        }
        None
    }

    fn ask_for_film(&mut self, ui: &mut Ui, mut film: Film) -> Option<Film> {
        let folder = self.own_path().with_file_name("");
        title(ui, "Export a video");
        ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut film.name).desired_width(ui.available_width() - 90.0);
            ui.add(field).accessible_name("File name");
            if ui.button("Browse…").clicked()
                && let Choice::File(file) =
                    (self.file_dialog)(Purpose::Export, &folder.join(&film.name))
            {
                film.name = file.display().to_string();
            }
        });
        ui.horizontal(|ui| {
            for height in HEIGHTS {
                ui.selectable_value(&mut film.height, height, format!("{height}p"));
            }
            ui.checkbox(&mut film.burns_in, "Timecode and shot");
        });
        ui.horizontal(|ui| {
            for (time, (word, usual)) in
                film.span.iter_mut().zip([("From", "the start"), ("To", "the end")])
            {
                ui.weak(word);
                let field = TextEdit::singleline(time).hint_text(usual).desired_width(110.0);
                ui.add(field).accessible_name(format!("{word} time"));
            }
        });
        let mut to = folder.join(film.name.trim());
        if to.extension().is_none() {
            to.set_extension("mp4");
        }
        ui.weak("An .mp4 has the sound and needs ffmpeg; a .gif has neither. It takes the route and the parameters that you are previewing.");
        if to.exists() {
            ui.colored_label(theme::WARNING, format!("{} will be replaced.", name_of(&to)));
        }
        let verb = if self.has_unsaved_work() { "Save and export" } else { "Export" };
        match answers(ui, &[verb, "Cancel"]) {
            None => return Some(film),
            Some("Cancel") => {}
            Some(_) => self.after_saving(FileTask::Export(film, to)),
        }
        None
    }

    /// `Some(None)` means that the user gave up.
    fn ask_for_path(
        &self,
        ui: &mut Ui,
        verb: &'static str,
        typed: &mut String,
    ) -> Option<Option<PathBuf>> {
        let folder = self.own_path().with_file_name("");
        title(ui, &format!("{verb} a sequence"));
        let field = ui
            .add(TextEdit::singleline(typed).desired_width(f32::INFINITY))
            .accessible_name("File name");
        if !field.lost_focus() && ui.memory(|it| it.focused().is_none()) {
            field.request_focus();
        }
        ui.weak(format!("A name in {}, or a whole path", folder.display()));
        let answer = answers(ui, &[verb, "Cancel"])?;
        Some((answer == verb && !typed.is_empty()).then(|| folder.join(typed)))
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(16.0));
}

fn question(
    ui: &mut Ui,
    heading: &str,
    text: &str,
    offered: &[&'static str],
) -> Option<&'static str> {
    title(ui, heading);
    ui.weak(text);
    answers(ui, offered)
}

/// The first answer loses nothing, and is the one that Enter gives.
fn answers(ui: &mut Ui, answers: &[&'static str]) -> Option<&'static str> {
    ui.add_space(6.0);
    let has_focus = ui.memory(|it| it.focused().is_some());
    let is_entered = !has_focus && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Enter));
    let mut given = answers.first().copied().filter(|_| is_entered);
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        for (place, answer) in answers.iter().enumerate() {
            let button = Button::new(*answer).min_size(egui::vec2(0.0, 26.0));
            if ui.add(if place == 0 { button.fill(theme::CHOSEN) } else { button }).clicked() {
                given = Some(answer);
            }
        }
    });
    given
}
