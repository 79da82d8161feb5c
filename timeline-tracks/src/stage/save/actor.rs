//! What lasts of one actor: its base values and its animator.

use std::sync::Arc;

use glam::Quat;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use timeline_core::UpdateMode;
use timeline_core::graph::ClockSave;

use super::list::List;
use super::travel::TravelSave;
use super::{Adaptation, Unstored};
use crate::animator::{Animator, AnimatorSave, Outline};
use crate::kind::SequenceName;
use crate::scene::{Actor, ActorId, Identity, Pose, PropertyValue, Rig, Transform};
use crate::stage::actors::Owner;
use crate::stage::properties::widened;
use crate::stage::retired::KeepAlive;
use crate::stage::{PlayerId, Stage, StageError};
use crate::tracks::property::zero_of;

/// Position, rotation and scale.
pub(super) type TransformSave = ([f32; 3], [f32; 4], [f32; 3]);

/// A field with a default is one that version 1 lacks, or that may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ActorSave {
    pub(super) name: String,
    #[serde(default)]
    pub(super) identity: Identity,
    #[serde(default)]
    pub(super) owner: Owner,
    /// The sequence that declares it, if it was spawned from one.
    pub(super) declared_in: Option<SequenceName>,
    active: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hidden: Vec<usize>,
    /// Whether `active` and `hidden` are each as declared, and so follow an edit of that.
    #[serde(default)]
    as_declared: [bool; 2],
    placement: TransformSave,
    /// Whether it stands where it is declared to, and so follows an edit of that.
    #[serde(default)]
    is_unmoved: bool,
    #[serde(default, skip_serializing_if = "TravelSave::is_none")]
    travel: TravelSave,
    node_count: usize,
    /// Only the nodes that have been left away from their rest, by index, with their morph weights.
    nodes: List<(usize, TransformSave, Vec<f32>)>,
    /// The names of `nodes`, and then of `hidden`.
    #[serde(default)]
    node_names: List<String>,
    /// Only those that have been left away from their defaults.
    #[serde(serialize_with = "write_properties", deserialize_with = "read_properties")]
    properties: List<PropertySave>,
    animator: Option<(AnimatorSave, ClockSave)>,
    controller: Option<Arc<Outline>>,
    #[serde(default)]
    animator_mode: UpdateMode,
    #[serde(skip)]
    pub(super) live: Unstored<Live>,
}

/// The very actor that was saved, and its animator.
#[derive(Clone)]
pub(super) struct Live {
    pub(super) id: ActorId,
    _keep_alive: Option<KeepAlive>,
    pub(super) animator: Option<(PlayerId, KeepAlive)>,
}

#[derive(Clone, Debug, PartialEq)]
struct PropertySave(String, PropertyValue);

impl Default for PropertySave {
    fn default() -> Self {
        Self(String::new(), PropertyValue::Bool(false))
    }
}

impl ActorSave {
    pub(super) fn write(&mut self, stage: &Stage, id: ActorId, actor: &Actor) {
        let (member, rig) = (stage.members.get(id.index()), actor.rig());
        let declared = member.and_then(|it| it.declared.as_ref());
        actor.name().clone_into(&mut self.name);
        self.identity = stage.scene.identity(id).unwrap_or_default();
        self.owner = member.map_or(Owner::Host, |it| it.owner);
        let declared_in = declared.and_then(|it| it.0.sequence.as_ref());
        if self.declared_in.as_ref() != declared_in {
            self.declared_in = declared_in.cloned();
        }
        (self.active, self.node_count) = (actor.base_active(), rig.nodes().len());
        self.placement = pack(actor.start_placement());
        self.travel.write(actor.travel());
        self.is_unmoved = declared
            .is_some_and(|it| it.placement() == actor.start_placement() && self.travel.is_none());
        actor.base_hidden().clone_into(&mut self.hidden);
        // `==` calls `memcmp`, which can be slow for the dangling pointer of an empty list.
        self.as_declared = [
            declared.is_some_and(|it| it.is_active() == self.active),
            member.is_some_and(|it| {
                it.declared.is_some() && it.declared_hidden.iter().eq(&self.hidden)
            }),
        ];
        self.nodes.clear();
        self.node_names.clear();
        self.properties.clear();
        actor.base().into_iter().for_each(|base| self.write_pose(base));
        for node in self.nodes.iter().map(|it| &it.0).chain(&self.hidden) {
            rig.nodes()[*node].name().clone_into(self.node_names.push());
        }
        let animator = self.write_animator(stage, id);
        if animator.is_none() {
            (self.animator, self.controller, self.animator_mode) = Default::default();
        }
        self.live.0 =
            Some(Live { id, _keep_alive: member.map(|it| it.keep_alive.clone()), animator });
    }

