//! What a key or a menu does to the selection, as edits.

mod clipboard;

use timeline_core::Time;
use timeline_tracks::{
    document::{Problem, Value},
    edit::{ClipView, CurveView, Edge, Edit, EditError, Item, KeyId, TrackId, View},
};

use crate::timecode;
pub(crate) use clipboard::Clipboard;

/// Something to do with the selection of the [`Lanes`](crate::Lanes), as one undo step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Remembers the clips and markers.
    Copy,
    /// Remembers the clips and markers, and removes them.
    Cut,
    /// Adds what was remembered, at the playhead.
    Paste,
    /// Adds a copy of the clips and markers, just after them.
    Duplicate,
    /// Removes it.
    Delete,
    /// Removes the clips, and closes the gaps on their tracks.
    RippleDelete,
    /// Cuts the clips in two at the playhead.
    Split,
    /// Trims the clips to the playhead.
    Trim(Edge),
    /// Moves it by this many frames.
    Nudge(i64),
    /// Mutes its tracks, or unmutes them.
    Mute,
    /// Adds a signal at the playhead.
    AddMarker,
    /// Adds a wait with two choices at the playhead.
    AddChoice,
    /// Names the playhead's time.
    AddLabel,
    /// Adds a key to its curves at the playhead, with the value that they have there.
    AddKey,
    /// Selects every clip and marker.
    SelectAll,
}

/// What an action works on.
pub(crate) struct Scope<'a> {
    pub view: &'a View,
    pub items: &'a [Item],
    pub playhead: Time,
}

impl Action {
    /// For a menu, and for the undo step.
    pub fn name(self) -> &'static str {
        match self {
            Self::Copy => "Copy",
            Self::Cut => "Cut",
            Self::Paste => "Paste",
            Self::Duplicate => "Duplicate",
            Self::Delete => "Delete",
            Self::RippleDelete => "Delete and close the gap",
            Self::Split => "Split at the playhead",
            Self::Trim(Edge::Start) => "Trim the start to the playhead",
            Self::Trim(Edge::End) => "Trim the end to the playhead",
            Self::Nudge(..0) => "Nudge earlier",
            Self::Nudge(_) => "Nudge later",
            Self::Mute => "Mute or unmute",
            Self::AddMarker => "Add a marker",
            Self::AddChoice => "Add a choice",
            Self::AddLabel => "Add a label",
            Self::AddKey => "Add a key",
            Self::SelectAll => "Select all",
        }
    }
}

