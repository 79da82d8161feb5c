//! Animation clips, and the nodes and outputs that blend them onto actors.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::scene::{Pose, Rig, Transform};
//! use timeline_tracks::tracks::animation::{AnimationClip, Channel, ChannelProperty, Keys};
//!
//! let mut rig = Rig::builder();
//! let lid = rig.node("lid", None, Transform::IDENTITY);
//! let rig = rig.build()?;
//!
//! let keys = Keys::linear([0.0, 2.0], [0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
//! let mut lift = AnimationClip::builder("lift");
//! lift.channel(Channel::new("lid", ChannelProperty::Position, keys));
//!
//! let mut pose = Pose::rest(&rig);
//! lift.build()?.bind(&rig)?.sample(Time::from_millis(500), &mut pose);
//! assert_eq!(pose.local(lid).position.y, 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clip;
mod coverage;
mod kernel;
mod model;

pub use clip::{
    AnimationClip, AnimationMarker, BindError, BoundClip, Channel, ChannelProperty, ChannelTarget,
    ClipBuilder, ClipError, Interpolation, Keys, RotationKey, Unmatched,
};
pub use model::{Model, ModelCamera};
