//! Animation, audio and story tracks, and the stage that plays them.

pub use {glam, kira};
