//! What a key or a menu does to the selection, as edits.

mod clipboard;

use timeline_core::Time;
use timeline_tracks::{
    document::Value,
    edit::{ClipView, CurveView, Edge, Edit, EditError, Item, KeyId, TrackId, View},
};

use crate::{
    items::{ancestors, clip_of, on_curve, time_of, track_of},
    numbers,
    proposal::refusal,
    timecode,
};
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
pub(crate) struct Selection<'a> {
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

impl Selection<'_> {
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
            return Err(refusal(format!("first {need}")));
        }
        Ok(edits)
    }

    fn clips(&self) -> impl Iterator<Item = &ClipView> {
        self.items.iter().filter_map(|item| clip_of(self.view, *item))
    }

    fn tracks(&self) -> Vec<TrackId> {
        let mut tracks: Vec<_> =
            self.items.iter().filter_map(|item| Some(track_of(self.view, *item)?.id())).collect();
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
            ancestors(self.view, item)
                .skip(1)
                .any(|it| it != Item::Sequence && self.items.contains(&it))
        };
        let mut own = self.items.to_vec();
        own.retain(|it| *it != Item::Sequence && !is_held(*it));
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
        let chosen = chosen.filter_map(|it| track_of(self.view, *it));
        match chosen.chain(signals).find(|track| !track.is_group()) {
            Some(track) => Edit::AddMarker { track: track.id(), time: self.playhead, fields },
            None => {
                let mut marker = fields.as_map().cloned().unwrap_or_default();
                let place = marker.get_index_of("name").map_or(0, |name| name + 1);
                let time = timecode::written(self.playhead, self.view.sequence().fps());
                marker.insert_before(place, "time".into(), time);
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
    Value::from_iter([
        ("type", "wait".into()),
        ("name", name.as_str().into()),
        ("choices", Value::from_iter(choices)),
        ("default", "accept".into()),
    ])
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
        Some(&[number]) if model.as_list().is_none() => numbers::in_unit_of(model, number),
        Some(parts) => parts.iter().map(|it| numbers::rounded(*it, 3)).collect(),
    };
    Some(Edit::SetKey { item: curve.owner(), field: curve.field().clone(), time, value })
}

/// `stem`, or else the first of `stem_2`, `stem_3` and so on that is free.
pub(crate) fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let names = [stem.to_owned()].into_iter().chain((2..).map(|count| format!("{stem}_{count}")));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}
