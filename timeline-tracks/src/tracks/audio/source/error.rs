//! What can be wrong with a sound file.

use symphonia::core::errors::Error as DecodingError;

/// A sound that cannot be read, with its name and the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot read the sound `{name}`: {kind}")]
pub struct SourceError {
    name: String,
    kind: SourceErrorKind,
}

impl SourceError {
    pub(super) fn new(name: &str, kind: SourceErrorKind) -> Self {
        Self { name: name.to_owned(), kind }
    }

    /// The name that the sound was opened under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cause.
    pub fn kind(&self) -> &SourceErrorKind {
        &self.kind
    }
}

/// The cause of a [`SourceError`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SourceErrorKind {
    /// There are no bytes, or no samples.
    #[error("it is empty")]
    Empty,
    /// The container or the codec is not a supported one.
    #[error("it is not a WAV, AIFF, FLAC, MP3, AAC, M4A or Ogg sound")]
    UnknownFormat,
    /// The file is in this format, which is known and is not read.
    #[error("it is {0}, which is not read; convert it to WAV, FLAC or Ogg Vorbis")]
    Unread(String),
    /// The file uses a feature of its format that is not supported.
    #[error("it uses an unsupported feature: {0}")]
    Unsupported(String),
    /// The file ends before its header says that it should.
    #[error("it is cut short")]
    Truncated,
    /// The data does not decode.
    #[error("it is corrupt: {0}")]
    Corrupt(String),
    /// The sound is not mono, stereo, or a layout of speakers that can be mixed down.
    #[error("it has {0} channels, which are not mono, stereo or a known surround layout")]
    Channels(usize),
    /// The sample rate is out of range.
    #[error("its sample rate of {0} Hz is not between 1 Hz and 768 kHz")]
    Rate(u32),
    /// Reading failed.
    #[error("{0}")]
    Io(String),
}

/// It is no `From`, which would put the decoding library's type in the public API.
pub(super) fn cause_of(error: DecodingError) -> SourceErrorKind {
    match error {
        DecodingError::IoError(error) => error.into(),
        DecodingError::Unsupported(feature) => SourceErrorKind::Unsupported(feature.into()),
        DecodingError::DecodeError(cause) => SourceErrorKind::Corrupt(cause.into()),
        error => SourceErrorKind::Corrupt(error.to_string()),
    }
}
