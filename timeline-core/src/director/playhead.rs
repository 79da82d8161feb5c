//! The state machine under a director. It knows the markers and the clock, and no graph.

mod carries;
mod commands;
mod history;
mod markers;
mod pairing;
mod reload;
mod run;
mod save;
mod skip;
mod trail;

use std::collections::BTreeSet;

use carries::Carries;
use history::History;
pub(super) use save::PlayheadSave;
use serde::{Deserialize, Serialize};
use skip::Skip;
use trail::Trail;

use super::travel::Travel;
use super::{Event, EventKind};
use crate::asset::PlayableAsset;
use crate::graph::{TimeFlags, Wrap};
use crate::time::{Speed, Time};
use crate::timeline::{Anchor, Cue, CueSheet, CueSource, Fades, Moment, Timeline};

/// What a playhead needs to know of the asset.
pub(super) struct Score {
    pub(super) timeline: Option<Timeline>,
    /// [`Time::MAX`] for none.
    pub(super) length: Time,
    pub(super) wrap: Wrap,
    pub(super) holds_at_waits: bool,
    fades: Fades,
}

impl Score {
    pub(super) fn new(asset: &dyn PlayableAsset) -> Self {
        let timeline = asset.as_timeline();
        Self {
            timeline: timeline.cloned(),
            length: asset.duration().unwrap_or(Time::MAX).max(Time::ZERO),
            wrap: timeline.map_or(Wrap::Hold, Timeline::wrap),
            holds_at_waits: true,
            fades: timeline.map(|timeline| timeline.fades().clone()).unwrap_or_default(),
        }
    }

    #[inline]
    pub(super) fn fades(&self) -> &Fades {
        &self.fades
    }

    #[inline]
    fn cues(&self) -> &CueSheet {
        self.timeline.as_ref().map_or(CueSheet::EMPTY, Timeline::cues)
    }
}

/// Where a playhead reads and writes while it acts.
pub(super) struct Run<'a> {
    pub(super) score: &'a Score,
    pub(super) events: &'a mut Vec<Event>,
    pub(super) travel: &'a mut Travel,
    /// The number of events at which it must stop.
    pub(super) limit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    Playing,
    Waiting(Waiting),
    Finished,
    Stopping(Stopping),
    Stopped,
}

/// The wait is the last cue passed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Waiting {
    /// Unpaused clock time spent on it.
    waited: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stopping {
    start: Time,
    over: Time,
    /// What an earlier stop had left of the weight.
    from: f32,
    /// Whether it was stopped on a wait, whose clips then stay as they were.
    on_wait: bool,
}

pub(super) struct Playhead {
    pub(super) clock: Time,
    pub(super) time: Time,
    /// Progress beyond `time` in the direction of travel, in 1/denominator of a flick. It is negative
    /// after a reversal, and may be several flicks just after a marker has cut a stride short.
    remainder: i64,
    pub(super) speed: Speed,
    /// The direction of the last speed that was not zero.
    forward: bool,
    pub(super) lap: i64,
    pub(super) phase: Phase,
    pub(super) paused: bool,
    /// How many cues, in the order of this direction, lie behind. The next may be at `time` itself.
    passed: usize,
    /// Whether it was put at `time` and has not been run since, so that a reversal still meets the markers there.
    unreached: bool,
    /// Whether a jump brought it to `time`, where other jumps then do not fire.
    landed: bool,
    /// A skip that the limit on events has cut short.
    skipping: Option<Skip>,
    history: History,
    trail: Trail,
    carries: Carries,
    pub(super) flags: BTreeSet<String>,
    anchor: Anchor,
    /// What the next evaluation is to be told.
    news: TimeFlags,
    /// How far it has played since the last evaluation, leaps aside. It is negative in reverse.
    pub(super) played: Time,
}

impl Playhead {
    pub(super) fn new(score: &Score) -> Self {
        let (time, speed) = (Time::ZERO, Speed::ONE);
        Self {
            clock: Time::ZERO,
            time,
            remainder: 0,
            speed,
            forward: true,
            lap: 0,
            phase: Phase::Playing,
            paused: false,
            passed: 0,
            unreached: true,
            landed: false,
            skipping: None,
            history: History::default(),
            trail: Trail::default(),
            carries: Carries::new(score.timeline.as_ref().is_some_and(Timeline::runs_through)),
            flags: BTreeSet::new(),
            anchor: Anchor { clock: Time::ZERO, time, overshoot: 0.0, speed, waiting: false },
            news: TimeFlags::default(),
            played: Time::ZERO,
        }
    }

