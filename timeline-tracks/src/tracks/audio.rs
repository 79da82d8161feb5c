//! Sound that follows the playhead: mixed by kira with the `audio` feature, or left to the host as [cues](CueDriver).
//!
//! ```
//! use timeline_core::Bindings;
//! use timeline_tracks::tracks::audio::{AudioClip, AudioDriver, AudioSink, AudioSource};
//! use timeline_tracks::{Stage, Time};
//!
//! let (sink, mut recording) = AudioSink::offline(48_000)?;
//! let mut stage = Stage::new();
//! stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
//!
//! let tick = AudioSource::from_samples("tick", 48_000, vec![vec![0.5, -0.25]])?;
//! stage.play_asset(&AudioClip::new(tick), Bindings::new(), 0)?;
//! stage.advance(Time::from_millis(1));
//! assert_eq!(recording.take()[..6], [0.5, 0.5, -0.25, -0.25, 0.0, 0.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! After each step the [`AudioDriver`] sweeps the audio outputs and hands its [`AudioSink`] the spans
//! that have just elapsed. One kira sound for each bus plays them as a function of a sample counter,
//! so nothing is scheduled ahead and nothing has to be cancelled. Kira's own scheduling is not used, since
//! it starts a sound up to 128 samples early.

mod bus;
#[cfg(feature = "audio")]
mod clip;
mod cue;
#[cfg(feature = "device")]
mod device;
#[cfg(feature = "audio")]
mod driver;
mod duck;
#[cfg(feature = "audio")]
mod effect;
#[cfg(feature = "audio")]
mod envelope;
#[cfg(feature = "audio")]
mod error;
mod kind;
#[cfg(feature = "audio")]
mod lines;
mod mixer;
#[cfg(feature = "audio")]
mod playback;
#[cfg(feature = "audio")]
mod resampler;
#[cfg(feature = "audio")]
mod sample_rate;
#[cfg(feature = "audio")]
mod sink;
mod sound;
#[cfg(feature = "audio")]
mod source;
#[cfg(feature = "audio")]
mod span;
mod sweeper;
#[cfg(feature = "audio")]
mod voices;
#[cfg(feature = "audio")]
mod waveform;

use timeline_core::OutputKind;

pub use cue::{CueDriver, CueKind, SoundCue};
#[cfg(feature = "device")]
pub use device::{Device, DeviceSearch, NoDevice};
#[cfg(feature = "testing")]
pub(crate) use kind::has_events;
pub(crate) use kind::{AudioKind, BusSection, silenced_by, with_buses};
#[cfg(feature = "audio")]
pub(crate) use lines::VoiceLine;
pub use mixer::{AudioMixer, CrossFade};
pub use sound::{SoundLength, SoundName};
#[cfg(feature = "audio")]
pub use {
    clip::AudioClip,
    driver::AudioDriver,
    error::AudioError,
    sink::{AudioSink, Clipping, DeviceClock, Recording},
    source::{AudioSource, Levels, SourceError, SourceErrorKind},
};

/// Sound is silent beyond this speed. The margin is for speeds that multiply to 16 in floats.
const FASTEST: f64 = 16.0 + 1e-9;

/// The kind of output that is heard. With an actor as its target, it sounds from there.
pub const OUTPUT: OutputKind = OutputKind::new("audio").swept();
