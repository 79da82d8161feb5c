//! Edits of every kind, drawn at random. Many are invalid on purpose.

use fastrand::Rng;
use timeline_core::Time;
use timeline_tracks::{
    document::Value,
    edit::{Edge, Edit, Item, View},
};

use super::{set, value};

/// Within a second of zero, and mostly on a frame.
fn shift(view: &View, rng: &mut Rng) -> Time {
    match rng.u8(..4) {
        0 => Time::from_flicks(rng.i64(-Time::FLICKS_PER_SECOND..Time::FLICKS_PER_SECOND)),
        _ => view.sequence().fps().time_of(rng.i64(-24..24)),
    }
}

pub fn edit(view: &View, rng: &mut Rng) -> Option<Edit> {
    let (by, time) = (shift(view, rng), Time::from_millis(100) * rng.i64(0..100));
    let (track, edge) = (rng.choice(view.tracks())?, [Edge::Start, Edge::End][rng.usize(..2)]);
    let holders: Vec<_> = view.tracks().iter().filter(|it| it.takes_tracks()).collect();
    let parent = rng.choice(holders).filter(|_| rng.bool()).map(|it| it.id());
    let (clip, index) = (rng.choice(track.clips()), rng.usize(..8));
    let markers: Vec<_> = view.tracks().iter().flat_map(|it| it.markers()).collect();
    let (marker, curve) = (rng.choice(markers), rng.choice(view.curves()));
    let key = curve.and_then(|curve| rng.choice(curve.keys()));
    let without_id = |fields: &Value| {
        let entries = fields.as_map().unwrap().iter().filter(|(key, _)| &***key != "id");
        entries.map(|(key, value)| (key.clone(), value.clone())).collect()
    };
    Some(match rng.u8(..24) {
        0 | 1 => Edit::MoveClip { clip: clip?.id(), start: clip?.start() + by },
        2 | 3 => {
            let to = if edge == Edge::Start { clip?.start() } else { clip?.end() } + by;
            Edit::Trim { clip: clip?.id(), edge, to }
        }
        4 | 5 => Edit::Split { clip: clip?.id(), at: clip?.start() + by.abs() },
        6 => Edit::AddClip { track: track.id(), start: time, fields: without_id(clip?.fields()) },
        7 => Edit::Remove(clip?.id().into()),
        8 => {
            let alike: Vec<_> =
                view.tracks().iter().filter(|it| it.kind() == track.kind()).collect();
            Edit::MoveToTrack { clip: clip?.id(), track: rng.choice(alike)?.id() }
        }
        9 => Edit::SetEase { clip: clip?.id(), edge, duration: by.max(Time::ZERO) },
        10 => {
            let fields = ["name", "x-note", "x-note.a.b", "speed", "id", "start", "loop", "pre"];
            let values =
                ["", "2", "a b", "true", "hold", "[1, { a: '#' }]", "{ a: é }", "\"a\\nb\""];
            set(clip?.id(), rng.choice(fields)?, rng.choice(values)?)
        }
        11 => Edit::Ripple { track: rng.bool().then(|| track.id()), from: time, by },
        12 => {
            Edit::AddMarker { track: track.id(), time, fields: value("{ name: m, payload: [1] }") }
        }
        13 => Edit::MoveMarker { marker: marker?.id(), time: marker?.time() + by },
        14 => Edit::Remove(marker?.id().into()),
        15 => Edit::MoveKey { key: key?.id(), time: key?.time() + by },
        16 => {
            let (item, field) = (curve?.owner(), curve?.field().clone());
            Edit::SetKey { item, field, time, value: key?.value().clone() }
        }
        17 => Edit::SetKey {
            item: track.id().into(),
            field: "volume".into(),
            time,
            value: value("1"),
        },
        18 => Edit::Remove([key?.id().into(), Item::Track(track.id())][rng.usize(..2)]),
        19 => {
            let kinds = ["type: group", "{ type: subtitle, clips: [{ text: t, duration: 1 }] }"];
            Edit::AddTrack { parent, index, fields: value(rng.choice(kinds)?) }
        }
        20 | 21 => Edit::Reorder { track: track.id(), parent, index },
        22 => Edit::Mute { track: track.id(), muted: !track.is_muted() },
        _ => {
            let labels: Vec<_> = view.sequence().times().labels().chain([("new", time)]).collect();
            rng.choice(labels)
                .map(|(name, time)| Edit::SetLabel { name: name.into(), time: time + by })?
        }
    })
}
