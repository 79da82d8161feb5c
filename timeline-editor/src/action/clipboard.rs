//! Clips and markers apart from their places, and as the text that the system's clipboard holds.

use timeline_core::Time;
use timeline_tracks::{
    document::Value,
    edit::{Edit, Item, TrackId, TrackView, format_value, parse_value},
};

use super::Selection;
use crate::{
    items::{start_of, time_of, track_of},
    numbers, proposal, timecode,
};

/// The lists that are copied from, each with the key of its items' times.
const LISTS: [(&str, &str); 2] = [("clips", "start"), ("markers", "time")];

#[derive(Default)]
pub(crate) struct Clipboard {
    /// The `tracks` of a sequence that holds only what was copied.
    pub text: String,
    tracks: Vec<Copied>,
}

struct Copied {
    /// If it was copied in this session.
    id: Option<TrackId>,
    /// The track's own keys.
    head: Value,
    /// For each of [`LISTS`]: the items' times from the first that was copied, and their other keys.
    items: [Vec<(Time, Value)>; 2],
}

fn without(fields: &Value, keys: &[&str]) -> Value {
    keys.iter().fold(fields.clone(), |fields, key| numbers::with(&fields, key, Value::Null))
}

impl Clipboard {
    pub fn is_empty(&self) -> bool {
        self.tracks.is_empty()
    }

    /// Takes text from elsewhere: a sequence, a list of tracks or of clips, or one of them.
    pub fn read(text: &str, time: impl Fn(&str) -> Option<Time>) -> Self {
        let value = parse_value(text).unwrap_or_default();
        let value = value.get("tracks").unwrap_or(&value);
        let (tracks, loose): (Vec<_>, Vec<_>) = numbers::elements(value)
            .iter()
            .filter(|it| it.as_map().is_some())
            .cloned()
            .partition(|it| LISTS.iter().any(|(list, _)| it.get(list).is_some()));
        let (markers, clips): (Vec<_>, Vec<_>) =
            loose.into_iter().partition(|it| it.get("time").is_some());
        let loose = [("clips", clips), ("markers", markers)]
            .map(|(list, items)| (list, Value::from_iter(items)));
        let tracks = tracks.into_iter().chain([Value::from_iter(loose)]).map(|track| {
            let items = LISTS.map(|(list, key)| {
                let items = track.get(list).and_then(Value::as_list).into_iter().flatten();
                let at = |item: &Value| item.get(key).and_then(Value::spelling).and_then(&time);
                items.map(|item| (at(item).unwrap_or_default(), item.clone())).collect()
            });
            Copied { id: None, head: without(&track, &["clips", "markers"]), items }
        });
        Self::of(tracks.collect(), text.into())
    }

    fn of(mut tracks: Vec<Copied>, text: String) -> Self {
        tracks.retain(|track| track.items.iter().any(|items| !items.is_empty()));
        let first =
            tracks.iter().flat_map(|it| it.items.iter().flatten()).map(|(time, _)| *time).min();
        for (time, _) in tracks.iter_mut().flat_map(|it| it.items.iter_mut().flatten()) {
            *time -= first.unwrap_or_default();
        }
        Self { text, tracks }
    }
}

impl Selection<'_> {
    pub fn copy(&self) -> Clipboard {
        let (view, fps) = (self.view, self.view.sequence().fps());
        let short = |time| timecode::written(timecode::shortened(time, fps), fps);
        let (mut tracks, mut text) = (Vec::new(), String::from("tracks:\n"));
        for track in view.tracks() {
            let mut items = [Vec::new(), Vec::new()];
            let is_on_track =
                |item: &&Item| track_of(view, **item).is_some_and(|it| it.id() == track.id());
            for &item in self.items.iter().filter(is_on_track) {
                let (Some(time), Some(fields)) = (time_of(view, item), view.fields(item)) else {
                    continue;
                };
                match item {
                    // A copy keeps the length of its original, but not its references to other times.
                    Item::Clip(id) => {
                        let is_tied = ["end", "during"].iter().any(|key| fields.get(key).is_some());
                        let mut fields = without(fields, &["start", "end", "during"]);
                        if let Some(clip) = view.clip(id).filter(|_| is_tied) {
                            fields = numbers::with(&fields, "duration", short(clip.duration()));
                        }
                        items[0].push((time, fields));
                    }
                    Item::Marker(_) => items[1].push((time, without(fields, &["time"]))),
                    _ => {}
                }
            }
            if items.iter().all(Vec::is_empty) {
                continue;
            }
            let own =
                without(track.fields(), &["type", "clips", "markers", "keys", "layers", "tracks"]);
            text += &format!("  - type: {}\n", track.kind());
            for (key, value) in own.as_map().into_iter().flatten() {
                text += &format!("    {key}: {}\n", format_value(value));
            }
            for ((list, key), items) in
                LISTS.iter().zip(&items).filter(|(_, items)| !items.is_empty())
            {
                text += &format!("    {list}:\n");
                for (time, fields) in items {
                    let fields = numbers::with(fields, key, short(*time));
                    text += &format!("      - {}\n", format_value(&fields));
                }
            }
            let kind = [("type".into(), Value::from(track.kind()))].into_iter();
            let head = kind.chain(own.as_map().cloned().unwrap_or_default()).collect();
            tracks.push(Copied { id: Some(track.id()), head, items });
        }
        Clipboard::of(tracks, text)
    }

    /// On the one track that is selected, or else on the tracks that they came from, on tracks like
    /// those, or on new ones.
    pub(super) fn paste(&self, clipboard: &Clipboard, at: Time) -> Vec<Edit> {
        let (view, fps) = (self.view, self.view.sequence().fps());
        let mut edits = Vec::new();
        for Copied { id, head, items } in &clipboard.tracks {
            let word = |key| head.get(key).and_then(Value::spelling);
            let is_like = |track: &&TrackView| {
                word("type") == Some(track.kind())
                    && word("actor") == proposal::actor_of(view, track)
                    && word("name").is_none_or(|name| name == track.name())
            };
            let track = match self.items {
                [Item::Track(track)] => Some(*track),
                [item] if word("type").is_none() => track_of(view, *item).map(TrackView::id),
                _ => id
                    .filter(|it| view.track(*it).is_some())
                    .or_else(|| Some(view.tracks().iter().find(is_like)?.id())),
            };
            let mut new = head.clone();
            for ((list, key), items) in
                LISTS.iter().zip(items).filter(|(_, items)| !items.is_empty())
            {
                let items = items.iter().map(|(offset, fields)| {
                    let id = fields.get("id").and_then(Value::spelling);
                    let is_taken = id.is_some_and(|id| start_of(view, id).is_some());
                    let fields = without(fields, if is_taken { &["id"] } else { &[] });
                    (timecode::shortened(at + *offset, fps), fields)
                });
                let Some(track) = track else {
                    let written =
                        |(time, fields)| numbers::with(&fields, key, timecode::written(time, fps));
                    new = numbers::with(&new, list, items.map(written).collect());
                    continue;
                };
                edits.extend(items.map(|(time, fields)| match *list {
                    "clips" => Edit::AddClip { track, start: time, fields },
                    _ => Edit::AddMarker { track, time, fields },
                }));
            }
            if track.is_none() && word("type").is_some() {
                edits.push(Edit::AddTrack { parent: None, index: usize::MAX, fields: new });
            }
        }
        edits
    }
}
