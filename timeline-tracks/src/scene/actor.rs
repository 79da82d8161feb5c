mod base;
mod current;
mod detail;
mod parts;
#[cfg(test)]
mod test;
mod travel;

use std::sync::Arc;

pub(crate) use travel::Travel;

use glam::{Mat4, Quat, Vec3};

use super::{Identity, Pose, PropertyKind, PropertyValue, Rig, RootDelta, Transform};
use timeline_pose::Matrices;

/// Why an actor refused a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ActorError {
    #[error("actor {actor:?} has no property {property:?}")]
    UnknownProperty { actor: String, property: String },
    #[error("property {property:?} of actor {actor:?} is {expected}, not {found}")]
    WrongKind { actor: String, property: String, expected: PropertyKind, found: PropertyKind },
    #[error("property {property:?} of actor {actor:?} cannot take a number that is not finite")]
    NotFinite { actor: String, property: String },
    #[error("the pose is of other nodes than those of actor {actor:?}")]
    OtherRig { actor: String },
}

/// Something that sequences drive: a character, a prop, a camera.
///
/// An actor has *base* values, which the host sets and which last, and *current* values, which
/// each step builds afresh over the base. Setting a base value shows at once, until the next step
/// lays something over it. The matrices always match the current pose.
///
/// Methods that take a node index panic if the rig has no such node.
#[derive(Clone, Debug)]
pub struct Actor {
    pose: Pose,
    matrices: Matrices,
    /// `None` while it equals the rest pose, which actors share. Its placement is not used.
    base: Option<Box<Pose>>,
    supplied: Option<Box<Pose>>,
    /// Rotations that nested sequences have left over the base pose, which then is not `None`.
    kept_joints: Vec<(usize, Quat)>,
    base_placement: Transform,
    root_delta: RootDelta,
    /// The current pose may differ from the pose beneath.
    driven: bool,
    /// The current pose has been edited since it was built.
    corrected: bool,
    pose_interval: u32,
    active: bool,
    base_active: bool,
    hidden: Option<Box<parts::Hidden>>,
    travel: Option<Box<travel::Travel>>,
    name: String,
}

impl Actor {
    /// An active actor at the origin, in its rest pose.
    pub fn new(name: impl Into<String>, rig: Arc<Rig>) -> Self {
        let pose = Pose::rest(&rig);
        let mut matrices = Matrices::new(rig.nodes().len());
        pose.write_matrices(&mut matrices);
        Self {
            pose,
            matrices,
            base: None,
            supplied: None,
            kept_joints: Vec::new(),
            base_placement: Transform::IDENTITY,
            root_delta: RootDelta::NONE,
            driven: false,
            corrected: false,
            pose_interval: 1,
            active: true,
            base_active: true,
            hidden: parts::Hidden::by_properties(&rig),
            travel: None,
            name: name.into(),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its nodes and properties.
    #[inline]
    pub fn rig(&self) -> &Arc<Rig> {
        self.pose.rig()
    }

    /// The current pose.
    #[inline]
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Each node's matrix in the actor's frame, by node index. It is empty while they are
    /// [left out](Self::set_keeps_matrices).
    #[inline]
    pub fn matrices(&self) -> &[Mat4] {
        &self.matrices
    }

    /// Where the actor is now, in the world.
    pub fn placement(&self) -> Transform {
        self.pose.placement()
    }

    /// A node's transform in the world. Shear is dropped.
    pub fn world_transform(&self, node: usize) -> Transform {
        self.pose.world(node)
    }

    /// A node's position in the world.
    pub fn world_position(&self, node: usize) -> Vec3 {
        let known = self.matrices.get(node).map(|matrix| matrix.w_axis.truncate());
        self.placement().transform_point(known.unwrap_or_else(|| self.pose.model(node).position))
    }

    /// A property's current value.
    pub fn property(&self, name: &str) -> Option<PropertyValue> {
        Some(self.pose.property(self.rig().find_property(name)?))
    }

    /// The current value of a property that is one number.
    pub fn number(&self, name: &str) -> Option<f32> {
        match self.pose.numbers(self.rig().find_property(name)?) {
            [number] => Some(*number),
            _ => None,
        }
    }

    /// Every property's name and current value, in the order declared.
    pub fn properties(&self) -> impl Iterator<Item = (&str, PropertyValue)> {
        let declared = self.rig().properties().iter().enumerate();
        declared.map(|(index, property)| (property.name(), self.pose.property(index)))
    }

    /// Whether it is active now. An inactive actor is still posed.
    pub fn is_active(&self) -> bool {
        self.active
    }

    /// How far root motion moved it in the last step, or would have if it is left to the host.
    pub fn root_delta(&self) -> RootDelta {
        self.root_delta
    }
}
