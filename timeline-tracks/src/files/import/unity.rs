//! Unity Timeline: text `.playable` files from Unity 2017 to 6.

mod actors;
mod animation;
mod animators;
mod asset;
mod cameras;
mod cast;
mod channels;
mod class;
mod clips;
mod control;
mod curve;
#[cfg(feature = "meshes")]
mod geometry;
mod masks;
mod media;
mod model_file;
mod muscles;
mod offset;
mod paths;
mod project;
mod scene;
mod script;
mod shots;
mod space;
mod staging;
mod survey;
mod takes;
mod tracks;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use actors::{ActorKey, Actors};
use asset::{Asset, Data};
use cast::Cast;
use indexmap::IndexMap;
use model_file::ModelFile;
use project::{Found, Project};
use scene::{Context, Id, Scene, SceneDirector};
use script::Script;
use survey::{Spans, Survey};

use super::draft::{Fields, Names, Notes};
use super::grid::Grid;
use super::media::{Sounds, is_unwritable};
use super::{ImportError, Imported, Importer};
use crate::files::yaml::write_sequence;

type Result<T> = std::result::Result<T, ImportError>;

pub(super) fn import(
    importer: &Importer,
    file: &Path,
    bytes: &[u8],
    output: &Path,
) -> Result<Imported> {
    let asset = Rc::new(Asset::new(file, bytes)?);
    let project =
        importer.project.as_deref().map(|root| Project::scan(root, &importer.files)).transpose()?;
    let project = project.unwrap_or_default();
    let mut import = Import { project, output: output.to_owned(), ..Import::default() };
    let mut director = None;
    if let Some(path) = &importer.scene {
        let mut context = Context { project: &mut import.project, notes: &mut import.notes };
        import.scene = Scene::open(path, &mut context)?;
        director = Some(import.scene.director(&asset, path, importer.project.is_some())?);
    }
    import.sequence(&asset, director, output.to_owned())?;
    if let Some(path) = &importer.scene {
        import.stage(&path.file_stem().unwrap_or_default().to_string_lossy());
    }
    Ok(import.finish())
}

/// What a timeline and those nested in it share.
#[derive(Default)]
struct Import {
    project: Project,
    scene: Scene,
    actors: Actors,
    output: PathBuf,
    notes: Notes,
    sounds: Sounds,
    /// The outermost comes first.
    drafts: Vec<Draft>,
    file_names: Names,
    /// The timelines being converted, outermost first.
    open: Vec<PathBuf>,
    models: Vec<(PathBuf, Vec<u8>)>,
    model_names: Names,
    /// The files that have been made of humanoid clips, by where each clip is stored.
    muscle_files: HashMap<String, Found<Rc<ModelFile>>>,
    muscle_frames: f64,
    #[cfg(feature = "meshes")]
    decoded: geometry::Decoded,
}

/// A sequence without its actors, which are not known in full until every timeline has been read.
#[derive(Default)]
struct Draft {
    path: PathBuf,
    /// The one that plays it in the scene.
    director: Option<SceneDirector>,
    comment: String,
    /// The keys before `actors`.
    header: Fields,
    tracks: Vec<Fields>,
    cast: Cast,
    survey: Survey,
    grid: Grid,
    /// In seconds.
    length: f64,
}

/// One timeline being converted.
struct Converter<'a> {
    import: &'a mut Import,
    asset: &'a Rc<Asset>,
    /// Its place among the drafts.
    number: usize,
    director: Option<SceneDirector>,
    survey: Survey,
    grid: Grid,
    cast: Cast,
    /// The tracks that have been converted. A damaged file may list one twice, or inside itself.
    seen: HashSet<i64>,
    is_in_muted_group: bool,
    /// The latest clip or marker so far that is not muted, in seconds.
    end: f64,
    /// The camera tracks that have a priority, with it. They leave their places, since here the later track wins.
    ranked: Vec<(i64, Fields)>,
    /// When control clips have each object on.
    controlled: IndexMap<Id, Spans>,
}

impl Import {
    /// The output's name without its extension, as other files' names can begin with it.
    fn stem(&self) -> String {
        let stem = self.output.file_stem().unwrap_or_default().to_string_lossy();
        stem.replace(is_unwritable, "_")
    }

    /// Adds a file to those in the output's folder of models, and returns its path from the sequence.
    fn add_model(&mut self, name: &str, extension: &str, bytes: Vec<u8>) -> String {
        let plain = |it: char| if it.is_alphanumeric() || " -_()".contains(it) { it } else { '_' };
        let name: String = name.to_lowercase().chars().map(plain).take(60).collect();
        let name = self.model_names.take(&name, "model");
        let path = format!("{}.models/{name}.{extension}", self.stem());
        self.models.push((self.output.with_file_name(&path), bytes));
        path
    }

