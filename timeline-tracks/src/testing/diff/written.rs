//! A sequence as it is written, with each clip and marker beside what it resolves to.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use timeline_core::{Clip, Marker, Track};

use crate::{
    document::{Document, Map, Value},
    kind::{AssetFile, Children},
    sequence::{Loader, Sequence},
    testing::revision::list_includes,
};

/// The top-level keys whose entries are named, and may come from included files.
pub(super) const SECTIONS: [&str; 4] = ["actors", "animations", "buses", "labels"];

pub(super) struct WrittenSequence<'a> {
    pub sequence: &'a Sequence,
    pub root: Value,
    /// The entries of each of [`SECTIONS`].
    pub sections: IndexMap<&'static str, Map>,
    pub tracks: Vec<WrittenTrack<'a>>,
    /// Its own file, then those that it includes. Paths are written relative to one of them.
    documents: Vec<AssetFile>,
    files: HashSet<&'a Path>,
}

pub(super) struct WrittenTrack<'a> {
    pub track: &'a Track,
    /// Its keys, with those that it inherits and without its lists of clips, markers and tracks.
    pub keys: Value,
    pub clips: Vec<(Value, &'a Clip)>,
    pub markers: Vec<(Value, &'a Marker)>,
}

impl<'a> WrittenSequence<'a> {
    pub fn new(loader: &Loader, document: &Document, sequence: &'a Sequence) -> Self {
        let sections = SECTIONS.map(|section| (section, Map::new())).into();
        let files = sequence.files().iter().map(PathBuf::as_path).collect();
        let (root, tracks, documents) = (document.root().clone(), Vec::new(), Vec::new());
        let mut version = Self { sequence, root, sections, tracks, documents, files };
        version.include(loader, document, &mut HashSet::new());
        version.add_tracks(loader, document.root().get("tracks"), &Map::new());
        version
    }

    /// The file that a value names, if the sequence has read it.
    pub fn file(&self, value: &Value) -> Option<AssetFile> {
        let name = value.spelling()?;
        let named = self.documents.iter().filter_map(|document| document.sibling(name).ok());
        named.into_iter().find(|file| self.files.contains(file.path()))
    }

    /// A path as its own file would write it.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let folder = self.documents[0].path().parent();
        folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).into()
    }

    fn include(&mut self, loader: &Loader, document: &Document, seen: &mut HashSet<PathBuf>) {
        let file = loader.file(document.file());
        self.documents.push(file.clone());
        for included in list_includes(document).filter_map(|name| file.sibling(name).ok()) {
            if seen.insert(file.source().identity(included.path()))
                && let Ok(included) = loader.document(included.path())
            {
                self.include(loader, &included, seen);
            }
        }
        for (section, entries) in &mut self.sections {
            let written = document.root().get(section).and_then(Value::as_map);
            entries.extend(written.cloned().unwrap_or_default());
        }
    }

    /// Lists tracks in the order that loading does: each, and then those that it holds.
    fn add_tracks(&mut self, loader: &Loader, list: Option<&Value>, inherited: &Map) {
        const INHERITED: [&str; 4] = ["locale", "on_finish", "through_jumps", "through_waits"];
        for written in list.and_then(Value::as_list).unwrap_or_default() {
            let mut keys = inherited.clone();
            let own = written.as_map().into_iter().flatten().filter(|(_, it)| !it.is_null());
            keys.extend(own.map(|(key, value)| (key.clone(), value.clone())));
            let kind = keys.get("type").and_then(Value::spelling);
            let kind = kind.and_then(|name| loader.registry().kind(name));
            let children = kind.map_or(Children::None, |kind| kind.children);
            let [clips, markers, inner] =
                [Some("clips"), Some("markers"), children.key()].map(|key| keys.shift_remove(key?));
            let [clips, markers] = [&clips, &markers]
                .map(|it| it.as_ref().and_then(Value::as_list).unwrap_or_default());

            let mut handed_down = keys.clone();
            handed_down.retain(|key, _| match children {
                Children::Layers { inherit, .. }
                    if &**key == "type" || inherit.contains(&&**key) =>
                {
                    true
                }
                _ => INHERITED.contains(&&**key),
            });
            let is_listed = !matches!(children, Children::Tracks(_)) || !markers.is_empty();
            let track = self.sequence.timeline().tracks().get(self.tracks.len());
            if let Some(track) = track.filter(|_| is_listed) {
                // Whether it plays also depends on its groups and on the locale.
                keys.shift_remove("muted");
                let made = track.clips().iter().filter(|clip| !clip.is_implicit());
                let mut made: Vec<_> = made.collect();
                made.sort_by_key(|clip| clip.index());
                let fired = track
                    .markers()
                    .iter()
                    .skip(track.markers().len().saturating_sub(markers.len()));
                self.tracks.push(WrittenTrack {
                    track,
                    keys: Value::Map(keys.into()),
                    clips: clips.iter().cloned().zip(made).collect(),
                    markers: markers.iter().cloned().zip(fired.map(|it| &**it)).collect(),
                });
            }
            self.add_tracks(loader, inner.as_ref(), &handed_down);
        }
    }
}
