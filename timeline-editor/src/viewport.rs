//! The stage as the camera sees it, and from outside.

mod canvas;
mod figure;
mod orbit;

use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Rect, Role, Sense, Stroke, Ui, WidgetInfo,
    pos2, vec2,
};
use glam::Vec3;
use timeline_tracks::{
    kind::ActorAsset,
    scene::Actor,
    tracks::{
        camera::{Camera, CameraDriver, CameraView},
        subtitle::SubtitleDriver,
    },
};

use crate::{Preview, theme};
use canvas::{Canvas, Eye};
use figure::Figures;
use orbit::Orbit;

/// The shape of the shot.
const ASPECT: f32 = 16.0 / 9.0;

/// Which views a [`Viewport`] shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Views {
    /// Side by side. A sequence without a camera has only the stage.
    #[default]
    Both,
    /// Through the sequence's camera, with its subtitles and its fade.
    Shot,
    /// From a camera that the user moves, with the sequence's cameras in view.
    Stage,
}

/// Draws the actors of a [`Preview`] as skeletons and blocks.
#[derive(Default)]
pub struct Viewport {
    /// Which views it shows.
    pub views: Views,
    /// `None` until the user moves it; until then it keeps every actor in view.
    orbit: Option<Orbit>,
    /// The side that the first camera began on, which is the side that the scene is played to.
    front: Option<f32>,
    figures: Figures,
}

impl Viewport {
    /// Fills the space that is left in `ui`. The actor named `chosen` is marked.
    pub fn show(&mut self, ui: &mut Ui, preview: &Preview, chosen: Option<&str>) {
        let (all, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        ui.painter().rect_filled(all, 0.0, theme::LINE);
        let has_camera = preview.sequence().actors().any(|it| it.attachment::<Camera>().is_some());
        let (shot, stage) = match self.views {
            Views::Both if has_camera => {
                let split = all.left() + (all.height() * ASPECT).min(all.width() * 0.6);
                (Some(all.with_max_x(split)), Some(all.with_min_x(split + 2.0)))
            }
            Views::Shot => (Some(all), None),
            _ => (None, Some(all)),
        };
        let cast = cast(preview);
        let bounds = self.figures.bounds(&cast);
        if self.front.is_none()
            && let Some(lens) = cast.iter().find(|member| member.is_lens)
        {
            let out = lens.actor.placement().position - bounds[0].midpoint(bounds[1]);
            self.front = Some(out.x.atan2(out.z));
        }
        if let Some(rect) = shot.filter(Rect::is_positive) {
            let width = rect.width().min(rect.height() * ASPECT);
            let frame = Rect::from_center_size(rect.center(), vec2(width, width / ASPECT));
            self.shot(&ui.painter_at(frame), frame, preview, &cast, bounds);
        }
        let Some(rect) = stage.filter(Rect::is_positive) else { return };
        let response = ui.interact(rect, ui.make_persistent_id("stage"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Stage view"));
        let mut orbit = self.orbit.unwrap_or(Orbit::framing(
            bounds,
            self.front.unwrap_or(0.0),
            rect.aspect_ratio(),
        ));
        let before = orbit;
        if response.dragged_by(PointerButton::Primary) && !ui.input(|it| it.modifiers.shift) {
            orbit.turn(response.drag_delta());
        } else if response.dragged() {
            orbit.slide(response.drag_delta() / rect.height());
        }
        if response.hovered() {
            orbit.approach(
                ui.input(|it| it.zoom_delta() * (it.smooth_scroll_delta().y / 400.).exp()),
            );
        }
        if response.double_clicked() {
            self.orbit = None;
        } else if orbit != before {
            self.orbit = Some(orbit);
        }
        let painter = ui.painter_at(rect);
        self.stage(&painter, Canvas::new(rect, orbit.eye()), preview, &cast, chosen);
        let hint = "Stage · drag to orbit, shift-drag to pan, double-click to frame";
        badge(&painter, rect, if response.hovered() { hint } else { "Stage" });
    }

    fn shot(
        &mut self,
        painter: &Painter,
        frame: Rect,
        preview: &Preview,
        cast: &[Member],
        bounds: [Vec3; 2],
    ) {
        // It stands for the game's camera, which the sequence's is blended with.
        let game = Orbit::framing(bounds, self.front.unwrap_or(0.0), ASPECT).eye();
        let view = view(preview);
        let eye = view.map_or(game, |view| game.mix(&Eye::of(view), view.weight()));
        let mut canvas = Canvas::new(frame, eye);
        canvas.ground(painter, self.figures.tile(cast));
        for member in cast.iter().filter(|member| !member.is_lens) {
            self.figures.draw(member, &mut canvas);
        }
        canvas.finish(painter);

        let own =
            preview.stage().player(preview.id()).ok().and_then(|it| it.actor(ActorAsset::OWN));
        let fade = own.and_then(|own| preview.stage().scene().get(own)?.number("fade"));
        painter.rect_filled(
            frame,
            0.0,
            Color32::BLACK.gamma_multiply(fade.unwrap_or(0.0).clamp(0.0, 1.0)),
        );
        subtitles(painter, frame, preview);
        let caption = view.map_or("Shot · the game's camera".to_owned(), |view| {
            let name = preview.stage().scene().get(view.actor()).map_or("", Actor::name);
            let share = match view.weight() {
                1.0.. => String::new(),
                weight => format!(" · {:.0}% over the game's camera", weight * 100.0),
            };
            format!("Shot · {name} · {:.0}°{share}", view.lens().fov)
        });
        badge(painter, frame, &caption);
    }

    fn stage(
        &mut self,
        painter: &Painter,
        mut canvas: Canvas,
        preview: &Preview,
        cast: &[Member],
        chosen: Option<&str>,
    ) {
        let tile = self.figures.tile(cast);
        canvas.ground(painter, tile);
        let live = view(preview);
        let mut names = Vec::new();
        for member in cast {
            let name = member.actor.name();
            let position = member.actor.placement().position;
            if member.is_lens {
                let is_live = live
                    .is_some_and(|view| Some(view.actor()) == preview.stage().scene().find(name));
                let colour = if is_live { theme::LIVE } else { theme::FAINT };
                canvas.limb([position; 2], [tile * 0.06; 2], colour);
                names.push((position + Vec3::Y * tile * 0.12, name, colour));
            } else {
                let top = self.figures.draw(member, &mut canvas);
                if member.is_model || chosen == Some(name) {
                    names.push((top + Vec3::Y * tile * 0.2, name, member.colour));
                }
            }
        }
        if let Some(view) = live {
            canvas.frustum(&Eye::of(view), ASPECT, tile * 0.6, theme::LIVE);
        }
        canvas.finish(painter);
        let mut taken: Vec<Rect> = Vec::new();
        names.sort_by_key(|(_, name, _)| chosen != Some(name));
        for (position, name, colour) in names {
            let Some(at) = canvas.project(position) else { continue };
            let colour = colour.lerp_to_gamma(Color32::WHITE, 0.4);
            let text = painter.layout_no_wrap(name.to_owned(), FontId::proportional(11.5), colour);
            let rect = Align2::CENTER_BOTTOM.anchor_size(at, text.size());
            if taken.iter().all(|other| !other.intersects(rect)) {
                let back = if chosen == Some(name) {
                    theme::CHOSEN
                } else {
                    Color32::from_black_alpha(110)
                };
                painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 3.0, back);
                painter.galley(rect.min, text, colour);
                taken.push(rect);
            }
        }
    }
}

/// An actor that is there to be seen.
#[derive(Clone, Copy)]
struct Member<'a> {
    actor: &'a Actor,
    colour: Color32,
    is_model: bool,
    is_lens: bool,
}

fn cast(preview: &Preview) -> Vec<Member<'_>> {
    let Ok(player) = preview.stage().player(preview.id()) else { return Vec::new() };
    let assets = preview.sequence().actors().filter(|asset| !asset.is_own());
    let members = assets.enumerate().filter_map(|(place, asset)| {
        let actor = preview.stage().scene().get(player.actor(asset.name())?)?;
        actor.is_active().then(|| Member {
            actor,
            colour: figure::colour(actor, place),
            is_model: asset.attachment::<timeline_tracks::tracks::animation::Model>().is_some(),
            is_lens: asset.attachment::<Camera>().is_some() && actor.rig().nodes().len() <= 1,
        })
    });
    members.collect()
}

