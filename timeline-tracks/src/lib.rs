//! Animation, audio and story tracks, and the stage that plays them.

pub mod animator;
pub mod document;
pub mod edit;
pub mod explain;
pub mod files;
pub mod kind;
pub mod scene;
pub mod sequence;
pub mod stage;
pub mod testing;
pub mod tracks;

pub use sequence::Sequence;
pub use stage::Stage;
pub use timeline_core::{self, Time};
pub use {glam, kira, schemars};
