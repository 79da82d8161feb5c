//! The scene through the live camera, with its guides, its fade and its subtitles.

use std::time::Duration;

use egui::{
    Align, Align2, Color32, FontId, Key, Label, Layout, Modifiers, Painter, PointerButton, Rect,
    Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use timeline_render::{Caption, Viewpoint};
use timeline_tracks::tracks::camera::CameraDriver;

use super::{Request, ViewportUi, bar, flying::CameraMove, pane::Pane};
use crate::{Element, staging::Mount, text::tag, theme};

/// How long the wheel must rest for its gesture to end.
const REST: Duration = Duration::from_millis(400);
/// The shares of the picture's sides that are safe for action, and for titles.
const SAFE_AREAS: [f32; 2] = [0.93, 0.9];

impl ViewportUi<'_> {
    pub(super) fn shot(&mut self, ui: &mut Ui, all: Rect) {
        let (staging, picture) = (self.staging, self.picture);
        let mut names = staging.view.sequence().actors().map(|it| it.name());
        let live = names
            .find(|it| picture.camera.is_some() && staging.preview.actor_id(it) == picture.camera);
        let (mut bar, room) = bar(ui, "shot", all);
        let width = room.width().min(room.height() * staging.aspect());
        let rect = Rect::from_center_size(room.center(), vec2(width, width / staging.aspect()));
        // A camera that is blending in from the game's view could not be framed by what is seen.
        let view = staging.preview.stage().driver::<CameraDriver>().and_then(CameraDriver::view);
        let blended = view.filter(|it| it.weight() < 1.0);
        let is_handled = self.port.flying.is_some()
            || (ui.rect_contains_pointer(rect) && !staging.preview.is_playing());
        let eye = blended.filter(|_| is_handled).map_or(picture.viewpoint, Viewpoint::from);
        bar.weak("Shot");
        bar.add_space(6.0);
        bar.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let guides = ui.selectable_label(!self.port.hides_guides, "Guides");
            self.port.hides_guides ^= guides.on_hover_text("Thirds and safe areas (G)").clicked();
            let share = match blended {
                None => String::new(),
                Some(_) if is_handled => " · its own view".into(),
                Some(it) => format!(" · {:.0}% blended in", it.weight() * 100.0),
            };
            let words =
                live.map_or("no camera".into(), |it| format!("{it} · {:.0}°{share}", eye.fov));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(words).truncate())
            });
        });

        let (pane, painter) = (Pane { rect, eye }, &ui.painter_at(rect));
        self.port.screens[0].show(ui, rect, picture, staging.preview.stage_revision(), pane.eye);
        painter.rect_filled(rect, 0.0, Color32::BLACK.gamma_multiply(picture.fade));
        if live.is_none() {
            painter.rect_filled(rect, 0.0, Color32::from_black_alpha(120));
            let hint = "No camera here. New shot makes one from the stage's view.";
            tag(painter, rect.center(), Align2::CENTER_CENTER, hint, theme::TEXT);
        } else if !self.port.hides_guides {
            guides(painter, rect);
        }
        subtitles(painter, rect, &picture.captions);

        let response = ui.interact(rect, ui.make_persistent_id("shot"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Shot view"));
        // A nested sequence's own camera is edited in that sequence.
        let own = live.filter(|it| staging.view.declaration("actors", it).is_some());
        self.fly(ui, &response, own);
        if let Some(camera) =
            own.filter(|_| response.contains_pointer() && room.bottom() - rect.bottom() > 24.0)
        {
            let hint = match staging.mount(camera) {
                Mount::Frames => "Drag the subject · right-drag round it · wheel for the size",
                Mount::Free => "Drag to aim · right button and WASD to fly · Ctrl+wheel to zoom",
                _ => "Drag the subject · right-drag round it · wheel to dolly",
            };
            let at = rect.center_bottom() + vec2(0.0, 6.0);
            let font = FontId::proportional(11.5);
            ui.painter_at(room).text(at, Align2::CENTER_TOP, hint, font, theme::FAINT);
        }
        if let Some(at) = response.interact_pointer_pos() {
            if response.secondary_clicked() {
                self.port.menu = (!self.port.has_flown).then(|| self.spot(&pane, &[], at));
            } else if response.clicked() {
                let element = self.spot(&pane, &[], at).element;
                self.requests
                    .push(Request::Choose(element.or(own.map(|it| Element::Actor(it.into())))));
            }
        }
        if let Some(spot) = self.port.menu.clone() {
            response.context_menu(|ui| self.shot_menu(ui, &spot, own));
        }
        self.take_drop(ui, &response, &pane);
    }

    fn fly(&mut self, ui: &Ui, response: &Response, camera: Option<&str>) {
        let (mut flight, now) = (self.flight(ui, response), ui.input(|it| it.time));
        let mut drag = if response.dragged_by(PointerButton::Primary) {
            response.drag_delta()
        } else {
            Vec2::ZERO
        };
        if response.drag_started_by(PointerButton::Primary) {
            drag = response.total_drag_delta().unwrap_or(drag);
        }
        if ui.input(|it| it.modifiers.shift) {
            flight.slide += std::mem::take(&mut drag) / response.rect.height();
        }
        let zoom = if response.contains_pointer() { ui.input(|it| it.zoom_delta()) } else { 1.0 };
        let is_moving = !flight.is_still() || drag != Vec2::ZERO || zoom != 1.0;
        if let Some(camera) = camera.filter(|_| is_moving && self.port.flying.is_none()) {
            self.port.flying = CameraMove::new(self.staging, camera);
            self.requests
                .extend([Request::EndDrag, Request::Choose(Some(Element::Actor(camera.into())))]);
        }
        let Some(mut flying) = self.port.flying.take() else { return };
        if ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Escape)) {
            ui.ctx().stop_dragging();
            return self.requests.push(Request::CancelDrag);
        }
        let was_held = std::mem::replace(&mut flying.is_held, response.dragged() || flight.is_held);
        if is_moving {
            flying.follow(flight, drag, zoom, response.rect.size());
            flying.moved = now;
            self.requests.push(Request::Drag("move camera", flying.edits(self.staging)));
        }
        let is_resting = was_held
            || now - flying.moved > REST.as_secs_f64()
            || ui.input(|it| it.pointer.any_down());
        if flying.is_held || !is_resting {
            ui.ctx().request_repaint_after(REST / 2);
            self.port.flying = Some(flying);
        } else {
            self.requests.push(Request::EndDrag);
        }
    }
}

