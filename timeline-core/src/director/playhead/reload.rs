//! A playhead taking over from one on an earlier version of the asset.

use std::collections::HashMap;

use super::pairing::pair;
use super::{Phase, PlaybackInfo, Playhead, PlayheadContext, Waiting, route};
use crate::director::Change;
use crate::graph::Wrap;
use crate::time::Time;
use crate::timeline::{Cue, Marker, MarkerKind};

/// Whether the playhead has met a cue on this lap, before the edit.
#[derive(Clone, Copy, PartialEq)]
enum CueState {
    Met,
    /// The playhead got beyond it by a seek, a jump or a reversal.
    Leapt,
    Coming,
    New,
}

impl Playhead {
    /// Has a new playhead go on from where `old` stands in the earlier version of the asset.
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

        let pairs = pair(&old_info.cues, &info.cues, self.forward);
        let mut states: Vec<CueState> = pairs
            .iter()
            .map(|pair| pair.map_or(CueState::New, |place| old.cue_state(place, old_info)))
            .collect();
        let (cues, old_cues) =
            (info.cues.in_order(self.forward), old_info.cues.in_order(self.forward));
        let renamed: HashMap<Cue, Cue> = (pairs.iter().zip(cues))
            .filter_map(|(pair, &cue)| Some((old_cues[(*pair)?], cue)))
            .collect();
        self.history = old.history.renamed(&renamed);
        let moved = |place: usize| renamed.get(old_info.cues.in_order(true).get(place)?).copied();
        self.choices.take_over(&old.choices, info, moved);
        self.offsets.take_over(&old.offsets);
        if self.forward && matches!(self.phase, Phase::Playing | Phase::Finished) {
            self.stay_in_branch(info, (old, old_info), &renamed);
        }