    fn write_pose(&mut self, base: &Pose) {
        for (index, node) in base.rig().nodes().iter().enumerate() {
            if base.local(index) != node.rest() || base.morph(index) != node.morph() {
                let saved = self.nodes.push();
                (saved.0, saved.1) = (index, pack(base.local(index)));
                base.morph(index).clone_into(&mut saved.2);
            }
        }
        for (index, property) in base.rig().properties().iter().enumerate() {
            let is_default = match property.default() {
                PropertyValue::Vector(numbers) => numbers == base.numbers(index),
                default => *default == base.property(index),
            };
            if !is_default {
                let PropertySave(name, value) = self.properties.push();
                property.name().clone_into(name);
                match (value, property.default()) {
                    (PropertyValue::Vector(numbers), PropertyValue::Vector(_)) => {
                        base.numbers(index).clone_into(numbers)
                    }
                    (value, _) => *value = base.property(index),
                }
            }
        }
    }

    fn write_animator(&mut self, stage: &Stage, id: ActorId) -> Option<(PlayerId, KeepAlive)> {
        let player = stage.animator_player(id)?;
        let (graph, state) = (stage.graph(player).ok()?, &stage.roster.states[player.index()]);
        let node = graph.node(state.animator.as_ref()?.node).ok()?;
        let animator = node.behaviour::<Animator>()?;
        match &mut self.animator {
            Some((machine, clock)) => {
                animator.save_into(machine);
                *clock = node.save_clock();
            }
            None => self.animator = Some((animator.save(), node.save_clock())),
        }
        (self.controller, self.animator_mode) =
            (Some(animator.controller().outline().clone()), graph.update_mode());
        Some((player, state.keep_alive.clone()))
    }

    /// Whether its animator could be one of the controller that it describes.
    pub(super) fn is_whole(&self) -> bool {
        let is_named = self.node_names.len() == self.nodes.len() + self.hidden.len();
        let fits = |saved: &AnimatorSave| self.controller.as_ref().is_some_and(|it| saved.fits(it));
        is_named && self.animator.as_ref().is_none_or(|(saved, _)| fits(saved))
    }

    /// Whether an actor has the very nodes, properties and animator that were saved, as version 1 needs.
    pub(super) fn fits(&self, stage: &Stage, id: ActorId) -> bool {
        let Some(rig) = stage.scene.get(id).map(Actor::rig) else { return false };
        let has_node = |(index, _, morph): &(usize, _, Vec<f32>)| {
            rig.nodes().get(*index).is_some_and(|node| node.morph().len() == morph.len())
        };
        let has_animator = match (&self.animator, stage.animator(id).ok()) {
            (Some((saved, _)), Some(animator)) => saved.fits(animator.controller().outline()),
            (saved, animator) => saved.is_none() && animator.is_none(),
        };
        has_animator
            && rig.nodes().len() == self.node_count
            && self.nodes.iter().all(has_node)
            && self.hidden.iter().all(|&node| node < self.node_count)
            && self.properties.iter().all(|it| it.place_in(rig).is_some())
    }

    /// The node that the name at `place` among the saved ones, or else its index, stands for now.
    fn node(&self, rig: &Rig, place: usize, index: usize) -> Option<usize> {
        let name = self.node_names.get(place);
        let is_same =
            rig.nodes().get(index).is_some_and(|node| name.is_none_or(|name| node.name() == name));
        if is_same { Some(index) } else { rig.find_node(name?) }
    }

