//! A row for each field.

use egui::{
    Align, CollapsingHeader, CursorIcon, DragValue, Label, Layout, Popup, Response, RichText,
    ScrollArea, Sense, TextEdit, Ui, vec2,
};
use timeline_core::timeline::MarkerKind;
use timeline_tracks::{
    document::Value,
    edit::{Edit, Field, Item, View, format_value},
};

use super::{Draft, shape::Shape};
use crate::{action, catalog::Catalog, icon::Icon, theme, timecode};

/// The lanes show these, or they are of no use in an editor.
const HIDDEN: [&str; 8] =
    ["tracks", "clips", "markers", "layers", "keys", "tests", "$schema", "version"];
/// These come first, in this order: what a clip plays matters more than how it is cut.
const LEADING: [&str; 11] = [
    "name",
    "animation",
    "file",
    "sequence",
    "speaker",
    "text",
    "actor",
    "target",
    "property",
    "time",
    "value",
];
const NAME_WIDTH: f32 = 92.0;
const ROW: f32 = 20.0;

pub(super) struct Form<'a> {
    pub catalog: Catalog<'a>,
    pub item: Item,
    pub draft: &'a mut Option<Draft>,
    /// Typing that has given way to another field's.
    pub left: Option<Draft>,
    pub fault: Option<&'a (Item, Field, String)>,
    /// With whether it is part of a drag.
    pub change: Option<(Field, Value, bool)>,
    pub has_let_go: bool,
    /// The actor that is named beside the field being shown, whose `node` that may be.
    pub actor: Option<String>,
}

