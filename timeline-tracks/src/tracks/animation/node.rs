//! The behaviours that an animation output knows.

mod captured;
mod layers;

pub use captured::CapturedPose;
pub use layers::{Layer, LayerMixer};
pub use timeline_pose::ClipPlayable;
