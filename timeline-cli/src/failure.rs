//! Why a command stopped, and the exit status that says so.

use std::{fmt::Display, io, process::ExitCode};

use timeline_tracks::{
    document::{Diagnostics, Problem},
    stage::RunError,
};

use crate::terminal;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A file has errors.
    File(Diagnostics),
    /// The input is bad in a way that has no place in a file.
    Input(Problem),
    /// The call is wrong.
    Usage(Problem),
    /// The command has already said what failed.
    Reported,
    /// Whoever read the output has stopped, as `head` does. That is no fault.
    ClosedPipe,
}

impl Failure {
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string().into())
    }

    pub fn usage(cause: impl Display) -> Self {
        Self::Usage(cause.to_string().into())
    }

    /// Adds advice to an [`input`](Self::input) or [`usage`](Self::usage) failure.
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        match self {
            Self::Input(problem) => Self::Input(problem.with_hint(hint)),
            Self::Usage(problem) => Self::Usage(problem.with_hint(hint)),
            other => other,
        }
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        match &self {
            Self::File(diagnostics) => terminal::report(diagnostics),
            Self::Input(problem) | Self::Usage(problem) => terminal::error(problem),
            Self::Reported | Self::ClosedPipe => {}
        }
        ExitCode::from(match self {
            Self::ClosedPipe => 0,
            Self::File(_) | Self::Input(_) | Self::Reported => 1,
            Self::Usage(_) => 2,
        })
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::File(diagnostics)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Input(problem)
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        let with_hint = |hint| Self::input(&error).with_hint(hint);
        match error {
            RunError::Script(diagnostics) => Self::File(diagnostics),
            RunError::BadStep => Self::usage(error),
            RunError::Endless(_) => with_hint("say where to end it, or stop it from a script"),
            RunError::TooManyFrames(_) => with_hint("take a longer step, or end the run sooner"),
            _ => Self::input(error),
        }
    }
}

/// For writes to standard output. Other input and output should name its file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::input(format_args!("cannot write the output: {error}")),
        }
    }
}
