//! Actors, their skeletons, poses and properties: what a sequence drives.
//!
//! ```
//! use timeline_tracks::glam::Vec3;
//! use timeline_tracks::scene::{Actor, Rig, Scene, Transform};
//!
//! let mut rig = Rig::builder();
//! let frame = rig.node("frame", None, Transform::IDENTITY);
//! let hinge = rig.node("hinge", Some(frame), Transform::from_position(Vec3::X));
//! rig.property("glow", 0.0);
//!
//! let mut scene = Scene::new();
//! let door = scene.add(Actor::new("door", rig.build()?));
//! let door = scene.get_mut(door).unwrap();
//! door.set_placement(Transform::from_position(Vec3::Z));
//! assert_eq!(door.world_position(hinge), Vec3::new(1.0, 0.0, 1.0));
//! # Ok::<(), timeline_tracks::scene::RigError>(())
//! ```

mod actor;
mod arena;
mod identity;

pub(crate) use actor::Travel;
pub use actor::{Actor, ActorError};
pub use arena::{ActorId, Scene};
pub(crate) use arena::{Actors, Resumption};
pub use identity::Identity;
pub use timeline_pose::{
    Node, Pose, Property, PropertyKind, PropertyValue, Rig, RigBuilder, RigError, RootDelta,
    Transform, canonical_name, humanoid, rotation,
};
