//! Names resolved once, so that a job does no look-up in a step.

use crate::scene::{ActorId, Pose, PropertyValue, Rig, Scene, Transform};

/// A node of the rig that a job is bound to. On a pose of another rig it reads the identity and
/// writes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointHandle {
    rig: u64,
    node: usize,
}

impl JointHandle {
    /// The first node with this name, or else the one with this humanoid role.
    pub fn find(rig: &Rig, name: &str) -> Option<Self> {
        Some(Self { rig: rig.id(), node: rig.find_node_or_role(name)? })
    }

    /// Every node, in index order.
    pub fn all(rig: &Rig) -> impl Iterator<Item = Self> + use<> {
        let id = rig.id();
        (0..rig.nodes().len()).map(move |node| Self { rig: id, node })
    }

    /// The node's index.
    pub fn node(self) -> usize {
        self.node
    }

    /// Its transform in its parent's frame.
    pub fn local(self, pose: &Pose) -> Transform {
        if self.fits(pose) { pose.local(self.node) } else { Transform::IDENTITY }
    }

    /// Sets its transform in its parent's frame.
    pub fn set_local(self, pose: &mut Pose, transform: Transform) {
        if self.fits(pose) {
            pose.set_local(self.node, transform);
        }
    }

    /// Its transform in the world.
    pub fn world(self, pose: &Pose) -> Transform {
        if self.fits(pose) { pose.world(self.node) } else { Transform::IDENTITY }
    }

    /// Sets its transform in the world. Its descendants follow.
    pub fn set_world(self, pose: &mut Pose, transform: Transform) {
        if self.fits(pose) {
            let parent = pose.rig().nodes()[self.node].parent();
            let frame = parent.map_or(pose.placement(), |parent| pose.world(parent));
            pose.set_local(self.node, frame.localize(&transform));
        }
    }

    fn fits(self, pose: &Pose) -> bool {
        pose.rig().id() == self.rig
    }
}

/// A property of the rig that a job is bound to. On a pose of another rig it reads and writes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PropertyHandle {
    rig: u64,
    property: usize,
}

impl PropertyHandle {
    /// The property with this name.
    pub fn find(rig: &Rig, name: &str) -> Option<Self> {
        Some(Self { rig: rig.id(), property: rig.find_property(name)? })
    }

    /// Its value.
    pub fn get(self, pose: &Pose) -> Option<PropertyValue> {
        (pose.rig().id() == self.rig).then(|| pose.property(self.property))
    }

    /// Sets its value. Returns false, changing nothing, if the value is of another sort.
    pub fn set(self, pose: &mut Pose, value: &PropertyValue) -> bool {
        pose.rig().id() == self.rig && pose.set_property(self.property, value)
    }

    /// The numbers of a number or a vector, read without allocating.
    pub fn numbers(self, pose: &Pose) -> &[f32] {
        if pose.rig().id() == self.rig { pose.numbers(self.property) } else { &[] }
    }

    /// The numbers of a number or a vector, to change.
    pub fn numbers_mut(self, pose: &mut Pose) -> &mut [f32] {
        if pose.rig().id() == self.rig { pose.numbers_mut(self.property) } else { &mut [] }
    }
}

/// Any actor in the scene, or one of its nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SceneJoint {
    actor: ActorId,
    joint: Option<JointHandle>,
}

impl SceneJoint {
    /// The actor itself.
    pub fn actor(actor: ActorId) -> Self {
        Self { actor, joint: None }
    }

    /// One of an actor's nodes.
    pub fn find(scene: &Scene, actor: ActorId, node: &str) -> Option<Self> {
        Some(Self { actor, joint: Some(JointHandle::find(scene.get(actor)?.rig(), node)?) })
    }

    /// Its transform in the world, unless the actor was removed.
    pub fn world(self, scene: &Scene) -> Option<Transform> {
        let pose = scene.get(self.actor)?.pose();
        Some(self.joint.map_or(pose.placement(), |joint| joint.world(pose)))
    }
}

/// A property of any actor in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SceneProperty {
    actor: ActorId,
    property: PropertyHandle,
}

impl SceneProperty {
    /// One of an actor's properties.
    pub fn find(scene: &Scene, actor: ActorId, name: &str) -> Option<Self> {
        Some(Self { actor, property: PropertyHandle::find(scene.get(actor)?.rig(), name)? })
    }

    /// Its value, unless the actor was removed.
    pub fn get(self, scene: &Scene) -> Option<PropertyValue> {
        self.property.get(scene.get(self.actor)?.pose())
    }

    /// The numbers of a number or a vector, read without allocating.
    pub fn numbers(self, scene: &Scene) -> &[f32] {
        scene.get(self.actor).map_or(&[], |actor| self.property.numbers(actor.pose()))
    }
}
