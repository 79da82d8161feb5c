//! One way through a sequence that branches.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use timeline_core::{DirectorState, ParameterValue, Time, Wrap, timeline::Condition};
use timeline_tracks::{
    Sequence,
    edit::{ClipView, TrackView},
    stage::{Run, Script},
};

/// How many events are followed, since jumps can go round for ever.
const MOST_EVENTS: usize = 20_000;

/// What the user has picked in place of the game.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    /// By the wait's name.
    pub choices: BTreeMap<String, String>,
    pub parameters: BTreeMap<String, ParameterValue>,
}

/// A wait on the way, and how it is left.
#[derive(Clone)]
pub(crate) struct PassedWait {
    pub wait: Arc<str>,
    pub time: Time,
    /// How long play takes to reach it, if no time is spent in waiting.
    pub clock: Time,
    pub choice: Option<String>,
}

/// What playing from the start comes to with some [`Overrides`].
#[derive(Clone, Default)]
pub(crate) struct Branch {
    pub turns: Vec<PassedWait>,
    /// The spans that are leapt over, in order.
    pub skipped: Vec<Range<Time>>,
    /// The conditions that are false.
    off: Vec<Arc<Condition>>,
}

impl Branch {
    pub fn of(sequence: &Sequence, overrides: &Overrides) -> Self {
        let (timeline, mut branch) = (sequence.timeline(), Self::default());
        let guards = timeline.tracks().iter().flat_map(|track| {
            let clips = track.clips().iter().filter_map(|it| it.guard());
            clips.chain(track.markers().iter().filter_map(|it| it.guard())).chain(track.guard())
        });
        let mut guards: Vec<_> = guards.cloned().collect();
        let mut markers = timeline.all_markers();
        if guards.is_empty()
            && markers.all(|(_, it)| it.choices().is_empty() && it.destination().is_none())
        {
            return branch;
        }
        let Ok(mut run) = Run::new(sequence, Some(Script::new())) else { return branch };
        let mut director = run.director_mut();
        let _ = director.set_wrap(Wrap::Hold);
        for (name, value) in &overrides.parameters {
            director.set_parameter(name, value.clone());
        }
        director.restart();
        for _ in 0..MOST_EVENTS {
            if let Some(wait) = director.wait().cloned() {
                let (time, clock) = (director.time(), director.clock());
                if branch.turn_at(wait.name(), time).is_some() {
                    break;
                }
                let offered = || wait.choices().iter().map(|(name, _)| &**name);
                let picked = overrides.choices.get(&**wait.name()).map(String::as_str);
                let choice = offered().find(|it| Some(*it) == picked).or(wait.default_choice());
                let _ = director.continue_wait(choice);
                let choice = choice.map(str::to_owned);
                branch.turns.push(PassedWait { wait: wait.name().clone(), time, clock, choice });
            } else if let Some(step) = director
                .time_to_next_event()
                .filter(|_| director.state() != DirectorState::Finished)
            {
                director.run_clock(step);
            } else {
                break;
            }
        }
        let legs = director.route().legs(director.time()).take(MOST_EVENTS);
        let mut legs: Vec<_> = legs.map(|it| it.start..it.end).collect();
        legs.sort_by_key(|leg| leg.start);
        let mut reached = Time::ZERO;
        for leg in legs {
            branch.skipped.extend((leg.start > reached).then_some(reached..leg.start));
            reached = reached.max(leg.end);
        }
        guards.dedup();
        guards.retain(|guard| !director.holds(guard));
        Self { off: guards, ..branch }
    }

    /// How a wait is left, if the way passes it.
    pub fn turn_at(&self, wait: &str, time: Time) -> Option<&PassedWait> {
        self.turns.iter().find(|it| it.time == time && *it.wait == *wait)
    }

    fn is_off(&self, guard: Option<&Arc<Condition>>) -> bool {
        guard.is_some_and(|guard| self.off.contains(guard))
    }

    /// Whether a condition, of its own or of its track, turns a clip off.
    pub fn turns_off(&self, track: &TrackView, clip: &ClipView) -> bool {
        self.is_off(clip.guard()) || self.is_off(track.resolved().and_then(|it| it.guard()))
    }

    pub fn plays(&self, track: &TrackView, clip: &ClipView) -> bool {
        let is_skipped = |span: &Range<Time>| span.start <= clip.start() && clip.end() <= span.end;
        !self.turns_off(track, clip) && !self.skipped.iter().any(is_skipped)
    }
}
