//! Sound that follows the playhead, mixed by kira.

mod bus;
mod clip;
mod driver;
mod duck;
mod effect;
mod envelope;
mod error;
mod kind;
mod mixer;
mod playback;
mod resampler;
mod sample_rate;
mod sink;
mod source;
mod span;
mod voices;

use timeline_core::OutputKind;

pub use clip::AudioClip;
pub use driver::AudioDriver;
pub use error::AudioError;
pub use kind::{AudioKind, BusSection};
pub use mixer::{AudioMixer, CrossFade};
pub use sink::{AudioSink, Clipping, DeviceClock, Recording};
pub use source::{AudioSource, Levels, SourceError, SourceErrorKind};

/// The kind of output that is heard. With an actor as its target, it sounds from there.
pub const AUDIO: OutputKind = OutputKind::new("audio").swept();