    /// Gives an actor all that was saved and that it has a place for.
    pub(super) fn restore(
        &self,
        stage: &mut Stage,
        id: ActorId,
        report: &mut Vec<Adaptation>,
    ) -> Result<(), StageError> {
        self.add_properties(stage, id);
        let is_same = |name: &SequenceName| {
            self.declared_in.as_ref().is_some_and(|it| it.name() == name.name())
        };
        let declared =
            stage.declaration(id).filter(|it| it.0.sequence.as_ref().is_some_and(is_same));
        let placement = declared
            .filter(|_| self.is_unmoved)
            .map_or(unpack(self.placement), |it| it.placement());
        let [follows_active, follows_hidden] = self.as_declared.map(|it| it && declared.is_some());
        let active = declared.filter(|_| follows_active).map_or(self.active, |it| it.is_active());
        let actor = stage.scene.get_mut(id).ok_or(StageError::StaleActor)?;
        actor.set_active(active);
        actor.reset_base(placement);
        self.travel.restore(actor);
        let declared_hidden = stage.members.get(id.index()).filter(|_| follows_hidden);
        actor.hide_only(
            declared_hidden.into_iter().flat_map(|it| it.declared_hidden.iter().copied()),
        );
        for (place, &index) in (self.nodes.len()..).zip(&self.hidden).filter(|_| !follows_hidden) {
            match self.node(actor.rig(), place, index) {
                Some(node) => actor.set_visible(node, false),
                None => report.push(self.node_gone(place)),
            }
        }
        if !self.nodes.is_empty() || !self.properties.is_empty() {
            actor.edit_base_pose(|base| self.restore_pose(base, report));
        }
        self.restore_animator(stage, id, report)
    }

    fn node_gone(&self, place: usize) -> Adaptation {
        let node = self.node_names.get(place).cloned().unwrap_or_default();
        Adaptation::NodeGone { actor: self.name.clone(), node }
    }

    /// Adds the properties that sequences have given the actor, where those are not played again.
    fn add_properties(&self, stage: &mut Stage, id: ActorId) {
        let saved = self.properties.iter().map(|it| (&*it.0, || zero_of(it.1.kind())));
        if let Some(rig) = stage.scene.get(id).and_then(|actor| widened(actor.rig(), saved)) {
            stage.change_rig(id, rig);
        }
    }

    fn restore_pose(&self, base: &mut Pose, report: &mut Vec<Adaptation>) {
        for (place, (index, transform, morph)) in self.nodes.iter().enumerate() {
            let node = self.node(base.rig(), place, *index);
            match node.filter(|&node| base.morph(node).len() == morph.len()) {
                Some(node) => {
                    base.set_local(node, unpack(*transform));
                    base.morph_mut(node).copy_from_slice(morph);
                }
                None => report.push(self.node_gone(place)),
            }
        }
        for property in self.properties.iter() {
            match property.place_in(base.rig()) {
                Some(index) => _ = base.set_property(index, &property.1),
                None => report.push(Adaptation::PropertyChanged {
                    actor: self.name.clone(),
                    property: property.0.clone(),
                }),
            }
        }
    }

    fn restore_animator(
        &self,
        stage: &mut Stage,
        id: ActorId,
        report: &mut Vec<Adaptation>,
    ) -> Result<(), StageError> {
        let is_carried = match (&self.animator, stage.animator_player(id)) {
            (Some((saved, clock)), Some(_)) => {
                let (player, node) = stage.animator_node(id)?;
                let graph = stage.graph_mut(player)?;
                graph.set_update_mode(self.animator_mode);
                graph.node_mut(node)?.restore_clock(clock);
                graph.behaviour_mut::<Animator>(node)?.take_save(saved, self.controller.as_ref())
            }
            (saved, running) => saved.is_some() || running.is_some(),
        };
        report.extend(is_carried.then(|| Adaptation::Animator { actor: self.name.clone() }));
        Ok(())
    }
}

impl PropertySave {
    fn place_in(&self, rig: &Rig) -> Option<usize> {
        rig.find_property(&self.0).filter(|&index| rig.properties()[index].kind() == self.1.kind())
    }
}

fn write_properties<S: Serializer>(
    properties: &List<PropertySave>,
    to: S,
) -> Result<S::Ok, S::Error> {
    to.collect_map(properties.iter().map(|PropertySave(name, value)| (name, value)))
}

fn read_properties<'de, D: Deserializer<'de>>(from: D) -> Result<List<PropertySave>, D::Error> {
    let properties = IndexMap::<String, PropertyValue>::deserialize(from)?;
    Ok(properties.into_iter().map(|(name, value)| PropertySave(name, value)).collect())
}

pub(super) fn pack(transform: Transform) -> TransformSave {
    (transform.position.into(), transform.rotation.into(), transform.scale.into())
}

pub(super) fn unpack((position, rotation, scale): TransformSave) -> Transform {
    Transform {
        position: position.into(),
        rotation: Quat::from_array(rotation),
        scale: scale.into(),
    }
}
