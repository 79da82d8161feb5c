//! One state of a session, as a tool draws it.

mod curve;
mod included;
mod snap;
mod track;

use std::{
    collections::HashMap,
    fmt,
    hash::BuildHasherDefault,
    ops::Range,
    path::Path,
    sync::{Arc, OnceLock},
};

pub use curve::{CurveView, KeyView};
pub use snap::{SnapPoint, SnapTarget};
use timeline_core::Time;
pub use track::{Blend, ClipView, MarkerView, TrackView};

use super::{
    ClipId, Item, KeyId, MarkerId, TrackId,
    outline::Outline,
    tree::{FrozenTree, Tree, UidHasher},
};
use crate::{
    document::{Diagnostics, Document, KeyPath, KeySpec, Value, keys_of},
    kind::{ClipSpec, MarkerSpec},
    sequence::{Loader, Sequence, SequenceSpec, TrackSpec},
    tracks::audio::{AudioMixer, SourceError},
};

/// The items of a sequence with their resolved times. It never changes, and clones share it.
#[derive(Clone)]
pub struct View(Arc<State>);

struct State {
    loader: Loader,
    frozen: Arc<FrozenTree>,
    document: Document,
    sequence: Sequence,
    tracks: Vec<TrackView>,
    /// The track of each track, clip and marker, and its place there.
    places: OnceLock<HashMap<Item, (usize, usize), BuildHasherDefault<UidHasher>>>,
    curves: OnceLock<Vec<CurveView>>,
    included: OnceLock<Vec<Document>>,
}

/// Where an item is written. What comes through an alias is at that alias.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceSpan {
    /// Its bytes in [`EditSession::text`](super::EditSession::text).
    pub bytes: Range<usize>,
    /// Its first line, from 1.
    pub line: usize,
    /// The column of its first character, from 1.
    pub column: usize,
    /// Its last line.
    pub end_line: usize,
}

impl View {
    pub(super) fn build(loader: &Loader, path: &Path, tree: Tree) -> Result<Self, Diagnostics> {
        let frozen = Arc::new(FrozenTree::new(tree));
        let document = Document::new(path, frozen.tree.value().clone())
            .with_source_map(frozen.clone())
            .with_diagnostics(frozen.tree.warnings());
        let sequence = included::with_edits(loader, &frozen.tree).build(&document)?;
        let tracks = track::views(&Outline::new(&frozen.tree, loader.registry()), &sequence, path);
        Ok(Self(Arc::new(State {
            loader: loader.clone(),
            frozen,
            document,
            sequence,
            tracks,
            places: OnceLock::new(),
            curves: OnceLock::new(),
            included: OnceLock::new(),
        })))
    }

    /// Another state of the same file, with the files that it names as they now are.
    pub(super) fn with_tree(&self, tree: Tree) -> Result<Self, Diagnostics> {
        Self::build(self.loader(), self.path(), tree)
    }

    pub(super) fn document(&self) -> &Document {
        &self.0.document
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn frozen(&self) -> &FrozenTree {
        &self.0.frozen
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.0.frozen.tree
    }

    pub(super) fn loader(&self) -> &Loader {
        &self.0.loader
    }

    pub(super) fn path(&self) -> &Path {
        self.0.document.file()
    }

    fn outline(&self) -> Outline<'_> {
        Outline::new(self.tree(), self.loader().registry())
    }

    /// What a stage plays.
    pub fn sequence(&self) -> &Sequence {
        &self.0.sequence
    }

    /// Every track as written, depth first: groups, layers and muted ones too.
    pub fn tracks(&self) -> &[TrackView] {
        &self.0.tracks
    }

    fn place(&self, item: impl Into<Item>) -> Option<(&TrackView, usize)> {
        let places = self.0.places.get_or_init(|| {
            let count = self.tracks().iter().map(|it| 1 + it.clips().len() + it.markers().len());
            let mut places = HashMap::with_capacity_and_hasher(count.sum(), Default::default());
            for (row, track) in self.tracks().iter().enumerate() {
                let clips = track.clips().iter().map(|clip| clip.id().into()).zip(0..);
                let markers = track.markers().iter().map(|marker| marker.id().into()).zip(0..);
                let items = clips.chain(markers).chain([(Item::Track(track.id()), 0)]);
                places.extend(items.map(|(item, place)| (item, (row, place))));
            }
            places
        });
        places.get(&item.into()).map(|&(row, place)| (&self.tracks()[row], place))
    }

    /// The track with this id.
    pub fn track(&self, id: TrackId) -> Option<&TrackView> {
        self.place(id).map(|(track, _)| track)
    }

    /// The clip with this id.
    pub fn clip(&self, id: ClipId) -> Option<&ClipView> {
        self.place(id).map(|(track, place)| &track.clips()[place])
    }

    /// The marker with this id.
    pub fn marker(&self, id: MarkerId) -> Option<&MarkerView> {
        self.place(id).map(|(track, place)| &track.markers()[place])
    }

