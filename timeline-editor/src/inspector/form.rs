//! A row for each field.

use egui::{
    Align, CollapsingHeader, CursorIcon, DragValue, Label, Layout, Popup, PopupCloseBehavior,
    Response, RichText, ScrollArea, Sense, TextEdit, Ui, vec2,
};
use timeline_core::timeline::MarkerKind;
use timeline_tracks::{
    document::{Step, Value},
    edit::{Edit, Field, Item, View, format_value},
};

use super::{TypedText, shape::ValueSchema};
use crate::{
    catalog::{Catalog, animations_of},
    icon::Icon,
    items::{clip_of, track_of},
    numbers, theme, timecode,
};

/// The lanes show these, or they are of no use in an editor.
const HIDDEN: [&str; 8] =
    ["tracks", "clips", "markers", "layers", "keys", "tests", "$schema", "version"];
/// These come first, in this order: what a clip plays matters more than how it is cut.
const LEADING: [&str; 19] = [
    "name",
    "model",
    "position",
    "rotation",
    "scale",
    "camera",
    "light",
    "animator",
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
    "choices",
];
const PLACEMENT: [&str; 3] = ["position", "rotation", "scale"];
/// The maps whose keys are names that can be changed.
const NAMED: [&str; 2] = ["labels", "choices"];
const NAME_WIDTH: f32 = 92.0;
const ROW: f32 = 20.0;

/// What the text of a field stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Typing {
    Value,
    /// A `name: value` to add to the field.
    Entry,
    /// The name of the field's own key.
    Name,
}

pub(super) struct Form<'a> {
    pub catalog: Catalog<'a>,
    pub item: Item,
    pub draft: &'a mut Option<TypedText>,
    /// Typing that has given way to another field's.
    pub left: Option<TypedText>,
    pub fault: Option<&'a (Item, Field, String)>,
    /// With whether it is part of a drag.
    pub change: Option<(Field, Value, bool)>,
    pub has_let_go: bool,
    /// The `actor` or `to` of the map that is being shown. A `node` in that map is one of this actor's.
    pub actor: Option<String>,
    /// The name of the actor or the mark that it shows, in place of an item.
    pub declared: Option<&'a str>,
}

