//! The stage from outside: looking around it, and choosing and dragging what stands on it.

use egui::{
    Align, Align2, Button, CursorIcon, Key, Layout, Modifiers, PointerButton, Pos2, Rect, Response,
    Role, Sense, Stroke, Ui, WidgetInfo, vec2,
};
use glam::Vec3;
use timeline_render::Bounds;
use timeline_tracks::{kind::ActorAsset, scene::Transform, tracks::animation::Model};

use super::{
    Request, ViewportUi, bar,
    menu::MenuTarget,
    orbit::{CameraInput, Orbit},
    overlay::{self, Pin, REACH},
    pane::Pane,
};
use crate::{Element, Tool, assets::Asset, staging::Placement, text::tag, theme};

/// A set that is put on an empty stage is brought into view if it is larger than this, in metres.
const ROOM: f32 = 8.0;
/// A larger scene is not framed whole, but around its characters and marks.
const LANDSCAPE: f32 = 40.0;

/// What a drag with the left button has hold of.
pub(super) enum Drag {
    View,
    Element {
        placement: Box<Placement>,
        /// The point by which it slides over a level plane. With `None` a handle is held.
        grip: Option<Vec3>,
        last: Transform,
    },
}

impl ViewportUi<'_> {
    pub(super) fn stage(&mut self, ui: &mut Ui, all: Rect) {
        let (mut bar, rect) = bar(ui, "stage", all);
        self.stage_bar(&mut bar);
        let response =
            ui.interact(rect, ui.make_persistent_id("stage"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Stage view"));
        self.port.is_hovered = response.contains_pointer();
        let pane = Pane { rect, eye: self.navigate(ui, &response).eye() };
        self.port.screens[1].show(
            ui,
            rect,
            self.picture,
            self.staging.preview.stage_revision(),
            pane.eye,
        );

        let pins = self.pins(&pane);
        let hovered = response.hover_pos().filter(|_| self.port.drag.is_none());
        self.overlay(ui, &pane, &pins, hovered.and_then(|at| nearest(&pins, at)));
        self.handle(ui, &response, &pane, &pins);
        if let Some(at) = response.interact_pointer_pos() {
            let spot = || self.spot(&pane, &pins, at);
            if response.secondary_clicked() {
                self.port.menu = (!self.port.has_flown).then(spot);
            } else if response.clicked() {
                let element = spot().element;
                self.port.wants_focus = response.double_clicked();
                self.requests.push(Request::Choose(element));
            }
        }
        if let Some(spot) = self.port.menu.clone() {
            response.context_menu(|ui| self.stage_menu(ui, &spot));
        }
        self.take_drop(ui, &response, &pane);
        if self.staging.cast().next().is_none() {
            let hint = "Drag a model here from Assets";
            tag(&ui.painter_at(rect), rect.center(), Align2::CENTER_CENTER, hint, theme::TEXT);
        }
    }

    fn stage_bar(&mut self, ui: &mut Ui) {
        ui.weak("Stage");
        ui.add_space(6.0);
        for (tool, key) in Tool::ALL.into_iter().zip(["W", "E", "R"]) {
            let button = ui.selectable_value(&mut self.port.tool, tool, tool.name());
            button.on_hover_text(format!("{} ({key}). Hold Ctrl to go by steps", tool.name()));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let shot = ui
                .button("New shot")
                .on_hover_text("Make a camera from this view, and cut to it (C)");
            if shot.clicked() {
                self.requests.push(Request::Make(self.staging.shot_from(&self.port.eye())));
            }
            let actor = self.port.chosen.as_ref().and_then(Element::actor);
            let key = ui.add_enabled(actor.is_some(), Button::new("Set key"));
            if key.on_hover_text("Key the chosen actor at the playhead (K)").clicked() {
                let key = actor.and_then(|actor| self.staging.set_key(actor, self.port.tool));
                self.requests.extend(key.map(Request::Make));
            }
        });
    }

    fn navigate(&mut self, ui: &Ui, response: &Response) -> Orbit {
        let (aspect, height) = (response.rect.aspect_ratio(), response.rect.height());
        let mut orbit =
            self.port.orbit.unwrap_or_else(|| Orbit::framing(self.acting_area(), aspect));
        // A set that is put on a bare stage is brought into view.
        let was_empty =
            std::mem::replace(&mut self.port.is_empty, self.staging.cast().next().is_none());
        if was_empty && self.acting_area().size() > ROOM {
            orbit.frame(self.acting_area(), aspect);
        }
        if std::mem::take(&mut self.port.wants_focus) {
            let bounds = self.port.chosen.as_ref().and_then(|it| self.bounds_of(it));
            let bounds = bounds.unwrap_or(self.acting_area());
            if bounds.size().is_normal() {
                orbit.frame(bounds, aspect);
            }
        }
        let flight = self.flight(ui, response);
        orbit.look(flight.look / height);
        orbit.fly(flight);
        match self.port.drag {
            Some(Drag::View) if ui.input(|it| it.modifiers.shift) => {
                orbit.slide(response.drag_delta() / height)
            }
            Some(Drag::View) => orbit.turn(response.drag_delta()),
            _ => {}
        }
        *self.port.orbit.insert(orbit)
    }

    pub(super) fn flight(&mut self, ui: &Ui, response: &Response) -> CameraInput {
        let flight = CameraInput::read(ui, response);
        self.port.is_button_held |= flight.is_held;
        self.port.has_flown &= !ui.input(|it| it.pointer.secondary_pressed());
        self.port.has_flown |= flight.walk != Vec3::ZERO;
        flight
    }

    /// Where the scene is played: all of it, or in a landscape, around its characters and marks.
    fn acting_area(&self) -> Bounds {
        let (staging, all) = (self.staging, self.picture.bounds());
        let is_skinned = |actor: &&ActorAsset| {
            actor.attachment::<Model>().is_some_and(|it| !it.skins().is_empty())
        };
        let cast =
            staging.cast().filter(is_skinned).filter_map(|it| staging.preview.actor_id(it.name()));
        let cast: Bounds = cast.map(|id| self.picture.bounds_of(id)).collect();
        let marks = staging.view.sequence().marks().map(|(name, _)| Element::Mark(name.into()));
        let marks = marks.filter_map(|it| staging.place_of(&it));
        let played = cast.union(Bounds::around(marks.map(|it| it.position)));
        let Bounds { min, max } =
            if played.is_empty() { Bounds::around([Vec3::ZERO]) } else { played };
        let room = Vec3::new(ROOM, 0.0, ROOM) / if played.is_empty() { 2.0 } else { 4.0 };
        if all.size() > LANDSCAPE { Bounds { min: min - room, max: max + room } } else { all }
    }

    /// An element with some room around it.
    fn bounds_of(&self, element: &Element) -> Option<Bounds> {
        let actor = element.actor().and_then(|name| self.staging.preview.actor_id(name));
        let (centre, reach) =
            match actor.map(|id| self.picture.bounds_of(id)).filter(|it| !it.is_empty()) {
                Some(bounds) => (bounds.centre(), bounds.size() * 0.5),
                None => (self.staging.place_of(element)?.position, 1.5),
            };
        Some(Bounds { min: centre - reach, max: centre + reach })
    }

    pub(super) fn spot(&self, pane: &Pane, pins: &[Pin], at: Pos2) -> MenuTarget {
        let hit = pane.hit(self.picture, at);
        let mut cast = self.staging.cast().map(|it| it.name());
        let actor = cast
            .find(|name| hit.actor.is_some() && self.staging.preview.actor_id(name) == hit.actor);
        let pin = nearest(pins, at).map(|it| it.element.clone());
        MenuTarget {
            element: pin.or(actor.map(|it| Element::Actor(it.into()))),
            ground: hit.ground,
        }
    }

    fn handle(&mut self, ui: &Ui, response: &Response, pane: &Pane, pins: &[Pin]) {
        let (tool, steps) = (self.port.tool, ui.input(|it| it.modifiers.command));
        let placement = self.port.chosen.as_ref().and_then(|it| self.staging.placement(it));
        let shown = placement
            .filter(|it| it.allows(tool) && pane.project_clear(it.shown.position).is_some())
            .map(|it| it.shown);
        self.port.handles.set_up(pane, tool, steps, ui.pixels_per_point());
        let press = ui.input(|it| it.pointer.press_origin());
        if let Some(at) = press.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            self.port.drag = Some(self.grab(pane, pins, at, shown).unwrap_or(Drag::View));
        }
        let is_sliding = matches!(self.port.drag, Some(Drag::Element { grip: Some(_), .. }));
        if let Some(shown) =
            shown.filter(|_| is_sliding || !matches!(self.port.drag, Some(Drag::Element { .. })))
        {
            let at = response.hover_pos().filter(|_| self.port.drag.is_none());
            if self.port.handles.hover(shown, at)
                || at.is_some_and(|at| nearest(pins, at).is_some())
            {
                ui.ctx().set_cursor_icon(CursorIcon::Grab);
            }
        }
        self.follow_drag(ui, pane, steps);
        if let Some(at) = shown.and_then(|it| pane.project(it.position)) {
            overlay::name(ui, at, "Handles");
            self.port.handles.paint(&ui.painter_at(pane.rect));
        }
    }

    /// A pin comes first, then a handle, then the body of the actor that is chosen.
    fn grab(
        &mut self,
        pane: &Pane,
        pins: &[Pin],
        at: Pos2,
        shown: Option<Transform>,
    ) -> Option<Drag> {
        let pin = nearest(pins, at).map(|it| it.element.clone());
        let is_handle = pin.is_none() && shown.is_some_and(|it| self.port.handles.grab(it, at));
        let element = match pin {
            Some(pin) => pin,
            None if is_handle => self.port.chosen.clone()?,
            None => self
                .spot(pane, &[], at)
                .element
                .filter(|it| self.port.chosen.as_ref() == Some(it))?,
        };
        let placement =
            self.staging.placement(&element).filter(|it| is_handle || it.allows(Tool::Move))?;
        let (last, mut grip) = (placement.shown, None);
        if !is_handle {
            // It is held at the height at which the pointer has it, so that it stays under the pointer.
            let level = pane.beside(at, last.position).y;
            grip = Some(pane.on_level(at, level).unwrap_or(pane.beside(at, last.position)));
        }
        self.requests.push(Request::Choose(Some(element)));
        Some(Drag::Element { placement: placement.into(), grip, last })
    }

    fn follow_drag(&mut self, ui: &Ui, pane: &Pane, steps: bool) {
        let Some(mut drag) = self.port.drag.take() else { return };
        if ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Escape)) {
            return self.requests.push(Request::CancelDrag);
        }
        let (at, is_held) = ui.input(|it| (it.pointer.interact_pos(), it.pointer.primary_down()));
        if let (Drag::Element { placement, grip, last }, Some(at)) = (&mut drag, at) {
            let (shown, asked) = (placement.shown, *last);
            let (name, now) = match *grip {
                None => (
                    ["move", "turn", "scale"][self.port.tool as usize],
                    self.port.handles.drag(shown, at),
                ),
                Some(grip) => {
                    let to = pane.on_level(at, grip.y).unwrap_or(pane.beside(at, grip));
                    let mut position = shown.position + (to - grip).with_y(0.0);
                    if steps {
                        position = ((position * 2.0).round() / 2.0).with_y(position.y);
                    }
                    ("move", Transform { position, ..shown })
                }
            };
            if std::mem::replace(last, now) != now {
                self.requests.push(Request::Drag(name, placement.edits(now)));
            }
            let stands = self.port.chosen.as_ref().and_then(|it| self.staging.place_of(it));
            if !is_held && stands == Some(shown) && asked.position.distance(shown.position) > 0.05 {
                self.notice = Some(
                    "A track places it at this time, so only its own position has changed".into(),
                );
            }
            let numbers = |it: Vec3| format!("{:.2}, {:.2}, {:.2}", it.x, it.y, it.z);
            let readout = match name {
                "move" => numbers(now.position),
                "turn" => {
                    format!("{:.0}°", now.rotation.angle_between(shown.rotation).to_degrees())
                }
                _ => numbers(now.scale),
            };
            let painter = ui.painter_at(pane.rect);
            tag(&painter, at + vec2(16.0, 16.0), Align2::LEFT_TOP, &readout, theme::TEXT);
        }
        if is_held {
            self.port.drag = Some(drag);
        } else {
            self.requests.push(Request::EndDrag);
        }
    }

    /// Shows what an asset that is dragged over a view would do, and does it when it is let go.
    pub(super) fn take_drop(&mut self, ui: &Ui, response: &Response, pane: &Pane) {
        let (Some(asset), Some(at)) =
            (response.dnd_hover_payload::<Asset>(), ui.ctx().pointer_interact_pos())
        else {
            return;
        };
        let (spot, painter) = (self.spot(pane, &[], at), ui.painter_at(pane.rect));
        let actor = spot.element.as_ref().and_then(Element::declaration).map(|(_, name)| name);
        let drop = asset.on_stage(self.staging, spot.ground, actor);
        for way in [Vec3::X, Vec3::Z].map(|it| it * 14.0 * pane.units_per_point(spot.ground)) {
            let ends = [spot.ground - way, spot.ground + way];
            pane.line(&painter, ends, Stroke::new(2.0, theme::ACCENT));
        }
        let words = drop.as_ref().map_or_else(|why| *why, |it| it.name);
        tag(&painter, at + vec2(18.0, 34.0), Align2::LEFT_TOP, words, theme::ACCENT);
        if response.dnd_release_payload::<Asset>().is_some() {
            match drop {
                Ok(proposal) => self.requests.push(Request::Make(proposal)),
                Err(why) => self.notice = Some(format!("Not done: {why}")),
            }
        }
    }
}

fn nearest(pins: &[Pin], at: Pos2) -> Option<&Pin> {
    let near = pins.iter().rev().filter(|it| it.at.distance(at) <= REACH);
    near.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
}
