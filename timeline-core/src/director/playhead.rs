//! The state machine under a director. It knows the markers and the clock, and no graph.

mod choices;
mod commands;
mod history;
mod markers;
mod pairing;
mod reload;
mod route;
mod run;
mod run_through;
mod save;
mod skip;
mod trail;
mod windows;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use choices::Choices;
use history::History;
use run_through::RunThroughOffsets;
pub(super) use save::PlayheadSave;
use serde::{Deserialize, Serialize};
use skip::Skip;
use trail::Trail;

use super::step_record::StepRecord;
use super::{Event, EventKind};
use crate::asset::PlayableAsset;
use crate::graph::{TimeFlags, Wrap};
use crate::time::{Speed, Time};
use crate::timeline::{
    Anchor, Cue, CueSheet, CueSource, Fades, Fading, Moment, Outline, ParameterValue, Route,
    Timeline,
};

/// What a playhead needs to know of the asset.
pub(super) struct PlaybackInfo {
    pub(super) timeline: Option<Timeline>,
    /// [`Time::MAX`] for none.
    pub(super) length: Time,
    pub(super) wrap: Wrap,
    pub(super) holds_at_waits: bool,
    pub(super) fades: Fades,
    cues: Arc<CueSheet>,
}

impl PlaybackInfo {
    /// For the timeline that a save was made with. `None` if the outline is damaged.
    pub(super) fn outlined(outline: &Outline, wrap: Wrap) -> Option<Self> {
        Some(Self {
            timeline: None,
            length: outline.length,
            wrap,
            holds_at_waits: true,
            fades: Fades::default(),
            cues: outline.cues()?.into(),
        })
    }

    pub(super) fn new(asset: &dyn PlayableAsset) -> Self {
        let timeline = asset.as_timeline();
        Self {
            timeline: timeline.cloned(),
            length: asset.duration().unwrap_or(Time::MAX).max(Time::ZERO),
            wrap: timeline.map_or(Wrap::Hold, Timeline::wrap),
            holds_at_waits: true,
            fades: timeline.map(|timeline| timeline.fades().clone()).unwrap_or_default(),
            cues: timeline.map(|timeline| timeline.cues().clone()).unwrap_or_default(),
        }
    }

    #[inline(always)]
    pub(super) fn fading(&self, time: Time, lap: i64, stop: f32) -> Fading {
        let mut fading = self.fades.at(time, self.length, (self.wrap == Wrap::Loop).then_some(lap));
        fading.stop = stop;
        fading
    }
}

/// Where a playhead reads and writes while it acts.
pub(super) struct PlayheadContext<'a> {
    pub(super) info: &'a PlaybackInfo,
    pub(super) events: &'a mut Vec<Event>,
    pub(super) record: &'a mut StepRecord,
    /// The number of events at which it must stop.
    pub(super) limit: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    #[default]
    Playing,
    Waiting(Waiting),
    Finished,
    Stopping(Stopping),
    Stopped,
}

impl Phase {
    /// The factor of a stop's fade at a time of the clock: 1 before any stop, and 0 after one.
    #[inline]
    pub(super) fn stop_fade(&self, info: &PlaybackInfo, clock: Time) -> f32 {
        match *self {
            Self::Stopping(Stopping { start, over, from, .. }) if clock < start + over => {
                let fallen = info.fades.fade_out().curve().apply((clock - start).fraction_of(over));
                from * (1.0 - fallen.clamp(0.0, 1.0)) as f32
            }
            Self::Stopping(_) | Self::Stopped => 0.0,
            _ => 1.0,
        }
    }
}

/// The state of a playhead on a wait, which is always the last cue that it passed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Waiting {
    /// Unpaused clock time spent on it.
    waited: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stopping {
    start: Time,
    over: Time,
    /// The factor that the fade starts from, which is below 1 if an earlier stop was fading out.
    from: f32,
    /// Whether it was stopped on a wait, whose clips then stay as they were.
    on_wait: bool,
}

pub(super) struct Playhead {
    pub(super) clock: Time,
    pub(super) time: Time,
    /// Progress beyond `time` in the direction of travel, in 1/denominator of a flick. It is negative
    /// after a reversal, and may be several flicks just after a marker has stopped it within a step.
    remainder: i64,
    pub(super) speed: Speed,
    /// The direction of the last speed that was not zero.
    pub(super) forward: bool,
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
    pub(super) route: Route,
    offsets: RunThroughOffsets,
    /// The parameters and flags that the host has set. Saves share them until one changes.
    pub(super) values: Arc<BTreeMap<Arc<str>, ParameterValue>>,
    /// The clips with events that it has entered and not left, by their places among the windows, in order.
    open: Vec<usize>,
    pub(super) choices: Choices,
    anchor: Anchor,
    /// Whether it has been sought or has looped since the last evaluation.
    unreported: TimeFlags,
    /// How far it has played since the last evaluation, leaps aside. It is negative in reverse.
    pub(super) played: Time,
}