    fn sequence(
        &mut self,
        asset: &Rc<Asset>,
        director: Option<SceneDirector>,
        path: PathBuf,
    ) -> Result<()> {
        let timeline = asset.timeline()?;
        let (name, number) = (timeline.text("m_Name"), self.drafts.len());
        let editor = timeline.field("m_EditorSettings");
        let grid = Grid::new(editor.number("m_Framerate").or(editor.number("fps")));
        let wrap = director.and_then(|director| director.wrap(&self.scene));
        let survey =
            director.map(|director| self.survey(asset, &timeline, director)).transpose()?;
        // Actors bind to a parent's by name, so those named after their tracks must not meet by chance.
        let cast = Cast::new(if self.open.is_empty() { "" } else { name });
        // An empty draft keeps its place before those that it nests.
        self.drafts.push(Draft::default());
        self.open.push(asset.identity());

        let mut converter = Converter {
            import: self,
            asset,
            number,
            director,
            survey: survey.unwrap_or_default(),
            grid,
            cast,
            seen: HashSet::new(),
            is_in_muted_group: false,
            end: 0.0,
            ranked: Vec::new(),
            controlled: IndexMap::new(),
        };
        let characters = if number == 0 { converter.find_characters()? } else { Vec::new() };
        let listed = timeline.list("m_Tracks").iter().chain(timeline.get("m_MarkerTrack"));
        let mut tracks = converter.tracks(listed, 0)?;
        tracks.extend(converter.controlled_activation());
        let fixed =
            timeline.number("m_FixedDuration").filter(|_| timeline.whole("m_DurationMode") == 1);
        let length = fixed.unwrap_or(converter.end).max(0.0);
        for character in &characters {
            tracks.splice(..0, converter.add_first_state(character, length)?);
        }
        let Converter { survey, cast, mut ranked, .. } = converter;
        self.open.pop();
        ranked.sort_by_key(|(priority, _)| *priority);
        let (beneath, over): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|it| it.0 < 0);
        tracks.splice(..0, beneath.into_iter().map(|it| it.1));
        tracks.extend(over.into_iter().map(|it| it.1));

        let mut header = Fields::default().with("version", 1_i64);
        header
            .set_text("name", name)
            .set_some("fps", grid.fps())
            .set_some("duration", fixed.map(|_| grid.spell(length)))
            .set_some("wrap", wrap.filter(|wrap| *wrap != "loop" || length > 0.0));
        let comment =
            format!("Imported from {}.", asset.path().file_name().unwrap_or_default().display());
        self.drafts[number] =
            Draft { path, director, comment, header, tracks, cast, survey, grid, length };
        Ok(())
    }

    /// Adds to the outermost sequence what the scene of this name shows around the timeline.
    fn stage(&mut self, scene: &str) {
        let mut draft = std::mem::take(&mut self.drafts[0]);
        let (grid, length) = (draft.grid, draft.length);
        draft.tracks.splice(..0, self.scene_cameras(&draft.survey, grid, length));
        if let Some(set) = self.add_set() {
            draft.tracks.push(staging::activation(&set, &Spans::over(0.0..length), grid));
            draft.cast.actors.insert(set);
        }
        self.note_unseen(scene);
        self.drafts[0] = draft;
    }

    fn finish(mut self) -> Imported {
        let cameras = self.actors.all.iter().filter(|(_, actor)| actor.camera.is_some());
        for name in cameras.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.set_up_camera(&name);
        }
        let (declarations, mut files) = (self.declarations(), Vec::new());
        for mut draft in std::mem::take(&mut self.drafts) {
            if files.is_empty() {
                // The scene's objects are there before and after the nested timelines that use them.
                let bound = self.actors.all.iter().filter(|(_, actor)| actor.object.is_some());
                draft.cast.actors.extend(bound.map(|(name, _)| name.clone()));
                draft.tracks.extend(self.attachments(draft.grid, draft.length));
            }
            for (actor, track) in self.inherited_activation(&draft.survey, draft.grid) {
                draft.cast.actors.insert(actor);
                draft.tracks.push(track);
            }
            let mut actors = Fields::default();
            while let Some(name) = draft.cast.actors.get_index(actors.count()) {
                let animator = draft.cast.animators.remove(name);
                actors.set(name, declarations[name].clone().with_some("animator", animator));
                let targets = ["look_at", "follow"].map(|key| {
                    declarations[name].get("camera")?.get(key)?.get("actor")?.spelling()
                });
                draft.cast.actors.extend(targets.into_iter().flatten().map(str::to_owned));
            }
            let mut sequence = draft.header;
            sequence
                .set_map("actors", actors)
                .set_list("tracks", draft.tracks)
                .set_map("animations", draft.cast.into_animations());
            files.push((draft.path, write_sequence(&draft.comment, &sequence.into())));
        }
        Imported { files, models: self.models, notes: self.notes.into_lines() }
    }
}

impl Converter<'_> {
    /// The name of the actor for `key`. One that the scene does not name is called `fallback`.
    fn actor(&mut self, key: ActorKey, fallback: &str) -> String {
        let Import { scene, actors, .. } = &mut *self.import;
        let wanted = match key {
            ActorKey::Bound(object) if scene.name(object).trim().is_empty() => fallback.to_owned(),
            ActorKey::Bound(object) => scene.name(object).to_owned(),
            _ => format!("{} {fallback}", self.cast.prefix),
        };
        let name = actors.name(key, &wanted, scene);
        self.cast.actors.insert(name.clone());
        name
    }
}

impl Asset {
    /// The timeline that a `.playable` file holds.
    fn timeline(&self) -> Result<crate::document::Value> {
        for id in std::iter::once(11_400_000).chain(self.ids_of_class(class::SCRIPT)) {
            if let Some(object) =
                self.object(id)?.filter(|object| Script::of(object) == Script::Timeline)
            {
                return Ok(object);
            }
        }
        Err(self.error("it is a Unity asset, but holds no timeline"))
    }
}
