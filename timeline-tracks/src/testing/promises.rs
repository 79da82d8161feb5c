//! Plays a sequence in ways that must agree, and compares them.

#[cfg(test)]
mod test;

use std::fmt;

use timeline_core::{EventKind, Time, Timeline, Track};

use super::{Plan, Snapshot, TestError, sampling, snapshot::Samples};
use crate::{
    animator::Controller,
    kind::TrackKind,
    sequence::Sequence,
    stage::{EventFrame, Frame, Run, RunError},
    tracks::attach::AttachKind,
};

/// Something that the engine promises of every sequence. A behaviour that sums its steps breaks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Promise {
    /// Frames and events do not depend on how the clock is cut into steps.
    StepSize,
    /// A seek gives what playing to that time gives.
    Seek,
    /// A skip gives the signals and the final state that watching gives.
    Skip,
}

impl fmt::Display for Promise {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::StepSize => "the step size never matters",
            Self::Seek => "seeking equals playing",
            Self::Skip => "skipping equals watching",
        })
    }
}

impl Promise {
    fn check(self, clock: Time, expected: &Frame, found: &Frame) -> Result<(), TestError> {
        if expected == found {
            return Ok(());
        }
        let (tolerance, sides) = match self {
            Self::StepSize => (0.0, ["even steps", "uneven steps"]),
            Self::Seek => (Snapshot::DEFAULT_TOLERANCE, ["playing", "seeking"]),
            Self::Skip => (Snapshot::DEFAULT_TOLERANCE, ["watching", "skipping"]),
        };
        let [expected, found] = [expected, found].map(|frame| {
            let mut snapshot = Samples::new(tolerance);
            snapshot.add_frame(clock, serde_json::to_value(frame).unwrap_or_default());
            snapshot
        });
        found.compare(&expected).map_err(|difference| TestError::Broken {
            promise: self,
            difference: difference.between(sides[0], sides[1]),
        })
    }
}

impl Plan {
    /// Checks that the plan's run is the same for any steps and, unless it has a script, that
    /// seeking equals playing it and skipping equals watching it.
    ///
    /// A run that never ends is checked for the sequence's duration.
    ///
    /// # Errors
    /// A promise is broken, or the run could not go on.
    pub fn check_promises(&self, sequence: &Sequence) -> Result<(), TestError> {
        const MOST_CHECKS: usize = 128;
        let end = self.end_or_duration(sequence)?;
        let clocks = sampling::at_landmarks(self.start(sequence)?, end)?;
        let clocks = clocks.iter().rev().step_by(clocks.len().div_ceil(MOST_CHECKS)).rev();
        let frame_step = frame_step(sequence, end);
        let (mut even, mut uneven) = (self.start(sequence)?, self.start(sequence)?);
        let mut seeker = self.script.is_none().then(|| Run::new(sequence, None)).transpose()?;
        let (mut dice, mut watched) = (Dice(0), Watched::default());
        let runs_through_jumps = has_track(sequence.timeline(), Track::runs_through_jumps);
        // A prop falls where an animator had it, and a jump parts that animator from the playhead.
        let drops_from_animators =
            has_track(sequence.timeline(), |track| &**track.kind() == AttachKind::NAME)
                && sequence.actors().any(|actor| actor.attachment::<Controller>().is_some());
        for &clock in clocks {
            step_until(&mut even, clock, |_| frame_step)?;
            step_until(&mut uneven, clock, |left| dice.step(left))?;
            watched.note(&even);
            let played = even.frame()?;
            Promise::StepSize.check(clock, &played, &uneven.frame()?)?;

            // The lap, and the phase of clips that ran through a jump, are history that no seek restores.
            let has_history = even.director().lap() != 0
                || even.director().is_released()
                || (watched.has_jumped && (runs_through_jumps || drops_from_animators));
            if let Some(seeker) = seeker.as_mut().filter(|_| !has_history) {
                let detour = dice.within(sequence.duration());
                let sought = seek(seeker, clock, [detour, even.director().time()])?;
                let played = Frame { state: sought.state, events: Vec::new(), ..played };
                Promise::Seek.check(clock, &played, &sought)?;
            }
        }
        let has_ended = self.script.is_none() && even.length().is_ok_and(|length| length == end);
        if has_ended && !watched.has_gone_back {
            let has_history = watched.has_jumped && drops_from_animators;
            let watched = Frame { events: watched.signals, ..even.frame()? };
            for from in [Time::ZERO, dice.within(end), dice.within(end)] {
                let mut skipped = skip(sequence, from, end)?;
                if has_history {
                    skipped = Frame { events: skipped.events, ..watched.clone() };
                }
                Promise::Skip.check(end, &watched, &skipped)?;
            }
        }
        Ok(())
    }
}

