//! Plays a sequence in ways that must agree, and compares them.

mod hosts;
#[cfg(test)]
mod test;

use std::fmt;

use timeline_core::{EventKind, Time, Timeline, Track};

use super::routes::Routes;
use super::{
    Plan, TestError, sampling,
    snapshot::{Samples, Tolerance},
};
use crate::sequence::Sequence;
use crate::stage::{EventFrame, Frame, Run, RunError, Script};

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
            Self::Seek => (Tolerance::DEFAULT.0, ["playing", "seeking"]),
            Self::Skip => (Tolerance::DEFAULT.0, ["watching", "skipping"]),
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
    /// Checks that the plan's run is the same for any steps, with or without saves in between.
    ///
    /// A plan without a script is checked along routes that together take every choice. On each,
    /// seeking must equal playing and skipping must equal watching. It is also played under hosts
    /// that seek, skip, save, load and ramp their weight, where the steps must not matter either.
    ///
    /// A run that never ends is checked for the sequence's duration.
    ///
    /// # Errors
    /// A promise is broken, or the run could not go on.
    pub fn check_promises(&self, sequence: &Sequence) -> Result<(), TestError> {
        let (end, random) = (self.end_or_duration(sequence)?, &mut Random(0));
        let trial = Trial { sequence, script: self.script.clone(), end };
        if self.script.is_some() {
            return trial.check_steps(trial.check_times(128)?, random, |_, _, _, _| Ok(()));
        }
        trial.check_route(128, random)?;
        let routes = match Routes::of(sequence, Time::ZERO) {
            Err(RunError::Endless(_)) => Vec::new(),
            routes => routes?.routes,
        };
        for route in routes.iter().filter(|route| route.script.is_some()) {
            let trial = Trial { sequence, script: route.script.clone(), end: route.end };
            trial
                .check_route(32, random)
                .map_err(|error| within(error, format!("with {route}")))?;
        }
        for (script, about) in hosts::scripts(sequence.duration(), end, random) {
            let trial = Trial { sequence, script: Some(script), end: end + hosts::AFTERWARDS };
            let clocks = [random.within(trial.end), trial.end];
            trial
                .check_steps(clocks.into(), random, |_, _, _, _| Ok(()))
                .map_err(|error| within(error, about))?;
        }
        Ok(())
    }
}

/// Says in which run a promise was broken.
fn within(error: TestError, run: String) -> TestError {
    match error {
        TestError::Broken { promise, difference } => {
            TestError::Broken { promise, difference: difference.after([run]) }
        }
        other => other,
    }
}

/// One way to play a sequence, up to a time of the clock.
struct Trial<'a> {
    sequence: &'a Sequence,
    script: Option<Script>,
    end: Time,
}

