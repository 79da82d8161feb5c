//! Sound that follows the playhead, mixed by kira.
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
mod clip;
#[cfg(feature = "device")]
mod device;
mod driver;
mod duck;
mod effect;
mod envelope;
mod error;
mod kind;
mod lines;
mod mixer;
mod outline;
mod playback;
mod resampler;
mod sample_rate;
mod sink;
mod source;
mod span;
mod voices;

use timeline_core::OutputKind;

pub use clip::AudioClip;
#[cfg(feature = "device")]
pub use device::{Device, DeviceSearch, NoDevice};
pub use driver::AudioDriver;
pub use error::AudioError;
pub(crate) use kind::{AudioKind, BusSection, silenced_by, with_buses};
pub(crate) use lines::Line;
pub use mixer::{AudioMixer, CrossFade};
pub use sink::{AudioSink, Clipping, DeviceClock, Recording};
pub use source::{AudioSource, Levels, SourceError, SourceErrorKind};

/// Sound is silent beyond this speed. The margin is for speeds that multiply to 16 in floats.
const FASTEST: f64 = 16.0 + 1e-9;

/// The kind of output that is heard. With an actor as its target, it sounds from there.
pub const OUTPUT: OutputKind = OutputKind::new("audio").swept();
