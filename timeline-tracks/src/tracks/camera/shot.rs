//! A camera clip, and what one camera sees.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use timeline_core::{
    Bindings, GraphError, Playable, PlayableAsset, PlayableBehaviour, PlayableGraph,
};

use super::aim::{facing, rolled, spread};
use super::blend::{Subject, Viewpoint};
use super::mount::{Mount, MountKind};
use super::set::FilmSet;
use super::{Aim, Camera, CameraView, NodeName, ROLL};
use crate::kind::MarkFrame;
use crate::scene::{Actor, ActorId, Scene, Transform};
use crate::tracks::per_rig::PerRig;

/// The asset of a clip that looks through one camera.
#[derive(Clone, Debug)]
pub struct CameraClip {
    pub(super) actor: Arc<str>,
    pub(super) camera: Arc<Camera>,
}

impl CameraClip {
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
    /// The actors of its mount.
    mounted: Vec<Option<ActorId>>,
    frame: MarkFrame,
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
        let mounted = camera.mount.iter().flat_map(|mount| &mount.actors);
        Self {
            actor: bindings.get(actor).map(ActorId::from),
            mounted: mounted.map(|name| bindings.get(name).map(ActorId::from)).collect(),
            frame: MarkFrame::of(bindings),
            camera,
            subject,
            nodes: Default::default(),
        }
    }

    /// What it sees, unless its actor has gone. `outer` is the same actor as the outermost sequence
    /// declares it, which supplies what a nested sequence's stand-in leaves out.
    pub(super) fn view(&self, outer: Option<&Shot>, set: &mut FilmSet) -> Option<CameraView> {
        let (id, scene) = (self.actor?, set.scene);
        let actor = scene.get(id)?;
        let node = outer.and_then(|outer| outer.camera.node.as_ref()).or(self.camera.node.as_ref());
        // The lens looks along its node's −Z with +Y up, however a mirror above it is written.
        let place = place(actor, node, &self.nodes[0]);
        let Transform { mut position, rotation, .. } =
            place.with_signs(Vec3::new(place.handedness(), 1.0, 1.0));
        let mut lens = self.camera.lens.on(actor).keyed(actor, &self.camera.keyed).usable();
        let mut subject = self.subject(scene).or_else(|| outer?.subject(scene));
        let placer =
            [Some(self), outer].into_iter().flatten().find(|shot| shot.camera.mount.is_some());
        if let Some(Shot { camera, mounted, .. }) = placer
            && let Some(Mount { kind, damping, .. }) = &camera.mount
        {
            match kind {
                MountKind::Follow(offset) => {
                    let followed = mounted[0].and_then(|actor| set.lagging(actor, *damping));
                    position =
                        followed.map_or(position, |it| it.unscaled().transform_point(*offset));
                }
                MountKind::Frame(framing) => {
                    let own = spread(lens.fov);
                    if let Some(framed) =
                        framing.solve(mounted, *damping, [own, camera.aspect], set)
                    {
                        let is_one = mounted.len() == 1 + usize::from(framing.side.is_some());
                        let actor = mounted[0].filter(|_| is_one);
                        let (point, screen) = (framed.point, camera.on_screen(framed.screen));
                        position = framed.position;
                        subject = self.subject(scene).or(Some(Subject { point, actor, screen }));
                        if framed.spread != own {
                            lens.fov = 2.0 * libm::atanf(framed.spread).to_degrees();
                        }
                    }
                }
            }
        }
        let roll = actor.number(ROLL).unwrap_or(0.0);
        let aimed = subject.and_then(|it| {
            facing(it.point - position, it.screen * spread(lens.fov), roll, rotation)
        });
        let rotation = aimed.unwrap_or_else(|| rolled(rotation, roll));
        let mut view = CameraView::new(id, Viewpoint { position, rotation, roll, subject }, lens);
        view.shake = set.shake(Some(id));
        Some(view)
    }

    /// What it faces.
    fn subject(&self, scene: &Scene) -> Option<Subject> {
        let point = match self.camera.look_at.as_ref()? {
            Aim::Point(point) => *point,
            Aim::Mark(point) => self.frame.world(scene).transform_point(*point),
            Aim::Actor { node, offset, .. } => {
                place(scene.get(self.subject?)?, node.as_ref(), &self.nodes[1])
                    .transform_point(*offset)
            }
        };
        Some(Subject { point, actor: self.subject, screen: self.camera.on_screen(Vec2::ZERO) })
    }
}

impl Camera {
    /// Where its subject falls, in halves of the picture's height: as written, or else at `usual`.
    fn on_screen(&self, usual: Vec2) -> Vec2 {
        self.screen.unwrap_or(usual) * Vec2::new(self.aspect, 1.0)
    }
}

fn place(actor: &Actor, node: Option<&NodeName>, found: &PerRig<Option<usize>>) -> Transform {
    let node = node.and_then(|node| found.get(actor.rig(), || node.find(actor.rig())));
    node.map_or_else(|| actor.placement(), |node| actor.world_transform(node))
}
