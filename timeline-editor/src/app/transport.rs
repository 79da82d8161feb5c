//! The bar above the lanes, and the question at a wait.

use egui::{
    Align, Align2, Area, ComboBox, Frame, Layout, Rect, Sense, Slider, TextEdit, TextStyle, Ui,
    vec2,
};
use timeline_core::Speed;
use timeline_tracks::edit::Edge;

use super::{Editor, FileTask, OpenFile, command::Command};
use crate::{Action, icon::Icon, theme};

/// The width that the bar needs, or else it takes two rows.
const ONE_ROW: f32 = 880.0;

impl Editor {
    pub(super) fn transport(&mut self, ui: &mut Ui) {
        let is_narrow = ui.available_width() < ONE_ROW;
        ui.horizontal(|ui| {
            let play = if self.preview.is_playing() { Icon::Pause } else { Icon::Play };
            let playback = [
                (Icon::Start, Command::Go(Edge::Start)),
                (Icon::Back, Command::Step(-1)),
                (play, Command::Play),
                (Icon::Forward, Command::Step(1)),
                (Icon::End, Command::Go(Edge::End)),
                (Icon::Loop, Command::Loop),
            ];
            self.buttons(ui, &playback);
            self.time_field(ui);
            ui.separator();
            let editing = [
                (Icon::Undo, Command::Undo),
                (Icon::Redo, Command::Redo),
                (Icon::Split, Command::Do(Action::Split)),
                (Icon::Magnet, Command::Snap),
                (Icon::Fit, Command::Fit),
            ];
            self.buttons(ui, &editing);
            if !is_narrow {
                ui.separator();
                self.host(ui);
            }
            self.meter(ui);
        });
        if is_narrow {
            ui.horizontal(|ui| self.host(ui));
        }
    }

    fn buttons(&mut self, ui: &mut Ui, buttons: &[(Icon, Command)]) {
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0);
        for &(icon, command) in buttons {
            let name = self.name_of(command);
            let button = ui.add_enabled_ui(self.can(command), |ui| {
                icon.button(ui, &name, self.is_on(command))
            });
            if button.inner.on_hover_text(format!("{name} ({})", command.keys(ui.ctx()))).clicked()
            {
                self.run(ui.ctx(), command);
            }
        }
        ui.spacing_mut().item_spacing.x = gap;
        ui.add_space(4.0);
    }

    /// Shows the playhead, and takes any time that a sequence would.
    fn time_field(&mut self, ui: &mut Ui) {
        let (id, fps) = (ui.make_persistent_id("playhead"), self.session.sequence().fps());
        let typed: Option<String> = ui.data_mut(|data| data.remove_temp(id));
        let mut text = typed.clone().unwrap_or(fps.spell_timecode(self.preview.time()));
        let field =
            TextEdit::singleline(&mut text).id(id).font(TextStyle::Monospace).desired_width(102.0);
        let field = ui.add(field).accessible_name("Playhead");
        let is_edited = field.changed() || typed.is_some();
        if is_edited && field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
        } else if is_edited && !ui.input(|it| it.key_pressed(egui::Key::Escape)) {
            match self.session.sequence().time(&text) {
                Ok(time) => self.go(time),
                Err(problem) => self.log.warn(problem.to_string()),
            }
        }
        field.on_hover_text("Type a time to go there: 2.5, 36f or impact + 2f");
        let frame = format!("{:>4}f", fps.frame_at(self.preview.time()));
        ui.label(egui::RichText::new(frame).monospace().weak());
    }

    /// What a game would decide: the weight, the speed and the locale.
    fn host(&mut self, ui: &mut Ui) {
        let mut weight = self.preview.director().host_weight();
        ui.weak("Host weight");
        let slider = ui
            .add(Slider::new(&mut weight, 0.0..=1.0).show_value(false))
            .accessible_name("Host weight slider");
        let help = "How far the sequence takes its actors from their animators";
        if slider.on_hover_text(help).changed() {
            self.preview.set_host_weight(weight);
        }
        ui.label(egui::RichText::new(format!("{weight:.2}")).monospace());

        let speed = self.preview.director().speed();
        let speeds = ComboBox::from_id_salt("speed").width(56.0).selected_text(format!("{speed}×"));
        let speeds = speeds.show_ui(ui, |ui| {
            for it in [1, 2, 4, 8, 16].into_iter().filter_map(|it| Speed::new(it, 4).ok()) {
                if ui.selectable_label(it == speed, format!("{it}×")).clicked() {
                    self.preview.set_speed(it);
                }
            }
        });
        speeds.response.accessible_name("Speed");

        let sequence = self.session.sequence().clone();
        if sequence.locales().len() > 1 && self.open_file.file.is_some() {
            let own = sequence.locales().first().map(String::as_str);
            let written = self.session.view().fields(timeline_tracks::edit::Item::Sequence);
            let own = written.and_then(|it| it.get("locale")?.spelling()).or(own);
            let now = self.open_file.locale.as_deref().or(own).unwrap_or_default().to_owned();
            let locales = ComboBox::from_id_salt("locale").width(48.0).selected_text(&now);
            let locales = locales.show_ui(ui, |ui| {
                for locale in sequence.locales() {
                    if ui.selectable_label(*locale == now, locale).clicked() && *locale != now {
                        let locale = Some(locale.clone());
                        self.begin(FileTask::Open(OpenFile { locale, ..self.open_file.clone() }));
                    }
                }
            });
            locales.response.accessible_name("Locale");
        }
    }

    fn meter(&self, ui: &mut Ui) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let Some(levels) = self.preview.levels().filter(|_| ui.available_width() > 70.0) else {
                return;
            };
            let (rect, _) = ui.allocate_exact_size(vec2(64.0, 12.0), Sense::hover());
            for (level, top) in levels.into_iter().zip([0.0, 7.0]) {
                let bar = |share: f32| {
                    Rect::from_min_size(rect.min + vec2(0.0, top), vec2(64.0 * share, 5.0))
                };
                ui.painter().rect_filled(bar(1.0), 1.0, theme::WELL);
                let colour = if level >= 1.0 { theme::ERROR } else { theme::GOOD };
                ui.painter().rect_filled(bar(level.min(1.0).sqrt()), 1.0, colour);
            }
        });
    }

    /// Asks what the game would, over the top right corner of `over`.
    pub(super) fn wait_prompt(&mut self, ui: &mut Ui, over: Rect) {
        let Some(wait) = self.preview.director().wait().cloned() else { return };
        let place = over.right_top() + vec2(-10.0, 40.0);
        let area =
            Area::new(ui.make_persistent_id("wait")).pivot(Align2::RIGHT_TOP).fixed_pos(place);
        let frame = Frame::new().fill(theme::PANEL).stroke((1.0, theme::GOOD)).corner_radius(6);
        let choices = wait.choices().iter().map(|(name, _)| Some(&**name));
        let choices = choices.chain(wait.default_choice().is_none().then_some(None));
        let ask = |ui: &mut Ui| {
            ui.colored_label(theme::GOOD, format!("Waiting at {}", wait.name()));
            for choice in choices {
                if ui.button(choice.unwrap_or("Continue")).clicked() {
                    self.preview.continue_wait(choice);
                }
            }
        };
        area.show(ui.ctx(), |ui| frame.inner_margin(8).show(ui, |ui| ui.horizontal(ask)));
    }
}