impl Trial<'_> {
    fn start(&self) -> Result<Run, RunError> {
        Run::new(self.sequence, self.script.clone())
    }

    /// At most so many of the clock times at which something happens, the last of them included.
    fn check_times(&self, most: usize) -> Result<Vec<Time>, TestError> {
        let clocks = sampling::sparse(self.start()?, self.end)?;
        Ok(clocks.iter().copied().rev().step_by(clocks.len().div_ceil(most)).rev().collect())
    }

    /// Compares a run in even steps with one in uneven steps that is now and then saved and restored.
    /// `check` is given the first with its frame and what it has done, at each of the clock times.
    fn check_steps(
        &self,
        clocks: Vec<Time>,
        random: &mut Random,
        mut check: impl FnMut(&Run, Frame, &History, &mut Random) -> Result<(), TestError>,
    ) -> Result<(), TestError> {
        let (mut even, mut uneven, mut watched) =
            (self.start()?, self.start()?, History::default());
        let frame_step = sampling::frame_step(self.sequence, self.end);
        for (index, clock) in clocks.into_iter().enumerate() {
            step_until(&mut even, clock, |_| frame_step)?;
            step_until(&mut uneven, clock, |left| random.step(left))?;
            watched.note(&even);
            let played = even.frame()?;
            Promise::StepSize.check(clock, &played, &uneven.frame()?)?;
            if index % 3 == 0 {
                let save = uneven.stage().save();
                uneven.stage_mut().restore(&save).map_err(RunError::from)?;
            }
            check(&even, played, &watched, random)?;
        }
        Ok(())
    }

    /// Checks all three promises on a run whose script, if it has one, only sets flags and makes choices.
    fn check_route(&self, most_checks: usize, random: &mut Random) -> Result<(), TestError> {
        let (mut seeker, mut finished) = (self.start()?, None);
        let timeline = self.sequence.timeline();
        let runs_through_jumps = has_track(timeline, Track::runs_through_jumps);
        let has_branches = timeline.branch_times(Time::ZERO..Time::MAX).next().is_some();
        let chosen_at =
            self.script.iter().flat_map(Script::commands).last().map_or(Time::ZERO, |(at, _)| at);
        self.check_steps(
            self.check_times(most_checks)?,
            random,
            |run, played, watched, random| {
                let (clock, director) = (run.clock(), run.director());
                if clock == self.end && !watched.goes_back_for_ever {
                    finished = Some(Frame { events: watched.signals.clone(), ..played.clone() });
                }
                // No seek restores the lap, a part that was played again, a choice that it would not
                // make itself, or the phase of a clip that ran through a jump.
                let has_history = director.lap() != 0
                    || director.is_released()
                    || watched.has_gone_back
                    || (watched.has_jumped && runs_through_jumps);
                // A seek to the time of a wait arrives before a choice that leads on from that same time.
                let now = director.time();
                let has_just_chosen = director.wait().is_none()
                    && (self.script.is_some()
                        || self.sequence.parameters().asked_waits().next().is_some())
                    && timeline.branch_times(now..now + Time::FLICK).next().is_some();
                if has_history || has_just_chosen || clock < chosen_at {
                    return Ok(());
                }
                // A detour to before the last wait would undo its choice, even one that only played on.
                let past_the_waits = timeline.branch_times(Time::ZERO..now).last();
                let earliest = past_the_waits.map_or(Time::ZERO, |time| time + Time::FLICK);
                let earliest = earliest.max(director.route().last_landing());
                let detours = match &self.script {
                    // After a detour into another branch, the way back to the defaults is by the start.
                    None => [
                        random.within(self.sequence.duration()),
                        if has_branches { Time::ZERO } else { now },
                    ],
                    Some(_) => [earliest + random.within(now - earliest), now],
                };
                if self.script.is_some() && seeker.next_command().is_some() {
                    seeker.advance(chosen_at)?;
                }
                let sought = seek(&mut seeker, clock, [detours[0], detours[1], now])?;
                let played = Frame { state: sought.state, events: Vec::new(), ..played };
                Promise::Seek.check(clock, &played, &sought)
            },
        )?;
        let has_ended = self.start()?.length().is_ok_and(|length| length == self.end);
        for watched in finished.iter().filter(|_| has_ended) {
            let left = self.end - chosen_at;
            for from in [Time::ZERO, random.within(left), random.within(left)] {
                let skipped = skip(self.start()?, chosen_at + from, self.end)?;
                Promise::Skip.check(self.end, watched, &skipped)?;
            }
        }
        Ok(())
    }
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
fn seek(run: &mut Run, clock: Time, times: [Time; 3]) -> Result<Frame, RunError> {
    let delta = clock - run.clock();
    sampling::advance_paused(run, delta)?;
    for time in times {
        run.director_mut().seek(time);
        // Where a jump leads back to the start, a seek there stays on the later round.
        if time == Time::ZERO && !run.director().route().is_empty() {
            run.director_mut().restart();
        }
        run.stage_mut().refresh();
    }
    Ok(Frame { events: Vec::new(), ..run.frame()? })
}

/// The frame and all the signals of a run that watches until `from`, and skips the rest at clock `end`.
fn skip(mut run: Run, from: Time, end: Time) -> Result<Frame, RunError> {
    let mut watched = History::default();
    run.advance(from)?;
    // A run of no length is over, and in a loop a skip would then pass a second lap.
    if from < end {
        sampling::advance_paused(&mut run, end - from)?;
        run.director_mut().skip();
        run.advance(Time::ZERO)?;
    }
    watched.note(&run);
    Ok(Frame { events: watched.signals, ..run.frame()? })
}

/// What a run's director has done. Animators' markers follow the clock, and are no part of it.
#[derive(Default)]
struct History {
    signals: Vec<EventFrame>,
    has_jumped: bool,
    has_gone_back: bool,
    /// Whether it has gone back by a marker with no count, which a skip is meant to ignore.
    goes_back_for_ever: bool,
}

impl History {
    fn note(&mut self, run: &Run) {
        for event in run.stage().events().iter().filter(|event| event.player() == run.id()) {
            if event.kind() == EventKind::Signal {
                let signal = EventFrame::new(event, event.subject());
                self.signals.push(EventFrame { skipped: false, ..signal });
            } else if let Some(to) = event.destination() {
                let is_counted = event.marker().is_some_and(|marker| marker.times().is_some());
                self.has_jumped = true;
                self.has_gone_back |= to < event.time();
                self.goes_back_for_ever |= to < event.time() && !is_counted;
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
struct Random(u64);

impl Random {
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
