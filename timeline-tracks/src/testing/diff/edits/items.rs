//! Pairs the tracks, clips and markers of two versions, and says how each differs.

use std::ops::RangeInclusive;

use timeline_core::{Clip, Marker, Time, timeline::MarkerKind};

use super::List;
use crate::{
    document::{Value, quote},
    kind::Media,
    testing::diff::{
        ChangeKind,
        change::{count, later, longer, seconds},
        pairing::Pairing,
        timing::{Role, Timing},
        values::{Edit, spell},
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

impl<'a> List<'a> {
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
            for id in text(keys, "id").into_iter() {
                timing.name(format!("{id}.start"), *start);
                timing.name(format!("{id}.end"), start + 1);
            }
        }
        pair
    }

    /// Gives each of a track's moments its terms. Unless a `duration` is written, the last make the end.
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

    pub(super) fn compare_track(&mut self, pair: &TrackPair<'a>) {
        let (new, was_muted) = (pair.new, pair.old.is_none_or(|old| old.track.is_muted()));
        let edits = match (pair.playing(), pair.old, new.track.is_muted()) {
            (Some(old), ..) => self.versions.edits([&old.keys, &new.keys], &[]),
            (.., true) if was_muted => return,
            (.., true) => vec![whole_track(ChangeKind::Removed, "is muted", new)],
            (_, Some(_), _) => vec![whole_track(ChangeKind::Added, "is no longer muted", new)],
            _ => vec![whole_track(ChangeKind::Added, "is added", new)],
        };
        let change = self.push_track(1, new, edits);
        let keys = pair.key_moments.iter().copied().filter(|it| self.timing.is_edited(*it));
        let clips = pair.clip_moments.iter().flat_map(|start| [*start, start + 1]);
        let own: Vec<_> = keys.chain(clips.filter(|_| pair.old.is_none())).collect();
        for (moment, change) in own.into_iter().zip(change.into_iter().cycle()) {
            self.timing.blame(moment, change);
        }
        let Some(old) = pair.playing() else { return };

        let mut removals = vec![None; old.clips.len()];
        for index in pair.clips.removed() {
            let edit = Edit::new(ChangeKind::Removed, "is removed");
            removals[index] = self.push_clip(0, old, &old.clips[index], vec![edit]);
        }
        for index in 0..new.clips.len() {
            let before = pair.clips.olds[index].and_then(|old| old.checked_sub(1));
            self.compare_clip(pair, index, before.and_then(|before| removals[before]));
        }
        for index in pair.markers.removed() {
            self.push_marker(
                0,
                old.markers[index].1,
                vec![Edit::new(ChangeKind::Removed, "is removed")],
            );
        }
        (0..new.markers.len()).for_each(|index| self.compare_marker(pair, index));
    }

    /// `removal` is the change that removed the clip written before this one.
    fn compare_clip(&mut self, pair: &TrackPair<'a>, index: usize, removal: Option<usize>) {
        let (new, start) = (&pair.new.clips[index], pair.clip_moments[index]);
        let (end, mut edited) = (start + 1, Vec::new());
        let edits = match pair.old_clip(index) {
            None => {
                edited.extend([start, end]);
                vec![Edit::new(
                    ChangeKind::Added,
                    format!("is added, {} long", seconds(new.1.duration())),
                )]
            }
            Some(old) => {
                let is_rewritten =
                    |keys: &[&str]| keys.iter().any(|key| old.0.get(key) != new.0.get(key));
                let is_edited = |moment, keys: &[&str]| {
                    let is_tied_anew = self.timing.has_new_term(moment) && is_rewritten(keys);
                    self.timing.is_edited(moment)
                        || (is_tied_anew && self.timing.shift(moment) != Time::ZERO)
                };
                let (starts_anew, ends_anew) =
                    (is_edited(start, &["start", "during"]), is_edited(end, &["end", "during"]));
                let mut edits = Vec::new();
                let growth = new.1.duration() - old.1.duration();
                let trim = new.1.clip_in() - old.1.clip_in();
                match removal.filter(|_| !is_rewritten(&["start", "during"])) {
                    _ if !starts_anew => {}
                    Some(removal) => self.timing.blame(start, removal),
                    None => {
                        edited.push(start);
                        edits.push(Edit::new(
                            ChangeKind::Retime,
                            format!("starts {}", self.timing.delay(start)),
                        ));
                    }
                }
                if trim != Time::ZERO {
                    let words = match trim > Time::ZERO {
                        true => format!("is trimmed by {} at its start", seconds(trim)),
                        false => format!("begins {} in its source", later(trim)),
                    };
                    edits.push(Edit::new(ChangeKind::Trim, words));
                }
                edits.extend(
                    self.versions
                        .edits([&old.0, &new.0], &[&CLIP_TIMES[..], &["clip_in"]].concat()),
                );
                edited.extend(ends_anew.then_some(end));
                let is_cut_short = is_rewritten(&["end", "duration", "during"])
                    && self.timing.shift(end) != Time::ZERO;
                if growth != Time::ZERO
                    && (ends_anew || edited.contains(&start) || trim != Time::ZERO)
                {
                    let words = match growth {
                        _ if edits.is_empty() && !is_cut_short => {
                            format!("is {}, as its source is", longer(growth))
                        }
                        _ if edits.is_empty() && growth < Time::ZERO => {
                            format!("is trimmed by {} at its end", seconds(growth.abs()))
                        }
                        _ => format!("is {}", longer(growth)),
                    };
                    edits.push(Edit::new(ChangeKind::Trim, words));
                }
                edits
            }
        };
        let Some(change) = self.push_clip(1, pair.new, new, edits) else { return };
        edited.into_iter().for_each(|moment| self.timing.blame(moment, change));
        self.own.insert(change, [start, end]);
    }

    fn compare_marker(&mut self, pair: &TrackPair<'a>, index: usize) {
        let ((keys, marker), moments) = (&pair.new.markers[index], &pair.marker_moments[index]);
        let Some((old_keys, old)) = pair.old_marker(index) else {
            let change =
                self.push_marker(1, marker, vec![Edit::new(ChangeKind::Added, "is added")]);
            return change.into_iter().for_each(|change| self.timing.blame(moments[0], change));
        };
        let (mut edits, is_moved) = (Vec::new(), self.timing.is_edited(moments[0]));
        if is_moved {
            let verb = if marker.kind() == MarkerKind::Signal { "fires" } else { "comes" };
            edits.push(Edit::new(
                ChangeKind::Retime,
                format!("{verb} {}", self.timing.delay(moments[0])),
            ));
        }
        for ((choice, to), moment) in destinations(marker).zip(&moments[1..]) {
            let by =
                choice.map(|choice| format!(" by choice {}", quote(choice))).unwrap_or_default();
            match destinations(old).find(|it| it.0 == choice) {
                None => edits.push(Edit::new(
                    ChangeKind::Added,
                    format!("now leads to {}{by}", seconds(to)),
                )),
                Some((_, was)) if self.timing.is_edited(*moment) => {
                    let words =
                        format!("leads{by} to {} in place of {}", seconds(to), seconds(was));
                    edits.push(Edit::new(ChangeKind::Retime, words));
                }
                Some(_) => {}
            }
        }
        let lost =
            old.choices().iter().filter(|old| marker.choices().iter().all(|it| it.0 != old.0));
        edits.extend(lost.map(|(it, _)| {
            Edit::new(ChangeKind::Removed, format!("loses the choice {}", quote(it)))
        }));
        edits.extend(self.versions.edits([old_keys, keys], &["time", "to", "choices"]));
        if let Some(change) = self.push_marker(1, marker, edits).filter(|_| is_moved) {
            self.timing.blame(moments[0], change);
            self.own.insert(change, [moments[0]; 2]);
        }
    }

    /// `side` is 0 for an item that only the old version has, and otherwise 1.
    fn push_at(
        &mut self,
        side: usize,
        subject: String,
        span: RangeInclusive<Time>,
        edits: Vec<Edit>,
    ) -> Option<usize> {
        let index = self.push(subject, edits)?;
        self.changes[index].time = Some(span.start().as_secs_f64());
        self.changes[index].branch = self.branches[side].leading_to(span);
        Some(index)
    }

    fn push_track(
        &mut self,
        side: usize,
        written: &WrittenTrack,
        edits: Vec<Edit>,
    ) -> Option<usize> {
        let track = written.track;
        let clips = track.clips().iter().flat_map(|clip| [clip.start(), clip.end()]);
        let times = clips.chain(track.markers().iter().map(|marker| marker.time()));
        let span = times.clone().min().unwrap_or_default()..=times.max().unwrap_or_default();
        self.push_at(side, format!("track {}", quote(track.name())), span, edits)
    }

    fn push_clip(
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
                None => format!(
                    "subtitle {}{at}",
                    quote(
                        &keys
                            .get("text")
                            .filter(|it| it.as_map().is_none())
                            .map_or(clip.name().to_string(), spell)
                    )
                ),
            },
            Some(Media::Camera) => format!("shot {name}{at}"),
            _ => {
                let at = if id.is_some() { "" } else { &at };
                match media(track) {
                    Some(Media::Sound) if is_spoken() => format!("line {name}{at}"),
                    Some(Media::Sound) => format!("sound {name}{at}"),
                    _ => format!("clip {name}{at} on track {}", quote(track.track.name())),
                }
            }
        };
        self.push_at(side, subject, clip.start()..=clip.end(), edits)
    }

    fn push_marker(&mut self, side: usize, marker: &Marker, edits: Vec<Edit>) -> Option<usize> {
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
        self.push_at(side, subject, time..=time, edits)
    }
}

fn whole_track(kind: ChangeKind, words: &str, track: &WrittenTrack) -> Edit {
    let counts = [(track.clips.len(), "clip"), (track.markers.len(), "marker")];
    let counts = counts.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun));
    match counts.collect::<Vec<_>>().join(" and ") {
        counts if counts.is_empty() => Edit::new(kind, words),
        counts => Edit::new(kind, format!("{words}, with {counts}")),
    }
}

fn text(keys: &Value, key: &str) -> Option<String> {
    Some(keys.get(key)?.spelling()?.to_owned())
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
