//! Why a command stopped, and the exit status that says so.

use std::{fmt::Display, io, process::ExitCode};

use timeline_tracks::{
    document::{Diagnostics, Problem},
    stage::RunError,
};

use crate::terminal;

/// It displays as it is reported, without colour.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// A file has errors.
    #[error("{}", .0.report())]
    File(#[from] Diagnostics),
    /// The input is bad in a way that has no place in a file.
    #[error("error: {0}")]
    Input(#[from] Problem),
    /// The call is wrong.
    #[error("error: {0}")]
    Usage(Problem),
    /// The command's result could not be written. Any other input or output should name its file.
    #[error("error: cannot write the output: {0}")]
    Write(#[from] io::Error),
    /// The command has already said what failed.
    #[error("")]
    Reported,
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
            // Whoever read the output has stopped, as `head` does. That is no fault.
            Self::Write(it) if it.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Write(it) => terminal::error(&format!("cannot write the output: {it}").into()),
            Self::Reported => {}
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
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