impl Form<'_> {
    pub fn fields(&mut self, ui: &mut Ui, at: &Field, value: &Value, shape: &ValueSchema) {
        for (place, element) in value.as_list().into_iter().flatten().enumerate() {
            let name = element
                .get("name")
                .and_then(Value::spelling)
                .map_or((place + 1).to_string(), str::to_owned);
            self.field(ui, &name, &at.clone().index(place), element, &shape.element());
        }
        let Some(map) = value.as_map() else { return };
        let mut keys = shape.keys();
        keys.retain(|key| map.contains_key(*key) || self.suits_marker(key));
        // A declaration has many keys that are seldom used, so those that are written come before them.
        let clip = clip_of(self.catalog.view, self.item);
        let kind = clip.and_then(|it| self.catalog.view.track(it.track())).map(|it| it.info());
        let rank = |key: &&str| match LEADING.iter().position(|it| it == key) {
            Some(place) => place,
            None => LEADING.len() + usize::from(kind.is_none_or(|it| it.media_of(key).is_none())),
        };
        let is_seldom_used = |key: &&str| {
            self.declared.is_some() && !map.contains_key(*key) && !PLACEMENT.contains(key)
        };
        keys.sort_by_key(|key| (is_seldom_used(key), rank(key)));
        let others: Vec<_> =
            map.keys().map(|key| &**key).filter(|key| !keys.contains(key)).collect();
        let is_top = *at == Field::default();
        for key in keys.into_iter().chain(others) {
            self.actor =
                map.get("actor").or(map.get("to")).and_then(Value::spelling).map(str::to_owned);
            let is_kind = key == "type" && matches!(self.item, Item::Track(_));
            if !(key == "keys" || is_top && (HIDDEN.contains(&key) || is_kind)) {
                let value = map.get(key).unwrap_or(&Value::Null);
                self.field(ui, key, &at.clone().key(key), value, &shape.key(key));
            }
        }
        if map.contains_key("keys") && !is_top {
            ui.weak("Its keys are in the lanes.");
        } else if shape.is_open() {
            let width = ui.available_width() - 22.0;
            self.text(ui, at, (Typing::Entry, String::new()), "name: value", width);
        }
    }

    /// A marker is offered only the keys of its type.
    fn suits_marker(&self, key: &str) -> bool {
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

    /// The name of what is declared at a field, as a heading that can be typed in.
    pub fn title(&mut self, ui: &mut Ui, at: &Field, name: &str) {
        ui.scope(|ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(16.0));
            self.text(ui, at, (Typing::Name, name.into()), "", ui.available_width() - 6.0);
        });
        self.fault_of(ui, at);
    }

    pub fn field(
        &mut self,
        ui: &mut Ui,
        key: &str,
        at: &Field,
        value: &Value,
        shape: &ValueSchema,
    ) {
        let name = key.replace('_', " ");
        let is_nested = value.as_map().is_some()
            || value.as_list().is_some_and(|list| list.iter().any(|it| it.as_map().is_some()));
        if is_nested {
            let is_open = self.item != Item::Sequence || self.declared.is_some() || key == "labels";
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
                let colour = if value.is_null() { theme::FAINT } else { theme::TEXT };
                let text = RichText::new(name).color(colour);
                let label = ui.allocate_ui_with_layout(
                    vec2(NAME_WIDTH, ROW),
                    Layout::left_to_right(Align::Center),
                    |ui| {
                        ui.set_min_width(NAME_WIDTH);
                        match at.steps() {
                            [Step::Key(map), _] if NAMED.contains(&&**map) => {
                                self.text(ui, at, (Typing::Name, key.into()), "", NAME_WIDTH - 4.0);
                                None
                            }
                            _ => Some(ui.add(Label::new(text).truncate().sense(Sense::DRAG))),
                        }
                    },
                );
                if let Some(label) = label.inner {
                    self.scrub(&label, at, value);
                    if !shape.help().is_empty() {
                        label.on_hover_text(shape.help().replace('`', ""));
                    }
                }
                self.value(ui, key, at, value, shape);
                if !value.is_null() {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.clear(ui, at));
                }
            });
        }
        self.fault_of(ui, at);
    }

    fn fault_of(&self, ui: &mut Ui, at: &Field) {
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

    fn value(&mut self, ui: &mut Ui, key: &str, at: &Field, value: &Value, shape: &ValueSchema) {
        let (view, width) = (self.catalog.view, ui.available_width() - 22.0);
        let numbers = value
            .as_list()
            .and_then(|list| list.iter().map(Value::as_f64).collect::<Option<Vec<_>>>());
        let is_placement =
            self.declared.is_some() && at.steps().len() == 3 && PLACEMENT[..2].contains(&key);
        let numbers = numbers.or((is_placement && value.is_null()).then(|| vec![0.0; 3]));
        if shape.is_flag() || matches!(value, Value::Bool(_)) {
            let loops = clip_of(view, self.item).is_some_and(|it| it.is_looping());
            let mut is_on =
                value.as_bool().unwrap_or(key == "loop" && loops || shape.default_word() == "true");
            if ui.checkbox(&mut is_on, "").accessible_name(at.to_string()).changed() {
                self.change = Some((at.clone(), is_on.into(), false));
            }
        } else if let Some(numbers) = numbers.filter(|it| (2..=4).contains(&it.len())) {
            let each = (width + 3.0) / numbers.len() as f32 - 3.0;
            ui.spacing_mut().button_padding.x = 2.0;
            ui.spacing_mut().interact_size.x = each;
            // A drag changes the state that it began in, which may have had no list.
            let (whole, was_written) = (at, ui.make_persistent_id(("was written", at)));
            if ui.ctx().dragged_id().is_none() && !ui.input(|it| it.pointer.any_released()) {
                ui.data_mut(|data| data.insert_temp(was_written, !value.is_null()));
            }
            let is_written = ui.data(|data| data.get_temp(was_written)).unwrap_or(true);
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
                    let (new, zero) = (numbers::rounded(number, 3), Value::from(0_i64));
                    let list = || {
                        (0..3).map(|own| if own == part { &new } else { &zero }.clone()).collect()
                    };
                    let (at, new) =
                        if is_written { (at, new.clone()) } else { (whole.clone(), list()) };
                    self.change = Some((at, new, response.dragged()));
                }
            }
        } else {
            let keywords = shape.keywords();
            let track = track_of(view, self.item);
            let has_menu = !keywords.is_empty()
                || Catalog::knows(track, key)
                || key == "hide"
                || (key == "default" && !self.choices().is_empty());
            let shown = value.spelling().map_or_else(
                || if value.is_null() { String::new() } else { format_value(value) },
                str::to_owned,
            );
            let width = width - if has_menu { 21.0 } else { 0.0 };
            self.text(ui, at, (Typing::Value, shown), &self.hint(at, shape), width);
            if key == "hide" && self.declared.is_some() {
                let button = Icon::Unfolded.button(ui, &format!("Choose {at}"), false);
                let menu =
                    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                menu.show(|ui| self.parts(ui, at, value));
            } else if has_menu {
                let button = Icon::Unfolded.button(ui, &format!("Choose {at}"), false);
                Popup::menu(&button).show(|ui| {
                    let words = match &self.actor {
                        Some(actor) if key == "node" => self.catalog.nodes_of(actor),
                        _ if key == "animator" => {
                            animations_of(view, self.declared.unwrap_or_default())
                        }
                        _ if key == "default" => self.choices(),
                        _ if keywords.is_empty() => self.catalog.names(track, key),
                        _ => keywords,
                    };
                    self.choose(ui, at, value, &words);
                });
            }
        }
    }

    /// The parts of the actor's model, each of which can be in a list or not.
    fn parts(&mut self, ui: &mut Ui, at: &Field, value: &Value) {
        let listed = if value.is_null() { &[] } else { numbers::elements(value) };
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for part in self.catalog.parts_of(self.declared.unwrap_or_default()) {
                let others = listed.iter().filter(|it| it.spelling() != Some(&part)).cloned();
                let mut is_listed = others.clone().count() < listed.len();
                if ui.checkbox(&mut is_listed, &part).changed() {
                    let list: Vec<_> =
                        others.chain(is_listed.then(|| part.as_str().into())).collect();
                    let list =
                        if list.is_empty() { Value::Null } else { list.into_iter().collect() };
                    self.change = Some((at.clone(), list, false));
                }
            }
        });
    }

    fn choices(&self) -> Vec<String> {
        let marker =
            if let Item::Marker(id) = self.item { self.catalog.view.marker(id) } else { None };
        marker.iter().flat_map(|it| it.choices()).map(|(name, _)| name.to_string()).collect()
    }

    /// What a field that is not written comes to.
    fn hint(&self, at: &Field, shape: &ValueSchema) -> String {
        match (clip_of(self.catalog.view, self.item), at.to_string().as_str()) {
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

    /// What is typed is a draft until the field loses the keyboard.
    fn text(
        &mut self,
        ui: &mut Ui,
        at: &Field,
        (typing, shown): (Typing, String),
        hint: &str,
        width: f32,
    ) {
        let name = match typing {
            Typing::Value => at.to_string(),
            Typing::Entry => format!("Add to {at}"),
            Typing::Name => format!("Rename {at}"),
        };
        let id = egui::Id::unique(("field", self.item, at, typing));
        let mut text =
            self.draft.as_ref().filter(|it| it.id == id).map_or(shown, |it| it.text.clone());
        let widget = if text.contains('\n') {
            TextEdit::multiline(&mut text).desired_rows(2)
        } else {
            TextEdit::singleline(&mut text)
        };
        let hint = RichText::new(hint).italics();
        let widget = widget.id(id).hint_text(hint).desired_width(width);
        if ui.add(widget).accessible_name(name).changed() {
            let draft = TypedText { id, item: self.item, field: at.clone(), text, typing };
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
            let number = numbers::in_unit_of(value, from + f64::from(by.x.round()) * step);
            self.change = Some((at.clone(), number, true));
        }
    }
}

/// A clip's ends and its source can be written in several ways. The one that is set displaces the others.
pub(super) fn set(view: &View, item: Item, field: &Field, value: Value) -> Vec<Edit> {
    let set = |field: Field, value| match item {
        Item::Sequence => Edit::SetDeclared { field, value },
        _ => Edit::Set { item, field, value },
    };
    let mut edits = Vec::new();
    if let Some(clip) = clip_of(view, item).filter(|_| !value.is_null()) {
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
        let removed = displaced.iter().filter(|key| written(key).is_some());
        edits.extend(removed.map(|key| set((*key).into(), Value::Null)));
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
