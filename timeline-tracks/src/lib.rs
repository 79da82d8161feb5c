//! Animation, audio and story tracks, and the stage that plays them.

pub mod animator;
pub mod files;
pub mod scene;
pub mod tracks;

pub use {glam, kira};
