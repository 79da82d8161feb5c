//! Why a test failed.

use std::{io, path::PathBuf};

use super::{Difference, Promise};
use crate::{
    document::{Diagnostics, Problem},
    stage::RunError,
    tracks::audio::AudioError,
};

/// Why a test failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TestError {
    /// The run is not what the snapshot holds.
    #[error("the run differs from `{}`\n{difference}", .snapshot.display())]
    #[non_exhaustive]
    Differs {
        /// The snapshot's file.
        snapshot: PathBuf,
        /// How it differs.
        difference: Difference,
    },
    /// There is no snapshot at this path to compare with.
    #[error("there is no snapshot `{}`\nhint: `timeline test --update` writes it", .0.display())]
    Missing(PathBuf),
    /// A promise does not hold for the sequence.
    #[error("a promise is broken: {promise}\n{difference}")]
    #[non_exhaustive]
    Broken {
        /// Which one.
        promise: Promise,
        /// How the two runs that should agree differ.
        difference: Difference,
    },
    /// The sequence, a script or the snapshot has errors.
    #[error("{0}")]
    File(#[from] Diagnostics),
    /// The test asks for something that cannot be had.
    #[error(transparent)]
    Plan(#[from] Problem),
    /// The run could not go on.
    #[error(transparent)]
    Run(RunError),
    /// The sound could not be rendered.
    #[error(transparent)]
    Sound(#[from] AudioError),
    /// The snapshot could not be read or written.
    #[error("cannot {action} `{}`: {source}", .path.display())]
    #[non_exhaustive]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The snapshot's file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

impl From<RunError> for TestError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Script(diagnostics) => Self::File(diagnostics),
            RunError::Endless(_) => Problem::new(error.to_string())
                .with_hint("under `tests`, give the run an `until`, or a `script` that ends it")
                .into(),
            _ => Self::Run(error),
        }
    }
}