        self.passed = info.cues.passed(self.forward, self.time, false);
        while cues.get(self.passed).is_some_and(|cue| cue.time == self.time)
            && matches!(states[self.passed], CueState::Met | CueState::Leapt)
        {
            self.passed += 1;
        }
        match old.phase {
            Phase::Waiting(waiting) => {
                let same = pairs.iter().position(|pair| *pair == Some(old.passed - 1));
                self.find_wait(waiting, same, &mut states, info);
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
        self.note_cue_states(&states, info);
        self.take_over_route(info, (&old.route, old_info), &renamed);
        if self.time != old.time {
            self.remainder = 0;
        }
        self.unreported.sought = true;
        self.re_anchor();
    }

    /// Keeps the playhead between where it last landed and the next wait or jump, wherever an edit
    /// has put those. Left at its old time, it might be in another choice's branch, or past a question.
    /// An edit that changes the order of things is no mere retiming, and moves nothing.
    fn stay_in_branch(
        &mut self,
        info: &PlaybackInfo,
        (old, old_info): (&Self, &PlaybackInfo),
        renamed: &HashMap<Cue, Cue>,
    ) {
        let last = old.route.cycles().last().and_then(|(leaps, _)| leaps.last());
        let start = last.and_then(|leap| route::moved(leap, info, old_info, renamed));
        let (mut start, mut end, mut last_met) =
            (start.map_or(Time::ZERO, |it| it.to()), Time::MAX, Time::ZERO);
        for (place, &cue) in old_info.cues.in_order(true).iter().enumerate() {
            let Some(time) = renamed.get(&cue).map(|it| it.time) else { continue };
            let (marker, state) = (old_info.cues.marker(cue), old.cue_state(place, old_info));
            let has_turn = marker.times().is_none_or(|times| old.history.turns(cue) < times);
            if state == CueState::Coming && time < start {
                start = Time::ZERO;
            }
            match state {
                _ if marker.kind() == MarkerKind::Signal => {}
                CueState::Coming if has_turn && old.allows(marker) => end = end.min(time),
                CueState::Met if place < old.passed => last_met = last_met.max(time),
                _ => {}
            }
        }
        let end = if end < last_met { Time::MAX } else { end };
        self.time = self.time.clamp(start, end);
        self.landed &= self.time == old.time || self.time == start;
    }

    /// What [`take_over`](Self::take_over) has had to do that a host may notice.
    pub(in crate::director) fn changes_from(
        &self,
        info: &PlaybackInfo,
        old: &Self,
        old_info: &PlaybackInfo,
    ) -> Vec<Change> {
        let cues = &info.cues;
        let name = |place: &usize| {
            let marker = cues.marker(cues.in_order(self.forward)[*place]);
            (!marker.is_implicit()).then(|| marker.name().clone())
        };
        let wait = old.wait(old_info).filter(|_| self.wait(info).is_none());
        let mut changes = vec![Change::Edited];
        changes.extend(
            (self.time != old.time).then_some(Change::Moved { from: old.time, to: self.time }),
        );
        changes.extend(wait.map(|(_, source)| Change::WaitGone(source.marker.name().clone())));
        changes.extend(self.trail.owed.iter().filter_map(name).map(Change::SignalOwed));
        changes.extend(self.trail.spent.iter().filter_map(name).map(Change::MarkerSpent));
        changes.extend((self.route.depth() != old.route.depth()).then_some(Change::Rerouted));
        changes
    }

    fn cue_state(&self, place: usize, info: &PlaybackInfo) -> CueState {
        let cue = info.cues.in_order(self.forward)[place];
        if self.trail.spent.contains(&place) {
            CueState::Met
        } else if place >= self.passed || self.trail.owed.binary_search(&place).is_ok() {
            CueState::Coming
        } else if self.trail.was_leapt(place) && !self.history.has_fired(cue) {
            CueState::Leapt
        } else {
            CueState::Met
        }
    }

    /// Stands on the same wait, or on a new one in its place, or else plays on.
    fn find_wait(
        &mut self,
        waiting: Waiting,
        same: Option<usize>,
        states: &mut [CueState],
        info: &PlaybackInfo,
    ) {
        let cues = info.cues.in_order(true);
        let marker = |place: usize| info.cues.marker(cues[place]);
        let mut here = self.passed..info.cues.passed(true, self.time, true);
        let renamed = |&place: &usize| {
            states[place] == CueState::New && marker(place).kind() == MarkerKind::Wait
        };
        let Some(place) = same.or_else(|| here.find(renamed)) else {
            (self.phase, self.remainder) = (Phase::Playing, 0);
            return;
        };
        let waited = waiting.waited.min(marker(place).timeout().unwrap_or(Time::MAX));
        (self.time, self.passed, states[place]) = (cues[place].time, place + 1, CueState::Met);
        self.phase = Phase::Waiting(Waiting { waited });
    }

    fn note_cue_states(&mut self, states: &[CueState], info: &PlaybackInfo) {
        let can_fire = !self.is_over(info);
        for (place, (&state, &cue)) in
            states.iter().zip(info.cues.in_order(self.forward)).enumerate()
        {
            let marker = info.cues.marker(cue);
            let is_due = match state {
                CueState::Coming => marker.kind() == MarkerKind::Signal && !marker.is_implicit(),
                CueState::New => marker.is_retroactive() && self.forward,
                CueState::Met | CueState::Leapt => false,
            };
            if state == CueState::Met {
                self.trail.spent.extend((place >= self.passed).then_some(place));
                if marker.is_retroactive() || marker.fires_on_stop() {
                    self.history.note_fired(cue);
                }
            } else if place < self.passed && is_due && can_fire {
                self.trail.owed.push(place);
            } else if place < self.passed {
                self.trail.leap(place, place + 1);
            }
        }
    }

    /// Of the signals that an edit has moved behind the playhead unfired, fires those that
    /// `is_wanted` picks and drops the rest.
    #[cold]
    pub(super) fn fire_owed(&mut self, cx: &mut PlayheadContext, is_wanted: fn(&Marker) -> bool) {
        for place in std::mem::take(&mut self.trail.owed) {
            let cue = cx.info.cues.in_order(self.forward)[place];
            if is_wanted(cx.info.cues.marker(cue)) {
                self.signal(cue, cx);
            }
        }
    }

    /// Whether the next step begins by firing signals that an edit has moved behind the playhead.
    #[inline]
    pub(super) fn owes_signals(&self) -> bool {
        !self.trail.owed.is_empty() && !self.paused
    }
}
