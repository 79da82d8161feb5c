//! Builds a sequence in code. It is checked just as a file is, and its errors give key paths.
//!
//! ```
//! use timeline_tracks::builder::{Actor, Clip, Key, Marker, Track};
//! use timeline_tracks::{Sequence, Stage, Time};
//!
//! let sequence = Sequence::builder("dawn")
//!     .label("sunrise", 2)
//!     .actor("lamp", Actor::new().property("glow", 8))
//!     .track(Track::property("lamp", "glow").keys([Key::new(0, 8), Key::new("sunrise", 0)]))
//!     .track(Track::subtitle().clip(Clip::subtitle("Wake up.").start("sunrise").duration(1.5)))
//!     .track(Track::signal().marker(Marker::signal("crow", "sunrise + 6f")))
//!     .build()?;
//!
//! let mut stage = Stage::new();
//! stage.play(&sequence)?;
//! stage.advance(Time::from_millis(500));
//! assert_eq!(stage.actor("lamp")?.number("glow"), Some(6.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each method writes the key of its name in the format, and has that key's default when it is not
//! called. A track takes only the clips and the keys of its own kind.

mod actor;
mod animation;
mod animator;
mod bus;
mod clip;
mod fields;
mod key;
pub mod kinds;
mod marker;
#[cfg(test)]
mod test;
mod track;
mod values;

use std::path::PathBuf;

pub use actor::{Actor, Camera, Framing, Light, Node};
pub use animation::Animation;
pub use animator::{Animator, AnimatorLayer, State, Transition};
pub use bus::{Bus, Duck, Effect};
pub use clip::Clip;
use fields::{Fields, setters, writers};
pub use key::{Key, Level};
pub use marker::Marker;
use timeline_core::{Ease, Wrap};
pub use track::Track;
pub use values::{Data, Frame, Place, Point, Rate, Text, Turn, When};

use crate::document::{Diagnostics, Document};
use crate::sequence::{Loader, Sequence};

/// A sequence that is being put together. Giving a name again replaces what it named.
#[derive(Clone, Debug)]
#[must_use]
pub struct SequenceBuilder {
    file: PathBuf,
    fields: Fields,
}

impl Sequence {
    /// Starts a sequence that stands for `file`, whether or not there is one. That gives it its
    /// name, and the files that it names are relative to it.
    pub fn builder(file: impl Into<PathBuf>) -> SequenceBuilder {
        SequenceBuilder { file: file.into(), fields: Fields::default() }
    }
}

impl SequenceBuilder {
    setters! {
        /// Its name, in place of the file's.
        name: impl Into<String> as String;
        /// Frames per second.
        fps: impl Into<Rate> as Rate;
        /// Its length, in place of the end of its last clip, key or marker.
        duration: impl Into<When> as When;
        /// The width over the height of the picture that its shots are composed for.
        aspect: impl Into<f64> as f64;
        /// What happens at the end.
        wrap: Wrap;
        /// The locale used when none is asked for.
        locale: impl Into<String> as String;
        /// The frame that keyed placements are in.
        origin: impl Into<Frame> as Frame;
        /// How strongly it lies over what is beneath, from 0 to 1.
        output_weight = "output_weight", "value": impl Into<f64> as f64;
        /// How long that weight takes to rise at the start.
        fade_in = "output_weight", "fade_in": impl Into<When> as When;
        /// How long it takes to fall before the end, and on a stop.
        fade_out = "output_weight", "fade_out": impl Into<When> as When;
        /// The shape of both fades.
        fade_curve = "output_weight", "curve": Ease;
    }

    writers! {
        /// Brings in another file's actors, animations, buses and labels.
        include(file: impl Into<String>) => push("include", file.into());
        /// Names a time.
        label(name: &str, time: impl Into<When>) => insert("labels", name, time.into());
        /// Declares one of its own properties, with its value when nothing drives it.
        property(name: &str, value: impl Into<Data>) => insert("properties", name, value.into());
        /// Declares a parameter, with its default.
        parameter(name: &str, default: impl Into<Data>)
            => insert("parameters", name, default.into());
        /// Names a place.
        mark(name: &str, place: impl Into<Place>) => insert("marks", name, place.into());
        /// Declares an actor.
        actor(name: &str, actor: Actor) => insert("actors", name, actor);
        /// Declares an animation. Those of an actor's own model need no declaring.
        animation(name: &str, animation: Animation) => insert("animations", name, animation);
        /// Declares a bus.
        bus(name: &str, bus: Bus) => insert("buses", name, bus);
        /// Adds a track over those before it.
        track<K>(track: Track<K>) => push("tracks", track);
        /// Sets any key, such as one of your own sections or an `x-` note.
        set(key: &str, value: impl Into<Data>) => set(key, value.into());
    }

    /// Makes it playable with a new [`Loader`].
    ///
    /// # Errors
    /// Every error in it and in the files that it names.
    pub fn build(self) -> Result<Sequence, Diagnostics> {
        self.build_with(&Loader::new())
    }

    /// Makes it playable with the files, kinds, locale and cache of `loader`.
    ///
    /// # Errors
    /// As for [`build`](Self::build).
    pub fn build_with(self, loader: &Loader) -> Result<Sequence, Diagnostics> {
        loader.build(&self.into_document())
    }

    /// Its data, unchecked. The [root](Document::root) can be written as YAML, or with serde.
    pub fn into_document(self) -> Document {
        Document::new(self.file, fields::IntoValue::into_value(self.fields))
    }
}
