use std::collections::HashMap;

use timeline_core::Target;

use timeline_core::prefetch::prefetch;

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

/// Fewer actors than this stay in the cache from step to step.
const CROWD: usize = 64;

#[derive(Clone, Debug)]
struct Slot {
    /// The id of the actor here, or of the next one.
    id: ActorId,
    actor: Option<Actor>,
}

/// Some neighbouring actors of a scene.
pub(crate) struct Run<'a> {
    slots: &'a mut [Slot],
    is_crowd: bool,
}

impl Run<'_> {
    /// Visits each actor with its place in the run. In a crowd the next one comes too, to be prefetched.
    #[inline]
    pub(crate) fn for_each(self, mut visit: impl FnMut(usize, &mut Actor, Option<&Actor>)) {
        let (mut rest, mut place) = (self.slots, 0);
        while let Some(slot) = rest.split_off_first_mut() {
            let ahead = if self.is_crowd { &*rest } else { &[] };
            ahead.get(2).into_iter().for_each(prefetch);
            if let Some(actor) = &mut slot.actor {
                visit(place, actor, ahead.first().and_then(|next| next.actor.as_ref()));
            }
            place += 1;
        }
    }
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

    /// Cuts the scene into runs of `length` [indices](ActorId::index), for threads to share.
    pub(crate) fn runs_mut(
        &mut self,
        length: usize,
    ) -> impl ExactSizeIterator<Item = Run<'_>> + Send {
        let is_crowd = self.slots.len() >= CROWD;
        self.slots.chunks_mut(length.max(1)).map(move |slots| Run { slots, is_crowd })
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