impl Playhead {
    pub(super) fn new(info: &PlaybackInfo) -> Self {
        static NO_VALUES: LazyLock<Arc<BTreeMap<Arc<str>, ParameterValue>>> =
            LazyLock::new(Arc::default);
        let runs_through = info.timeline.as_ref().is_some_and(Timeline::runs_through);
        Self {
            clock: Time::ZERO,
            time: Time::ZERO,
            remainder: 0,
            speed: Speed::ONE,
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
            route: route::with_capacity(info),
            offsets: RunThroughOffsets::new(runs_through),
            values: NO_VALUES.clone(),
            open: Vec::new(),
            choices: Choices::new(info),
            anchor: Anchor::default(),
            unreported: TimeFlags::default(),
            played: Time::ZERO,
        }
    }

    #[inline]
    pub(super) fn is_released(&self, info: &PlaybackInfo) -> bool {
        match self.phase {
            Phase::Stopped => true,
            Phase::Finished => info.wrap == Wrap::None,
            _ => false,
        }
    }

    /// Whether the playhead will never move again, short of a restart.
    fn is_over(&self, info: &PlaybackInfo) -> bool {
        self.is_released(info) || matches!(self.phase, Phase::Stopping(_))
    }

    pub(super) fn wait<'a>(&self, info: &'a PlaybackInfo) -> Option<(Cue, &'a CueSource)> {
        let Phase::Waiting(_) = self.phase else { return None };
        let cue = *info.cues.in_order(true).get(self.passed.checked_sub(1)?)?;
        Some((cue, info.cues.source(cue)))
    }

    /// The instant that decides which clips are active.
    #[inline]
    fn activation(&self, info: &PlaybackInfo) -> Time {
        let on_wait = matches!(
            self.phase,
            Phase::Waiting(_) | Phase::Stopping(Stopping { on_wait: true, .. })
        );
        let activation = if on_wait { self.time - Time::FLICK } else { self.time };
        activation.min((info.length - Time::FLICK).max(Time::ZERO))
    }

    #[inline(always)]
    pub(super) fn write_moment(&self, info: &PlaybackInfo, moment: &mut Moment) {
        moment.place(self.time, self.activation(info), info.length);
        moment.lap = self.lap;
        moment.route.copy_from(&self.route);
        if self.offsets.room() > 0 || !moment.offsets.is_empty() {
            moment.offsets.clear();
            moment.offsets.reserve(self.offsets.room());
            moment.offsets.extend_from_slice(self.offsets.current());
        }
    }

    /// The factors of the sequence's own weight, with the fade of a stop.
    #[inline(always)]
    pub(super) fn fading(&self, info: &PlaybackInfo) -> Fading {
        info.fading(self.time, self.lap, self.phase.stop_fade(info, self.clock))
    }

    #[inline]
    pub(super) fn take_flags(&mut self, info: &PlaybackInfo) -> TimeFlags {
        TimeFlags {
            held: self.phase == Phase::Finished && info.wrap == Wrap::Hold,
            ..std::mem::take(&mut self.unreported)
        }
    }

    /// The end of the asset in the direction of travel.
    #[inline]
    fn boundary(&self, info: &PlaybackInfo) -> Time {
        if self.forward { info.length } else { Time::ZERO }
    }

    #[inline]
    fn next_cue(&self, info: &PlaybackInfo) -> Option<Cue> {
        info.cues.in_order(self.forward).get(self.passed).copied()
    }

    /// Puts the playhead at `time`, with the markers there still to be reached.
    fn put(&mut self, time: Time, info: &PlaybackInfo) {
        (self.time, self.unreached, self.landed) = (time, true, false);
        let passed = info.cues.passed(self.forward, time, false);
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
            lap: self.lap,
            waiting: matches!(self.phase, Phase::Waiting(_)),
        };
        self.offsets.anchor();
    }

    fn event(&self, kind: EventKind) -> Event {
        Event {
            skipped: self.skipping.is_some(),
            ..Event::new(kind, self.clock, self.time, self.lap)
        }
    }

    fn cue_event(&self, kind: EventKind, cue: Cue, info: &PlaybackInfo) -> Event {
        Event { time: cue.time, source: Some(info.cues.source(cue).clone()), ..self.event(kind) }
    }
}
