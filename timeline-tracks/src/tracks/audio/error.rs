//! What can go wrong in setting up or playing sound.

use timeline_core::Time;

use super::source::SourceError;

/// Why sound cannot be set up, or why part of it is silent.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AudioError {
    /// A sound cannot be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The output's sample rate is out of range.
    #[error("a sample rate of {0} Hz is not between 8000 and 384000")]
    Rate(u32),
    /// The latency is out of range.
    #[error("a latency of {} s is not between 0 and 2", .0.as_secs_f64())]
    Latency(Time),
    /// Kira has no room for another track.
    #[error("there is no room for another kira track")]
    TooManyTracks,
}
