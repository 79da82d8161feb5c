//! Properties that drive fields of components, resources and assets, through reflection.

mod path;
mod shared;
mod value;

use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;
use path::FieldPath;
use shared::{Address, Histories, History};
use timeline_tracks::scene::{Actor, PropertyValue};

/// Says which fields an entity's properties drive. It goes on an actor, or for a sequence's own
/// properties on the [`TimelinePlayer`](crate::TimelinePlayer).
///
/// A field is spelled `Type.field`, such as `PointLight.intensity` or `Health.bars[0].value`, with
/// `node/` in front for one of the actor's nodes. The type is a reflected component or resource,
/// and the path can go on through a `Handle` into its asset. A property whose own name is spelled
/// so needs no entry here.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct DrivenFields(Vec<(String, String)>);

impl DrivenFields {
    /// With no fields.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has a property drive a field. It can drive several.
    #[must_use]
    pub fn with(mut self, property: impl Into<String>, field: impl Into<String>) -> Self {
        self.0.push((property.into(), field.into()));
        self
    }
}

/// The fields of one actor.
#[derive(Default)]
pub(crate) struct Fields {
    /// Whether a property starts from its declared value, and not from its field's.
    is_as_declared: bool,
    /// The rig and the component that the list was made from.
    made_from: Option<(u64, DrivenFields)>,
    list: Vec<Field>,
}

#[derive(Default)]
struct Field {
    property: String,
    spelling: String,
    /// `None` if the spelling leads nowhere.
    path: Option<FieldPath>,
    /// Where the path last led.
    place: Option<(Address, Arc<Mutex<History>>)>,
    /// Which of the game's writes the property has as its own value.
    taken: u64,
    /// Which write to the field was this property's last, and of what value.
    applied: Option<(u64, PropertyValue)>,
    /// How many steps in a row could not reach it.
    misses: u32,
}

impl Fields {
    pub fn as_declared() -> Self {
        Self { is_as_declared: true, ..Self::default() }
    }

    fn update_list(&mut self, world: &World, entity: Entity, actor: &Actor) {
        let (rig, named) = (actor.rig(), world.get::<DrivenFields>(entity));
        let is_current = |(id, from): &(u64, DrivenFields)| {
            *id == rig.id() && named.map_or(from.0.is_empty(), |named| named == from)
        };
        // A player's fields are still put back after its entity has gone.
        if self.made_from.as_ref().is_some_and(is_current) || world.get_entity(entity).is_err() {
            return;
        }
        let named = named.cloned().unwrap_or_default();
        let own = rig.properties().iter().map(|it| it.name()).filter(|it| path::is_spelling(it));
        let listed = named.0.iter().filter(|it| rig.find_property(&it.0).is_some());
        let wanted = own.map(|name| (name, name)).chain(listed.map(|it| (&*it.0, &*it.1)));
        let mut old = std::mem::take(&mut self.list);
        for (property, spelling) in wanted {
            let same = old.iter().position(|it| it.property == property && it.spelling == spelling);
            let path = FieldPath::parse(world, rig, spelling);
            let mut field = same.map(|place| old.swap_remove(place)).unwrap_or_else(|| {
                path.as_ref().err().into_iter().for_each(|cause| complain(actor, spelling, cause));
                let (property, spelling) = (property.to_owned(), spelling.to_owned());
                Field { property, spelling, ..default() }
            });
            field.path = path.ok();
            self.list.push(field);
        }
        self.made_from = Some((rig.id(), named));
    }

    /// Makes what the game has put in a field the property's own value.
    pub fn read(
        &mut self,
        world: &mut World,
        entity: Entity,
        nodes: &[Option<Entity>],
        actor: &mut Actor,
    ) {
        self.update_list(world, entity, actor);
        for field in &mut self.list {
            let Some((path, like)) = field.path.as_ref().zip(actor.property(&field.property))
            else {
                continue;
            };
            let Ok((_, address)) = path.get(world, entity, nodes) else { continue };
            let keeps_declared = self.is_as_declared && field.place.is_none();
            if field.place.as_ref().is_none_or(|place| place.0 != address) {
                let history = world.get_resource_or_init::<Histories>().of(&address);
                (field.place, field.taken, field.applied) = (Some((address, history)), 0, None);
            }
            let Some(((found, _), (_, history))) =
                path.get(world, entity, nodes).ok().zip(field.place.as_ref())
            else {
                continue;
            };
            let mut history = history.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(now) =
                value::get(found, like.kind()).filter(|now| history.seen.as_ref() != Some(now))
            {
                history.writes += 1;
                (history.seen, history.own_write) = (Some(now.clone()), history.writes);
                history.own = Some((now, found.to_dynamic()));
            }
            let is_new =
                std::mem::replace(&mut field.taken, history.own_write) != history.own_write;
            if let Some((own, _)) = history.own.as_ref().filter(|_| is_new && !keeps_declared) {
                // A number that is not finite is refused, and the property keeps its last.
                drop(actor.set_property(&field.property, own.clone()));
            }
        }
    }

    pub fn write(
        &mut self,
        world: &mut World,
        entity: Entity,
        nodes: &[Option<Entity>],
        actor: &Actor,
    ) {
        for field in &mut self.list {
            let Some(value) = actor.property(&field.property) else { continue };
            match field.write(world, entity, nodes, value) {
                Ok(()) => field.misses = 0,
                Err(cause) => {
                    // The game has a frame in which to add components to a spawned actor.
                    field.misses = field.misses.saturating_add(1);
                    if field.misses == 2 {
                        complain(actor, &field.spelling, &cause);
                    }
                }
            }
        }
    }
}

impl Field {
    fn write(
        &mut self,
        world: &mut World,
        entity: Entity,
        nodes: &[Option<Entity>],
        value: PropertyValue,
    ) -> Result<(), String> {
        let Some(path) = &self.path else { return Ok(()) };
        let Some((_, history)) = &self.place else {
            return path.get(world, entity, nodes).map(drop);
        };
        let history = &mut *history.lock().unwrap_or_else(PoisonError::into_inner);
        let own = history.own.as_ref().filter(|own| own.0 == value);
        // A property that nothing drives leaves the field to whoever has written to it since.
        let is_needed = match self.applied.as_ref().filter(|it| it.0 == history.writes) {
            Some((_, shown)) => *shown != value,
            None => own.is_none(),
        };
        if is_needed {
            history.seen = path.edit(world, entity, nodes, |found| {
                match own {
                    Some((_, own)) => found.try_apply(&**own).map_err(|it| it.to_string())?,
                    None => value::set(found, &value)?,
                }
                Ok(value::get(found, value.kind()))
            })?;
            history.writes += 1;
            self.applied = Some((history.writes, value));
        }
        Ok(())
    }
}

fn complain(actor: &Actor, spelling: &str, cause: &str) {
    match actor.name() {
        "" => warn!("a sequence cannot drive `{spelling}`: {cause}"),
        name => warn!("the actor {name:?} cannot drive `{spelling}`: {cause}"),
    }
}
