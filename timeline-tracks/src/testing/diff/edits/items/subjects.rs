//! Lists the edits of a track, a clip or a marker under the name that its author knows it by.

use std::{ops::RangeInclusive, sync::Arc};

use timeline_core::{
    Marker, ParameterValue, Time,
    timeline::{Condition, MarkerKind},
};

use super::{ChangeList, WrittenClip, text};
use crate::{
    document::{quote, seconds},
    kind::Media,
    testing::diff::{
        ChangeKind,
        values::{Edit, spell},
        written::WrittenTrack,
    },
};

impl ChangeList<'_> {
    /// `side` is 0 for an item that only the old version has, and otherwise 1.
    fn push_at(
        &mut self,
        side: usize,
        subject: String,
        (span, guards): (RangeInclusive<Time>, [Option<&Arc<Condition>>; 2]),
        edits: Vec<Edit>,
    ) -> Option<usize> {
        let index = self.push(subject, edits)?;
        // Routes try flags and choices, but no other number or text.
        let parameters = self.versions.0[side].sequence.parameters();
        for guard in guards.into_iter().flatten() {
            guard.names(&mut |name, _| {
                let default = parameters.default_of(name);
                self.changes[index].may_need_host |=
                    default.is_some_and(|it| !matches!(it, ParameterValue::Bool(_)));
            });
        }
        self.changes[index].time = Some(span.start().as_secs_f64());
        self.changes[index].branch = self.branches[side].leading_to(span);
        Some(index)
    }

    /// A track's own name. Without one, as much as tells it from the others: its type and what it
    /// drives, then the first item on it, and failing those the number that loading gave it.
    fn track_subject(&self, side: usize, written: &WrittenTrack) -> String {
        let tracks = &self.versions.0[side].tracks;
        let descriptions: [fn(&WrittenTrack) -> Option<String>; 2] =
            [|it| Some(by_purpose(it)), by_first_item];
        let unique = descriptions
            .into_iter()
            .filter(|_| text(&written.keys, "name").is_none())
            .find_map(|describe| {
                let own = describe(written);
                let mut alike = tracks
                    .iter()
                    .filter(|it| it.track.kind() == written.track.kind() && describe(it) == own);
                if alike.nth(1).is_none() { own } else { None }
            });
        unique.unwrap_or_else(|| format!("track {}", quote(written.track.name())))
    }

    pub(super) fn push_track(
        &mut self,
        side: usize,
        written: &WrittenTrack,
        edits: Vec<Edit>,
    ) -> Option<usize> {
        let track = written.track;
        let clips = track.clips().iter().flat_map(|clip| [clip.start(), clip.end()]);
        let times = clips.chain(track.markers().iter().map(|marker| marker.time()));
        let span = times.clone().min().unwrap_or_default()..=times.max().unwrap_or_default();
        edits.first()?;
        self.push_at(side, self.track_subject(side, written), (span, [track.guard(), None]), edits)
    }

    pub(super) fn push_clip(
        &mut self,
        side: usize,
        track: &WrittenTrack,
        (keys, clip): &WrittenClip,
        edits: Vec<Edit>,
    ) -> Option<usize> {
        edits.first()?;
        let (id, version) = (text(keys, "id"), self.versions.0[side]);
        let media = |it: &WrittenTrack| {
            Some(version.sequence.registry().kind_info(it.track.kind()).plays()?.1)
        };
        let is_spoken = || {
            let subtitles = version.tracks.iter().filter(|it| media(it) == Some(Media::Text));
            let mut lines =
                subtitles.flat_map(|it| it.track.clips().overlapping(clip.start()..clip.end()));
            lines.any(|(_, line)| line.start() == clip.start())
        };
        let at = format!(" at {}", seconds(clip.start()));
        let name = quote(id.as_deref().unwrap_or(clip.name()));
        let subject = match media(track) {
            Some(Media::Text) => match id.or(text(keys, "during")) {
                Some(id) => format!("subtitle {}", quote(&id)),
                None if edits.iter().any(|it| it.kind == ChangeKind::Text) => {
                    format!("the subtitle{at}")
                }
                None => {
                    let text = keys.get("text").filter(|it| it.as_map().is_none());
                    format!("subtitle {}{at}", quote(&text.map_or(clip.name().to_string(), spell)))
                }
            },
            Some(Media::Camera) => format!("shot {name}{at}"),
            _ => {
                let at = if id.is_some() { "" } else { &at };
                match media(track) {
                    Some(Media::Sound) if is_spoken() => format!("line {name}{at}"),
                    Some(Media::Sound) => format!("sound {name}{at}"),
                    _ => format!("clip {name}{at} on {}", self.track_subject(side, track)),
                }
            }
        };
        self.push_at(
            side,
            subject,
            (clip.start()..=clip.end(), [track.track.guard(), clip.guard()]),
            edits,
        )
    }

    pub(super) fn push_marker(
        &mut self,
        side: usize,
        track: &WrittenTrack,
        marker: &Marker,
        edits: Vec<Edit>,
    ) -> Option<usize> {
        let (name, time) = (&**marker.name(), marker.time());
        let noun = match marker.kind() {
            MarkerKind::Wait => "wait",
            MarkerKind::Jump => "jump",
            _ => "marker",
        };
        let is_timed = edits.first()?.kind == ChangeKind::Retime;
        let subject = match name {
            "signal" | "wait" | "jump" => format!("the {noun} at {}", seconds(time)),
            _ if is_timed => format!("{noun} {}", quote(name)),
            _ => format!("{noun} {} at {}", quote(name), seconds(time)),
        };
        self.push_at(side, subject, (time..=time, [track.track.guard(), marker.guard()]), edits)
    }
}

/// Such as "the `glow` track of `lamp`", or "the audio track on bus `music`".
fn by_purpose(written: &WrittenTrack) -> String {
    let quoted = |key| text(&written.keys, key).map(|it| quote(&it));
    let kind = quoted("property").or(quoted("kind"));
    let mut words = format!("the {} track", kind.unwrap_or(written.track.kind().to_string()));
    for (key, link) in [("actor", "of"), ("node", "for"), ("bus", "on bus"), ("locale", "in")] {
        words.extend(quoted(key).map(|value| format!(" {link} {value}")));
    }
    words
}

fn by_first_item(written: &WrittenTrack) -> Option<String> {
    let clip = written.clips.first().map(|(_, clip)| clip.name());
    let first = clip.or(written.markers.first().map(|(_, marker)| marker.name()))?;
    Some(format!("{} that begins with {}", by_purpose(written), quote(first)))
}
