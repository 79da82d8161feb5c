use std::collections::HashMap;

use timeline_core::Target;

use super::{Actor, canonical_name};

/// Names an actor in a [`Scene`]. Once the actor is removed, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActorId {
    index: u32,
    generation: u32,
}

impl ActorId {
    /// A small number, below [`Scene::capacity`], that no other living actor has.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

impl From<ActorId> for Target {
    #[inline]
    fn from(id: ActorId) -> Self {
        Target::new(u64::from(id.generation) << 32 | u64::from(id.index))
    }
}

impl From<Target> for ActorId {
    #[inline]
    fn from(target: Target) -> Self {
        Self { index: target.get() as u32, generation: (target.get() >> 32) as u32 }
    }
}

/// The actors. They can be added and removed at any time; an output whose actor has gone drives
/// nothing.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    slots: Vec<Slot>,
    free: Vec<u32>,
    names: HashMap<String, Vec<ActorId>>,
}

#[derive(Clone, Debug)]
struct Slot {
    /// The id of the actor here, or of the next one.
    id: ActorId,
    actor: Option<Actor>,
}

impl Scene {
    /// A scene with no actors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an actor. Its name need not be unique.
    pub fn add(&mut self, actor: Actor) -> ActorId {
        let index = self.free.pop().unwrap_or_else(|| {
            let index = self.slots.len() as u32;
            self.slots.push(Slot { id: ActorId { index, generation: 1 }, actor: None });
            index
        });
        let slot = &mut self.slots[index as usize];
        self.names.entry(canonical_name(actor.name()).into_owned()).or_default().push(slot.id);
        slot.actor = Some(actor);
        slot.id
    }

    /// Takes an actor out.
    pub fn remove(&mut self, id: ActorId) -> Option<Actor> {
        let slot = self.slots.get_mut(id.index()).filter(|slot| slot.id == id)?;
        let actor = slot.actor.take()?;
        slot.id.generation = slot.id.generation.wrapping_add(1);
        self.free.push(id.index);
        self.forget_name(actor.name(), id);
        Some(actor)
    }

    /// The actor, unless it was removed.
    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&Actor> {
        self.slots.get(id.index()).filter(|slot| slot.id == id)?.actor.as_ref()
    }

    /// The actor, to change.
    #[inline]
    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.slots.get_mut(id.index()).filter(|slot| slot.id == id)?.actor.as_mut()
    }

    /// The oldest actor that was added with this name.
    pub fn find(&self, name: &str) -> Option<ActorId> {
        self.names.get(canonical_name(name).as_ref())?.first().copied()
    }

    /// How many actors there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Whether there are no actors.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A bound on every [`ActorId::index`], for tables kept beside the scene.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// Every actor, by [index](ActorId::index).
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.slots.iter().filter_map(|slot| Some((slot.id, slot.actor.as_ref()?)))
    }

    /// Every actor, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ActorId, &mut Actor)> {
        self.slots.iter_mut().filter_map(|slot| Some((slot.id, slot.actor.as_mut()?)))
    }

    /// Cuts the scene into runs of `length` [indices](ActorId::index), for threads to share. Each
    /// actor comes with its place in its run.
    pub(crate) fn runs_mut(
        &mut self,
        length: usize,
    ) -> impl ExactSizeIterator<Item = impl Iterator<Item = (usize, &mut Actor)> + Send> + Send
    {
        self.slots.chunks_mut(length.max(1)).map(|run| {
            run.iter_mut()
                .enumerate()
                .filter_map(|(place, slot)| Some((place, slot.actor.as_mut()?)))
        })
    }

    fn forget_name(&mut self, name: &str, id: ActorId) {
        let name = canonical_name(name);
        if let Some(ids) = self.names.get_mut(name.as_ref()) {
            ids.retain(|&other| other != id);
            if ids.is_empty() {
                self.names.remove(name.as_ref());
            }
        }
    }
}
