//! How long a run lasts and when it reaches a time, found by playing its markers and its script with nothing evaluated.

use std::collections::HashMap;

use timeline_core::director::DirectorSave;
use timeline_core::{Bindings, Director, DirectorState, Event, EventKind, Time};

use super::{Run, RunError};
use crate::document::{Problem, TimeExpr, quote, seconds};
use crate::stage::{Command, Script, StageError};

/// The most events that are followed in search of the end.
const MAX_EVENTS: usize = 20_000_000;

/// A jump taken this often, with no marker's `times` used up, will be taken for ever. Twice is no proof:
/// a jump is taken only once in an instant, which can let the playhead out of a cycle on a later round.
const ROUNDS: usize = 100;

impl Run {
    /// The clock time at which the run ends, counted from 0 and without commands given outside the script.
    ///
    /// That is when, after the script's last command, the director has finished, stopped or come to the end of a lap.
    ///
    /// # Errors
    /// The run could never finish, or a command of its script would be refused.
    pub fn length(&self) -> Result<Time, RunError> {
        self.dry_run(None)?.finish()
    }

    /// The clock time at which the playhead first reaches `time`, counted as [`length`](Self::length)
    /// is. `None` if it never does, as when a jump or a skip passes over it.
    ///
    /// # Errors
    /// A command of the script would be refused, or the run would be stuck before then.
    fn clock_on_reaching(&self, time: Time) -> Result<Option<Time>, RunError> {
        let mut dry_run = self.dry_run(Some(time))?;
        match dry_run.finish() {
            Ok(_) | Err(RunError::Endless(_)) => Ok(dry_run.reached),
            Err(error) => Err(error),
        }
    }

    /// The clock time that a spelling such as `impact + 2f` stands for in this run. A label or a
    /// clip's edge means when the playhead first reaches it, and offsets
    /// are added on the clock.
    ///
    /// # Errors
    /// It is not a time, or names one that is unknown or that the run never reaches.
    pub fn clock_time(&self, expr: &TimeExpr) -> Result<Time, Problem> {
        self.sequence.times().resolve_with(expr, |name, time| match self.clock_on_reaching(time) {
            Ok(Some(clock)) => Ok(clock),
            Ok(None) => {
                let (name, time) = (name(), seconds(time));
                let problem = format!("the run never reaches {name}, at {time} of the sequence");
                let hint =
                    "give it a script that leads there, or write a time of the clock as a number";
                Err(Problem::new(problem).with_hint(hint))
            }
            Err(error) => Err(error.to_string().into()),
        })
    }

    /// Plays the script, or as much of it as it takes to reach `goal`.
    fn dry_run(&self, goal: Option<Time>) -> Result<DryRun, RunError> {
        let director =
            Director::new(self.sequence.timeline(), &Bindings::new()).map_err(StageError::from)?;
        let mut dry_run = DryRun {
            director,
            behind: Time::ZERO,
            saved: None,
            events: 0,
            looped_at: None,
            jumps: HashMap::new(),
            repeated: None,
            goal,
            reached: None,
        };
        dry_run.director.set_holds_at_waits(self.script.is_some());
        for (index, (at, command)) in self.script.iter().flat_map(Script::commands).enumerate() {
            while dry_run.clock() < at && dry_run.reached.is_none() {
                let left = at - dry_run.clock();
                // The goal is looked for between one event and the next.
                let next_event = goal.and(dry_run.director.time_to_next_event());
                dry_run.run(next_event.map_or(left, |it| it.min(left)))?;
            }
            if dry_run.reached.is_some() {
                break;
            }
            if command.needs_arrival(&dry_run.director) {
                dry_run.run(Time::ZERO)?;
            }
            dry_run.give(command).map_err(|error| self.script_fault(index, &error))?;
            dry_run.take_events();
        }
        Ok(dry_run)
    }
}

