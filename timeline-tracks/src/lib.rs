//! Animation, audio and story tracks, and the stage that plays them.

#![warn(missing_debug_implementations, unnameable_types)]
// What only a feature that is off would use. The default build still finds what nothing does.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

pub mod animator;
pub mod builder;
pub mod document;
#[cfg(feature = "edit")]
pub mod edit;
pub mod explain;
pub mod files;
pub mod kind;
pub mod scene;
pub mod sequence;
pub mod stage;
#[cfg(feature = "testing")]
pub mod testing;
mod threads;
pub mod tracks;

#[cfg(feature = "audio")]
pub use kira;
pub use sequence::Sequence;
pub use stage::Stage;
pub use timeline_core::{self, Time};
pub use {glam, indexmap, schemars, serde_json};
