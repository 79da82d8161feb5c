//! A place that a constraint follows.

use glam::Vec3;
use timeline_core::Bindings;

use super::order::Read;
use crate::kind::MarkFrame;
use crate::scene::{ActorId, Scene, Transform};
use crate::tracks::per_rig::PerRig;

/// An offset from an actor, from one of its nodes, or from the world's origin.
#[derive(Clone, Debug, Default)]
pub struct Anchor {
    pub actor: Option<String>,
    /// A node or a humanoid role.
    pub node: Option<String>,
    pub offset: Transform,
    /// Whether the offset is a mark's, and so lies in the frame of the sequence's origin.
    pub is_mark: bool,
    /// Whether the place has the node's size. It is mirrored with the node either way.
    pub passes_scale: bool,
}

/// An anchor in one playing of a sequence.
pub struct BoundAnchor {
    anchor: Anchor,
    actor: Option<ActorId>,
    node: PerRig<Option<usize>>,
    frame: MarkFrame,
}

/// An anchor as found in a scene.
#[derive(Clone, Copy, Debug)]
pub struct FoundAnchor {
    on: Option<(ActorId, Option<usize>)>,
    offset: Transform,
    passes_scale: bool,
}

impl Anchor {
    pub fn bind(&self, bindings: &Bindings) -> BoundAnchor {
        let actor = self.actor.as_ref().and_then(|name| bindings.get(name)).map(ActorId::from);
        BoundAnchor {
            anchor: self.clone(),
            actor,
            node: PerRig::default(),
            frame: MarkFrame::of(bindings),
        }
    }
}

impl BoundAnchor {
    /// `None` if its actor is unbound or gone, or was bound to a model that lacks the node.
    pub fn find(&self, scene: &Scene) -> Option<FoundAnchor> {
        let Anchor { actor, node, offset, is_mark, passes_scale } = &self.anchor;
        if actor.is_none() {
            let offset = if *is_mark { self.frame.world(scene).compose(offset) } else { *offset };
            return Some(FoundAnchor { on: None, offset, passes_scale: *passes_scale });
        }
        let (actor, rig) = (self.actor?, scene.get(self.actor?)?.rig());
        let node = match node {
            Some(name) => Some(self.node.get(rig, || rig.find_node_or_role(name))?),
            None => None,
        };
        Some(FoundAnchor { on: Some((actor, node)), offset: *offset, passes_scale: *passes_scale })
    }
}

impl FoundAnchor {
    pub fn world(&self, scene: &Scene) -> Transform {
        let world = match self.on.and_then(|(actor, node)| Some((scene.get(actor)?, node))) {
            Some((actor, Some(node))) => actor.world_transform(node).compose(&self.offset),
            Some((actor, None)) => actor.placement().compose(&self.offset),
            None => self.offset,
        };
        // Two negative axes are a half turn, and a blend toward them would shrink to nothing first.
        let world = if world.signs().element_sum() < 0.0 {
            world.with_signs(Vec3::new(world.handedness(), 1.0, 1.0))
        } else {
            world
        };
        Transform { scale: if self.passes_scale { world.scale } else { world.signs() }, ..world }
    }

    pub fn read(&self, turns: bool) -> Option<Read<ActorId>> {
        self.on.map(|(actor, node)| Read::new(actor, node, &self.offset, turns))
    }
}
