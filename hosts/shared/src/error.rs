//! What a call refuses: a kind for programs and a message for people.

use std::fmt;

use timeline_tracks::animator::AnimatorError;
use timeline_tracks::document::Diagnostics;
use timeline_tracks::scene::{ActorError, RigError};
use timeline_tracks::stage::StageError;
use timeline_tracks::timeline_core::{DirectorError, TimeError};
use timeline_tracks::tracks::audio::AudioError;

/// The result of a call. One that is refused changes nothing.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What sort of mistake it was.
    pub kind: ErrorKind,
    /// What was wrong, in a sentence.
    pub message: String,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// A handle names nothing: its object has gone, or it belongs to another stage.
    Handle,
    /// An index is past the end, or an array has the wrong length.
    Index,
    /// A value is not finite, out of range, or of the wrong sort.
    Value,
    /// Nothing has that name.
    NotFound,
    /// A sequence has errors.
    Load,
    /// The request is well formed, but cannot be met as things stand.
    Refused,
}

impl Error {
    /// An error of this kind.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<StageError> for Error {
    fn from(error: StageError) -> Self {
        let kind = match error {
            StageError::Animator(error) => return error.into(),
            StageError::Director(error) => return error.into(),
            StageError::StaleActor | StageError::StalePlayer => ErrorKind::Handle,
            StageError::UnknownActor(_) | StageError::UnknownBinding(_) => ErrorKind::NotFound,
            StageError::Parameter(_) | StageError::DamagedSave(_) => ErrorKind::Value,
            _ => ErrorKind::Refused,
        };
        Self::new(kind, error)
    }
}

impl From<DirectorError> for Error {
    fn from(error: DirectorError) -> Self {
        let kind = match error {
            DirectorError::BadWeight(_) => ErrorKind::Value,
            DirectorError::UnknownChoice { .. } => ErrorKind::NotFound,
            _ => ErrorKind::Refused,
        };
        Self::new(kind, error)
    }
}

impl From<AnimatorError> for Error {
    fn from(error: AnimatorError) -> Self {
        let is_unknown = matches!(error, AnimatorError::UnknownParameter { .. });
        Self::new(if is_unknown { ErrorKind::NotFound } else { ErrorKind::Value }, error)
    }
}

impl From<ActorError> for Error {
    fn from(error: ActorError) -> Self {
        let is_unknown = matches!(error, ActorError::UnknownProperty { .. });
        Self::new(if is_unknown { ErrorKind::NotFound } else { ErrorKind::Value }, error)
    }
}

impl From<RigError> for Error {
    fn from(error: RigError) -> Self {
        let is_index = matches!(error, RigError::MissingParent { .. });
        Self::new(if is_index { ErrorKind::Index } else { ErrorKind::Value }, error)
    }
}

impl From<TimeError> for Error {
    fn from(error: TimeError) -> Self {
        Self::new(ErrorKind::Value, error)
    }
}

impl From<AudioError> for Error {
    fn from(error: AudioError) -> Self {
        Self::new(ErrorKind::Value, error)
    }
}

impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::new(ErrorKind::Load, diagnostics)
    }
}

/// Refuses an index past the end of a list of `count` things, such as nodes.
pub(crate) fn check_index(noun: &str, index: usize, count: usize) -> Result {
    if index < count {
        return Ok(());
    }
    let message = format_args!("there is no {noun} {index}: the actor has {count}");
    Err(Error::new(ErrorKind::Index, message))
}

/// Refuses an array that does not have one item for each of `count` things.
pub(crate) fn check_length(nouns: &str, length: usize, count: usize) -> Result {
    if length == count {
        return Ok(());
    }
    let message = format_args!("the array has {length} items, and there are {count} {nouns}");
    Err(Error::new(ErrorKind::Index, message))
}