/// One frame of the sequence's rate, or more for a run of very many.
pub(super) fn frame_step(sequence: &Sequence, end: Time) -> Time {
    const MOST_STEPS: i64 = 50_000;
    sequence.fps().time_of(1).max(Time::from_flicks(end.flicks() / MOST_STEPS))
}

fn step_until(
    run: &mut Run,
    clock: Time,
    mut step: impl FnMut(Time) -> Time,
) -> Result<(), RunError> {
    loop {
        let left = clock - run.clock();
        run.advance(step(left).min(left))?;
        if run.clock() >= clock {
            return Ok(());
        }
    }
}

/// The frame after some seeks at `clock`. The run is paused until then, so that its animators keep
/// time with a run that plays, and its playhead passes nothing.
fn seek(run: &mut Run, clock: Time, times: [Time; 2]) -> Result<Frame, RunError> {
    run.director_mut().pause();
    run.advance(clock - run.clock())?;
    run.director_mut().resume();
    for time in times {
        run.director_mut().seek(time);
        run.stage_mut().refresh();
    }
    Ok(Frame { events: Vec::new(), ..run.frame()? })
}

/// The frame and all the signals of a run that watches until `from`, and skips the rest at clock `end`.
fn skip(sequence: &Sequence, from: Time, end: Time) -> Result<Frame, RunError> {
    let (mut run, mut watched) = (Run::new(sequence, None)?, Watched::default());
    run.advance(from)?;
    // A run of no length is over, and in a loop a skip would then pass a second lap.
    if from < end {
        run.director_mut().pause();
        run.advance(end - from)?;
        run.director_mut().resume();
        run.director_mut().skip();
        run.advance(Time::ZERO)?;
    }
    watched.note(&run);
    Ok(Frame { events: watched.signals, ..run.frame()? })
}

/// What a run's director has done. Animators' markers follow the clock, and are no part of it.
#[derive(Default)]
struct Watched {
    signals: Vec<EventFrame>,
    has_jumped: bool,
    /// Whether it has gone back by a marker with no count, which a skip is meant to ignore.
    has_gone_back: bool,
}

impl Watched {
    fn note(&mut self, run: &Run) {
        for event in run.stage().events().iter().filter(|event| event.player() == run.id()) {
            if event.kind() == EventKind::Signal {
                let signal = EventFrame::new(event, event.subject());
                self.signals.push(EventFrame { skipped: false, ..signal });
            } else if let Some(to) = event.destination() {
                let is_counted = event.marker().is_some_and(|marker| marker.times().is_some());
                self.has_jumped = true;
                self.has_gone_back |= to < event.time() && !is_counted;
            }
        }
    }
}

/// Whether any track passes a test, in nested sequences too.
fn has_track(timeline: &Timeline, test: fn(&Track) -> bool) -> bool {
    timeline.tracks().iter().any(|track| {
        let mut nested = track.clips().iter().filter_map(|clip| clip.asset().as_timeline());
        test(track) || nested.any(|nested| has_track(nested, test))
    })
}

/// Scattered fractions that are the same on every run: multiples of the golden ratio.
struct Dice(u64);

impl Dice {
    fn within(&mut self, length: Time) -> Time {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        Time::from_flicks(((i128::from(length.flicks()) * i128::from(self.0)) >> 64) as i64)
    }

    /// No time, a flick, a part of what is left, or all of it.
    fn step(&mut self, left: Time) -> Time {
        match self.within(Time::from_flicks(7)).flicks() {
            0 => Time::ZERO,
            1 => Time::FLICK,
            2 | 3 => left,
            _ => self.within(left),
        }
    }
}
