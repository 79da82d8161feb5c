//! One sequence on a stage of its own, with a script for its host.

mod frames;
mod length;

pub use frames::Frames;
use timeline_core::{Director, Tick, Time};

use super::{Command, DirectorMut, Frame, Play, PlayerId, Save, Script, Stage, StageError};
use crate::document::Diagnostics;
use crate::sequence::Sequence;

/// Why a run could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The stage refused something.
    #[error(transparent)]
    Stage(#[from] StageError),
    /// A command of the script could not be carried out when its time came.
    #[error("{0}")]
    Script(Diagnostics),
    /// The run has no end, for this reason.
    #[error("the run could never finish: {0}")]
    Endless(String),
    /// A million events happened with no time passing, at this time of the clock.
    #[error("the run is stuck at clock {}: a million events happen there with no time passing", crate::document::seconds(*.0))]
    Stuck(Time),
    /// The step is not above zero.
    #[error("a step must be longer than zero")]
    BadStep,
    /// There would be more than [`Run::MAX_FRAMES`].
    #[error("the run has {0} frames, past the limit of a million")]
    TooManyFrames(i64),
    /// One frame would have more than [`Run::MAX_EVENTS`].
    #[error("one frame of the run has more than 4 million events; take a shorter step")]
    TooManyEvents,
}

/// Plays one sequence as the command line does: with stand-ins for external actors, and a script for a host.
///
/// ```
/// use timeline_tracks::stage::{Command, Run, Script};
/// use timeline_tracks::{Sequence, Time};
///
/// let sequence = Sequence::from_yaml("duration: 4")?;
/// let script = Script::new().with(Time::SECOND, Command::Speed(2.into()));
/// let mut run = Run::new(&sequence, Some(script))?;
/// let frames = run.frames(Some(Time::SECOND), None)?.collect::<Result<Vec<_>, _>>()?;
///
/// let times: Vec<_> = frames.iter().map(|frame| (frame.clock, frame.time)).collect();
/// assert_eq!(times, [(0.0, 0.0), (1.0, 1.0), (2.0, 3.0), (2.5, 4.0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Run {
    stage: Stage,
    id: PlayerId,
    sequence: Sequence,
    script: Option<Script>,
    /// How many of the script's commands have been given.
    given: usize,
    saved: Option<Save>,
}

impl Run {
    /// The most frames that [`frames`](Self::frames) gives.
    pub const MAX_FRAMES: i64 = 1_000_000;
    /// The most events that a run keeps until they are taken.
    pub const MAX_EVENTS: usize = 4_000_000;

    /// A run at clock 0, where nothing has fired yet. Without a script it leaves each wait at once, by its default.
    ///
    /// # Errors
    /// A playable could not be made.
    pub fn new(sequence: &Sequence, script: Option<Script>) -> Result<Self, RunError> {
        let mut stage = Stage::new();
        let id = stage.play_with(sequence, &Play::new().stand_ins())?;
        stage.director_mut(id)?.set_holds_at_waits(script.is_some());
        Ok(Self { stage, id, sequence: sequence.clone(), script, given: 0, saved: None })
    }

    /// A fresh run whose clock and playhead are put at `time`, evaluated with no events.
    /// What earlier clips have left is that of the route which a seek from the start would find.
    ///
    /// # Errors
    /// A playable could not be made, or the host's weight is negative or not finite.
    pub fn at(sequence: &Sequence, time: Time, host_weight: f32) -> Result<Self, RunError> {
        let (mut run, time) = (Self::new(sequence, None)?, time.max(Time::ZERO));
        run.director_mut().set_host_weight(host_weight, Time::ZERO).map_err(StageError::from)?;
        let animators = sequence.actors().filter_map(|actor| {
            run.stage.animator_node(run.stage.player(run.id).ok()?.actor(actor.name())?).ok()
        });
        for (player, node) in animators.collect::<Vec<_>>() {
            run.stage.graph_mut(player)?.node_mut(node).map_err(StageError::from)?.set_time(time);
        }
        run.stage.now = Tick::new(time);
        run.director_mut().put_at(time);
        run.stage.refresh();
        Ok(run)
    }

    /// The frame of [`Run::at`], at the host's full weight.
    ///
    /// # Errors
    /// A playable could not be made.
    pub fn frame_at(sequence: &Sequence, time: Time) -> Result<Frame, RunError> {
        Self::at(sequence, time, 1.0)?.frame()
    }

