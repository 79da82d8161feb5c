//! What lasts of one actor: its base values and its animator.

use std::collections::{BTreeMap, HashMap, VecDeque};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use timeline_core::graph::ClockSave;

use crate::animator::{self, Animator, AnimatorSave};
use crate::scene::{Actor, ActorId, PropertyValue, Transform};
use crate::stage::{Stage, StageError};

/// Position, rotation and scale.
type TransformSave = ([f32; 3], [f32; 4], [f32; 3]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ActorSave {
    name: String,
    active: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hidden: Vec<usize>,
    placement: TransformSave,
    node_count: usize,
    /// Only the nodes that have been left away from their rest, by index, with their morph weights.
    nodes: Vec<(usize, TransformSave, Vec<f32>)>,
    properties: BTreeMap<String, PropertyValue>,
    animator: Option<(AnimatorSave, ClockSave)>,
}

impl ActorSave {
    pub(super) fn new(stage: &Stage, id: ActorId, actor: &Actor) -> Self {
        let (base, rig) = (actor.base_pose(), actor.rig());
        let nodes = rig.nodes().iter().enumerate();
        let moved = nodes.filter(|(index, node)| {
            base.local(*index) != node.rest() || base.morph(*index) != node.morph()
        });
        let animator = stage.animator_node(id).ok().and_then(|(player, node)| {
            let node = stage.graph(player).ok()?.node(node).ok()?;
            Some((node.behaviour::<Animator>()?.save(), node.save_clock()))
        });
        let properties = rig.properties().iter().enumerate();
        Self {
            name: actor.name().to_owned(),
            active: actor.base_active(),
            hidden: actor.base_hidden().to_vec(),
            placement: spell(actor.base_placement()),
            node_count: rig.nodes().len(),
            nodes: moved
                .map(|(index, _)| (index, spell(base.local(index)), base.morph(index).to_vec()))
                .collect(),
            properties: properties
                .map(|(index, property)| (property.name().to_owned(), base.property(index)))
                .collect(),
            animator,
        }
    }

    /// Whether the actor has the nodes, the properties and the animator that were saved.
    fn fits(&self, stage: &Stage, id: ActorId) -> Option<()> {
        let rig = stage.scene.get(id)?.rig();
        let has_node = |(index, _, morph): &(usize, _, Vec<f32>)| {
            rig.nodes().get(*index).is_some_and(|node| node.morph().len() == morph.len())
        };
        let has_property = |(name, value): (&String, &PropertyValue)| {
            rig.find_property(name)
                .is_some_and(|index| rig.properties()[index].kind() == value.kind())
        };
        match (&self.animator, stage.animator(id).ok()) {
            (Some((saved, _)), Some(animator)) => {
                // Tried on a spare, so that a refusal changes nothing.
                let (mut spare, node) = animator::play(animator.controller(), id).ok()?;
                Animator::restore(&mut spare, node, saved).ok()?;
            }
            (None, None) => {}
            _ => return None,
        }
        let has_nodes = rig.nodes().len() == self.node_count
            && self.nodes.iter().all(has_node)
            && self.hidden.iter().all(|&node| node < self.node_count);
        (has_nodes && self.properties.iter().all(has_property)).then_some(())
    }

    /// The actor must be one that [`find_all`] gave for this save.
    pub(super) fn restore(&self, stage: &mut Stage, id: ActorId) -> Result<(), StageError> {
        let actor = stage.actor_mut(id)?;
        actor.set_active(self.active);
        actor.hide_only(&self.hidden);
        actor.edit_base_pose(|base| {
            base.reset();
            base.set_placement(read(self.placement));
            for (index, transform, morph) in &self.nodes {
                base.set_local(*index, read(*transform));
                base.morph_mut(*index).copy_from_slice(morph);
            }
            for (name, value) in &self.properties {
                if let Some(index) = base.rig().find_property(name) {
                    base.set_property(index, value);
                }
            }
        });
        if let Some((saved, clock)) = &self.animator {
            let (player, node) = stage.animator_node(id)?;
            let graph = stage.graph_mut(player)?;
            Animator::restore(graph, node, saved)?;
            graph.node_mut(node)?.restore_clock(clock);
        }
        Ok(())
    }
}

/// The stage's actor for each saved one. Actors that share a name are matched in order.
pub(super) fn find_all(stage: &Stage, saved: &[ActorSave]) -> Result<Vec<ActorId>, StageError> {
    let mut by_name: HashMap<&str, VecDeque<ActorId>> = HashMap::new();
    stage
        .scene
        .iter()
        .for_each(|(id, actor)| by_name.entry(actor.name()).or_default().push_back(id));
    let find = |saved: &ActorSave| {
        let id = by_name.get_mut(saved.name.as_str()).and_then(VecDeque::pop_front);
        let id = id.ok_or_else(|| StageError::UnknownActor(saved.name.clone()))?;
        saved.fits(stage, id).map(|()| id).ok_or_else(|| StageError::OtherActor(saved.name.clone()))
    };
    saved.iter().map(find).collect()
}

fn spell(transform: Transform) -> TransformSave {
    (transform.position.into(), transform.rotation.into(), transform.scale.into())
}

fn read((position, rotation, scale): TransformSave) -> Transform {
    Transform {
        position: Vec3::from(position),
        rotation: Quat::from_array(rotation),
        scale: Vec3::from(scale),
    }
}
