//! Unity Timeline: text `.playable` files from Unity 2017 to 6.
//!
//! Unity's space is left-handed. X is mirrored, as its glTF exporters do, so that +Z stays forward.

mod animation;
mod asset;
mod cast;
mod clips;
mod curve;
mod media;
mod project;
mod scene;
mod script;
mod tracks;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use asset::{Asset, Data};
use cast::Cast;
use project::Project;
use scene::Binder;
use script::Script;

use super::draft::{Fields, Names, Notes};
use super::grid::Grid;
use super::media::Sounds;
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
    let binder = importer
        .scene
        .as_deref()
        .map(|scene| Binder::find(&Rc::new(Asset::open(scene)?), &asset))
        .transpose()?;
    let mut import = Import { project, ..Import::new(output) };
    import.sequence(&asset, binder, output.to_owned())?;
    Ok(Imported { files: import.files, notes: import.notes.into_lines() })
}

/// What a timeline and those nested in it share.
struct Import<'a> {
    project: Option<Project>,
    output: &'a Path,
    notes: Notes,
    sounds: Sounds,
    files: Vec<(PathBuf, String)>,
    /// The file name of each nested timeline that has been written, by its director's file and id.
    nested: HashMap<(PathBuf, i64), String>,
    file_names: Names,
    /// The timelines being converted, outermost first.
    open: Vec<PathBuf>,
}

/// One timeline being converted.
struct Converter<'a, 'b> {
    import: &'a mut Import<'b>,
    asset: &'a Rc<Asset>,
    binder: Option<Binder>,
    grid: Grid,
    cast: Cast,
    /// The tracks that have been converted. A damaged file may list one twice, or inside itself.
    seen: HashSet<i64>,
    is_in_muted_group: bool,
    ends: Ends,
}

/// The latest clip or marker so far, in seconds, among the tracks that are not muted themselves.
#[derive(Default)]
struct Ends {
    playing: f64,
    /// In muted groups. Unity counts these toward a timeline's length, and a sequence does not.
    silenced: f64,
}

impl<'b> Import<'b> {
    fn new(output: &'b Path) -> Self {
        Self {
            project: None,
            output,
            notes: Notes::default(),
            sounds: Sounds::default(),
            files: Vec::new(),
            nested: HashMap::new(),
            file_names: Names::default(),
            open: Vec::new(),
        }
    }

    fn sequence(&mut self, asset: &Rc<Asset>, binder: Option<Binder>, path: PathBuf) -> Result<()> {
        let timeline = asset.timeline()?;
        let (name, place) = (timeline.text("m_Name"), self.files.len());
        let grid = Grid::new(timeline.field("m_EditorSettings").number("m_Framerate"));
        let wrap = binder.as_ref().and_then(Binder::wrap);
        // Actors bind to a parent's by name, so those named after their tracks must not meet by chance.
        let cast = Cast::new(if self.open.is_empty() { "" } else { name });
        self.files.push((path, String::new()));
        self.open.push(asset.identity());

        let mut converter = Converter {
            import: self,
            asset,
            binder,
            grid,
            cast,
            seen: HashSet::new(),
            is_in_muted_group: false,
            ends: Ends::default(),
        };
        let listed = timeline.list("m_Tracks").iter().chain(timeline.get("m_MarkerTrack"));
        let tracks = converter.tracks(listed, 0)?;
        let Ends { playing, silenced } = converter.ends;
        let (actors, animations) = converter.cast.finish();
        self.open.pop();

        let mut sequence = Fields::default().with("version", 1_i64);
        let fixed =
            timeline.number("m_FixedDuration").filter(|_| timeline.whole("m_DurationMode") == 1);
        let fixed = fixed.or((silenced > playing).then_some(silenced));
        let is_empty = fixed.map_or(tracks.is_empty(), |length| length <= 0.0);
        sequence
            .set_text("name", name)
            .set_some("fps", grid.fps())
            .set_some("duration", fixed.map(|length| grid.spell(length.max(0.0))));
        sequence.set_some("wrap", wrap.filter(|wrap| *wrap != "loop" || !is_empty));
        sequence
            .set_map("actors", actors)
            .set_list("tracks", tracks)
            .set_map("animations", animations);
        let comment =
            format!("Imported from {}.", asset.path().file_name().unwrap_or_default().display());
        self.files[place].1 = write_sequence(&comment, &sequence.into());
        Ok(())
    }
}

impl Asset {
    /// The timeline that a `.playable` file holds.
    fn timeline(&self) -> Result<crate::document::Value> {
        for id in std::iter::once(11_400_000).chain(self.ids_of_class(114)) {
            if let Some(object) =
                self.object(id)?.filter(|object| Script::of(object) == Script::Timeline)
            {
                return Ok(object);
            }
        }
        Err(ImportError::in_file(self.path(), "it is a Unity asset, but holds no timeline"))
    }
}
