//! The project's models, animations, sounds and sequences, as a list to drag from.

mod audition;
mod dropping;
pub(crate) mod scan;

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Arc, mpsc::Receiver},
};

use egui::{Align2, DragAndDrop, Frame, LayerId, Margin, Order, Panel, TextEdit, Ui, vec2};
use timeline_tracks::{edit::EditSession, kind::Media, sequence::Loader, tracks::animation::Model};

use crate::{Preview, icon::Icon, list, text::tag, theme};
use audition::Audition;
use scan::AssetKind;

/// Something that can be dragged onto the stage or a track.
#[derive(Clone)]
pub(crate) struct Asset {
    file: PathBuf,
    sort: AssetKind,
    /// For one of a model's animations, its place among them.
    animation: Option<usize>,
    /// What the sequence would write to name the file. It is known once the asset is picked up.
    written: String,
    model: Option<Arc<Model>>,
}

#[derive(Default)]
pub(crate) struct Assets {
    /// Where to look, the sequence's own folder first.
    folders: Vec<PathBuf>,
    files: Option<Vec<(AssetKind, PathBuf)>>,
    scan: Option<Receiver<Vec<(AssetKind, PathBuf)>>>,
    is_fresh: bool,
    filter: String,
    /// The names of the animations of each model that has been read.
    animations: HashMap<PathBuf, Vec<String>>,
    unfolded: HashSet<PathBuf>,
    audition: Option<Audition>,
}

/// An asset has the name that it is listed by.
type Row = list::Row<(Asset, String)>;