struct DryRun {
    director: Director,
    /// How far loads have put the director's clock behind the run's.
    behind: Time,
    saved: Option<DirectorSave>,
    events: usize,
    looped_at: Option<Time>,
    /// How often each jump has been taken since anything with a count was used up, by where they lead from and to.
    jumps: HashMap<(Time, Option<Time>), usize>,
    /// The first of them to be taken [`ROUNDS`] times.
    repeated: Option<Event>,
    /// A time of the playhead to look for, and the clock when it first got there.
    goal: Option<Time>,
    reached: Option<Time>,
}

impl DryRun {
    fn clock(&self) -> Time {
        self.director.clock() + self.behind
    }

    fn give(&mut self, command: &Command) -> Result<(), StageError> {
        match command {
            Command::Save => self.saved = Some(self.director.save()),
            Command::Load => {
                let clock = self.clock();
                self.director.restore(self.saved.as_ref().ok_or(StageError::NothingSaved)?)?;
                (self.behind, self.looped_at) = (clock - self.director.clock(), None);
            }
            _ => command.give_to(&mut self.director)?,
        }
        Ok(())
    }

    fn run(&mut self, delta: Time) -> Result<(), RunError> {
        let (clock, events) = (self.director.clock(), self.events);
        let on_the_way = match self.goal {
            Some(goal) if goal == self.director.time() => Some(Time::ZERO),
            goal => goal.and_then(|goal| self.director.time_to_reach(goal)),
        };
        self.reached =
            self.reached.or(on_the_way.filter(|&it| it <= delta).map(|it| self.clock() + it));
        self.director.run_clock(delta);
        self.take_events();
        if self.events - events >= Director::MAX_EVENTS
            && self.director.clock() == clock
            && self.repeated.is_none()
        {
            return Err(RunError::Stuck(self.clock()));
        }
        if self.events > MAX_EVENTS {
            return Err(RunError::Endless("it has not ended after 20 million events".to_owned()));
        }
        Ok(())
    }

    fn take_events(&mut self) {
        if self.goal == Some(self.director.time()) {
            self.reached.get_or_insert(self.clock());
        }
        for event in self.director.drain_events() {
            if self.goal.is_some() && event.destination() == self.goal && !event.is_skipped() {
                self.reached.get_or_insert(event.clock() + self.behind);
            }
            self.events += 1;
            match event.kind() {
                EventKind::Looped => self.looped_at = Some(event.clock()),
                EventKind::Jump | EventKind::Wait
                    if event.marker().is_some_and(|marker| marker.times().is_some()) =>
                {
                    self.jumps.clear()
                }
                EventKind::Jump => {
                    let taken = self.jumps.entry((event.time(), event.destination())).or_default();
                    *taken += 1;
                    if *taken >= ROUNDS {
                        self.repeated.get_or_insert(event);
                    }
                }
                _ => {}
            }
        }
    }

    fn finish(&mut self) -> Result<Time, RunError> {
        self.jumps.clear();
        self.repeated = None;
        loop {
            let director = &self.director;
            let has_lapped = self.looped_at == Some(director.clock()) && !director.is_stopping();
            if has_lapped
                || self.reached.is_some()
                || matches!(director.state(), DirectorState::Finished | DirectorState::Stopped)
            {
                return Ok(self.clock());
            }
            let cause = match (director.time_to_next_event(), &self.repeated, director.wait()) {
                (_, Some(jump), _) => {
                    let name = quote(jump.name().unwrap_or_default());
                    let to = seconds(jump.destination().unwrap_or_default());
                    format!("{name} at {} leads back to {to} every time", seconds(jump.time()))
                }
                (Some(delta), ..) => {
                    self.run(delta)?;
                    continue;
                }
                _ if director.state() == DirectorState::Paused => {
                    format!("it stays paused at {}", seconds(director.time()))
                }
                (_, _, Some(wait)) => {
                    let (name, at) = (quote(wait.name()), seconds(director.time()));
                    format!("nothing continues from the wait {name} at {at}")
                }
                _ => format!("it stands at {} with speed 0", seconds(director.time())),
            };
            return Err(RunError::Endless(cause));
        }
    }
}