fn guides(painter: &Painter, rect: Rect) {
    let stroke = Stroke::new(1.0, Color32::from_white_alpha(70));
    for third in [1.0 / 3.0, 2.0 / 3.0] {
        let at = rect.lerp_inside(Vec2::splat(third));
        painter.vline(at.x, rect.y_range(), stroke);
        painter.hline(rect.x_range(), at.y, stroke);
    }
    for (share, alpha) in SAFE_AREAS.into_iter().zip([0.55, 0.3]) {
        let stroke = Stroke::new(1.0, theme::WARNING.gamma_multiply(alpha));
        painter.rect_stroke(rect.scale_from_center(share), 0.0, stroke, StrokeKind::Inside);
    }
}

fn subtitles(painter: &Painter, frame: Rect, captions: &[Caption]) {
    let font = FontId::proportional((frame.height() / 22.0).clamp(12.0, 26.0).round());
    let mut bottom = frame.bottom() - frame.height() * 0.07;
    for line in captions.iter().rev() {
        let text =
            painter.layout(line.spoken(), font.clone(), Color32::WHITE, frame.width() * 0.85);
        let rect = Align2::CENTER_BOTTOM.anchor_size(pos2(frame.center().x, bottom), text.size());
        painter.rect_filled(rect.expand2(vec2(8.0, 3.0)), 4.0, Color32::from_black_alpha(170));
        painter.galley(rect.min, text, Color32::WHITE);
        bottom = rect.top() - 9.0;
    }
}
