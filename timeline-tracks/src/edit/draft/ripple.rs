//! Shifts all that comes after a time, and holds all that comes before.

use std::collections::HashSet;

use timeline_core::Time;

use super::{Draft, Outcome, goals::ClipGoal};
use crate::edit::{Field, Item, TrackId};

impl Draft {
    pub(super) fn ripple(&mut self, only: Option<TrackId>, from: Time, by: Time) -> Outcome {
        only.map(|track| self.path(track)).transpose()?;
        let view = &self.view;
        let shifted = |time| if time >= from { time + by } else { time };
        let mut reached = HashSet::new();
        for track in view.tracks() {
            let is_inside = track.parent().is_some_and(|parent| reached.contains(&parent));
            if only.is_some_and(|only| only != track.id()) && !is_inside {
                continue;
            }
            reached.insert(track.id());
            for clip in track.clips() {
                let start = shifted(clip.start());
                // The end of a clip that is under way goes with whatever it names.
                let is_under_way = clip.start() < from && clip.end() > from;
                let end = (!is_under_way).then(|| start + clip.duration());
                let goal = ClipGoal { start: Some(start), end, ..ClipGoal::default() };
                self.goals.clips.insert(clip.id(), goal);
            }
            for marker in track.markers() {
                self.goals.set_point(marker.id(), "time".into(), shifted(marker.time()));
                // A choice that plays on goes with its wait.
                for (name, to) in
                    marker.choices().iter().filter(|it| only.is_none() || it.1 == marker.time())
                {
                    let field = Field::from("choices").key(name);
                    self.goals.set_point(marker.id(), field, shifted(*to));
                }
                if let Some(to) = marker.destination().filter(|_| only.is_none()) {
                    self.goals.set_point(marker.id(), "to".into(), shifted(to));
                }
            }
        }
        for curve in view.curves() {
            if matches!(curve.owner(), Item::Track(track) if reached.contains(&track)) {
                for key in curve.keys() {
                    self.goals.set_point(key.id(), "time".into(), shifted(key.time()));
                }
            }
        }
        if only.is_none() {
            for (name, time) in view.sequence().times().labels() {
                self.goals.set_label(name, shifted(time));
            }
            let end = *self.goals.end.insert(shifted(view.sequence().duration()));
            if self.value(&"duration".into()).is_some() {
                self.goals.set_point(Item::Sequence, "duration".into(), end);
            }
        }
        self.is_stale = true;
        Ok(())
    }
}