impl Asset {
    fn stem(&self) -> String {
        self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn title(&self) -> String {
        match self.animation.zip(self.model.as_ref()) {
            Some((place, model)) => animation_names(model).swap_remove(place),
            None => self.stem(),
        }
    }

    /// What a clip can play it as.
    pub fn media(&self) -> Option<Media> {
        match self.sort {
            AssetKind::Model => self.animation.map(|_| Media::Animation),
            AssetKind::Sound => Some(Media::Sound),
            AssetKind::Sequence => Some(Media::Sequence),
        }
    }

    fn is(&self, other: &Self) -> bool {
        (&self.file, self.animation) == (&other.file, other.animation)
    }
}

fn animation_names(model: &Model) -> Vec<String> {
    let names = model.animations().iter().enumerate().map(|(place, it)| match it.name() {
        "" => format!("animation {place}"),
        name => name.into(),
    });
    names.collect()
}

impl Assets {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, ..Self::default() }
    }

    /// Looks again for files, when the list is next shown.
    pub fn refresh(&mut self) {
        self.is_fresh = false;
    }

    /// The preview of a sound that is being tried out.
    pub fn sounding(&mut self) -> Option<&mut Preview> {
        self.audition.as_mut()?.sounding()
    }

    /// `main` lends its speaker to the sounds. Returns an asset that was double-clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &EditSession,
        loader: &Loader,
        main: &mut Preview,
    ) -> Option<Asset> {
        self.refresh_files(ui, session);
        if let Some(audition) = &mut self.audition {
            let frame = Frame::new().inner_margin(Margin { top: 6, right: 6, ..Margin::ZERO });
            Panel::bottom("audition")
                .frame(frame)
                .resizable(false)
                .show(ui, |ui| audition.show(ui, main));
        }
        let filter = TextEdit::singleline(&mut self.filter)
            .hint_text("Search")
            .desired_width(ui.available_width() - 6.0);
        ui.add(filter).accessible_name("Search assets");
        let (rows, mut added) = (self.rows(session.path()), None);
        if rows.is_empty() {
            ui.weak(match (&self.files, self.filter.is_empty()) {
                (None, _) => "Looking for files…",
                (_, true) => "The project has no models or sounds. Put some beside the sequence.",
                _ => "Nothing has such a name.",
            });
        }
        list::show(ui, &rows, |ui, row| {
            added = self.row(ui, row, session, loader, main).or(added.take())
        });
        if let Some((asset, at)) =
            DragAndDrop::payload::<Asset>(ui.ctx()).zip(ui.ctx().pointer_interact_pos())
        {
            let painter =
                ui.ctx().layer_painter(LayerId::new(Order::Tooltip, ui.make_persistent_id("held")));
            tag(&painter, at + vec2(18.0, 14.0), Align2::LEFT_TOP, &asset.title(), theme::TEXT);
        }
        added
    }

    fn refresh_files(&mut self, ui: &Ui, session: &EditSession) {
        let has_come_back = ui.input(|it| it.events.contains(&egui::Event::WindowFocused(true)));
        if self.scan.is_none() && (!std::mem::replace(&mut self.is_fresh, true) || has_come_back) {
            let (done, scan) = std::sync::mpsc::channel();
            let (folders, ctx) = (self.folders.clone(), ui.ctx().clone());
            self.scan = Some(scan);
            std::thread::spawn(move || {
                if done.send(scan::files(&folders, scan::IN_A_PROJECT)).is_ok() {
                    ctx.request_repaint();
                }
            });
        }
        if let Some(files) = self.scan.as_ref().and_then(|scan| scan.try_recv().ok()) {
            (self.files, self.scan) = (Some(files), None);
            self.animations.clear();
        }
        // The actors' models have been read already, so a search finds their animations.
        let models = session.sequence().actors().filter_map(|it| it.attachment::<Model>());
        for model in models.filter(|it| !self.filter.is_empty() && !it.animations().is_empty()) {
            if let Some(file) = model.file().map(|it| it.source().identity(it.path())) {
                self.animations.entry(file).or_insert_with(|| animation_names(&model));
            }
        }
    }

    fn rows(&self, own: &Path) -> Vec<Row> {
        let (words, own) = (self.filter.to_lowercase(), own.canonicalize().ok());
        let fits =
            |name: &str| words.split_whitespace().all(|word| name.to_lowercase().contains(word));
        let (mut rows, mut last) = (Vec::new(), None);
        for (sort, file) in
            self.files.iter().flatten().filter(|(_, file)| Some(file) != own.as_ref())
        {
            let asset = |animation| Asset {
                file: file.clone(),
                sort: *sort,
                animation,
                written: String::new(),
                model: None,
            };
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let is_found = fits(&format!("{}/{name}", scan::folder_of(file)));
            let animations = self.animations.get(file).into_iter().flatten().enumerate();
            let animations = animations.filter(|(_, own)| match is_found {
                true => self.unfolded.contains(file),
                false => fits(&format!("{name} {own}")),
            });
            let animations: Vec<_> = animations
                .map(|(place, own)| Row::Item((asset(Some(place)), own.clone())))
                .collect();
            if is_found || !animations.is_empty() {
                if last.replace(*sort) != Some(*sort) {
                    rows.push(Row::Heading(sort.heading()));
                }
                rows.push(Row::Item((asset(None), name.to_string())));
                rows.extend(animations);
            }
        }
        rows
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        (asset, name): &(Asset, String),
        session: &EditSession,
        loader: &Loader,
        main: &mut Preview,
    ) -> Option<Asset> {
        let has_animations = self.animations.get(&asset.file).is_some_and(|it| !it.is_empty());
        let (icon, detail) = match (asset.sort, asset.animation) {
            (_, Some(_)) => (Icon::Motion, ""),
            (AssetKind::Model, _) if has_animations && self.unfolded.contains(&asset.file) => {
                (Icon::Unfolded, "")
            }
            (AssetKind::Model, _) if has_animations => (Icon::Folded, ""),
            (AssetKind::Model, _) => (Icon::Cube, scan::folder_of(&asset.file)),
            (AssetKind::Sound, _) => (Icon::Sound, scan::folder_of(&asset.file)),
            (AssetKind::Sequence, _) => (Icon::Film, scan::folder_of(&asset.file)),
        };
        let is_chosen = self.audition.as_ref().is_some_and(|it| it.asset.is(asset));
        let is_inner = asset.animation.is_some();
        let line = list::Line { icon, colour: theme::FAINT, name, detail, is_chosen, is_inner };
        let response = line.show(ui, (&asset.file, asset.animation), &format!("Asset {name}"));
        if !response.clicked() && !response.drag_started() {
            return None;
        }
        // The previous audition is still alive here, so a model that the two share is not decoded again.
        let mut audition =
            Audition::new(Asset { written: session.name_of(&asset.file), ..asset.clone() }, loader);
        self.stop(main);
        if let Some(model) = &audition.asset.model {
            self.animations.insert(asset.file.clone(), animation_names(model));
        }
        if response.clicked() {
            audition.play(main);
            if asset.animation.is_none() && !self.unfolded.remove(&asset.file) {
                self.unfolded.insert(asset.file.clone());
            }
        }
        let asset = &self.audition.insert(audition).asset;
        response.dnd_set_drag_payload(asset.clone());
        response.double_clicked().then(|| asset.clone())
    }

    /// Stops what is being tried out, and gives the speaker back.
    pub fn stop(&mut self, main: &mut Preview) {
        self.audition.iter_mut().for_each(|it| it.stop(main));
    }
}
