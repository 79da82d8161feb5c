//! Asks for a file's name. It is drawn by egui, so it needs nothing of the desktop.

use std::path::{Path, PathBuf};

use egui::{Button, Key, ScrollArea, TextEdit, Ui};

pub(in crate::app) struct Picker {
    folder: PathBuf,
    /// A name in the folder, or any other path.
    name: String,
    /// Folders, whose names end in `/`, and then sequences.
    entries: Result<Vec<String>, String>,
    is_new: bool,
}

impl Picker {
    /// Starts beside `file`, with `name` filled in.
    pub fn new(file: &Path, name: &str) -> Self {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let folder = file.parent().unwrap_or(&file).to_owned();
        Self { entries: list(&folder), folder, name: name.to_owned(), is_new: true }
    }

    fn enter(&mut self, folder: PathBuf) {
        self.folder = folder.canonicalize().unwrap_or(folder);
        self.entries = list(&self.folder);
    }

    /// `Some(None)` means that the user gave up.
    pub fn show(&mut self, ui: &mut Ui, verb: &str) -> Option<Option<PathBuf>> {
        ui.weak(self.folder.display().to_string());
        let (mut is_done, mut next) = (false, None);
        egui::Frame::new().fill(crate::theme::WELL).inner_margin(6).corner_radius(4).show(
            ui,
            |ui| {
                ScrollArea::vertical()
                    .max_height(240.0)
                    .min_scrolled_height(240.0)
                    .auto_shrink(false)
                    .show(ui, |ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        if let Err(cause) = &self.entries {
                            ui.colored_label(crate::theme::ERROR, cause);
                        }
                        let up = self.folder.parent().map(|_| "../");
                        for entry in
                            up.into_iter().chain(self.entries.iter().flatten().map(String::as_str))
                        {
                            let response = ui.add(Button::selectable(self.name == entry, entry));
                            if response.clicked() && entry.ends_with('/') {
                                next = Some(self.folder.join(entry));
                            } else if response.clicked() {
                                self.name = entry.to_owned();
                                is_done = response.double_clicked();
                            }
                        }
                    });
            },
        );
        let field = TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY);
        let field = ui.add(field.hint_text("File name")).accessible_name("File name");
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
        }
        is_done |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let is_cancelled = ui.horizontal(|ui| {
            is_done |= ui.add_enabled(!self.name.is_empty(), Button::new(verb)).clicked();
            ui.button("Cancel").clicked()
        });
        let path = self.folder.join(&self.name);
        if is_done && path.is_dir() {
            (next, is_done, self.is_new) = (Some(path.clone()), false, true);
            self.name.clear();
        }
        if let Some(folder) = next {
            self.enter(folder);
        }
        if is_cancelled.inner { Some(None) } else { is_done.then_some(Some(path)) }
    }
}

fn list(folder: &Path) -> Result<Vec<String>, String> {
    let entries = std::fs::read_dir(folder).map_err(|error| error.to_string())?;
    let named = entries.flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        if entry.path().is_dir() {
            return Some(name + "/");
        }
        [".yaml", ".yml", ".json"]
            .iter()
            .any(|it| name.to_lowercase().ends_with(it))
            .then_some(name)
    });
    let mut names: Vec<_> = named.collect();
    names.sort_by_key(|name| (!name.ends_with('/'), name.to_lowercase()));
    Ok(names)
}