    /// The key with this id, and its curve.
    pub fn key(&self, id: KeyId) -> Option<(&CurveView, &KeyView)> {
        let mut curves = self.curves().iter();
        curves.find_map(|curve| Some((curve, curve.keys().iter().find(|key| key.id() == id)?)))
    }

    /// The curves of tracks and clips, then those under `animations`, which the sequence owns.
    pub fn curves(&self) -> &[CurveView] {
        let curve = |list| CurveView::new(self, list);
        self.0
            .curves
            .get_or_init(|| self.outline().key_lists().into_iter().filter_map(curve).collect())
    }

    /// The curves that one item owns.
    pub fn curves_of(&self, owner: Item) -> impl Iterator<Item = &CurveView> {
        self.curves().iter().filter(move |curve| curve.owner() == owner)
    }

    /// An item's keys and values as spelled, with those that it merges.
    pub fn fields(&self, item: Item) -> Option<&Value> {
        match item {
            Item::Sequence => Some(self.tree().value()),
            Item::Track(id) => self.track(id).map(TrackView::fields),
            Item::Clip(id) => self.clip(id).map(ClipView::fields),
            Item::Marker(id) => self.marker(id).map(MarkerView::fields),
            Item::Key(id) => self.key(id).map(|(_, key)| key.fields()),
        }
    }

    /// The keys that an item may have, beside its lists of tracks, clips and markers.
    pub fn field_names(&self, item: Item) -> Vec<&'static str> {
        let registry = self.loader().registry();
        let kind = self.place(item).and_then(|(track, _)| registry.kind(track.kind()));
        let (own, shared) = match item {
            Item::Sequence => {
                let sections = registry.sections().flat_map(|section| section.file_keys());
                let own = keys_of::<SequenceSpec>().iter().chain(&["actors"]);
                return own.chain(sections).copied().collect();
            }
            Item::Track(_) => (kind.map(|kind| kind.track_keys), keys_of::<TrackSpec>()),
            Item::Clip(_) => (kind.map(|kind| kind.clip_keys), keys_of::<ClipSpec>()),
            Item::Marker(_) => (None, keys_of::<MarkerSpec>()),
            Item::Key(_) => (None, keys_of::<KeySpec>()),
        };
        let own = own.into_iter().flatten().filter(|key| !shared.contains(key));
        own.chain(shared).copied().collect()
    }

    /// Where an item is written.
    pub fn source_span(&self, item: Item) -> Option<SourceSpan> {
        let (_, bytes) = self.frozen().span(self.outline().path(item)?.steps());
        let (line, column, _) = self.frozen().position(bytes.start);
        Some(SourceSpan { end_line: self.frozen().position(bytes.end).0, bytes, line, column })
    }

    /// The innermost item around a place, such as that of a diagnostic.
    pub fn item_at(&self, path: &KeyPath) -> Item {
        let steps: Vec<_> = path.steps().into_iter().cloned().collect();
        let lengths = (1..=steps.len()).rev().filter(|_| path.file() == self.path());
        let mut around = lengths.filter_map(|length| self.tree().get(&steps[..length]));
        let item = around.find_map(|cursor| {
            let uid = cursor.uid;
            let items =
                [TrackId(uid).into(), ClipId(uid).into(), MarkerId(uid).into(), KeyId(uid).into()];
            items.into_iter().find(|&item| self.fields(item).is_some())
        });
        item.unwrap_or(Item::Sequence)
    }

    /// The largest amplitude of a clip's sound in each of `columns` equal parts of `span`, with its
    /// volumes and eases. It is empty if the clip is not on an audio track.
    ///
    /// It reads every sample in the span, so keep the result while the clip is unchanged.
    ///
    /// # Errors
    /// That part of a streamed file is corrupt or cannot be read.
    pub fn waveform(
        &self,
        clip: ClipId,
        span: Range<Time>,
        columns: usize,
    ) -> Result<Vec<f32>, SourceError> {
        let mixer =
            self.place(clip).and_then(|(track, _)| track.resolved()?.asset_as::<AudioMixer>());
        let (Some(mixer), Some(clip)) = (mixer, self.clip(clip)) else { return Ok(Vec::new()) };
        let active = clip.active_span();
        let peak = |column| {
            let start = part_way(&span, column, columns).max(active.start);
            let end = part_way(&span, column + 1, columns).min(active.end);
            if start < end { mixer.peak(clip, start..end) } else { Ok(0.0) }
        };
        (0..columns).map(peak).collect()
    }
}

/// The time `part` of `whole` equal steps into `span`.
fn part_way(span: &Range<Time>, part: usize, whole: usize) -> Time {
    let length = i128::from((span.end - span.start).flicks());
    span.start + Time::from_flicks((length * part as i128 / whole.max(1) as i128) as i64)
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("View").field("tracks", &self.tracks()).finish_non_exhaustive()
    }
}
