//! Written tracks, clips and markers, each beside what it was resolved to.

use std::{
    fmt,
    ops::{Deref, Range},
    path::Path,
    sync::Arc,
};

use timeline_core::{Clip, Clips, Marker, Time, Track};

use super::part_way;
use crate::{
    document::Value,
    edit::{
        ClipId, MarkerId, TrackId,
        outline::{Outline, Row},
    },
    kind::{Children, ClipSupport, KindInfo, LeftOut},
    sequence::Sequence,
};

/// A track, a group or a layer.
#[derive(Clone, Debug)]
pub struct TrackView {
    id: TrackId,
    parent: Option<TrackId>,
    depth: usize,
    index: usize,
    kind: &'static str,
    info: KindInfo,
    is_muted: bool,
    children: Children,
    takes_clips: bool,
    fields: Value,
    resolved: Option<Track>,
    clips: Vec<ClipView>,
    markers: Vec<MarkerView>,
}

/// A clip. It dereferences to the resolved [`Clip`], which has its times, eases and weights.
#[derive(Clone)]
pub struct ClipView {
    id: ClipId,
    track: TrackId,
    fields: Value,
    all: Clips,
    place: usize,
}

/// A marker. It dereferences to the resolved [`Marker`].
#[derive(Clone, Debug)]
pub struct MarkerView {
    id: MarkerId,
    track: TrackId,
    fields: Value,
    resolved: Arc<Marker>,
}

/// A cross-fade between two clips of a track.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blend {
    /// The clip that fades out.
    pub from: ClipId,
    /// The clip that fades in.
    pub to: ClipId,
    /// Where they overlap.
    pub span: Range<Time>,
}

pub(super) fn views(outline: &Outline, sequence: &Sequence, file: &Path) -> Vec<TrackView> {
    let left_out: Vec<_> =
        sequence.published::<LeftOut>().filter(|it| it.track.file() == file).collect();
    let mut listed = sequence.timeline().tracks().iter();
    let mut views: Vec<TrackView> = Vec::with_capacity(outline.rows.len());
    for row in &outline.rows {
        let is_group = matches!(row.children(), Children::Tracks(_));
        let is_listed = !is_group || row.cursor.list("markers").next().is_some();
        let resolved = if is_listed { listed.next() } else { None };
        let own = left_out.iter().find(|it| it.track.steps().into_iter().eq(row.path.steps()));
        let whole = resolved.zip(own).and_then(|(track, own)| with_left_out(track, own));
        let resolved = whole.as_ref().or(resolved);
        let parent = row.parent.map(|parent| &views[parent]);
        let is_muted = resolved.map(Track::is_muted).unwrap_or_else(|| {
            let own = row.cursor.value.get("muted").and_then(Value::as_bool);
            own == Some(true) || parent.is_some_and(TrackView::is_muted)
        });
        views.push(TrackView {
            id: row.id(),
            parent: parent.map(TrackView::id),
            depth: parent.map_or(0, |parent| parent.depth + 1),
            index: row.path.in_list().map_or(0, |(_, index)| index),
            kind: row.kind.map_or("", |kind| kind.name),
            info: row.kind.map(|kind| kind.info).unwrap_or_default(),
            is_muted,
            children: row.children(),
            takes_clips: row.kind.is_some_and(|kind| kind.clips != ClipSupport::None),
            fields: row.cursor.value.clone(),
            clips: resolved.map(|track| clips(row, track.clips())).unwrap_or_default(),
            markers: resolved.map(|track| markers(row, track.markers())).unwrap_or_default(),
            resolved: resolved.cloned(),
        });
    }
    views
}

/// A track with all its written clips, though some do not play for lack of a file.
fn with_left_out(track: &Track, left_out: &LeftOut) -> Option<Track> {
    let mut clips: Vec<_> = track.clips().iter().filter(|it| !it.is_implicit()).cloned().collect();
    clips.sort_by_key(Clip::index);
    for (place, clip) in &left_out.clips {
        clips.insert(clips.len().min(*place), clip.clone());
    }
    Some(track.clone().with_clips(Clips::new(clips).ok()?))
}

fn clips(row: &Row, all: &Clips) -> Vec<ClipView> {
    let mut places: Vec<_> = (0..all.len()).filter(|&place| !all[place].is_implicit()).collect();
    places.sort_by_key(|&place| all[place].index());
    let written = row.cursor.list("clips").zip(places);
    let view = written.map(|(clip, place)| {
        let (id, fields) = (ClipId(clip.uid), clip.value.clone());
        ClipView { id, track: row.id(), fields, all: all.clone(), place }
    });
    view.collect()
}

/// The markers that a kind makes come before those that are written.
fn markers(row: &Row, all: &[Arc<Marker>]) -> Vec<MarkerView> {
    let made = all.len().saturating_sub(row.cursor.list("markers").count());
    let view = row.cursor.list("markers").zip(&all[made..]).map(|(marker, resolved)| {
        let (id, fields) = (MarkerId(marker.uid), marker.value.clone());
        MarkerView { id, track: row.id(), fields, resolved: resolved.clone() }
    });
    view.collect()
}

