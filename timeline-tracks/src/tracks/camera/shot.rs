//! A camera clip, and what one camera sees.

use std::sync::Arc;

use glam::Vec3;
use timeline_core::{
    Bindings, GraphError, Playable, PlayableAsset, PlayableBehaviour, PlayableGraph,
};

use super::blend::{Subject, Viewpoint, facing};
use super::{Aim, Camera, CameraView, NodeName};
use crate::scene::{Actor, ActorId, Scene, Transform};
use crate::tracks::per_rig::PerRig;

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
    /// The node that carries the lens, and the one that it looks at.
    nodes: [PerRig<Option<usize>>; 2],
}

impl PlayableBehaviour for Shot {}

impl Shot {
    pub(super) fn new(actor: &str, camera: Arc<Camera>, bindings: &Bindings) -> Self {
        let subject = match &camera.look_at {
            Some(Aim::Actor { name, .. }) => bindings.get(name).map(ActorId::from),
            _ => None,
        };
        Self {
            actor: bindings.get(actor).map(ActorId::from),
            camera,
            subject,
            nodes: Default::default(),
        }
    }

    /// What it sees, unless its actor has gone. `outer` is the same actor as the outermost sequence
    /// declares it, which supplies what a nested sequence's stand-in leaves out.
    pub(super) fn view(&self, outer: Option<&Shot>, scene: &Scene) -> Option<CameraView> {
        let id = self.actor?;
        let actor = scene.get(id)?;
        let node = outer.and_then(|outer| outer.camera.node.as_ref()).or(self.camera.node.as_ref());
        // The lens looks along its node's −Z with +Y up, however a mirror above it is written.
        let place = place(actor, node, &self.nodes[0]);
        let Transform { position, rotation, .. } =
            place.with_signs(Vec3::new(place.handedness(), 1.0, 1.0));
        let subject = self.subject(scene).or_else(|| outer?.subject(scene));
        let rotation =
            subject.and_then(|it| facing(it.point - position, rotation)).unwrap_or(rotation);
        Some(CameraView::new(
            id,
            Viewpoint { position, rotation, subject },
            self.camera.lens.on(actor).keyed(actor, &self.camera.keyed),
        ))
    }

    /// What it faces.
    fn subject(&self, scene: &Scene) -> Option<Subject> {
        let point = match self.camera.look_at.as_ref()? {
            Aim::Point(point) => *point,
            Aim::Actor { node, offset, .. } => {
                place(scene.get(self.subject?)?, node.as_ref(), &self.nodes[1])
                    .transform_point(*offset)
            }
        };
        Some(Subject { point, actor: self.subject })
    }
}

fn place(actor: &Actor, node: Option<&NodeName>, found: &PerRig<Option<usize>>) -> Transform {
    let node = node.and_then(|node| found.get(actor.rig(), || node.find(actor.rig())));
    node.map_or_else(|| actor.placement(), |node| actor.world_transform(node))
}
