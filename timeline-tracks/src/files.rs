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

mod builtin;
#[cfg(feature = "gltf")]
pub mod gltf;
#[cfg(feature = "import")]
pub mod import;
#[cfg(all(feature = "fs", feature = "yaml"))]
mod recognise;
#[cfg(feature = "yaml")]
pub mod starter;

#[cfg(all(feature = "fs", feature = "yaml"))]
pub use recognise::{SEQUENCE, is_sequence};
pub use timeline_document::json;
#[cfg(feature = "yaml")]
pub use timeline_document::yaml;
#[cfg(feature = "fs")]
pub use timeline_document::{AtomicFile, Destination, FileSort, FileSystem};
#[cfg(feature = "meshes")]
pub use timeline_model::appearance;
#[cfg(feature = "gltf")]
pub use timeline_model::{MODEL_EXTENSIONS, model};
