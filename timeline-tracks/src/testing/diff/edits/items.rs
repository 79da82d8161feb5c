//! Pairs the tracks, clips and markers of two versions, and declares their times.

mod compare;
mod subjects;

use timeline_core::{Clip, Marker, Time};

use self::compare::whole_track;
use super::ChangeList;
use crate::{
    document::Value,
    testing::diff::{
        ChangeKind,
        pairing::Pairing,
        timing::{Role, Timing},
        values::{Edit, text},
        written::{WrittenSequence, WrittenTrack},
    },
};

/// The keys that say when a clip is. Its resolved times are compared in their place.
const CLIP_TIMES: [&str; 5] = ["id", "start", "end", "duration", "during"];

type WrittenClip<'a> = (Value, &'a Clip);
type WrittenMarker<'a> = (Value, &'a Marker);

/// A track of the new version, what it was, and the moments of its items.
pub(super) struct TrackPair<'a> {
    old: Option<&'a WrittenTrack<'a>>,
    new: &'a WrittenTrack<'a>,
    clips: Pairing,
    markers: Pairing,
    /// The start of each clip. Its end is the next moment.
    clip_moments: Vec<usize>,
    /// The time of each marker, and then each place that it leads to.
    marker_moments: Vec<Vec<usize>>,
    key_moments: Vec<usize>,
}

impl<'a> TrackPair<'a> {
    /// The old track, if it plays in both versions.
    fn playing(&self) -> Option<&'a WrittenTrack<'a>> {
        self.old.filter(|old| !old.track.is_muted() && !self.new.track.is_muted())
    }

    fn old_clip(&self, index: usize) -> Option<&'a WrittenClip<'a>> {
        Some(&self.old?.clips[self.clips.olds[index]?])
    }

    fn old_marker(&self, index: usize) -> Option<&'a WrittenMarker<'a>> {
        Some(&self.old?.markers[self.markers.olds[index]?])
    }

    /// What is written for each clip that plays in both versions.
    pub fn playing_clips(&self) -> impl Iterator<Item = [&'a Value; 2]> {
        let clips = self.new.clips.iter().enumerate().filter(|_| self.playing().is_some());
        clips.filter_map(|(index, (new, _))| Some([&self.old_clip(index)?.0, new]))
    }
}

