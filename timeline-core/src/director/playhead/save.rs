//! A playhead as plain data.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::history::HistorySave;
use super::{Choices, Phase, PlaybackInfo, Playhead, Skip, Trail};
use crate::time::{Speed, Time};
use crate::timeline::{MarkerKind, ParameterValue, Route, RunThroughOffset};

/// Each field is the [`Playhead`]'s of that name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::director) struct PlayheadSave {
    clock: Time,
    time: Time,
    remainder: i64,
    speed: Speed,
    forward: bool,
    lap: i64,
    phase: Phase,
    paused: bool,
    passed: usize,
    unreached: bool,
    landed: bool,
    skipping: Option<Skip>,
    history: HistorySave,
    trail: Trail,
    #[serde(rename = "carries")]
    offsets: Vec<RunThroughOffset>,
    /// The names of values that are `true`. Only saves from release 0.1.0 have any.
    flags: BTreeSet<Arc<str>>,
    #[serde(default)]
    values: Arc<BTreeMap<Arc<str>, ParameterValue>>,
    #[serde(default)]
    open: Vec<usize>,
    #[serde(default)]
    choices: Choices,
    /// Saves from release 0.1.0 have none.
    route: Option<Route>,
}

impl PlayheadSave {
    /// Whether it keeps the invariants that playing relies on to end.
    pub(in crate::director) fn fits(&self, info: &PlaybackInfo) -> bool {
        let (cues, since_zero) = (&info.cues, Time::ZERO..=self.clock);
        let at_playhead = cues.passed(self.forward, self.time, false)
            ..=cues.passed(self.forward, self.time, true);
        let is_on_wait = || {
            let last = self.passed.checked_sub(1).and_then(|last| cues.in_order(true).get(last));
            last.is_some_and(|cue| {
                cue.time == self.time && cues.marker(*cue).kind() == MarkerKind::Wait
            })
        };
        let phase_fits = match self.phase {
            Phase::Waiting(waiting) => {
                self.forward && is_on_wait() && since_zero.contains(&waiting.waited)
            }
            Phase::Stopping(stop) => {
                since_zero.contains(&stop.start)
                    && stop.start + stop.over > self.clock
                    && (0.0..=1.0).contains(&stop.from)
            }
            Phase::Playing | Phase::Finished | Phase::Stopped => true,
        };
        let can_skip = matches!(self.phase, Phase::Playing | Phase::Waiting(_));
        phase_fits
            && (can_skip || self.skipping.is_none())
            && self.clock >= Time::ZERO
            && (Time::ZERO..=info.length).contains(&self.time)
            && self.trail.fits(cues.in_order(self.forward).len())
            && self.route.as_ref().is_none_or(|route| route.fits(info.length))
            && at_playhead.contains(&self.passed)
            && self.open.is_sorted_by(|a, b| a < b)
            && self.open.iter().all(|&place| place < cues.windows().len())
            && (self.speed == Speed::ZERO || self.speed.is_reverse() != self.forward)
    }
}

impl Playhead {
    pub(in crate::director) fn save_into(&self, save: &mut PlayheadSave) {
        (save.clock, save.time, save.remainder, save.lap) =
            (self.clock, self.time, self.remainder, self.lap);
        (save.speed, save.forward, save.phase, save.paused) =
            (self.speed, self.forward, self.phase, self.paused);
        (save.passed, save.unreached, save.landed) = (self.passed, self.unreached, self.landed);
        (save.skipping, save.values) = (self.skipping.clone(), self.values.clone());
        save.flags.clear();
        save.open.clone_from(&self.open);
        save.choices.copy_from(&self.choices);
        self.history.save_into(&mut save.history);
        save.trail.copy_from(&self.trail);
        self.offsets.current().clone_into(&mut save.offsets);
        save.route.get_or_insert_default().copy_from(&self.route);
    }

    pub(in crate::director) fn restore(&mut self, save: &PlayheadSave, info: &PlaybackInfo) {
        (self.clock, self.time, self.remainder, self.lap) =
            (save.clock, save.time, save.remainder, save.lap);
        (self.speed, self.forward, self.phase, self.paused) =
            (save.speed, save.forward, save.phase, save.paused);
        (self.passed, self.unreached, self.landed) = (save.passed, save.unreached, save.landed);
        (self.skipping, self.values) = (save.skipping.clone(), save.values.clone());
        for flag in &save.flags {
            Arc::make_mut(&mut self.values).insert(flag.clone(), true.into());
        }
        self.open.clone_from(&save.open);
        self.choices.copy_from(&save.choices);
        self.history.restore(&save.history);
        self.trail.copy_from(&save.trail);
        self.offsets.restore(&save.offsets);
        match &save.route {
            Some(route) => self.route.copy_from(route),
            None => self.infer_route(info),
        }
        (self.unreported.sought, self.played) = (true, Time::ZERO);
        self.re_anchor();
    }
}
