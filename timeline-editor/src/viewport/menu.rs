//! The menus of the right button in the two views.

use egui::Ui;
use glam::Vec3;
use timeline_tracks::kind::Media;

use super::{Request, ViewportUi};
use crate::{
    Element,
    proposal::{self, Proposal},
    staging::{Mount, Role, SHOT_SIZES},
};

/// What was under the pointer.
#[derive(Clone)]
pub(super) struct MenuTarget {
    pub element: Option<Element>,
    pub ground: Vec3,
}

impl ViewportUi<'_> {
    fn line(
        &mut self,
        ui: &mut Ui,
        words: impl Into<String>,
        make: impl FnOnce() -> Option<Proposal>,
    ) {
        if ui.button(words.into()).clicked() {
            self.requests.extend(make().map(Request::Make));
        }
    }

    pub(super) fn stage_menu(&mut self, ui: &mut Ui, spot: &MenuTarget) {
        let (staging, ground) = (self.staging, spot.ground);
        if let Some(actor) =
            self.focus.filter(|it| spot.element != Some(Element::Actor((*it).into())))
        {
            let mark =
                if let Some(Element::Mark(name)) = &spot.element { Some(&**name) } else { None };
            let is_walker = staging.role(actor) == Some(Role::Figure);
            // A camera or a light keeps its height.
            let height =
                staging.actor(actor).filter(|_| !is_walker).map(|it| it.placement().position.y);
            let to = ground.with_y(height.unwrap_or(ground.y));
            let verb = if staging.is_character(actor) { "Walk" } else { "Move" };
            let words =
                format!("{verb} {actor} {}", mark.map_or("here".into(), |it| format!("to {it}")));
            self.line(ui, words, || staging.walk(actor, to, mark));
            let paths = self.port.paths.iter().filter_map(|(id, path)| {
                let distance = path.iter().map(|it| it.distance(to)).reduce(f32::min)?;
                Some((distance, staging.view.clip(*id)?, *path.first()?))
            });
            if let Some((_, clip, from)) = paths.min_by(|a, b| a.0.total_cmp(&b.0)) {
                self.line(ui, "Lead the path through here", || staging.add_to_path(clip, from, to));
            }
            ui.separator();
        }
        if let Some(Element::Actor(actor)) = &spot.element {
            match staging.role(actor) {
                Some(Role::Figure) => self.shots_of(ui, actor),
                Some(Role::Camera) => self.line(ui, format!("Cut to {actor}"), || {
                    Some(Proposal::new("cut", staging.cut_to(actor)))
                }),
                _ => {}
            }
        }
        let eye = self.port.eye();
        self.line(ui, "New shot from this view", || Some(staging.shot_from(&eye)));
        self.line(ui, "Add a mark here", || Some(staging.add_mark(ground)));
        self.line(ui, "Add a light here", || Some(staging.add_light(ground)));
        if let Some(element) = &spot.element {
            ui.separator();
            let name = element
                .declaration()
                .filter(|_| !matches!(element, Element::Aim(_)))
                .map(|(_, name)| name);
            if let Some(name) = name {
                self.line(ui, format!("Duplicate {name}"), || staging.duplicate(element));
            }
            self.line(ui, format!("Delete {}", name.unwrap_or("the point")), || {
                staging.remove(element)
            });
        }
    }

    fn shots_of(&mut self, ui: &mut Ui, actor: &str) {
        let staging = self.staging;
        if proposal::kind_playing(staging.view, Media::Camera).is_none() {
            return;
        }
        ui.menu_button(format!("New shot of {actor}"), |ui| {
            for size in SHOT_SIZES {
                self.line(ui, size, || Some(staging.shot_of(actor, size, None)));
            }
            let others = staging.cast().map(|it| it.name());
            for other in others.filter(|it| *it != actor && staging.is_character(it)).take(12) {
                let shot = || Some(staging.shot_of(actor, "medium", Some(other)));
                self.line(ui, format!("over the shoulder of {other}"), shot);
            }
        });
    }

    pub(super) fn shot_menu(&mut self, ui: &mut Ui, spot: &MenuTarget, live: Option<&str>) {
        let staging = self.staging;
        if let Some(Element::Actor(actor)) = &spot.element {
            if let Some(camera) = live.filter(|it| staging.mount(it) != Mount::Frames) {
                self.line(ui, format!("Keep {actor} in the frame"), || {
                    Some(staging.aim_at(camera, actor))
                });
            }
            self.shots_of(ui, actor);
        }
        let eye = self.port.eye();
        self.line(ui, "New shot from the stage's view", || Some(staging.shot_from(&eye)));
        let cameras = staging.cast().filter(|it| Role::of(it) == Role::Camera).map(|it| it.name());
        for camera in cameras.filter(|it| Some(*it) != live).take(20) {
            self.line(ui, format!("Cut to {camera}"), || {
                Some(Proposal::new("cut", staging.cut_to(camera)))
            });
        }
    }
}