fn view(preview: &Preview) -> Option<&CameraView> {
    preview.stage().driver::<CameraDriver>()?.view()
}

fn subtitles(painter: &Painter, frame: Rect, preview: &Preview) {
    let Some(driver) = preview.stage().driver::<SubtitleDriver>() else { return };
    let font = FontId::proportional((frame.height() / 22.0).clamp(12.0, 26.0).round());
    let mut bottom = frame.bottom() - frame.height() * 0.06;
    for line in driver.subtitles().iter().rev() {
        let words = match line.speaker() {
            Some(speaker) => format!("{speaker}: {}", line.text()),
            None => line.text().to_owned(),
        };
        let text = painter.layout(words, font.clone(), Color32::WHITE, frame.width() * 0.85);
        let rect = Align2::CENTER_BOTTOM.anchor_size(pos2(frame.center().x, bottom), text.size());
        painter.rect_filled(rect.expand2(vec2(8.0, 3.0)), 4.0, Color32::from_black_alpha(170));
        painter.galley(rect.min, text, Color32::WHITE);
        bottom = rect.top() - 9.0;
    }
}

fn badge(painter: &Painter, pane: Rect, words: &str) {
    let text = painter.layout_no_wrap(words.to_owned(), FontId::proportional(12.0), theme::TEXT);
    let rect = Rect::from_min_size(pane.min + vec2(14.0, 11.0), text.size());
    let back = Color32::from_black_alpha(130);
    painter.rect(rect.expand2(vec2(6.0, 3.0)), 4.0, back, Stroke::NONE, egui::StrokeKind::Inside);
    painter.galley(rect.min, text, theme::TEXT);
}