impl Form<'_> {
    pub fn fields(&mut self, ui: &mut Ui, at: &Field, value: &Value, shape: &Shape) {
        for (place, element) in value.as_list().into_iter().flatten().enumerate() {
            let name = element
                .get("name")
                .and_then(Value::spelling)
                .map_or((place + 1).to_string(), str::to_owned);
            self.field(ui, &name, &at.clone().index(place), element, &shape.element());
        }
        let Some(map) = value.as_map() else { return };
        let mut keys = shape.keys();
        keys.retain(|key| map.contains_key(*key) || self.is_apt(key));
        keys.sort_by_key(|key| LEADING.iter().position(|it| it == key).unwrap_or(LEADING.len()));
        let others: Vec<_> =
            map.keys().map(|key| &**key).filter(|key| !keys.contains(key)).collect();
        let is_top = *at == Field::default();
        for key in keys.into_iter().chain(others) {
            self.actor =
                map.get("actor").or(map.get("to")).and_then(Value::spelling).map(str::to_owned);
            let is_kind = key == "type" && matches!(self.item, Item::Track(_));
            if !(key == "keys" || is_top && (HIDDEN.contains(&key) || is_kind)) {
                self.field(
                    ui,
                    key,
                    &at.clone().key(key),
                    map.get(key).unwrap_or(&Value::Null),
                    &shape.key(key),
                );
            }
        }
        if map.contains_key("keys") && !is_top {
            ui.weak("Its keys are in the lanes.");
        } else if shape.is_open() {
            self.text(ui, at, None, "name: value", ui.available_width() - 22.0);
        }
    }

    /// A marker is offered only the keys of its type.
    fn is_apt(&self, key: &str) -> bool {
        let Item::Marker(id) = self.item else { return true };
        let kind = self.catalog.view.marker(id).map(|marker| marker.kind());
        match key {
            "retroactive" | "on_stop" => kind == Some(MarkerKind::Signal),
            "timeout" | "choices" | "default" => kind == Some(MarkerKind::Wait),
            // A signal needs its `to` and its `type` at once, so the menu of the lanes adds jumps.
            "to" | "times" | "if" => kind == Some(MarkerKind::Jump),
            _ => true,
        }
    }

    fn field(&mut self, ui: &mut Ui, key: &str, at: &Field, value: &Value, shape: &Shape) {
        let name = key.replace('_', " ");
        let is_nested = value.as_map().is_some()
            || value.as_list().is_some_and(|list| list.iter().any(|it| it.as_map().is_some()));
        if is_nested {
            let is_open = self.item != Item::Sequence || key == "labels";
            let header = CollapsingHeader::new(if *at == Field::from(key) { &name } else { key })
                .id_salt((self.item, at))
                .default_open(is_open);
            let header = header.show(ui, |ui| self.fields(ui, at, value, shape)).header_response;
            let row = egui::Rect::from_x_y_ranges(
                ui.max_rect().right() - 18.0..=ui.max_rect().right(),
                header.rect.y_range(),
            );
            self.clear(&mut ui.new_child(egui::UiBuilder::new().id_salt(at).max_rect(row)), at);
        } else {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                let text = RichText::new(name).color(if value.is_null() {
                    theme::FAINT
                } else {
                    theme::TEXT
                });
                let label = ui.allocate_ui_with_layout(
                    vec2(NAME_WIDTH, ROW),
                    Layout::left_to_right(Align::Center),
                    |ui| {
                        ui.set_min_width(NAME_WIDTH);
                        ui.add(Label::new(text).truncate().sense(Sense::DRAG))
                    },
                );
                self.scrub(&label.inner, at, value);
                if !shape.help().is_empty() {
                    label.inner.on_hover_text(shape.help().replace('`', ""));
                }
                self.value(ui, key, at, value, shape);
                if !value.is_null() {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.clear(ui, at));
                }
            });
        }
        if let Some((.., cause)) =
            self.fault.filter(|(item, field, _)| *item == self.item && field == at)
        {
            ui.label(RichText::new(cause).color(theme::ERROR).small());
        }
    }

    fn clear(&mut self, ui: &mut Ui, at: &Field) {
        if Icon::Cross.button(ui, &format!("Remove {at}"), false).on_hover_text("Remove").clicked()
        {
            self.change = Some((at.clone(), Value::Null, false));
        }
    }

    fn value(&mut self, ui: &mut Ui, key: &str, at: &Field, value: &Value, shape: &Shape) {
        let (view, width) = (self.catalog.view, ui.available_width() - 22.0);
        let numbers = value
            .as_list()
            .and_then(|list| list.iter().map(Value::as_f64).collect::<Option<Vec<_>>>());
        if shape.is_flag() || matches!(value, Value::Bool(_)) {
            let loops = matches!(self.item, Item::Clip(id) if view.clip(id).is_some_and(|it| it.is_looping()));
            let mut is_on =
                value.as_bool().unwrap_or(key == "loop" && loops || shape.default_word() == "true");
            if ui.checkbox(&mut is_on, "").accessible_name(at.to_string()).changed() {
                self.change = Some((at.clone(), is_on.into(), false));
            }
        } else if let Some(numbers) = numbers.filter(|it| (2..=4).contains(&it.len())) {
            let each = (width + 3.0) / numbers.len() as f32 - 3.0;
            ui.spacing_mut().button_padding.x = 2.0;
            ui.spacing_mut().interact_size.x = each;
            for (part, mut number) in numbers.into_iter().enumerate() {
                let (at, speed) =
                    (at.clone().index(part), if key == "rotation" { 0.5 } else { 0.01 });
                let widget = DragValue::new(&mut number)
                    .speed(speed)
                    .max_decimals(3)
                    .update_while_editing(false);
                let response = ui.add(widget).accessible_name(at.to_string());
                self.has_let_go |= response.drag_stopped();
                if response.changed() {
                    self.change =
                        Some((at, action::number_like(&Value::Null, number), response.dragged()));
                }
            }
        } else {
            let keywords = shape.keywords();
            let track = action::track_of(view, self.item).and_then(|id| view.track(id));
            let has_menu = !keywords.is_empty() || Catalog::knows(track, key);
            let shown = value.spelling().map_or_else(
                || if value.is_null() { String::new() } else { format_value(value) },
                str::to_owned,
            );
            self.text(
                ui,
                at,
                Some(shown),
                &self.hint(at, shape),
                width - if has_menu { 21.0 } else { 0.0 },
            );
            if has_menu {
                let button = Icon::Unfolded.button(ui, &format!("Choose {at}"), false);
                Popup::menu(&button).show(|ui| {
                    let words = match &self.actor {
                        Some(actor) if key == "node" => self.catalog.nodes_of(actor),
                        _ if keywords.is_empty() => self.catalog.names(track, key),
                        _ => keywords,
                    };
                    self.choose(ui, at, value, &words);
                });
            }
        }
    }

    /// What a field that is not written comes to.
    fn hint(&self, at: &Field, shape: &Shape) -> String {
        let clip = if let Item::Clip(id) = self.item { self.catalog.view.clip(id) } else { None };
        match (clip, at.to_string().as_str()) {
            (Some(clip), "name") => clip.name().to_string(),
            (Some(clip), "start") => timecode::seconds(clip.start()),
            (Some(clip), "duration") => timecode::seconds(clip.duration()),
            (Some(clip), "end") => timecode::seconds(clip.end()),
            _ => shape.default_word().to_owned(),
        }
    }

    fn choose(&mut self, ui: &mut Ui, at: &Field, value: &Value, words: &[String]) {
        if words.is_empty() {
            ui.weak("There is nothing to choose from yet");
        }
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for word in words {
                if ui.selectable_label(value.spelling() == Some(word), word).clicked() {
                    self.change = Some((at.clone(), word.as_str().into(), false));
                }
            }
        });
    }

    /// What is typed is a draft until the field loses the keyboard. With nothing to show, it is
    /// for a new entry of a map.
    fn text(&mut self, ui: &mut Ui, at: &Field, shown: Option<String>, hint: &str, width: f32) {
        let is_entry = shown.is_none();
        let name = if is_entry { format!("Add to {at}") } else { at.to_string() };
        let shown = shown.unwrap_or_default();
        let id = egui::Id::unique(("field", self.item, at, is_entry));
        let mut text =
            self.draft.as_ref().filter(|it| it.id == id).map_or(shown, |it| it.text.clone());
        let widget = if text.contains('\n') {
            TextEdit::multiline(&mut text).desired_rows(2)
        } else {
            TextEdit::singleline(&mut text)
        };
        let hint = RichText::new(hint).italics();
        if ui
            .add(widget.id(id).hint_text(hint).desired_width(width))
            .accessible_name(name)
            .changed()
        {
            let draft = Draft { id, item: self.item, field: at.clone(), text, is_entry };
            self.left = self.draft.replace(draft).filter(|old| old.id != id).or(self.left.take());
        }
    }

    /// Dragging a number's name changes the number.
    fn scrub(&mut self, label: &Response, at: &Field, value: &Value) {
        let Value::Number(_) = value else { return };
        let label = label.clone().on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if label.drag_started() {
            label.ctx.data_mut(|data| data.insert_temp(label.id, value.as_f64().unwrap_or(0.0)));
        }
        self.has_let_go |= label.drag_stopped();
        let from: Option<f64> = label.ctx.data(|data| data.get_temp(label.id));
        if let Some((from, by)) =
            from.zip(label.total_drag_delta()).filter(|_| label.drag_delta().x != 0.0)
        {
            let step = if from.abs() >= 10.0 { 0.25 } else { 0.01 };
            self.change = Some((
                at.clone(),
                action::number_like(value, from + f64::from(by.x.round()) * step),
                true,
            ));
        }
    }
}

/// A clip's ends and its source can be written in several ways. The one that is set displaces the others.
pub(super) fn set(view: &View, item: Item, field: &Field, value: Value) -> Vec<Edit> {
    let set = |field: Field, value| Edit::Set { item, field, value };
    let mut edits = Vec::new();
    if let Item::Clip(id) = item
        && let Some(clip) = view.clip(id).filter(|_| !value.is_null())
    {
        let written = |key: &str| clip.fields().get(key).filter(|it| !it.is_null());
        let name = field.to_string();
        let displaced: &[_] = match name.as_str() {
            "file" | "sequence" => &["placeholder"],
            "start" => &["during"],
            "duration" => &["end", "during"],
            "end" => &["duration", "during"],
            "during" => &["start", "duration", "end"],
            _ => &[],
        };
        edits.extend(
            displaced
                .iter()
                .filter(|key| written(key).is_some())
                .map(|key| set((*key).into(), Value::Null)),
        );
        if let Some(other) = written("during").and_then(Value::spelling)
            && displaced.contains(&"during")
        {
            let kept = if name == "start" { "end" } else { "start" };
            edits.push(set(kept.into(), format!("{other}.{kept}").as_str().into()));
        }
    }
    edits.push(set(field.clone(), value));
    edits
}