    /// Runs the clock for `delta`, giving each command at its exact time, those at the very end too.
    ///
    /// A command comes after the markers that playing reaches at its time. The markers where play
    /// starts, or a command lands, fire once all the commands at that time have been given,
    /// or before a `continue` that has no other wait to leave.
    ///
    /// # Errors
    /// A command was refused, or the events are past a limit.
    pub fn advance(&mut self, delta: Time) -> Result<(), RunError> {
        let end = self.clock() + delta.max(Time::ZERO);
        while let Some((at, command)) = self.next_command().filter(|(at, _)| *at <= end) {
            let command = command.clone();
            let needs_arrival = |director| command.needs_arrival(director);
            if at > self.clock() || self.stage.director(self.id).is_ok_and(needs_arrival) {
                self.run_until(at)?;
            }
            self.given += 1;
            self.give(&command).map_err(|error| self.script_fault(self.given - 1, &error))?;
        }
        self.run_until(end)
    }

    /// Goes on with an edited sequence, as [`Stage::reload`] does, and with the commands of `script`
    /// that are still to come.
    ///
    /// # Errors
    /// The stage refused it.
    pub fn reload(&mut self, sequence: &Sequence, script: Option<Script>) -> Result<(), RunError> {
        self.stage.reload(self.id, sequence)?;
        let has_begun = self.given > 0 || self.clock() > Time::ZERO;
        let commands = script.iter().flat_map(Script::commands);
        self.given = commands.take_while(|(at, _)| has_begun && *at <= self.clock()).count();
        (self.sequence, self.script) = (sequence.clone(), script);
        Ok(())
    }

    /// Gives a command now, outside the script.
    ///
    /// # Errors
    /// The stage, the director or an animator refused it.
    pub fn give(&mut self, command: &Command) -> Result<(), StageError> {
        let cast = |name: &str| {
            let actor = self.stage.player(self.id)?.actor(name);
            actor.ok_or_else(|| StageError::UnknownActor(name.to_owned()))
        };
        match command {
            Command::Set { actor, parameter, value } => {
                let actor = cast(actor)?;
                self.stage.animator_mut(actor)?.set(parameter, *value)?;
            }
            Command::Place { actor, position, rotation } => {
                let actor = cast(actor)?;
                let actor = self.stage.actor_mut(actor)?;
                let mut placement = actor.base_placement();
                placement.position = position.unwrap_or(placement.position);
                placement.rotation = rotation.unwrap_or(placement.rotation);
                actor.set_placement(placement);
            }
            Command::Save => self.saved = Some(self.stage.save()),
            Command::Load => {
                self.stage.restore_in_run(self.saved.as_ref().ok_or(StageError::NothingSaved)?)?;
            }
            _ => command.give_to(&mut *self.stage.director_mut(self.id)?)?,
        }
        Ok(())
    }

    /// The frame as it stands, with the events since the last one.
    ///
    /// # Errors
    /// The director has been taken off the stage.
    pub fn frame(&mut self) -> Result<Frame, RunError> {
        let frame = self.stage.frame(self.id)?;
        self.stage.drain_events();
        Ok(frame)
    }

    /// The clock.
    pub fn clock(&self) -> Time {
        self.stage.clock()
    }

    /// The sequence that it plays.
    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// The director's name on the stage.
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// The director.
    ///
    /// # Panics
    /// If it has been taken off the stage through [`stage_mut`](Self::stage_mut).
    pub fn director(&self) -> &Director {
        self.stage.director(self.id).expect("a run's director stays on its stage")
    }

    /// The director, to command.
    ///
    /// # Panics
    /// If it has been taken off the stage through [`stage_mut`](Self::stage_mut).
    pub fn director_mut(&mut self) -> DirectorMut<'_> {
        self.stage.director_mut(self.id).expect("a run's director stays on its stage")
    }

    /// The stage.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The stage, to drain its events or reach its drivers.
    pub fn stage_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }

    /// The next command of the script, and its time.
    pub(crate) fn next_command(&self) -> Option<(Time, &Command)> {
        self.script.as_ref()?.get(self.given)
    }

    fn run_until(&mut self, end: Time) -> Result<(), RunError> {
        loop {
            let (clock, events) = (self.clock(), self.stage.events().len());
            self.stage.advance(end - clock);
            let is_cut_short = self.stage.events().len() - events >= Director::MAX_EVENTS;
            if is_cut_short && self.clock() == clock {
                return Err(RunError::Stuck(clock));
            } else if self.stage.events().len() > Self::MAX_EVENTS {
                return Err(RunError::TooManyEvents);
            } else if !is_cut_short {
                return Ok(());
            }
        }
    }

    fn script_fault(&self, index: usize, error: &dyn std::error::Error) -> RunError {
        let fault = self.script.as_ref().map(|script| script.fault(index, error.to_string()));
        RunError::Script(fault.unwrap_or_default())
    }
}
