//! All that ties one actor to its entity.

use std::sync::Arc;

use bevy::prelude::*;
use timeline_tracks::kind::ActorAsset;
use timeline_tracks::scene::Actor;
use timeline_tracks::tracks::animation::{Expressions, Model};
use timeline_tracks::tracks::light::Light;

use super::placement::Placement;
use super::pose::Joints;
use super::skeleton::{self, Nodes};
use super::switch::Switch;
use crate::event::{Notice, post};
use crate::field::Fields;
use crate::figure::{Figure, ShownFigure};
use crate::light::Lamp;
use crate::{SpawnedActor, TimelineAsset, to_bevy};

pub(super) struct Link {
    pub entity: Entity,
    is_spawned: bool,
    nodes: Nodes,
    joints: Joints,
    placement: Placement,
    active: Switch,
    fields: Fields,
    lamp: Option<Lamp>,
    /// Only for an entity that was spawned.
    figure: Option<ShownFigure>,
}

impl Link {
    pub fn bound(
        world: &World,
        entity: Entity,
        nodes: Nodes,
        part: &ActorAsset,
        actor: &Actor,
    ) -> Self {
        Self {
            entity,
            is_spawned: false,
            joints: Joints::new(&nodes, expressions(part, actor)),
            nodes,
            placement: Placement::new(world.get(entity).copied().unwrap_or_default(), actor),
            active: Switch::default(),
            fields: Fields::default(),
            lamp: None,
            figure: None,
        }
    }

    pub fn spawn(
        world: &mut World,
        part: &ActorAsset,
        asset: &TimelineAsset,
        actor: &mut Actor,
    ) -> Self {
        let (name, place) = (Name::new(part.name().to_owned()), to_bevy(actor.base_placement()));
        let entity = world.spawn((name, place, Visibility::default())).id();
        let nodes = skeleton::spawn(world, entity, actor.rig());
        let bound = Self::bound(world, entity, nodes, part, actor);
        let mut link = Self { is_spawned: true, fields: Fields::as_declared(), ..bound };
        link.take_part(world, (part, true), asset, actor);
        link
    }

    /// Follows a part that the actor has been given, or a new version of one. `is_declared` says
    /// whether the actor was spawned from this part, and not for another sequence or by the game.
    pub fn take_part(
        &mut self,
        world: &mut World,
        (part, is_declared): (&ActorAsset, bool),
        asset: &TimelineAsset,
        actor: &mut Actor,
    ) {
        if self.is_spawned {
            if !actor.rig().shares_nodes_with(&self.nodes.rig) {
                self.figure.take().into_iter().for_each(|figure| figure.despawn(world));
                self.nodes.despawn(world);
                self.nodes = skeleton::spawn(world, self.entity, actor.rig());
                self.joints = Joints::new(&self.nodes, expressions(part, actor));
            }
            if let Some(figure) =
                asset.figure(part).filter(|it| is_declared && it.fits(actor.rig()))
            {
                self.show(world, figure, asset.brightness(), actor);
            }
        }
        let light = part.attachment::<Light>();
        if is_declared || self.lamp.is_none() {
            self.lamp.take().into_iter().for_each(|lamp| lamp.despawn(world));
            self.lamp = light.and_then(|light| {
                let (entity, brightness) = (self.entity, asset.brightness());
                Lamp::of_entity(world, entity, *light, brightness, actor).or_else(|| {
                    (self.is_spawned || !part.is_external())
                        .then(|| Lamp::spawn(world, entity, *light, brightness))
                })
            });
        }
        self.fields.read(world, self.entity, &self.nodes.entities, actor);
    }

    fn show(&mut self, world: &mut World, figure: &Arc<Figure>, brightness: f32, actor: &Actor) {
        if self.figure.as_ref().is_none_or(|shown| !shown.is_of(figure)) {
            self.figure.take().into_iter().for_each(|figure| figure.despawn(world));
            let (entity, nodes) = (self.entity, &self.nodes.entities);
            self.figure = Some(ShownFigure::spawn(world, figure, entity, nodes, brightness, actor));
        }
    }

    pub fn before_animation(&mut self, world: &mut World, actor: &mut Actor) {
        if !self.is_spawned && self.nodes.find_again(world, self.entity) {
            self.joints.move_to(&self.nodes, actor);
        }
        self.joints.before_animation(world, actor);
    }

    /// Takes the entity's values as those that sequences blend over.
    pub fn read(&mut self, world: &mut World, actor: &mut Actor) {
        self.joints.after_animation(world, actor);
        self.placement.read(world, self.entity, self.nodes.frame, actor);
        if let Some(is_shown) = self.active.read(world, self.entity) {
            actor.set_active(is_shown);
        }
        self.fields.read(world, self.entity, &self.nodes.entities, actor);
    }

    /// Shows all but the placement, which may depend on other actors.
    pub fn write(&mut self, world: &mut World, actor: &Actor) {
        // The game can give the actor another rig through the stage.
        if actor.rig().shares_nodes_with(&self.nodes.rig) {
            self.joints.write(world, actor);
            self.figure.iter_mut().for_each(|figure| figure.write(world, actor));
        }
        self.active.write(world, self.entity, actor.is_active());
        self.lamp.iter_mut().for_each(|lamp| lamp.write(world, actor));
        self.fields.write(world, self.entity, &self.nodes.entities, actor);
    }

    pub fn place(&mut self, world: &mut World, actor: &Actor) {
        self.placement.write(world, self.entity, self.nodes.frame, actor);
    }

    /// Despawns what was spawned for the part. It gives itself back if the entity stays.
    pub fn release(mut self, world: &mut World) -> Option<Self> {
        if !self.is_spawned {
            self.lamp.take().into_iter().for_each(|lamp| lamp.despawn(world));
        } else if world.get::<SpawnedActor>(self.entity).is_some() {
            post(world, Notice::Despawn(self.entity));
            return None;
        }
        Some(self)
    }
}

fn expressions(part: &ActorAsset, actor: &Actor) -> Option<Expressions> {
    let model = part.attachment::<Model>().filter(|it| it.rig().shares_nodes_with(actor.rig()))?;
    model.expressions().cloned()
}
