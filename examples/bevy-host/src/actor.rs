//! Copies actors' placements and poses onto entities.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use timeline_tracks::scene::{ActorId, Rig, canonical_name};

use crate::{Timeline, to_bevy};

/// Makes an entity, which must have no parent, follow an actor of the stage.
///
/// Its descendants follow the actor's nodes where they have the same names and the same hierarchy,
/// as those of a glTF scene spawned from the actor's model do. To move the entity, place the actor.
/// Despawning it takes the actor off the stage.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Visibility)]
pub struct StageActor(pub ActorId);

#[derive(Component)]
pub(crate) struct Joint {
    actor: ActorId,
    node: usize,
}

#[derive(SystemParam)]
pub(crate) struct Binder<'w, 's> {
    commands: Commands<'w, 's>,
    timeline: ResMut<'w, Timeline>,
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
}

impl Binder<'_, '_> {
    fn bind(&mut self, root: Entity, &StageActor(actor): &StageActor) {
        let Ok(rig) = self.timeline.stage().actor(actor).map(|it| it.rig().clone()) else { return };
        let mut free: Vec<usize> = (0..rig.nodes().len()).collect();
        let mut open = vec![(root, None)];
        while let Some((entity, parent)) = open.pop() {
            for &child in self.children.get(entity).into_iter().flatten() {
                let name = self.names.get(child).map_or("", Name::as_str);
                let fits = |&node: &usize| {
                    rig.nodes()[node].parent() == parent && is_named(&rig, node, name)
                };
                if let Some(node) = free.iter().position(fits).map(|place| free.remove(place)) {
                    self.commands.entity(child).insert(Joint { actor, node });
                    open.push((child, Some(node)));
                } else if parent.is_none() {
                    // Bevy puts an entity for the scene above a model's top nodes.
                    open.push((child, None));
                }
            }
        }
    }
}

/// Bevy names a nameless glTF node by its index.
fn is_named(rig: &Rig, node: usize, name: &str) -> bool {
    let index = name.strip_prefix("GltfNode").and_then(|index| index.parse().ok());
    index == Some(node) || rig.nodes()[node].name() == canonical_name(name)
}

pub(crate) fn bind_new(mut binder: Binder, new: Query<(Entity, &StageActor), Added<StageActor>>) {
    new.iter().for_each(|(entity, actor)| binder.bind(entity, actor));
}

pub(crate) fn bind_loaded(
    ready: On<WorldInstanceReady>,
    mut binder: Binder,
    actors: Query<&StageActor>,
) {
    if let Ok(actor) = actors.get(ready.entity) {
        binder.bind(ready.entity, actor);
    }
}

pub(crate) fn remove(
    gone: On<Remove, StageActor>,
    mut timeline: ResMut<Timeline>,
    actors: Query<&StageActor>,
) {
    if let Ok(actor) = actors.get(gone.entity) {
        // The game may have taken it off already.
        drop(timeline.stage().remove_actor(actor.0));
    }
}

pub(crate) fn place(
    mut timeline: ResMut<Timeline>,
    mut actors: Query<(&StageActor, &mut Transform, &mut Visibility)>,
) {
    for (actor, mut transform, mut visibility) in &mut actors {
        let Ok(actor) = timeline.stage().actor(actor.0) else { continue };
        transform.set_if_neq(to_bevy(actor.placement()));
        visibility.set_if_neq(match actor.is_active() {
            true => Visibility::Inherited,
            false => Visibility::Hidden,
        });
    }
}

pub(crate) fn pose(mut timeline: ResMut<Timeline>, mut joints: Query<(&Joint, &mut Transform)>) {
    for (joint, mut transform) in &mut joints {
        if let Ok(actor) = timeline.stage().actor(joint.actor) {
            transform.set_if_neq(to_bevy(actor.pose().local(joint.node)));
        }
    }
}