impl TrackView {
    /// Its id.
    pub fn id(&self) -> TrackId {
        self.id
    }

    /// Its group, or the track of which it is a layer.
    pub fn parent(&self) -> Option<TrackId> {
        self.parent
    }

    /// How many tracks are around it.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Its place among its siblings.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its name, given or default.
    pub fn name(&self) -> &str {
        let written = || self.fields.get("name").and_then(Value::spelling).unwrap_or(self.kind);
        self.resolved.as_ref().map_or_else(written, |track| track.name())
    }

    /// Its `type`, which for a layer is that of its track.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// Whether it is left out of play: muted, in a muted group, or for another locale.
    pub fn is_muted(&self) -> bool {
        self.is_muted
    }

    /// What its kind tells tools about itself.
    pub fn info(&self) -> KindInfo {
        self.info
    }

    /// Whether it only holds other tracks, of any type.
    pub fn is_group(&self) -> bool {
        matches!(self.children, Children::Tracks(_))
    }

    /// Whether its kind has clips.
    pub fn takes_clips(&self) -> bool {
        self.takes_clips
    }

    /// Whether its kind holds tracks or layers.
    pub fn takes_tracks(&self) -> bool {
        self.children != Children::None
    }

    /// Its keys and values as spelled.
    pub fn fields(&self) -> &Value {
        &self.fields
    }

    /// The timeline's track. A group without markers has none.
    pub fn resolved(&self) -> Option<&Track> {
        self.resolved.as_ref()
    }

    /// Its clips in the order written.
    pub fn clips(&self) -> &[ClipView] {
        &self.clips
    }

    fn view_of(&self, clip: &Clip) -> Option<&ClipView> {
        let place = self.clips.binary_search_by_key(&clip.index(), |view| view.index());
        place.ok().map(|place| &self.clips[place])
    }

    /// The clips that are active at some time in `span`, in start order, then those of no length
    /// there. The others cost only a search.
    pub fn clips_in(&self, span: Range<Time>) -> impl Iterator<Item = &ClipView> {
        let clips = self.resolved.iter().map(Track::clips).flat_map(move |all| {
            let span = span.clone();
            let empty = &all[all.partition_point(|clip| clip.duration() > Time::ZERO)..];
            let lasting = all.overlapping(span.clone()).map(|(_, clip)| clip);
            lasting.chain(empty.iter().filter(move |clip| span.contains(&clip.start())))
        });
        clips.filter_map(|clip| self.view_of(clip))
    }

    /// Its markers in the order written.
    pub fn markers(&self) -> &[MarkerView] {
        &self.markers
    }

    /// Its cross-fades, in time order.
    pub fn blends(&self) -> Vec<Blend> {
        let pairs = self.resolved.iter().flat_map(|track| track.clips().windows(2));
        let blend = |pair: &[Clip]| {
            let (from, to) = (self.view_of(&pair[0])?, self.view_of(&pair[1])?);
            Some(Blend { from: from.id, to: to.id, span: to.start()..from.end() })
        };
        pairs.filter(|pair| pair[1].blends_in()).filter_map(blend).collect()
    }
}

impl ClipView {
    /// Its id.
    pub fn id(&self) -> ClipId {
        self.id
    }

    /// Its track.
    pub fn track(&self) -> TrackId {
        self.track
    }

    /// Its keys and values as spelled.
    pub fn fields(&self) -> &Value {
        &self.fields
    }

    /// From its start to its end.
    pub fn span(&self) -> Range<Time> {
        self.start()..self.end()
    }

    /// Its raw weight from start to end as a line through points, with `count` steps in each ease.
    pub fn weights(&self, count: usize) -> Vec<(Time, f32)> {
        let rise = self.start()..self.start() + self.ease_in().duration();
        let fall = self.end() - self.ease_out().duration()..self.end();
        let steps =
            |ease: Range<Time>| (0..=count.max(1)).map(move |step| part_way(&ease, step, count));
        let mut times: Vec<_> = steps(rise).chain(steps(fall)).collect();
        times.sort();
        times.dedup();
        times.into_iter().map(|time| (time, self.weight_at(time))).collect()
    }
}

impl Deref for ClipView {
    type Target = Clip;

    fn deref(&self) -> &Clip {
        &self.all[self.place]
    }
}

impl fmt::Debug for ClipView {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("ClipView").field(&self.id).field(&**self).finish()
    }
}

impl MarkerView {
    /// Its id.
    pub fn id(&self) -> MarkerId {
        self.id
    }

    /// Its track.
    pub fn track(&self) -> TrackId {
        self.track
    }

    /// Its keys and values as spelled.
    pub fn fields(&self) -> &Value {
        &self.fields
    }
}

impl Deref for MarkerView {
    type Target = Marker;

    fn deref(&self) -> &Marker {
        &self.resolved
    }
}
