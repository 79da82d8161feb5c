//! The calls that the C library and the web package share.
//!
//! They differ from the engine's own in what a foreign caller needs: actors and plays are numbers
//! that are checked, every index and value is validated, and poses are flat arrays of floats.
//!
//! ```
//! use timeline_host::{Host, Library, LoadOptions, PlayOptions, Time};
//!
//! let library = Library::new();
//! library.supply("door.yaml", Ok("{ duration: 2, actors: { door: { position: [0, 0, 2] } } }".into()))?;
//! let sequence = library.load("door.yaml", &LoadOptions::default()).sequence?;
//!
//! let mut host = Host::new();
//! let play = host.play(&sequence, &PlayOptions::default())?;
//! host.advance(Time::SECOND)?;
//! let door = host.part(play, "door")?;
//! assert_eq!(host.actor(door)?.placement().position.z, 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actors;
mod cues;
mod error;
mod handle;
mod host;
mod library;
mod outputs;
mod plays;
mod poses;
mod report;
mod saves;
mod skeleton;
mod sound;

pub use cues::Cue;
pub use error::{Error, ErrorKind, Result};
pub use handle::Handle;
pub use host::Host;
pub use library::{Library, LoadOptions, Loaded, spelling};
pub use outputs::{Camera, CustomClip, Event, Light, Subtitle};
pub use plays::{PlayOptions, Status, Transport, Wait};
pub use report::Finding;
pub use saves::Restored;
pub use skeleton::{FlatTransform, SkeletonNode, flatten, skeleton};
pub use sound::Speaker;
pub use timeline_tracks::{self, Sequence, Time};
