//! An actor's nodes: their transforms, morph weights and visibility, in both directions.
//!
//! The entities hold what the last step showed. Wherever they differ from that, the game has
//! written to them, and that value belongs beneath the sequences.

use bevy::animation::AnimatedBy;
use bevy::prelude::*;
use timeline_tracks::scene::{Actor, Pose};
use timeline_tracks::tracks::animation::Expressions;

use super::skeleton::Nodes;
use super::switch::Switch;
use crate::{to_bevy, to_stage};

pub(super) struct Joints {
    joints: Vec<Joint>,
    /// The pose that lies beneath, while an `AnimationPlayer` plays on any of the joints.
    /// Otherwise the actor's base pose does, where sequences can leave values behind.
    animated: Option<Pose>,
    expressions: Option<Expressions>,
}

struct Joint {
    node: usize,
    entity: Entity,
    /// What the entity was left with.
    transform: Transform,
    morph: Vec<f32>,
    visible: Switch,
}

impl Joints {
    pub fn new(nodes: &Nodes, expressions: Option<Expressions>) -> Self {
        Self { joints: joints(nodes, &Pose::rest(&nodes.rig)), animated: None, expressions }
    }

    /// Turns to other entities, whose values are then taken as the game's.
    pub fn move_to(&mut self, nodes: &Nodes, actor: &Actor) {
        self.joints = joints(nodes, self.animated.as_ref().unwrap_or(&actor.base_pose()));
    }

    /// Takes in the game's changes. Where Bevy animates the joints, it then puts back the pose
    /// beneath, so that the channels which no clip of Bevy's has do not keep a sequence's values.
    pub fn before_animation(&mut self, world: &mut World, actor: &mut Actor) {
        if self.joints.last().is_some_and(|last| last.node >= actor.rig().nodes().len()) {
            self.joints.clear();
        }
        match (self.is_animated(world), self.animated.take()) {
            (true, pose) => self.animated = Some(pose.unwrap_or_else(|| actor.base_pose())),
            (false, None) => {}
            (false, Some(pose)) => {
                actor.edit_base_pose(|base| self.joints.iter().for_each(|it| it.copy(&pose, base)));
                drop(actor.supply_pose(None));
            }
        }
        for joint in &mut self.joints {
            if let Some(is_shown) = joint.visible.read(world, joint.entity) {
                actor.set_visible(joint.node, is_shown);
            }
            if let Some(pose) = &mut self.animated {
                joint.take_changes(world, pose);
                joint.show(world, to_bevy(pose.local(joint.node)), pose.morph(joint.node));
            } else if joint.has_changed(world) {
                actor.edit_base_pose(|base| joint.take_changes(world, base));
            }
        }
    }

    fn is_animated(&self, world: &World) -> bool {
        let mut last = None;
        let players =
            self.joints.iter().filter_map(|it| Some(world.get::<AnimatedBy>(it.entity)?.0));
        (players.filter(|&player| last.replace(player) != Some(player)))
            .filter_map(|player| world.get::<AnimationPlayer>(player))
            .any(|player| player.playing_animations().next().is_some())
    }

    pub fn after_animation(&mut self, world: &World, actor: &mut Actor) {
        if let Some(pose) = &mut self.animated {
            self.joints.iter_mut().for_each(|joint| joint.take_changes(world, pose));
            // It is refused only if the game has given the actor another rig through the stage.
            drop(actor.supply_pose(Some(pose)));
        }
    }

    pub fn write(&mut self, world: &mut World, actor: &Actor) {
        let pose = actor.pose();
        for joint in &mut self.joints {
            let expressed = self.expressions.as_ref().map(|it| it.morph(pose, joint.node));
            let morph = expressed.as_deref().unwrap_or(pose.morph(joint.node));
            joint.show(world, to_bevy(pose.local(joint.node)), morph);
            // Under a hidden node, an entity is hidden by Bevy's own inheritance.
            let parent = actor.rig().nodes()[joint.node].parent();
            if parent.is_none_or(|parent| actor.is_visible(parent)) {
                joint.visible.write(world, joint.entity, actor.is_visible(joint.node));
            }
        }
    }
}

fn joints(nodes: &Nodes, pose: &Pose) -> Vec<Joint> {
    let joint = |(node, entity): (usize, &Option<Entity>)| {
        let (transform, morph) = (to_bevy(pose.local(node)), pose.morph(node).to_vec());
        Some(Joint { node, entity: (*entity)?, transform, morph, visible: Switch::default() })
    };
    nodes.entities.iter().enumerate().filter_map(joint).collect()
}

impl Joint {
    fn weights<'w>(&self, world: &'w World) -> &'w [f32] {
        let has_morphs = !self.morph.is_empty();
        let weights = has_morphs.then(|| world.get::<MorphWeights>(self.entity)).flatten();
        weights.map_or(&[], MorphWeights::weights)
    }

    fn has_changed(&self, world: &World) -> bool {
        world.get::<Transform>(self.entity).is_some_and(|now| *now != self.transform)
            || self.weights(world).iter().zip(&self.morph).any(|(now, before)| now != before)
    }

    /// Copies to `pose` each channel that is not as it was left.
    fn take_changes(&mut self, world: &World, pose: &mut Pose) {
        if let Some(&now) = world.get::<Transform>(self.entity)
            && now != self.transform
        {
            let before = std::mem::replace(&mut self.transform, now);
            let mut local = to_bevy(pose.local(self.node));
            take(&mut local.translation, before.translation, now.translation);
            take(&mut local.rotation, before.rotation, now.rotation);
            take(&mut local.scale, before.scale, now.scale);
            pose.set_local(self.node, to_stage(local));
        }
        let weights = self.weights(world).iter().zip(&mut self.morph);
        for ((&now, before), weight) in weights.zip(pose.morph_mut(self.node)) {
            take(weight, std::mem::replace(before, now), now);
        }
    }

    fn copy(&self, from: &Pose, to: &mut Pose) {
        to.set_local(self.node, from.local(self.node));
        to.morph_mut(self.node).copy_from_slice(from.morph(self.node));
    }

    fn show(&mut self, world: &mut World, transform: Transform, morph: &[f32]) {
        if transform != self.transform {
            self.transform = transform;
            world.get_mut(self.entity).into_iter().for_each(|mut it| *it = transform);
        }
        if morph != self.morph {
            self.morph.copy_from_slice(morph);
            if let Some(mut weights) = world.get_mut::<MorphWeights>(self.entity) {
                weights.weights_mut().iter_mut().zip(morph).for_each(|(to, from)| *to = *from);
            }
        }
    }
}

fn take<T: PartialEq>(channel: &mut T, before: T, now: T) {
    if now != before {
        *channel = now;
    }
}
