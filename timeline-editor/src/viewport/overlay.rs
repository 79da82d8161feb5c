//! What is drawn over the stage: cameras, lights, marks, paths, and the box of what is chosen.

use egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};
use glam::{Quat, Vec3};
use timeline_render::Viewpoint;
use timeline_tracks::{document::Step, scene::Transform};

use super::{
    ViewportUi,
    pane::{Pane, spread},
};
use crate::{
    Element,
    staging::{Mount, Role},
    text::tag,
    theme,
};

/// How near the pointer must be to a pin, in points.
pub(super) const REACH: f32 = 10.0;
/// The most actors that screen readers are told of.
const NAMED: usize = 200;

/// The symbol for a camera, a light, a mark or a point, none of which has meshes.
pub(super) struct Pin {
    pub element: Element,
    pub at: Pos2,
    place: Transform,
    name: String,
}

impl ViewportUi<'_> {
    pub(super) fn pins(&self, pane: &Pane) -> Vec<Pin> {
        let (staging, mut all) = (self.staging, Vec::new());
        for (name, _) in staging.view.sequence().marks() {
            all.push((Element::Mark(name.into()), name.to_owned()));
        }
        for actor in staging.cast().filter(|it| Role::of(it) != Role::Figure) {
            // Such a camera is nowhere until it is live.
            if !matches!(staging.mount(actor.name()), Mount::Frames | Mount::Follows) {
                all.push((Element::Actor(actor.name().into()), actor.name().to_owned()));
            }
        }
        if let Some(Element::Actor(name) | Element::Aim(name)) = &self.port.chosen {
            all.push((Element::Aim(name.clone()), "look at".into()));
        }
        for (point, _) in self.clips.iter().flat_map(|clip| staging.points(clip)) {
            let Element::Point(_, field) = &point else { continue };
            let name = match field.steps() {
                [Step::Key(list), Step::Index(place)] => format!("{list} {}", place + 1),
                _ => field.to_string(),
            };
            all.push((point, name));
        }
        let pins = all.into_iter().filter_map(|(element, name)| {
            let place = staging.place_of(&element)?;
            let at = pane.project_clear(place.position).filter(|it| pane.rect.contains(*it))?;
            Some(Pin { element, at, place, name })
        });
        pins.collect()
    }

    pub(super) fn overlay(&self, ui: &Ui, pane: &Pane, pins: &[Pin], hovered: Option<&Pin>) {
        let painter = &ui.painter_at(pane.rect);
        for (_, path) in &self.port.paths {
            for stroke in
                [Stroke::new(4.0, Color32::from_black_alpha(110)), Stroke::new(2.0, theme::PATH)]
            {
                path.windows(2).for_each(|leg| pane.line(painter, [leg[0], leg[1]], stroke));
            }
        }
        if self.picture.camera.is_some() {
            self.frustum(painter, pane, &self.picture.viewpoint, theme::LIVE);
        }
        self.figures(ui, pane);
        let mut taken: Vec<Rect> = Vec::new();
        for pin in pins.iter().rev() {
            let is_lit = self.port.chosen.as_ref() == Some(&pin.element)
                || hovered.is_some_and(|it| it.element == pin.element);
            let (sort, colour) = self.pin(painter, pane, pin, is_lit);
            name(ui, pin.at, &format!("{sort} {}", pin.name));
            let above = pin.at - vec2(0.0, 13.0);
            let room = Rect::from_center_size(above, vec2(7.0 * pin.name.len() as f32, 16.0));
            let is_wanted = !matches!(pin.element, Element::Point(..))
                && taken.iter().all(|it| !it.intersects(room));
            if is_lit || is_wanted {
                taken.push(tag(painter, above, Align2::CENTER_BOTTOM, &pin.name, colour));
            }
        }
    }

    /// Draws a pin. Returns what sort it is, and its colour.
    fn pin(
        &self,
        painter: &Painter,
        pane: &Pane,
        pin: &Pin,
        is_lit: bool,
    ) -> (&'static str, Color32) {
        let Pin { at, place, .. } = *pin;
        let (sort, colour) = match &pin.element {
            Element::Mark(_) => ("Mark", theme::WARNING),
            Element::Actor(name) if self.staging.role(name) == Some(Role::Light) => {
                ("Light", theme::LIGHT)
            }
            Element::Actor(name) if self.staging.preview.actor_id(name) == self.picture.camera => {
                ("Camera", theme::LIVE)
            }
            Element::Actor(_) => ("Camera", theme::FAINT),
            _ => ("Point", theme::PATH),
        };
        let (fill, edge) =
            (if is_lit { Color32::WHITE } else { colour }, Stroke::new(1.0, theme::LINE));
        let (stroke, size) = (Stroke::new(1.6, fill), pane.units_per_point(place.position));
        let spoke = |way: Vec3| {
            let tip = place.position + place.rotation * way * size;
            pane.line(painter, [place.position, tip], stroke)
        };
        match sort {
            "Mark" => {
                let rim = |step: u8| {
                    let turn = Quat::from_rotation_y(f32::from(step) * std::f32::consts::FRAC_PI_8);
                    place.position + turn * Vec3::X * 12.0 * size
                };
                (0..16).for_each(|step| pane.line(painter, [rim(step), rim(step + 1)], stroke));
                spoke(Vec3::Z * 22.0);
                painter.circle(at, 3.0, fill, edge);
            }
            "Light" => {
                for way in (0..8_u8)
                    .map(|step| egui::Vec2::angled(f32::from(step) * std::f32::consts::FRAC_PI_4))
                {
                    painter.line_segment([at + way * 6.5, at + way * 10.0], stroke);
                }
                painter.circle(at, 4.5, fill, edge);
                (place.rotation != Quat::IDENTITY).then(|| spoke(Vec3::NEG_Z * 40.0));
            }
            "Camera" => {
                let is_free =
                    pin.element.actor().is_some_and(|it| self.staging.mount(it) == Mount::Free);
                is_free.then(|| spoke(Vec3::NEG_Z * 30.0));
                let lens = [(2.0, 0.0), (9.0, -4.5), (9.0, 4.5)].map(|(x, y)| at + vec2(x, y));
                painter.add(Shape::convex_polygon(lens.to_vec(), fill, edge));
                let body = Rect::from_center_size(at - vec2(2.0, 0.0), vec2(12.0, 10.0));
                painter.rect(body, 2.0, fill, edge, egui::StrokeKind::Outside);
            }
            _ => {
                let foot = Stroke::new(1.0, fill.gamma_multiply(0.5));
                pane.line(painter, [place.position, place.position.with_y(0.0)], foot);
                painter.circle(at, 5.0, fill, edge);
            }
        }
        (sort, colour)
    }

    fn frustum(&self, painter: &Painter, pane: &Pane, eye: &Viewpoint, colour: Color32) {
        let depth = 46.0 * pane.units_per_point(eye.position);
        if pane.project_clear(eye.position).is_none() {
            return;
        }
        let corners = [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)].map(|(x, y)| {
            let local = Vec3::new(x * self.staging.aspect() * spread(eye), y * spread(eye), -1.0);
            eye.position + eye.rotation * local * depth
        });
        for (index, corner) in corners.into_iter().enumerate() {
            for other in [eye.position, corners[(index + 1) % 4]] {
                pane.line(painter, [corner, other], Stroke::new(1.3, colour));
            }
        }
    }

    /// Names the actors that have meshes, and puts brackets around the one in focus.
    fn figures(&self, ui: &Ui, pane: &Pane) {
        let painter = &ui.painter_at(pane.rect);
        for (place, actor) in self.staging.cast().map(|it| it.name()).enumerate() {
            let is_wanted = place < NAMED || self.focus == Some(actor);
            let id = self.staging.preview.actor_id(actor).filter(|_| is_wanted);
            let Some(bounds) = id.map(|id| self.picture.bounds_of(id)).filter(|it| !it.is_empty())
            else {
                continue;
            };
            let stands =
                self.staging.actor(actor).map_or(bounds.centre(), |it| it.placement().position);
            if let Some(at) =
                pane.project(stands.with_y(bounds.centre().y)).filter(|it| pane.rect.contains(*it))
            {
                name(ui, at, &format!("Actor {actor}"));
            }
            if self.focus != Some(actor) {
                continue;
            }
            let corners = bounds.corners();
            for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
                let ends = [corners[corner], corners[corner].lerp(corners[corner ^ axis], 0.18)];
                pane.line(painter, ends, Stroke::new(1.3, Color32::from_white_alpha(200)));
            }
            if let Some(top) = pane.project(bounds.centre().with_y(bounds.max.y)) {
                tag(painter, top - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, actor, theme::TEXT);
            }
        }
    }
}

/// Tells screen readers and tests what is at a point.
pub(super) fn name(ui: &Ui, at: Pos2, name: &str) {
    let id = ui.make_persistent_id(("token", name, at.x.to_bits(), at.y.to_bits()));
    let response = ui.interact(Rect::from_center_size(at, vec2(REACH, REACH)), id, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, name));
}
