//! What the game would decide: the choice at each wait, and the parameters.

use egui::{Button, DragValue, Key, Label, RichText, ScrollArea, TextEdit, Ui};
use timeline_core::ParameterValue;
use timeline_tracks::edit::{Item, parse_value};

use super::Editor;
use crate::{
    Action,
    items::ancestors,
    list,
    proposal::{Created, Proposal, declare},
    timecode,
};

/// The most clips that are listed as turned off.
const LISTED: usize = 100;

impl Editor {
    pub(super) fn branches(&mut self, ui: &mut Ui) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 6.0);
            self.route(ui);
            self.parameters(ui);
            self.turned_off(ui);
        });
    }

    fn route(&mut self, ui: &mut Ui) {
        list::heading(ui, "Route");
        let sequence = self.session.sequence().clone();
        let waits = sequence.timeline().all_markers().filter(|(_, it)| !it.choices().is_empty());
        for (time, wait) in waits.take(LISTED) {
            let turn = self.preview.branch().turn_at(wait.name(), time).cloned();
            let place =
                if turn.is_some() { timecode::seconds(time) } else { "not on this route".into() };
            ui.horizontal(|ui| {
                ui.label(&**wait.name());
                ui.add(Label::new(RichText::new(place).weak()).truncate());
            });
            ui.horizontal_wrapped(|ui| {
                for (choice, _) in wait.choices() {
                    let is_taken =
                        turn.as_ref().is_some_and(|it| it.choice.as_deref() == Some(choice));
                    let button = ui.add(Button::new(&**choice).selected(is_taken));
                    if button.accessible_name(format!("Take {choice} at {}", wait.name())).clicked()
                    {
                        self.preview.set_choice(wait.name(), choice);
                    }
                }
            });
            ui.add_space(4.0);
        }
        if ui.button("Add a choice at the playhead").clicked() {
            let outcome =
                self.lanes.perform(Action::AddChoice, &mut self.session, self.preview.time());
            self.report(outcome);
        }
    }

    fn parameters(&mut self, ui: &mut Ui) {
        list::heading(ui, "Parameters");
        let (sequence, unset) = (self.session.sequence().clone(), ParameterValue::Bool(false));
        let flags = sequence.parameters().flags().map(|name| (name, &unset));
        for (name, default) in sequence.parameters().declared().chain(flags) {
            let mut value =
                self.preview.overrides().parameters.get(name).unwrap_or(default).clone();
            let row = ui.horizontal(|ui| match &mut value {
                ParameterValue::Bool(is_set) => ui.checkbox(is_set, name),
                ParameterValue::Number(number) => {
                    ui.weak(name);
                    ui.add(DragValue::new(number).speed(0.1))
                }
                ParameterValue::Text(text) => {
                    ui.weak(name);
                    let mut typed = text.to_string();
                    let field =
                        ui.add(TextEdit::singleline(&mut typed).desired_width(f32::INFINITY));
                    *text = typed.into();
                    field
                }
            });
            if row.inner.accessible_name(format!("Preview {name}")).changed() {
                self.preview.set_parameter(name, value);
            }
        }
        let id = ui.make_persistent_id("new parameter");
        let mut typed: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
        let field = TextEdit::singleline(&mut typed)
            .hint_text("Add one, as armed: false")
            .desired_width(f32::INFINITY);
        if !(ui.add(field).accessible_name("Add a parameter").lost_focus()
            && ui.input(|it| it.key_pressed(Key::Enter)))
        {
            ui.data_mut(|data| data.insert_temp(id, typed));
        } else if !typed.trim().is_empty() {
            let (name, value) = typed.split_once(':').unwrap_or((&typed, "false"));
            let value = parse_value(value.trim()).unwrap_or(value.trim().into());
            let edit = declare("parameters", name.trim(), value);
            self.make(Some(Proposal::new("add parameter", vec![edit])));
        }
    }

    fn turned_off(&mut self, ui: &mut Ui) {
        list::heading(ui, "Turned off");
        let (view, branch) = (self.session.view().clone(), self.preview.branch().clone());
        let clips = view
            .tracks()
            .iter()
            .flat_map(|track| track.clips().iter().map(move |clip| (track, clip)));
        let off: Vec<_> =
            clips.filter(|(track, clip)| branch.turns_off(track, clip)).take(LISTED).collect();
        if off.is_empty() {
            ui.weak("No condition turns a clip off. Right-click a clip to give it one.");
        }
        for (_, clip) in off {
            let item = Item::from(clip.id());
            let is_selected = self.lanes.selection().contains(&item);
            let line = Button::selectable(is_selected, clip.name().replace('\n', " "));
            if ui.add(line.truncate()).clicked() {
                self.select(Created { item: Some(item), element: None });
            }
            for condition in
                ancestors(&view, item).filter_map(|it| view.fields(it)?.get("if")?.spelling())
            {
                let text = RichText::new(format!("    only if {condition}")).small().weak();
                ui.add(Label::new(text).truncate());
            }
        }
    }
}
