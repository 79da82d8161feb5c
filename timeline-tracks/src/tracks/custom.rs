//! Clips that the engine times and weighs, and leaves to the host.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::tracks::custom::CustomDriver;
//! use timeline_tracks::{sequence::Sequence, stage::Stage};
//!
//! let text = "
//! tracks:
//!   - { type: custom, kind: rumble, clips: [{ duration: 4, ease_in: 2, data: { strength: 0.8 } }] }";
//! let mut stage = Stage::new();
//! stage.play(&Sequence::from_yaml(text)?)?;
//! stage.advance(Time::SECOND);
//!
//! let rumble = stage.driver::<CustomDriver>().unwrap().clips_of("rumble").next().unwrap();
//! assert_eq!(rumble.data().get("strength").and_then(|value| value.as_f64()), Some(0.8));
//! assert_eq!(rumble.weight(), 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod driver;
mod kind;

use std::sync::Arc;

pub use driver::{ActiveCustomClip, CustomDriver};
pub(crate) use kind::CustomKind;
use timeline_core::{Director, OutputKind, PlayableBehaviour, Time};

use crate::document::Value;
use crate::kind::Blanks;

/// The kind of output of a custom track. Its target is the track's actor, if it has one.
pub const OUTPUT: OutputKind = OutputKind::new("custom");

/// What is written on a custom track.
#[derive(Debug)]
struct TrackData {
    name: Arc<str>,
    kind: String,
    data: Data,
}

/// What is written on one of its clips.
#[derive(Debug)]
struct ClipData {
    track: Arc<TrackData>,
    name: Arc<str>,
    duration: Time,
    data: Data,
}

/// A `data` key, with its blanks if it names parameters.
#[derive(Debug)]
struct Data(Value, Option<Arc<Blanks<Value>>>);

impl Data {
    fn get(&self, director: Option<&Director>) -> Value {
        self.1.as_ref().map_or_else(|| self.0.clone(), |blanks| blanks.get(director))
    }
}

/// A clip's node.
#[derive(Clone)]
struct CustomClip(Arc<ClipData>);

impl PlayableBehaviour for CustomClip {}
