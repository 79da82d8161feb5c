//! The panel at the left: what is on the stage, the project's assets, and the branches.

use egui::{Popup, Ui};
use timeline_core::Time;
use timeline_tracks::kind::Media;

use super::Editor;
use crate::{
    Element,
    icon::Icon,
    list,
    proposal::{self, Created, Proposal},
    staging::{Role, Staging},
    theme,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Scene,
    Assets,
    Branches,
}

type Row = list::Row<(Element, Icon, egui::Color32)>;

impl Editor {
    pub(super) fn staging(&self) -> Staging<'_> {
        Staging { view: self.session.view(), preview: &self.preview }
    }

    pub(super) fn sidebar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (tab, name) in
                [(Tab::Scene, "Scene"), (Tab::Assets, "Assets"), (Tab::Branches, "Branches")]
            {
                if ui.selectable_value(&mut self.tab, tab, name).clicked() {
                    self.assets.stop(&mut self.preview);
                    self.assets.refresh();
                }
            }
        });
        ui.separator();
        match self.tab {
            Tab::Scene => self.scene(ui),
            Tab::Branches => self.branches(ui),
            Tab::Assets => {
                let Some(asset) =
                    self.assets.show(ui, &self.session, &self.project, &mut self.preview)
                else {
                    return;
                };
                let chosen =
                    self.viewport.chosen().and_then(Element::declaration).map(|(_, name)| name);
                match asset.on_stage(self.staging(), self.viewport.centre(), chosen) {
                    Ok(proposal) => self.make(Some(proposal)),
                    Err(why) => self.log.warn(format!("Not done: {why}")),
                }
            }
        }
    }

    /// Makes a change, and selects what it has made.
    pub(super) fn make(&mut self, proposal: Option<Proposal>) {
        let outcome =
            proposal.ok_or_else(|| proposal::refusal("that cannot be done to what is chosen"));
        let outcome = outcome.and_then(|it| it.make(&mut self.session));
        let outcome = outcome.map(|made| self.select(made));
        self.report(outcome);
    }

    pub(super) fn select(&mut self, made: Created) {
        self.selected = self.viewport.take(made);
        self.lanes.select(self.selected.clone());
    }

    fn scene_rows(&self) -> Vec<Row> {
        let (staging, mut rows) = (self.staging(), Vec::new());
        let groups = [
            ("Cameras", Role::Camera, Icon::Camera, theme::LIVE),
            ("Actors", Role::Figure, Icon::Cube, theme::ACCENT),
            ("Lights", Role::Light, Icon::Light, theme::LIGHT),
        ];
        for (heading, role, icon, colour) in groups {
            let mut actors: Vec<_> = staging.cast().filter(|it| Role::of(it) == role).collect();
            // The sequence's own come before the pieces of a set that it includes.
            actors.sort_by_key(|it| it.path().file() != self.session.path());
            rows.extend(actors.first().map(|_| Row::Heading(heading)));
            let elements = actors.iter().map(|it| Element::Actor(it.name().into()));
            rows.extend(elements.map(|it| Row::Item((it, icon, colour))));
        }
        let marks = || staging.view.sequence().marks().map(|(name, _)| Element::Mark(name.into()));
        rows.extend(marks().next().map(|_| Row::Heading("Marks")));
        rows.extend(marks().map(|it| Row::Item((it, Icon::Mark, theme::WARNING))));
        rows
    }

    fn scene(&mut self, ui: &mut Ui) {
        let add = ui.button("Add to the scene");
        Popup::menu(&add).show(|ui| {
            let centre = self.viewport.centre();
            if ui.button("Camera, from the stage's view").clicked() {
                self.make(Some(self.staging().shot_from(&self.viewport.eye())));
            } else if ui.button("Light").clicked() {
                self.make(Some(self.staging().add_light(centre)));
            } else if ui.button("Mark").clicked() {
                self.make(Some(self.staging().add_mark(centre)));
            } else if ui.button("Model, from the assets").clicked() {
                self.tab = Tab::Assets;
            }
        });
        list::show(ui, &self.scene_rows(), |ui, (element, icon, colour)| {
            self.scene_row(ui, element, *icon, *colour)
        });
    }

    fn scene_row(&mut self, ui: &mut Ui, element: &Element, icon: Icon, colour: egui::Color32) {
        let Some((section, name)) = element.declaration() else { return };
        let file = self.session.view().declaration(section, name).map(|(file, _)| file.to_owned());
        let file = file.filter(|it| it != self.session.path());
        let detail = file.as_ref().and_then(|it| it.file_name()?.to_str()).unwrap_or_default();
        let is_chosen = self.viewport.chosen() == Some(element);
        let line = list::Line { icon, colour, name, detail, is_chosen, is_inner: false };
        let response = line.show(ui, element, &format!("Choose {name}"));
        if response.clicked() || response.secondary_clicked() {
            self.select(Created { item: None, element: Some(element.clone()) });
        }
        if response.double_clicked() {
            match self.first_shot_of(name) {
                Some(time) => self.go(time),
                None => self.viewport.focus(),
            }
        }
        response.context_menu(|ui| {
            if self.staging().role(name) == Some(Role::Camera)
                && ui.button("Cut to it at the playhead").clicked()
            {
                self.make(Some(Proposal::new("cut", self.staging().cut_to(name))));
            } else if ui.button("Duplicate").clicked() {
                self.make(self.staging().duplicate(element));
            } else if ui.button("Delete").clicked() {
                self.make(self.staging().remove(element));
            } else if let Some(file) =
                file.clone().filter(|_| ui.button(format!("Open {detail}")).clicked())
            {
                self.enter_file(file);
            }
        });
    }

    fn first_shot_of(&self, camera: &str) -> Option<Time> {
        let tracks = proposal::tracks_playing(self.session.view(), Media::Camera, None);
        let shots = tracks.flat_map(|track| {
            let key = track.info().plays().map_or("", |(key, _)| key);
            track
                .clips()
                .iter()
                .filter(move |it| it.fields().get(key).and_then(|it| it.spelling()) == Some(camera))
        });
        shots.map(|clip| clip.start()).min()
    }
}
