//! Links the stage's actors to entities, for as long as they have parts.

mod link;
mod placement;
mod pose;
mod skeleton;
mod switch;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use link::Link;
use timeline_tracks::animator::Controller;
use timeline_tracks::kind::ActorAsset;
use timeline_tracks::scene::{Actor, ActorId};
use timeline_tracks::stage::PlayerId;
use timeline_tracks::{Sequence, Stage};

use crate::TimelineAsset;
use crate::event::{Notice, post};
use crate::field::Fields;

/// Has an entity play every part of this name, in the sequences that start while it has this.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct StageActor(pub(crate) String);

impl StageActor {
    /// `name` is a key of a sequence's `actors`.
    pub fn named(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    /// The name of its part.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// Marks an entity that was spawned for a part. It is despawned with the last player that has a
/// part for it, unless this has been removed.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct SpawnedActor;

#[derive(Default)]
pub(crate) struct Cast {
    links: BTreeMap<ActorId, Link>,
    actors: EntityHashMap<ActorId>,
    /// The links of entities that have outlived their actors, while a save in memory has those.
    retired: BTreeMap<ActorId, Link>,
    /// For the hidden actors that hold sequences' own properties: their players' entities and fields.
    own: BTreeMap<ActorId, (Entity, Fields)>,
}

impl Cast {
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.links.get(&actor).map(|link| link.entity)
    }

    pub fn actor(&self, entity: Entity) -> Option<ActorId> {
        self.actors.get(&entity).copied()
    }

    /// The actor of one of the game's entities, which is added to the stage if it has none.
    pub fn bind(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
        entity: Entity,
        part: &ActorAsset,
    ) -> Result<ActorId, String> {
        if let Some(id) = self.actor(entity) {
            return Ok(id);
        }
        let (rig, nodes) = skeleton::of(world, entity, part)
            .map_err(|cause| format!("entity {entity} cannot play {:?}: {cause}", part.name()))?;
        // An entity that is only bound must not be found by another sequence's part of that name.
        let name = world.get::<StageActor>(entity).map_or(entity.to_string(), |it| it.0.clone());
        let mut actor = Actor::new(name, rig);
        let mut link = Link::bound(world, entity, nodes, part, &actor);
        link.before_animation(world, &mut actor);
        link.read(world, &mut actor);
        // What is written of an external actor only stands in for the game's own.
        let has_animator = !part.is_external() && actor.supplied_pose().is_none();
        let id = stage.add_actor(actor);
        self.insert(id, link);
        let animator = part.attachment::<Controller>().filter(|_| has_animator);
        stage.set_animator(id, animator.as_ref()).map_err(|error| error.to_string())?;
        Ok(id)
    }

    fn insert(&mut self, id: ActorId, link: Link) {
        self.actors.insert(link.entity, id);
        self.links.insert(id, link);
    }

    /// The actors with the names of a sequence's parts that the game has put on the stage itself.
    pub fn unlinked_namesakes(&self, stage: &Stage, sequence: &Sequence) -> HashSet<ActorId> {
        let parts = sequence.actors().filter(|part| !part.is_own());
        let found = parts.filter_map(|part| stage.scene().find(part.name()));
        found.filter(|id| !self.links.contains_key(id)).collect()
    }

    /// Spawns an entity for each of a player's actors that has none, other than those in `except`,
    /// and brings the rest up to date with their parts.
    pub fn link_parts(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
        (player, id): (Entity, PlayerId),
        asset: &TimelineAsset,
        except: &HashSet<ActorId>,
    ) {
        for part in asset.actors() {
            let id = stage.player(id).ok().and_then(|it| it.actor(part.name()));
            let Some(id) = id.filter(|id| !except.contains(id)) else { continue };
            let is_declared =
                stage.declaration(id).is_some_and(|it| Arc::ptr_eq(it.rig(), part.rig()));
            let Ok(actor) = stage.actor_mut(id) else { continue };
            if part.is_own() {
                let (entity, fields) = self.own.entry(id).or_insert((player, Fields::default()));
                fields.read(world, *entity, &[], actor);
            } else if let Some(link) = self.links.get_mut(&id) {
                link.take_part(world, (part, is_declared), asset, actor);
            } else {
                let link = Link::spawn(world, part, asset, actor);
                post(world, Notice::Spawned(link.entity, part.name().into()));
                self.insert(id, link);
            }
        }
    }

    /// Hands back or despawns the actors that have no part, other than with the players in `leaving`.
    pub fn release_idle(&mut self, world: &mut World, stage: &mut Stage, leaving: &[PlayerId]) {
        let staying = stage.players().filter(|player| !leaving.contains(&player.id()));
        let busy: HashSet<ActorId> =
            staying.flat_map(|it| it.bindings().iter().map(|(_, actor)| actor.into())).collect();
        for (id, (entity, mut fields)) in self.own.extract_if(.., |id, _| !busy.contains(id)) {
            stage.actor(id).into_iter().for_each(|actor| fields.write(world, entity, &[], actor));
        }
        for (id, mut link) in self.links.extract_if(.., |id, _| !busy.contains(id)) {
            self.actors.remove(&link.entity);
            if let Ok(actor) = stage.remove_actor(id) {
                link.write(world, &actor);
                link.place(world, &actor);
            }
            let link = link.release(world).filter(|_| stage.keeps_actor(id));
            self.retired.extend(link.map(|link| (id, link)));
        }
    }

    /// Gives the actors that a restore has brought back their entities, where those are still free.
    pub fn revive(&mut self, world: &mut World, stage: &mut Stage) {
        let back: Vec<_> = self.retired.extract_if(.., |id, _| !stage.keeps_actor(*id)).collect();
        for (id, mut link) in back {
            match stage.actor_mut(id) {
                Ok(actor)
                    if world.get_entity(link.entity).is_ok()
                        && self.actor(link.entity).is_none() =>
                {
                    link.before_animation(world, actor);
                    link.read(world, actor);
                    self.insert(id, link);
                }
                _ => drop(stage.remove_actor(id)),
            }
        }
    }

    pub fn before_animation(&mut self, world: &mut World, stage: &mut Stage) {
        for (&id, link) in &mut self.links {
            stage.actor_mut(id).into_iter().for_each(|actor| link.before_animation(world, actor));
        }
    }

    /// Gives the actors what the game has changed, and drops those that either side has removed.
    pub fn read(&mut self, world: &mut World, stage: &mut Stage) {
        let mut gone = Vec::new();
        for (&id, link) in &mut self.links {
            match stage.actor_mut(id) {
                Ok(actor) if world.get_entity(link.entity).is_ok() => link.read(world, actor),
                _ => gone.push(id),
            }
        }
        for (id, link) in self.links.extract_if(.., |id, _| gone.contains(id)) {
            self.actors.remove(&link.entity);
            drop(stage.remove_actor(id));
            link.release(world);
        }
        for (&id, (entity, fields)) in &mut self.own {
            stage.actor_mut(id).into_iter().for_each(|it| fields.read(world, *entity, &[], it));
        }
    }

    pub fn write(&mut self, world: &mut World, stage: &mut Stage) {
        let mut nested = Vec::new();
        for (&id, link) in &mut self.links {
            let Ok(actor) = stage.actor(id) else { continue };
            link.write(world, actor);
            let above = |&entity: &Entity| crate::space::parent(world, entity);
            match std::iter::successors(above(&link.entity), above).count() {
                0 => link.place(world, actor),
                depth => nested.push((depth, link, actor)),
            }
        }
        // An entity's parent may be another actor, or one of its joints.
        nested.sort_by_key(|it| it.0);
        nested.into_iter().for_each(|(_, link, actor)| link.place(world, actor));
        for (&id, (entity, fields)) in &mut self.own {
            stage.actor(id).into_iter().for_each(|actor| fields.write(world, *entity, &[], actor));
        }
    }
}
