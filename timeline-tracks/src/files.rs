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

mod atomic;
mod builtin;
mod file_system;
pub mod gltf;
pub mod import;
mod model;
pub mod yaml;

pub use atomic::{AtomicFile, write_atomically};
pub use file_system::FileSystem;
pub use model::model;
