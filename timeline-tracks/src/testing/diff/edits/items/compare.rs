//! Says how a track, a clip or a marker differs from its pair.

use timeline_core::{Time, timeline::MarkerKind};

use super::{CLIP_TIMES, ChangeList, TrackPair, destinations};
use crate::{
    document::{quote, seconds},
    testing::{
        diff::{ChangeKind, values::Edit, written::WrittenTrack},
        words::{count, later, longer},
    },
};

impl<'a> ChangeList<'a> {
    pub(in crate::testing::diff::edits) fn compare_track(&mut self, pair: &TrackPair<'a>) {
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
            self.timing.set_cause(moment, change);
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
            let edit = Edit::new(ChangeKind::Removed, "is removed");
            self.push_marker(0, old, old.markers[index].1, vec![edit]);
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
                let words = format!("is added, {} long", seconds(new.1.duration()));
                vec![Edit::new(ChangeKind::Added, words)]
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
                    Some(removal) => self.timing.set_cause(start, removal),
                    None => {
                        edited.push(start);
                        let words = format!("starts {}", self.timing.delay(start));
                        edits.push(Edit::new(ChangeKind::Retime, words));
                    }
                }
                if trim != Time::ZERO {
                    let words = match trim > Time::ZERO {
                        true => format!("is trimmed by {} at its start", seconds(trim)),
                        false => format!("begins {} in its source", later(trim)),
                    };
                    edits.push(Edit::new(ChangeKind::Trim, words));
                }
                let skipped = [&CLIP_TIMES[..], &["clip_in"]].concat();
                edits.extend(self.versions.edits([&old.0, &new.0], &skipped));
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
        edited.into_iter().for_each(|moment| self.timing.set_cause(moment, change));
        self.own.insert(change, [start, end]);
    }

    fn compare_marker(&mut self, pair: &TrackPair<'a>, index: usize) {
        let ((keys, marker), moments) = (&pair.new.markers[index], &pair.marker_moments[index]);
        let Some((old_keys, old)) = pair.old_marker(index) else {
            let change = self.push_marker(
                1,
                pair.new,
                marker,
                vec![Edit::new(ChangeKind::Added, "is added")],
            );
            return change.into_iter().for_each(|change| self.timing.set_cause(moments[0], change));
        };
        let (mut edits, is_moved) = (Vec::new(), self.timing.is_edited(moments[0]));
        if is_moved {
            let verb = if marker.kind() == MarkerKind::Signal { "fires" } else { "comes" };
            let words = format!("{verb} {}", self.timing.delay(moments[0]));
            edits.push(Edit::new(ChangeKind::Retime, words));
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
        if let Some(change) = self.push_marker(1, pair.new, marker, edits).filter(|_| is_moved) {
            self.timing.set_cause(moments[0], change);
            self.own.insert(change, [moments[0]; 2]);
        }
    }
}

pub(super) fn whole_track(kind: ChangeKind, words: &str, track: &WrittenTrack) -> Edit {
    let counts = [(track.clips.len(), "clip"), (track.markers.len(), "marker")];
    let counts = counts.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun));
    match counts.collect::<Vec<_>>().join(" and ") {
        counts if counts.is_empty() => Edit::new(kind, words),
        counts => Edit::new(kind, format!("{words}, with {counts}")),
    }
}
