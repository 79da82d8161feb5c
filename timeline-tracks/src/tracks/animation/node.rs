//! The behaviours that an animation output knows.

mod captured;
mod clip;
mod layers;

pub use captured::CapturedPose;
pub use clip::ClipPlayable;
pub use layers::{Layer, LayerMixer};