impl Scope<'_> {
    /// # Errors
    /// The selection has nothing that the action works on.
    pub fn edits(&self, action: Action, clipboard: &Clipboard) -> Result<Vec<Edit>, EditError> {
        let (view, at) = (self.view, self.playhead);
        let crossed = || self.clips().filter(|clip| clip.start() < at && at < clip.end());
        const CROSSED: &str = "select a clip that lies under the playhead";
        const ANY: &str = "select a clip, a marker or a key";
        let (edits, need) = match action {
            Action::Copy | Action::SelectAll => return Ok(Vec::new()),
            Action::Paste => (self.paste(clipboard, at), "copy a clip or a marker"),
            Action::Duplicate => {
                let ends = self.items.iter().filter_map(|item| match *item {
                    Item::Clip(id) => Some(view.clip(id)?.end()),
                    _ => Some(time_of(view, *item)? + Time::SECOND),
                });
                let after = ends.max().unwrap_or(at);
                (self.paste(&self.copy(), after), "select a clip or a marker")
            }
            Action::Cut | Action::Delete => (self.remove(), ANY),
            Action::RippleDelete => (self.close_gaps(), "select a clip"),
            Action::Split => {
                (crossed().map(|clip| Edit::Split { clip: clip.id(), at }).collect(), CROSSED)
            }
            Action::Trim(edge) => {
                let trim = |clip: &ClipView| Edit::Trim { clip: clip.id(), edge, to: at };
                (crossed().map(trim).collect(), CROSSED)
            }
            Action::Nudge(frames) => {
                (shift(view, self.items, view.sequence().fps().time_of(frames)), ANY)
            }
            Action::Mute => {
                let tracks = self.tracks();
                let muted = !tracks.iter().filter_map(|id| view.track(*id)).all(|it| it.is_muted());
                let mute = |track| Edit::Mute { track, muted };
                (tracks.into_iter().map(mute).collect(), "select a track")
            }
            Action::AddMarker => {
                (vec![self.marker(Value::from_iter([("name", Value::from("marker"))]))], "")
            }
            Action::AddChoice => (vec![self.marker(choice(view, at))], ""),
            Action::AddLabel => {
                let times = view.sequence().times();
                let name = unused("label", |name| times.labels().any(|(it, _)| it == name));
                (vec![Edit::SetLabel { name, time: at }], "")
            }
            Action::AddKey => {
                let keys = self.curves().filter_map(|curve| key_at(curve, at));
                (keys.collect(), "select a key, or a track or a clip that has keys")
            }
        };
        if edits.is_empty() {
            return Err(EditError::Refused(Problem::new(format!("first {need}"))));
        }
        Ok(edits)
    }

    fn clips(&self) -> impl Iterator<Item = &ClipView> {
        self.items.iter().filter_map(|item| match item {
            Item::Clip(id) => self.view.clip(*id),
            _ => None,
        })
    }

    fn tracks(&self) -> Vec<TrackId> {
        let mut tracks: Vec<_> =
            self.items.iter().filter_map(|item| track_of(self.view, *item)).collect();
        tracks.sort();
        tracks.dedup();
        tracks
    }

    fn curves(&self) -> impl Iterator<Item = &CurveView> {
        self.view.curves().iter().filter(|curve| {
            (curve.owner() != Item::Sequence && self.items.contains(&curve.owner()))
                || curve.keys().iter().any(|key| self.items.contains(&key.id().into()))
        })
    }

    /// Leaves out what goes anyway with the track or the clip that holds it.
    fn remove(&self) -> Vec<Edit> {
        let is_held = |item: Item| {
            let mut holders = std::iter::successors(Some(item), |it| holder(self.view, *it));
            holders.any(|it| it != item && it != Item::Sequence && self.items.contains(&it))
        };
        let mut own: Vec<_> = self
            .items
            .iter()
            .copied()
            .filter(|it| *it != Item::Sequence && !is_held(*it))
            .collect();
        // A later clip more often names an earlier one than the reverse.
        own.sort_by_key(|item| std::cmp::Reverse(time_of(self.view, *item)));
        own.into_iter().map(Edit::Remove).collect()
    }

    fn close_gaps(&self) -> Vec<Edit> {
        let mut clips: Vec<_> = self.clips().collect();
        clips.sort_by_key(|clip| std::cmp::Reverse(clip.start()));
        let edits = clips.into_iter().flat_map(|clip| {
            // The clip that follows takes its place, even where the two overlapped.
            let others = self.view.track(clip.track()).map_or(&[][..], |track| track.clips());
            let next = others.iter().map(|it| it.start()).filter(|it| *it > clip.start()).min();
            let from = next.map_or(clip.end(), |next| next.min(clip.end()));
            let ripple = Edit::Ripple { track: Some(clip.track()), from, by: clip.start() - from };
            [Edit::Remove(clip.id().into()), ripple]
        });
        edits.collect()
    }

    fn marker(&self, fields: Value) -> Edit {
        let signals = self.view.tracks().iter().filter(|track| !track.takes_clips());
        let chosen = self.items.iter().filter(|it| matches!(it, Item::Track(_) | Item::Marker(_)));
        let chosen = chosen.filter_map(|it| self.view.track(track_of(self.view, *it)?));
        match chosen.chain(signals).find(|track| !track.is_group()) {
            Some(track) => Edit::AddMarker { track: track.id(), time: self.playhead, fields },
            None => {
                let mut marker = fields.as_map().cloned().unwrap_or_default();
                let place = marker.get_index_of("name").map_or(0, |name| name + 1);
                marker.insert_before(
                    place,
                    "time".into(),
                    timecode::written(self.playhead, self.view.sequence().fps()),
                );
                let markers = Value::from_iter([marker.into_iter().collect::<Value>()]);
                let fields = Value::from_iter([("type", "signal".into()), ("markers", markers)]);
                Edit::AddTrack { parent: None, index: usize::MAX, fields }
            }
        }
    }
}

/// The keys of a wait whose choices both play on from `time`.
pub(crate) fn choice(view: &View, time: Time) -> Value {
    let sequence = view.sequence();
    let name = unused("choice", |name| {
        sequence.timeline().all_markers().any(|(_, it)| **it.name() == *name)
    });
    let choices = ["accept", "refuse"].map(|it| (it, timecode::written(time, sequence.fps())));
    let words = [("type", "wait".into()), ("name", name.as_str().into())];
    words
        .into_iter()
        .chain([("choices", Value::from_iter(choices)), ("default", "accept".into())])
        .collect()
}