impl<'a> ChangeList<'a> {
    /// Pairs the tracks and their items, declares their moments, and lists the tracks that are gone.
    pub(super) fn pair_tracks(&mut self) -> Vec<TrackPair<'a>> {
        let [old, new] = self.versions.0.map(|version| &version.tracks[..]);
        let role = |it: &WrittenTrack| {
            let keys = ["actor", "property", "node", "kind", "bus", "locale"];
            Some(format!("{} {:?}", it.track.kind(), keys.map(|key| text(&it.keys, key))))
        };
        let items = |it: &WrittenTrack| {
            let items = it.clips.iter().map(|it| &it.0).chain(it.markers.iter().map(|it| &it.0));
            let items: Vec<_> = items.chain(it.keys.get("keys")).collect();
            Some(format!("{} {items:?}", it.track.kind()))
        };
        let named =
            |it: &WrittenTrack| Some(format!("{} {}", it.track.kind(), text(&it.keys, "name")?));
        let whole = |it: &WrittenTrack| Some(role(it)? + &items(it)?);
        let numbered = |it: &WrittenTrack| Some(format!("{} {}", it.track.kind(), it.track.name()));
        let pairing = Pairing::new([old, new], &[&named, &whole, &role, &items, &numbered]);
        for track in pairing.removed().map(|index| &old[index]).filter(|it| !it.track.is_muted()) {
            self.push_track(0, track, vec![whole_track(ChangeKind::Removed, "is removed", track)]);
        }
        if pairing.is_reordered() {
            let edit = Edit::new(ChangeKind::Value, "has its tracks in another order");
            self.push("the sequence".into(), vec![edit]);
        }
        // Tracks that never play together may share an id, and then it means the one that plays.
        let mut order: Vec<_> = (0..new.len()).collect();
        order.sort_by_key(|index| !new[*index].track.is_muted());
        let pair =
            |index: usize| self.pair_items(pairing.olds[index].map(|it| &old[it]), &new[index]);
        order.into_iter().map(pair).collect()
    }

    fn pair_items(
        &mut self,
        old: Option<&'a WrittenTrack<'a>>,
        new: &'a WrittenTrack<'a>,
    ) -> TrackPair<'a> {
        let untimed = |(keys, _): &WrittenClip| {
            let keys = keys.as_map()?.iter().filter(|(key, _)| !CLIP_TIMES.contains(&&***key));
            Some(format!("{:?}", keys.collect::<Vec<_>>()))
        };
        let clips = Pairing::new(
            [old.map_or(&[][..], |old| &old.clips), &new.clips],
            &[
                &|(keys, _)| text(keys, "id"),
                &|clip| Some(format!("{} {}", untimed(clip)?, clip.1.start())),
                &|(keys, _)| Some(format!("{keys:?}")),
                &untimed,
                &|(_, clip)| Some(clip.start().to_string()),
                &|(_, clip)| Some(clip.name().to_string()),
            ],
        );
        let markers = Pairing::new(
            [old.map_or(&[][..], |old| &old.markers), &new.markers],
            &[
                &|(keys, _)| Some(format!("{keys:?}")),
                &|(_, marker)| Some(format!("{} {}", marker.name(), marker.time())),
                &|(_, marker)| Some(marker.name().to_string()),
                &|(_, marker)| Some(marker.time().to_string()),
            ],
        );
        let (clip_moments, marker_moments, key_moments) = Default::default();
        let clips = clips.with_neighbours();
        let mut pair =
            TrackPair { old, new, clips, markers, clip_moments, marker_moments, key_moments };

        let is_playing = pair.playing().is_some();
        let timing = &mut self.timing;
        let mut add = |role, old: Option<Time>, new: Time| {
            timing.add(if is_playing { role } else { Role::Other }, old.map(|old| new - old))
        };
        for (index, (_, clip)) in new.clips.iter().enumerate() {
            let old = pair.old_clip(index).map(|(_, clip)| clip);
            pair.clip_moments.push(add(Role::ClipStart, old.map(|it| it.start()), clip.start()));
            add(Role::ClipEnd, old.map(|it| it.end()), clip.end());
        }
        for (index, (_, marker)) in new.markers.iter().enumerate() {
            let old = pair.old_marker(index).map(|(_, marker)| marker);
            let mut moments = vec![add(Role::Marker, old.map(|it| it.time()), marker.time())];
            for (choice, to) in destinations(marker) {
                let old = old.and_then(|old| destinations(old).find(|it| it.0 == choice));
                moments.push(add(Role::Other, old.map(|it| it.1), to));
            }
            pair.marker_moments.push(moments);
        }
        let old_keys = old.map(|old| key_times(self.versions.0[0], old)).unwrap_or_default();
        let keys = key_times(self.versions.0[1], new);
        for (index, (_, time)) in keys.iter().enumerate() {
            let old = old_keys.get(index).filter(|_| old_keys.len() == keys.len());
            pair.key_moments.push(add(Role::Key, old.map(|it| it.1), *time));
        }
        for ((keys, _), start) in new.clips.iter().zip(&pair.clip_moments) {
            if let Some(id) = text(keys, "id") {
                timing.name(format!("{id}.start"), *start);
                timing.name(format!("{id}.end"), start + 1);
            }
        }
        pair
    }

    /// Tells `timing` which other times each time of a track is written in terms of. With
    /// `makes_the_end`, the sequence has no `duration`, so its end follows the track's last items.
    pub(super) fn define_track(&mut self, pair: &TrackPair, makes_the_end: bool) {
        let (timing, version) = (&mut self.timing, self.versions.0[1]);
        let mut extents = Vec::new();
        let mut after = None;
        for ((keys, clip), &start) in pair.new.clips.iter().zip(&pair.clip_moments) {
            let [from, until] = match text(keys, "during") {
                Some(id) => ["start", "end"].map(|side| Some(format!("{id}.{side}"))),
                None => ["start", "end"].map(|side| text(keys, side)),
            };
            timing.define(start, from.as_deref().unwrap_or("after"), after);
            if until.is_none() {
                timing.follow(start + 1, start);
            }
            timing.define(start + 1, &until.or(text(keys, "duration")).unwrap_or_default(), after);
            after = Some(start + 1);
            extents.push((start + 1, clip.end()));
        }
        for ((keys, marker), moments) in pair.new.markers.iter().zip(&pair.marker_moments) {
            let choices =
                keys.get("choices").and_then(Value::as_map).into_iter().flat_map(|it| it.values());
            let spellings = keys.get("time").into_iter().chain(keys.get("to")).chain(choices);
            for (spelling, moment) in spellings.zip(moments) {
                timing.define(*moment, spelling.spelling().unwrap_or_default(), None);
            }
            extents.push((moments[0], marker.time()));
        }
        for ((spelling, time), moment) in
            key_times(version, pair.new).into_iter().zip(&pair.key_moments)
        {
            timing.define(*moment, &spelling, None);
            extents.push((*moment, time));
        }
        for (moment, time) in extents {
            if makes_the_end && time == version.sequence.duration() && !pair.new.track.is_muted() {
                timing.follow(Timing::END, moment);
            }
        }
    }
}

/// Where a jump leads, or where each of a wait's choices does.
fn destinations(marker: &Marker) -> impl Iterator<Item = (Option<&str>, Time)> {
    let choices = marker.choices().iter().map(|(name, to)| (Some(&**name), *to));
    marker.destination().map(|to| (None, to)).into_iter().chain(choices)
}

/// The times of a track's own `keys`, as spelled and as resolved.
fn key_times(version: &WrittenSequence, track: &WrittenTrack) -> Vec<(String, Time)> {
    let keys = track.keys.get("keys").and_then(Value::as_list).unwrap_or_default();
    let spellings = keys.iter().filter_map(|key| text(key, "time"));
    spellings.filter_map(|it| version.sequence.time(&it).ok().map(|time| (it, time))).collect()
}
