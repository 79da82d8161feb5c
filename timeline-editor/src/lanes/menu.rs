//! The menus of the right button, and of the + above the tracks.

use egui::{ScrollArea, Ui};
use timeline_core::curve::Ease;
use timeline_tracks::{
    document::Value,
    edit::{Edge, Edit, Field, Item, TrackId, TrackView},
    kind::{Media, Subject},
};

use super::{LanesUi, Request};
use crate::{
    action::{self, Action},
    catalog::MenuEntry,
    items::{start_of, track_of},
    numbers,
    proposal::Proposal,
};

impl LanesUi<'_> {
    fn actions(&mut self, ui: &mut Ui, actions: &[Action]) {
        for action in actions {
            if ui.button(action.name()).clicked() {
                self.request = Some(Request::Action(*action));
            }
        }
    }

    fn edit(&mut self, edit: Edit) {
        self.request = Some(Request::Edit(edit));
    }

    fn shape(&mut self, item: Item, fields: &[(&str, Value)]) {
        let edits = fields.iter().map(|(key, value)| Edit::Set {
            item,
            field: (*key).into(),
            value: value.clone(),
        });
        self.request = Some(Request::Make(Proposal::new("shape curve", edits.collect())));
    }

    /// Gives a condition to an item, and to all that is selected with it.
    fn condition_menu(&mut self, ui: &mut Ui, item: Item) {
        let conditions = self.catalog.conditions().into_iter();
        let mut offers: Vec<MenuEntry> =
            conditions.map(|it| (it.clone(), it.as_str().into())).collect();
        if self.view.fields(item).is_some_and(|it| it.get("if").is_some()) {
            offers.push(("always".into(), Value::Null));
        }
        if !offers.is_empty()
            && let Some((_, value)) = submenu(ui, "Only if", || offers)
        {
            let items = self.lanes.selection.iter().filter(|it| !matches!(it, Item::Key(_)));
            let edits =
                items.map(|&item| Edit::Set { item, field: "if".into(), value: value.clone() });
            self.request = Some(Request::Make(Proposal::new("set condition", edits.collect())));
        }
    }

    pub(super) fn item_menu(&mut self, ui: &mut Ui, item: Item) {
        if let Item::Key(_) = item {
            let eases = || Ease::names().map(|name| (name.clone(), name.as_str().into())).collect();
            if let Some((_, value)) = submenu(ui, "Ease", eases) {
                self.shape(item, &[("out_tangent", Value::Null), ("ease", value)]);
            }
            for (words, slope) in
                [("Flat tangents", Value::from(0_i64)), ("No tangents", Value::Null)]
            {
                if ui.button(words).clicked() {
                    let fields = [
                        ("ease", Value::Null),
                        ("in_tangent", slope.clone()),
                        ("out_tangent", slope),
                    ];
                    self.shape(item, &fields);
                }
            }
        } else {
            self.actions(ui, &[Action::Cut, Action::Copy, Action::Duplicate]);
            self.condition_menu(ui, item);
        }
        if let Item::Clip(_) = item {
            ui.separator();
            self.actions(ui, &[Action::Split, Action::Trim(Edge::Start), Action::Trim(Edge::End)]);
            ui.separator();
            self.actions(ui, &[Action::RippleDelete]);
        }
        self.actions(ui, &[Action::Delete]);
    }

    /// For an empty part of a lane, whose track the click has selected.
    pub(super) fn lane_menu(&mut self, ui: &mut Ui) {
        match self.lanes.selection.first().and_then(|it| track_of(self.view, *it)) {
            Some(track) => self.contents_menu(ui, track),
            None => self.add_menu(ui, None),
        }
    }

    pub(super) fn track_menu(&mut self, ui: &mut Ui, track: &TrackView) {
        self.lanes.menu_time = self.playhead;
        self.contents_menu(ui, track);
        ui.separator();
        self.condition_menu(ui, track.id().into());
        self.actions(ui, &[Action::Mute, Action::Delete]);
    }

    fn contents_menu(&mut self, ui: &mut Ui, track: &TrackView) {
        let (id, time, catalog) = (track.id(), self.lanes.menu_time, self.catalog);
        if track.is_group() {
            return self.add_menu(ui, Some(id));
        }
        if track.takes_clips() && track.fields().get("keys").is_none() {
            let is_plain =
                matches!(track.info().plays(), None | Some((_, Media::Text | Media::Value)));
            let offer = if is_plain {
                ui.button("Add a clip").clicked().then(|| catalog.clips(track).pop()).flatten()
            } else {
                submenu(ui, "Add a clip", || catalog.clips(track))
            };
            if let Some((_, fields)) = offer {
                let other = fields.get("during").and_then(Value::spelling);
                let start = other.and_then(|id| start_of(self.view, id));
                self.edit(Edit::AddClip { track: id, start: start.unwrap_or(time), fields });
            }
        }
        let keys = self
            .view
            .curves_of(id.into())
            .filter_map(|curve| Some((curve.field(), action::key_at(curve, time)?)));
        for (field, key) in keys.collect::<Vec<_>>() {
            let field = field.to_string();
            let of = if field == "keys" {
                String::new()
            } else {
                format!(" to the {}", field.trim_end_matches(".keys"))
            };
            if ui.button(format!("Add a key{of}")).clicked() {
                self.edit(key);
            }
        }
        let markers = || {
            let kinds = [("signal", None), ("wait", None), ("jump", Some(("to", "end")))];
            let offers = kinds.map(|(kind, more)| {
                let fields = [("type", kind), ("name", kind)].into_iter().chain(more);
                (kind.to_owned(), fields.map(|(key, word)| (key, Value::from(word))).collect())
            });
            offers
                .into_iter()
                .chain([("choice".into(), action::choice(catalog.view, time))])
                .collect()
        };
        if let Some((_, fields)) = submenu(ui, Action::AddMarker.name(), markers) {
            self.edit(Edit::AddMarker { track: id, time, fields });
        }
        for &(field, default) in track.info().keyed() {
            let value = track.fields().get(field).cloned().unwrap_or(numbers::rounded(default, 3));
            if value.as_map().is_none() && ui.button(format!("Key the {field}")).clicked() {
                self.edit(Edit::SetKey { item: id.into(), field: field.into(), time, value });
            }
        }
        if track.takes_tracks() && ui.button("Add a layer").clicked() {
            let fields = Value::from_iter([("name", Value::from("layer"))]);
            self.edit(Edit::AddTrack { parent: Some(id), index: usize::MAX, fields });
        }
        if !self.lanes.clipboard.is_empty() {
            self.actions(ui, &[Action::Paste]);
        }
    }

    pub(super) fn add_menu(&mut self, ui: &mut Ui, parent: Option<TrackId>) {
        let catalog = self.catalog;
        let registry = self.view.sequence().registry();
        for kind in registry.kind_names() {
            let title = format!("{kind} track");
            let offer = if registry.kind_info(kind).subject() != Subject::None {
                submenu(ui, &title, || catalog.tracks(kind))
            } else {
                ui.button(title).clicked().then(|| catalog.tracks(kind).pop()).flatten()
            };
            if let Some((_, fields)) = offer {
                self.edit(Edit::AddTrack { parent, index: usize::MAX, fields });
            }
        }
        ui.separator();
        if let Some((stem, value)) = submenu(ui, "actor", || catalog.new_actors()) {
            let name = action::unused(&stem, |name| self.view.sequence().actor(name).is_some());
            let field = Field::from("actors").key(&name);
            self.edit(Edit::Set { item: Item::Sequence, field, value });
        }
    }
}

/// Lists the offers only while it is open. Returns the one that was clicked.
fn submenu(ui: &mut Ui, title: &str, offers: impl FnOnce() -> Vec<MenuEntry>) -> Option<MenuEntry> {
    let list = |ui: &mut Ui| {
        let (mut chosen, offers) = (None, offers());
        if offers.is_empty() {
            ui.weak("There is nothing to choose from yet");
        }
        for offer in offers {
            if ui.button(&offer.0).clicked() {
                chosen = Some(offer);
            }
        }
        chosen
    };
    ui.menu_button(title, |ui| ScrollArea::vertical().max_height(360.0).show(ui, list).inner)
        .inner?
}
