//! What the game is told. Each event is both triggered on its entity and written as a message.

use bevy::prelude::*;
use timeline_tracks::stage;

use crate::{CameraCut, SpawnedActor, StageActor};

/// A signal, a wait, the finish or another of the stage's events, to which it dereferences.
#[derive(EntityEvent, Message, Clone, Debug, Deref)]
#[non_exhaustive]
pub struct TimelineEvent {
    /// The [`TimelinePlayer`](crate::TimelinePlayer), or the actor whose animator it came from.
    /// For a director that the game started on the stage itself, it is `Entity::PLACEHOLDER`.
    pub entity: Entity,
    /// The entity of the actor that it is about, as for a footstep.
    pub actor: Option<Entity>,
    #[deref]
    pub(crate) event: stage::Event,
}

/// A player's sequence has started, and its actors have been spawned. No marker has fired yet.
/// It comes again if a restore brings the sequence back after it has left the stage.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct TimelineStarted {
    /// The [`TimelinePlayer`](crate::TimelinePlayer).
    pub entity: Entity,
}

/// A player's sequence did not load, or could not be played. It is tried again when the asset changes.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct TimelineFailed {
    /// The [`TimelinePlayer`](crate::TimelinePlayer).
    pub entity: Entity,
    /// Why, as it is also logged.
    pub cause: String,
}

/// What can set off the game's observers. It waits for the end of the step, when they can use
/// the `Timeline` resource and will find every entity in its place.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Outbox(Vec<Notice>);

pub(crate) enum Notice {
    Event(TimelineEvent),
    Started(Entity),
    Failed(Entity, String),
    Cut(Entity),
    /// An entity was spawned for the part of this name.
    Spawned(Entity, String),
    Despawn(Entity),
}

pub(crate) fn post(world: &mut World, notice: Notice) {
    world.resource_mut::<Outbox>().push(notice);
}

pub(crate) fn send(world: &mut World) {
    for notice in std::mem::take(&mut world.resource_mut::<Outbox>().0) {
        match notice {
            Notice::Event(event) => announce(world, event),
            Notice::Started(entity) => announce(world, TimelineStarted { entity }),
            Notice::Failed(entity, cause) => announce(world, TimelineFailed { entity, cause }),
            Notice::Cut(entity) => announce(world, CameraCut { entity }),
            Notice::Spawned(entity, name) => {
                if let Ok(mut entity) = world.get_entity_mut(entity) {
                    entity.insert((StageActor(name), SpawnedActor));
                }
            }
            // An observer may have despawned it already.
            Notice::Despawn(entity) => _ = world.try_despawn(entity),
        }
        world.flush();
    }
}

fn announce<E>(world: &mut World, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    world.write_message(event.clone());
    world.trigger(event);
}
