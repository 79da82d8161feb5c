//! The formats that sequences and models are stored in, and a loader that knows them.
//!
//! ```
//! use timeline_tracks::{kind::MemorySource, sequence::Loader};
//!
//! let pack = MemorySource::new()
//!     .with("shots/intro.yaml", "include: [../cast.yaml]")
//!     .with("cast.yaml", "actors: { door: { position: [0, 0, 2] } }");
//! let sequence = Loader::new().with_source(pack).load("shots/intro.yaml")?;
//! assert_eq!(sequence.actor("door").map(|door| door.placement().position.z), Some(2.0));
//! # Ok::<(), timeline_tracks::document::Diagnostics>(())
//! ```

#[cfg(feature = "fs")]
mod atomic;
mod builtin;
#[cfg(feature = "fs")]
mod file_system;
#[cfg(feature = "gltf")]
pub mod gltf;
#[cfg(feature = "import")]
pub mod import;
pub mod json;
#[cfg(feature = "gltf")]
mod model;
#[cfg(feature = "yaml")]
pub mod yaml;

#[cfg(feature = "fs")]
pub use atomic::{AtomicFile, write_atomically};
#[cfg(feature = "fs")]
pub use file_system::FileSystem;
#[cfg(feature = "gltf")]
pub use model::model;
