//! The questions that the editor asks.

use std::path::PathBuf;

use egui::{
    Align, Button, Context, Frame, Id, Key, Layout, Modal, Modifiers, RichText, TextEdit, Ui,
};

use super::{Editor, Errand, name_of};
use crate::theme;

/// Those that stand in the way of a save carry what was to be done after it.
pub(in crate::app) enum Dialog {
    Unsaved(Errand),
    /// The file has changed on disk, and so has the session.
    Changed,
    /// A save has found that.
    Conflict(Option<Errand>),
    /// These two stand in for the system's dialogs, with the path typed so far.
    Open(String),
    SaveAs(String, Option<Errand>),
    Replace(PathBuf, Option<Errand>),
    Failed(String),
}

impl Editor {
    pub(in crate::app) fn show_dialog(&mut self, ctx: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        let frame = Frame::popup(&ctx.global_style()).inner_margin(18).corner_radius(8);
        Modal::new(Id::unique("dialog")).frame(frame).show(ctx, |ui| {
            ui.set_width(430.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            if !ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Escape)) {
                self.dialog = self.ask(ui, dialog).or(self.dialog.take());
            }
        });
        if self.dialog.is_none()
            || ctx.input(|it| it.pointer.any_released() || !it.keys_down.is_empty())
        {
            ctx.request_repaint();
        }
    }

    /// Gives the dialog back if it has no answer yet.
    fn ask(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Dialog> {
        let name = self.place.name();
        let changed = format!("{name} has changed on disk");
        match dialog {
            Dialog::Unsaved(errand) => {
                let title = format!("Save the changes to {name}?");
                match question(
                    ui,
                    &title,
                    "They are lost if you do not.",
                    &["Save", "Discard", "Cancel"],
                ) {
                    Some("Save") => self.save(Some(errand)),
                    Some("Discard") => self.carry_out(errand),
                    Some(_) => {}
                    None => return Some(Dialog::Unsaved(errand)),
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
            Dialog::Conflict(then) => {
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
                    None => return Some(Dialog::Conflict(then)),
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
                match question(
                    ui,
                    &title,
                    "A file of that name is there already.",
                    &["Cancel", "Replace"],
                ) {
                    Some("Replace") => self.save_as(file, then),
                    Some(_) => {}
                    None => return Some(Dialog::Replace(file, then)),
                }
            }
            Dialog::Failed(cause) => {
                let answer = question(ui, "It was not saved", &cause, &["OK"]);
                return answer.is_none().then_some(Dialog::Failed(cause));
            }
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