fn holder(view: &View, item: Item) -> Option<Item> {
    match item {
        Item::Track(id) => view.track(id)?.parent().map(Item::Track),
        Item::Clip(id) => Some(view.clip(id)?.track().into()),
        Item::Marker(id) => Some(view.marker(id)?.track().into()),
        Item::Key(id) => Some(view.key(id)?.0.owner()),
        _ => None,
    }
}

/// The track that an item is, or is on.
pub(crate) fn track_of(view: &View, item: Item) -> Option<TrackId> {
    std::iter::successors(Some(item), |it| holder(view, *it)).find_map(|it| match it {
        Item::Track(id) => Some(id),
        _ => None,
    })
}

/// Where a clip starts, or a marker or a key lies, on the ruler.
pub(crate) fn time_of(view: &View, item: Item) -> Option<Time> {
    match item {
        Item::Clip(id) => Some(view.clip(id)?.start()),
        Item::Marker(id) => Some(view.marker(id)?.time()),
        Item::Key(id) => view.key(id).and_then(|(curve, key)| on_ruler(curve, key.time())),
        _ => None,
    }
}

/// An animation's keys belong to no one clip, so they are shown in their own time.
pub(crate) fn on_ruler(curve: &CurveView, time: Time) -> Option<Time> {
    if curve.owner() == Item::Sequence { Some(time) } else { curve.to_sequence_time(time) }
}

pub(crate) fn on_curve(curve: &CurveView, time: Time) -> Time {
    if curve.owner() == Item::Sequence { time } else { curve.to_curve_time(time) }
}

/// Moves items together, and none of them to before 0.
pub(crate) fn shift(view: &View, items: &[Item], by: Time) -> Vec<Edit> {
    let is_carried = |id: KeyId| {
        view.key(id).is_some_and(|(it, _)| {
            matches!(it.owner(), Item::Clip(_)) && items.contains(&it.owner())
        })
    };
    let mut timed: Vec<_> =
        items.iter().filter_map(|it| Some((time_of(view, *it)?, *it))).collect();
    timed.sort_by_key(|(time, _)| *time);
    let by = timed.first().map_or(by, |(first, _)| by.max(-(*first).max(Time::ZERO)));
    let edits = timed.into_iter().filter_map(|(time, item)| match item {
        Item::Clip(clip) => Some(Edit::MoveClip { clip, start: time + by }),
        Item::Marker(marker) => Some(Edit::MoveMarker { marker, time: time + by }),
        Item::Key(key) if !is_carried(key) => {
            Some(Edit::MoveKey { key, time: on_curve(view.key(key)?.0, time + by) })
        }
        _ => None,
    });
    edits.collect()
}

/// A key that leaves the curve's value there as it is.
pub(crate) fn key_at(curve: &CurveView, time: Time) -> Option<Edit> {
    let time = on_curve(curve, time);
    let before = curve.keys().iter().filter(|key| key.time() <= time).max_by_key(|key| key.time());
    let model = before.or(curve.keys().first())?.value();
    let parts = (0..curve.width()).map(|part| curve.value_at(part, time));
    let value = match parts.collect::<Option<Vec<_>>>().as_deref() {
        _ if matches!(model, Value::Bool(_)) => model.clone(),
        None | Some([]) => model.clone(),
        Some(&[number]) if model.as_list().is_none() => number_like(model, number),
        Some(numbers) => numbers.iter().map(|it| number_like(&Value::Null, *it)).collect(),
    };
    Some(Edit::SetKey { item: curve.owner(), field: curve.field().clone(), time, value })
}

/// A number in the unit of `model`: decibels stay decibels.
pub(crate) fn number_like(model: &Value, number: f64) -> Value {
    if number > 0.0 && model.spelling().is_some_and(|it| it.to_lowercase().ends_with("db")) {
        let decibels = (200.0 * number.log10()).round() / 10.0;
        return format!("{}dB", timecode::decimal(decibels)).as_str().into();
    }
    Value::Number(timecode::decimal(number).into())
}

/// `stem`, or else the first of `stem_2`, `stem_3` and so on that is free.
pub(crate) fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let names = [stem.to_owned()].into_iter().chain((2..).map(|count| format!("{stem}_{count}")));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}
