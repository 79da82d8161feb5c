//! Rigs, poses and animation clips, with the kernels that sample and blend them, humanoid roles,
//! retargeting and IK solvers.
//!
//! Games and tools use these through `timeline-tracks`.
//!
//! ```
//! use glam::Vec3;
//! use timeline_pose::{Pose, Rig, Transform};
//!
//! let mut rig = Rig::builder();
//! let frame = rig.node("frame", None, Transform::from_position(Vec3::Y));
//! let hinge = rig.node("hinge", Some(frame), Transform::from_position(Vec3::X));
//! let pose = Pose::rest(&rig.build()?);
//! assert_eq!(pose.world(hinge).position, Vec3::new(1.0, 1.0, 0.0));
//! # Ok::<(), timeline_pose::RigError>(())
//! ```

#![warn(missing_debug_implementations, unnameable_types)]

mod block;
mod clip;
mod coverage;
pub mod humanoid;
pub mod ik;
#[doc(hidden)]
pub mod kernel;
mod local_to_model;
mod mask;
mod matrices;
mod mix;
mod planar;
mod playable;
mod pose;
mod property;
mod retarget;
mod rig;
mod rig_cache;
mod root_delta;
pub mod rotation;
mod transform;

pub use clip::{
    AnimationClip, AnimationMarker, BindError, BoundClip, Channel, ChannelProperty, ChannelTarget,
    ClipBuilder, ClipError, Interpolation, Keys, RotationKey, Unmatched,
};
pub use mask::Mask;
pub use playable::ClipPlayable;
pub use pose::Pose;
pub use property::{Property, PropertyKind, PropertyValue};
pub use rig::{Node, Rig, RigBuilder, RigError, canonical_name};
pub use root_delta::RootDelta;
pub use transform::Transform;
// The layout of a pose, for the engine in `timeline-tracks`. It may change in any release.
#[doc(hidden)]
pub use {
    block::{Block, LANES, Lanes},
    coverage::Coverage,
    local_to_model::{Ahead, local_to_model},
    matrices::Matrices,
    mix::{MixBuffers, Mixes, WHOLE},
    planar::Planar,
    rig::Adaptation,
};
