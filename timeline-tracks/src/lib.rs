//! Animation, audio and story tracks, and the stage that plays them.

pub mod animator;
pub mod document;
pub mod files;
pub mod kind;
pub mod scene;
pub mod sequence;
pub mod tracks;

pub use {glam, kira, schemars};
