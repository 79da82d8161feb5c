//! A playhead taking over from one on an earlier version of the asset.

use std::collections::HashMap;

use super::pairing::pair;
use super::{Phase, PlaybackInfo, Playhead, PlayheadContext, Waiting};
use crate::director::Change;
use crate::graph::Wrap;
use crate::time::Time;
use crate::timeline::{Action, Cue, MarkerKind};

/// What has become of a cue on this lap.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Met,
    /// The playhead got beyond it by a seek, a jump or a reversal.
    Leapt,
    Coming,
    New,
}

impl Playhead {
    /// `self` is new.
    pub(in crate::director) fn take_over(
        &mut self,
        info: &PlaybackInfo,
        old: &Self,
        old_info: &PlaybackInfo,
    ) {
        (self.clock, self.speed, self.forward) = (old.clock, old.speed, old.forward);
        (self.lap, self.phase, self.paused) = (old.lap, old.phase, old.paused);
        (self.unreached, self.landed) = (old.unreached, old.landed);
        (self.skipping, self.values) = (old.skipping.clone(), old.values.clone());
        (self.time, self.remainder) = (old.time.min(info.length), old.remainder);

        let pairs = pair(old_info.cues(), info.cues(), self.forward);
        let mut fates: Vec<Fate> = pairs
            .iter()
            .map(|pair| pair.map_or(Fate::New, |place| old.fate(place, old_info)))
            .collect();
        let (cues, old_cues) =
            (info.cues().in_order(self.forward), old_info.cues().in_order(self.forward));
        let renamed: HashMap<Cue, Cue> = (pairs.iter().zip(cues))
            .filter_map(|(pair, &cue)| Some((old_cues[(*pair)?], cue)))
            .collect();
        self.history = old.history.renamed(&renamed);
        let moved = |place: usize| renamed.get(old_info.cues().in_order(true).get(place)?).copied();
        self.choices.take_over(&old.choices, info, moved);
        self.offsets.take_over(&old.offsets);

        self.passed = info.cues().passed(self.forward, self.time, false);
        while cues.get(self.passed).is_some_and(|cue| cue.time == self.time)
            && matches!(fates[self.passed], Fate::Met | Fate::Leapt)
        {
            self.passed += 1;
        }
        match old.phase {
            Phase::Waiting(waiting) => {
                let same = pairs.iter().position(|pair| *pair == Some(old.passed - 1));
                self.find_wait(waiting, same, &mut fates, info);
                self.offsets.move_wait(old.time, self.time);
            }
            Phase::Finished if info.wrap != Wrap::None && !old.is_released(old_info) => {
                let has_begun_to_loop = info.wrap == Wrap::Loop && old_info.wrap != Wrap::Loop;
                if self.time != self.boundary(info) || has_begun_to_loop {
                    self.phase = Phase::Playing;
                }
            }
            _ => {}
        }
        self.note_fates(&fates, info);
        self.take_over_route(info, (&old.route, old_info), &renamed);
        if self.time != old.time {
            self.remainder = 0;
        }
        self.unreported.sought = true;
        self.re_anchor();
    }

    /// What [`take_over`](Self::take_over) has had to do that a host may notice.
    pub(in crate::director) fn changes_from(
        &self,
        info: &PlaybackInfo,
        old: &Self,
        old_info: &PlaybackInfo,
    ) -> Vec<Change> {
        let cues = info.cues();
        let name = |place: &usize| {
            let marker = &cues.source(cues.in_order(self.forward)[*place]).marker;
            (!marker.is_implicit()).then(|| marker.name().clone())
        };
        let wait = old.wait(old_info).filter(|_| self.wait(info).is_none());
        let leaps = |playhead: &Self| playhead.route.count(|_| true);
        let mut changes = vec![Change::Edited];
        changes.extend(
            (self.time != old.time).then_some(Change::Moved { from: old.time, to: self.time }),
        );
        changes.extend(wait.map(|(_, source)| Change::WaitGone(source.marker.name().clone())));
        changes.extend(self.trail.owed.iter().filter_map(name).map(Change::SignalOwed));
        changes.extend(self.trail.spent.iter().filter_map(name).map(Change::MarkerSpent));
        changes.extend((leaps(self) != leaps(old)).then_some(Change::Rerouted));
        changes
    }

    fn fate(&self, place: usize, info: &PlaybackInfo) -> Fate {
        let cue = info.cues().in_order(self.forward)[place];
        if self.trail.spent.contains(&place) {
            Fate::Met
        } else if place >= self.passed || self.trail.owed.binary_search(&place).is_ok() {
            Fate::Coming
        } else if self.trail.was_leapt(place) && !self.history.has_fired(cue) {
            Fate::Leapt
        } else {
            Fate::Met
        }
    }

    /// Stands on the same wait, or on a new one in its place, or else plays on.
    fn find_wait(
        &mut self,
        waiting: Waiting,
        same: Option<usize>,
        fates: &mut [Fate],
        info: &PlaybackInfo,
    ) {
        let cues = info.cues().in_order(true);
        let marker = |place: usize| &info.cues().source(cues[place]).marker;
        let mut here = self.passed..info.cues().passed(true, self.time, true);
        let renamed =
            |&place: &usize| fates[place] == Fate::New && marker(place).kind() == MarkerKind::Wait;
        let Some(place) = same.or_else(|| here.find(renamed)) else {
            (self.phase, self.remainder) = (Phase::Playing, 0);
            return;
        };
        let waited = waiting.waited.min(marker(place).timeout().unwrap_or(Time::MAX));
        (self.time, self.passed, fates[place]) = (cues[place].time, place + 1, Fate::Met);
        self.phase = Phase::Waiting(Waiting { waited });
    }

    fn note_fates(&mut self, fates: &[Fate], info: &PlaybackInfo) {
        let can_fire = !self.is_spent(info);
        for (place, (&fate, &cue)) in
            fates.iter().zip(info.cues().in_order(self.forward)).enumerate()
        {
            let marker = &info.cues().source(cue).marker;
            let (is_signal, retroactive, on_stop) = match marker.action {
                Action::Signal { retroactive, on_stop } => (true, retroactive, on_stop),
                _ => (false, false, false),
            };
            let is_due = match fate {
                Fate::Coming => is_signal && !marker.is_implicit(),
                Fate::New => retroactive && self.forward,
                Fate::Met | Fate::Leapt => false,
            };
            if fate == Fate::Met {
                self.trail.spent.extend((place >= self.passed).then_some(place));
                if retroactive || on_stop {
                    self.history.note_fired(cue);
                }
            } else if place < self.passed && is_due && can_fire {
                self.trail.owed.push(place);
            } else if place < self.passed {
                self.trail.leap(place, place + 1);
            }
        }
    }

    /// Fires those of the signals that a reload has left owing which `is_wanted` picks, and drops the rest.
    #[cold]
    pub(super) fn pay(&mut self, run: &mut PlayheadContext, is_wanted: fn(&Action) -> bool) {
        for place in std::mem::take(&mut self.trail.owed) {
            let cue = run.info.cues().in_order(self.forward)[place];
            if is_wanted(&run.info.cues().source(cue).marker.action) {
                self.signal(cue, run);
            }
        }
    }

    /// Whether the next step begins by firing what a reload has left owing.
    #[inline]
    pub(super) fn is_in_debt(&self) -> bool {
        !self.trail.owed.is_empty() && !self.paused
    }
}
