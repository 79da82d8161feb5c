//! The host's side of a run: commands at exact clock times.

mod spec;

use std::sync::Arc;

use glam::{Quat, Vec3};
use timeline_core::{Director, DirectorError, ParameterValue, Speed, Time};

use crate::animator::Parameter;
use crate::document::{Diagnostic, Diagnostics, Document, KeyPath, Problem, SourceMap};

/// Something that a host does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Command {
    /// Sets a parameter of an actor's animator.
    Set { actor: String, parameter: String, value: Parameter },
    /// Gives one of the sequence's parameters a value.
    Parameter { name: String, value: ParameterValue },
    /// Sets or clears a flag.
    Flag { name: String, value: bool },
    /// Leads the host's weight to a value, over some of the clock.
    Weight { value: f32, over: Time },
    /// Moves the playhead.
    Seek(Time),
    /// Sets the speed.
    Speed(Speed),
    /// Pauses.
    Pause,
    /// Ends a pause.
    Resume,
    /// Leaves a wait, by a choice or by its default. With no wait to leave it does nothing.
    Continue(Option<String>),
    /// Skips to a time, or to the end.
    Skip(Option<Time>),
    /// Stops, with a fade of this length or of the sequence's own.
    Stop(Option<Time>),
    /// Plays again from the start.
    Play,
    /// Saves the stage.
    Save,
    /// Restores the last save. The run's clock goes on.
    Load,
    /// Sets where an actor stands when nothing moves it. What is not given stays.
    Place { actor: String, position: Option<Vec3>, rotation: Option<Quat> },
}

impl Command {
    /// Whether the markers where the playhead has just landed must fire first: one may be the wait to leave.
    pub(super) fn needs_arrival(&self, director: &Director) -> bool {
        matches!(self, Self::Continue(_)) && director.wait().is_none()
    }

    /// Gives the command to a director, if it is one for a director.
    pub(super) fn give_to(&self, director: &mut Director) -> Result<(), DirectorError> {
        match self {
            Self::Parameter { name, value } => director.set_parameter(name, value.clone()),
            Self::Flag { name, value } => director.set_flag(name, *value),
            Self::Weight { value, over } => director.set_host_weight(*value, *over)?,
            Self::Seek(to) => director.seek(*to),
            Self::Speed(speed) => director.set_speed(*speed),
            Self::Pause => director.pause(),
            Self::Resume => director.resume(),
            Self::Continue(choice) if director.wait().is_some() => {
                director.continue_wait(choice.as_deref())?
            }
            Self::Skip(Some(to)) => director.skip_to(*to),
            Self::Skip(None) => director.skip(),
            Self::Stop(Some(over)) => director.stop_over(*over),
            Self::Stop(None) => director.stop(),
            Self::Play => director.restart(),
            Self::Continue(_) | Self::Save | Self::Load | Self::Set { .. } | Self::Place { .. } => {
            }
        }
        Ok(())
    }
}

/// Commands in the order of their clock times. Those at one time keep the order that they were given in.
#[derive(Clone, Debug, Default)]
pub struct Script {
    lines: Vec<TimedCommand>,
    warnings: Diagnostics,
    /// What it was read from, for errors that only playing finds.
    document: Option<Arc<Document>>,
}

#[derive(Clone, Debug)]
struct TimedCommand {
    at: Time,
    command: Command,
    place: Option<KeyPath>,
}

impl Script {
    /// A script with no commands. A run with one holds at waits, which a run without a script does not.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a command at a time of the clock. A negative time counts as zero.
    #[must_use]
    pub fn with(mut self, at: Time, command: Command) -> Self {
        let at = at.max(Time::ZERO);
        let index = self.lines.partition_point(|line| line.at <= at);
        self.lines.insert(index, TimedCommand { at, command, place: None });
        self
    }

    /// Its commands and their times, in order.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = (Time, &Command)> + Clone {
        self.lines.iter().map(|line| (line.at, &line.command))
    }

    /// What is legal in its file but likely wrong, such as a flag that no jump reads.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    pub(super) fn get(&self, index: usize) -> Option<(Time, &Command)> {
        self.lines.get(index).map(|line| (line.at, &line.command))
    }

    /// An error in one command, at its place in the file if it has one.
    pub(super) fn fault(&self, index: usize, problem: impl Into<Problem>) -> Diagnostics {
        let place =
            self.lines[index].place.clone().unwrap_or_else(|| KeyPath::root("script").index(index));
        let mut diagnostics = Diagnostics::from(Diagnostic::error(&place, problem));
        diagnostics.locate(|_| -> Option<&dyn SourceMap> { self.document.as_ref()?.source_map() });
        diagnostics
    }
}
