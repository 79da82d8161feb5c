//! A camera clip, and what one camera sees.

use std::sync::Arc;

use glam::{Quat, Vec3};
use timeline_core::{
    Bindings, GraphError, Playable, PlayableAsset, PlayableBehaviour, PlayableGraph,
};

use super::{Aim, Camera, CameraView, NodeName};
use crate::scene::{Actor, ActorId, Scene, Transform, rotation};

/// The asset of a clip that looks through one camera.
#[derive(Clone, Debug)]
pub struct CameraClip {
    actor: Arc<str>,
    camera: Arc<Camera>,
}

impl CameraClip {
    /// Looks through the actor that is bound to this name.
    pub fn new(actor: impl Into<Arc<str>>, camera: impl Into<Arc<Camera>>) -> Self {
        Self { actor: actor.into(), camera: camera.into() }
    }

    /// The actor's name in the clip's own sequence.
    pub fn actor(&self) -> &str {
        &self.actor
    }
}

impl PlayableAsset for CameraClip {
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        bindings: &Bindings,
    ) -> Result<Playable, GraphError> {
        graph.add(Shot::new(&self.actor, self.camera.clone(), bindings))
    }
}

/// A camera with its names bound: the node of a [`CameraClip`].
#[derive(Debug)]
pub(super) struct Shot {
    pub(super) actor: Option<ActorId>,
    camera: Arc<Camera>,
    /// The actor that it looks at.
    subject: Option<ActorId>,
}

impl PlayableBehaviour for Shot {}

impl Shot {
    pub(super) fn new(actor: &str, camera: Arc<Camera>, bindings: &Bindings) -> Self {
        let subject = match &camera.look_at {
            Some(Aim::Actor { name, .. }) => bindings.get(name).map(ActorId::from),
            _ => None,
        };
        Self { actor: bindings.get(actor).map(ActorId::from), camera, subject }
    }

    /// What it sees, unless its actor has gone. `outer` is the same actor as the outermost sequence
    /// declares it, which supplies what a nested sequence's stand-in leaves out.
    pub(super) fn view(&self, outer: Option<&Shot>, scene: &Scene) -> Option<CameraView> {
        let id = self.actor?;
        let actor = scene.get(id)?;
        let node = outer.and_then(|outer| outer.camera.node.as_ref()).or(self.camera.node.as_ref());
        let Transform { position, rotation, .. } = place(actor, node);
        let aim = self.aim(scene).or_else(|| outer?.aim(scene));
        let rotation = aim.and_then(|aim| facing(aim - position, rotation)).unwrap_or(rotation);
        Some(CameraView::new(id, position, rotation, self.camera.lens.on(actor)))
    }

    /// The point in the world that it faces.
    fn aim(&self, scene: &Scene) -> Option<Vec3> {
        match self.camera.look_at.as_ref()? {
            Aim::Point(point) => Some(*point),
            Aim::Actor { node, offset, .. } => {
                Some(place(scene.get(self.subject?)?, node.as_ref()).transform_point(*offset))
            }
        }
    }
}

fn place(actor: &Actor, node: Option<&NodeName>) -> Transform {
    let node = node.and_then(|node| node.find(actor.rig()));
    node.map_or_else(|| actor.placement(), |node| actor.world_transform(node))
}

/// The rotation that points −Z along `direction` with no roll. Straight up or down, it keeps the
/// heading of `own`.
fn facing(direction: Vec3, own: Quat) -> Option<Quat> {
    let [x, y, z] = direction.to_array().map(f64::from);
    let level = libm::hypot(x, z);
    let yaw = if level > 0.0 { libm::atan2(-x, -z) } else { rotation::yaw(own) };
    let angles = [libm::atan2(y, level), yaw, 0.0].map(f64::to_degrees);
    (direction.is_finite() && direction != Vec3::ZERO).then(|| rotation::from_euler_degrees(angles))
}