    #[inline]
    pub(super) fn is_released(&self, score: &Score) -> bool {
        match self.phase {
            Phase::Stopped => true,
            Phase::Finished => score.wrap == Wrap::None,
            _ => false,
        }
    }

    /// Whether the playhead will never move again, short of a restart.
    fn is_spent(&self, score: &Score) -> bool {
        self.is_released(score) || matches!(self.phase, Phase::Stopping(_))
    }

    pub(super) fn wait<'a>(&self, score: &'a Score) -> Option<(Cue, &'a CueSource)> {
        let Phase::Waiting(_) = self.phase else { return None };
        let cue = *score.cues().in_order(true).get(self.passed.checked_sub(1)?)?;
        Some((cue, score.cues().source(cue)))
    }

    /// The instant that decides which clips are active.
    #[inline]
    fn probe(&self, score: &Score) -> Time {
        let on_wait = matches!(
            self.phase,
            Phase::Waiting(_) | Phase::Stopping(Stopping { on_wait: true, .. })
        );
        let probe = if on_wait { self.time - Time::FLICK } else { self.time };
        probe.min((score.length - Time::FLICK).max(Time::ZERO))
    }

    #[inline(always)]
    pub(super) fn write_moment(&self, score: &Score, moment: &mut Moment) {
        moment.place(self.time, self.probe(score), score.length);
        moment.lap = self.lap;
        moment.carries.clear();
        if self.carries.room() > 0 {
            moment.carries.reserve(self.carries.room());
            moment.carries.extend_from_slice(self.carries.current());
        }
    }

    /// The sequence's own weight, with the fade of a stop.
    #[inline]
    pub(super) fn fades(&self, score: &Score) -> f32 {
        let lap = (score.wrap == Wrap::Loop).then_some(self.lap);
        score.fades.weight_at(self.time, score.length, lap) * self.stop_fade(score)
    }

    #[inline]
    fn stop_fade(&self, score: &Score) -> f32 {
        match self.phase {
            Phase::Stopping(Stopping { start, over, from, .. }) => {
                let fallen =
                    score.fades.fade_out().curve().apply((self.clock - start).fraction_of(over));
                from * (1.0 - fallen.clamp(0.0, 1.0)) as f32
            }
            Phase::Stopped => 0.0,
            _ => 1.0,
        }
    }

    #[inline]
    pub(super) fn take_flags(&mut self, score: &Score) -> TimeFlags {
        TimeFlags {
            held: self.phase == Phase::Finished && score.wrap == Wrap::Hold,
            ..std::mem::take(&mut self.news)
        }
    }

    /// The end of the asset in the direction of travel.
    #[inline]
    fn boundary(&self, score: &Score) -> Time {
        if self.forward { score.length } else { Time::ZERO }
    }

    #[inline]
    fn next_cue(&self, score: &Score) -> Option<Cue> {
        score.cues().in_order(self.forward).get(self.passed).copied()
    }

    /// Puts the playhead at `time`, with the markers there still to be reached.
    fn put(&mut self, time: Time, score: &Score) {
        (self.time, self.unreached, self.landed) = (time, true, false);
        let passed = score.cues().passed(self.forward, time, false);
        self.trail.leap(std::mem::replace(&mut self.passed, passed), passed);
    }

    /// Starts a new straight run from here.
    fn re_anchor(&mut self) {
        let overshoot = self.remainder as f64 / self.speed.denominator() as f64;
        self.anchor = Anchor {
            clock: self.clock,
            time: self.time,
            overshoot: if self.forward { overshoot } else { -overshoot },
            speed: self.speed,
            waiting: matches!(self.phase, Phase::Waiting(_)),
        };
        self.carries.anchor();
    }

    fn event(&self, kind: EventKind) -> Event {
        Event {
            skipped: self.skipping.is_some(),
            ..Event::new(kind, self.clock, self.time, self.lap)
        }
    }

    fn cue_event(&self, kind: EventKind, cue: Cue, score: &Score) -> Event {
        Event { time: cue.time, source: Some(score.cues().source(cue).clone()), ..self.event(kind) }
    }
}
