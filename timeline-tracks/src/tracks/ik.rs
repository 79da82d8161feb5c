//! Inverse kinematics: limbs that reach for a target, and heads that look at one.
//!
//! ```
//! use timeline_tracks::glam::Vec3;
//! use timeline_tracks::scene::{Pose, Rig, Transform};
//! use timeline_tracks::tracks::ik::{Goal, TwoBone};
//!
//! let mut rig = Rig::builder();
//! let shoulder = rig.node("shoulder", None, Transform::IDENTITY);
//! let elbow = rig.node("elbow", Some(shoulder), Transform::from_position(Vec3::X * 0.3));
//! let hand = rig.node("hand", Some(elbow), Transform::from_position(Vec3::X * 0.3));
//! let rig = rig.build()?;
//!
//! let (mut pose, handle) = (Pose::rest(&rig), Vec3::new(0.2, 0.1, 0.4));
//! TwoBone::ending_at(&rig, hand).unwrap().solve(&mut pose, &Goal::new(handle));
//! assert!(pose.world(hand).position.distance(handle) < 1e-5);
//! # Ok::<(), timeline_tracks::scene::RigError>(())
//! ```

mod kind;
mod limb;

pub(crate) use kind::IkKind;
pub use timeline_pose::ik::{Goal, LookAt, TwoBone};
