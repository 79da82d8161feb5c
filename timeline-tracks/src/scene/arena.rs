mod released;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use timeline_core::Target;
use timeline_core::prefetch::prefetch;

pub(crate) use self::released::Resumption;
use super::{Actor, Identity, canonical_name};

/// Names an actor in a [`Scene`]. In any other scene it names nothing, nor once the actor is removed,
/// unless a restore brings that actor back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActorId {
    index: u32,
    /// Counts the actors of all scenes.
    generation: u32,
}

impl ActorId {
    /// Names no actor in any scene.
    pub(crate) const NOBODY: Self = Self { index: u32::MAX, generation: 0 };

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
    /// The indices of the actors that have been added, removed or lent to be changed since poses were last built.
    changed: Vec<u32>,
    /// Each list is in the order of identities.
    names: HashMap<String, Vec<ActorId>>,
    /// Emptied entries of `names`, so that bringing an actor back allocates nothing.
    spare_names: Vec<(String, Vec<ActorId>)>,
    identities: HashMap<Identity, ActorId>,
    pub(crate) last_identity: Identity,
    /// The actors that have [kept joints](Self::keep_joints).
    keepers: Vec<ActorId>,
    /// The actors that have been [put down](Self::put_down).
    put_down: Vec<(ActorId, Resumption)>,
    has_stale_poses: bool,
}

#[derive(Clone, Debug)]
struct Slot {
    /// The id of the actor here, or of the last one.
    id: ActorId,
    identity: Identity,
    has_changed: bool,
    actor: Option<Actor>,
}

/// Some neighbouring actors of a scene, lent to be posed. What is done to them is not listed as a change.
pub(crate) struct Actors<'a> {
    slots: &'a mut [Slot],
    first: usize,
}

impl<'a> Actors<'a> {
    pub(crate) fn first_index(&self) -> usize {
        self.first
    }

    /// Splits off this many from the front, for another thread.
    pub(crate) fn take_first(&mut self, count: usize) -> Self {
        let slots = self.slots.split_off_mut(..count).unwrap_or_default();
        self.first += count;
        Self { slots, first: self.first - count }
    }

    /// The actor at an index, with the one at a later index if that is among these.
    #[inline]
    pub(crate) fn get_with_next(
        &mut self,
        index: usize,
        next: Option<usize>,
    ) -> Option<(ActorId, &mut Actor, Option<&Actor>)> {
        let (slot, later) = self.slots.get_mut(index - self.first..)?.split_first_mut()?;
        let next = next.and_then(|next| later.get(next - index - 1)?.actor.as_ref());
        Some((slot.id, slot.actor.as_mut()?, next))
    }

    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        self.slots.get(index - self.first).into_iter().for_each(prefetch);
    }
}

impl Slot {
    #[inline]
    fn note_change(&mut self, changed: &mut Vec<u32>) {
        if !std::mem::replace(&mut self.has_changed, true) {
            changed.push(self.id.index);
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
        static GENERATIONS: AtomicU32 = AtomicU32::new(1);
        let index = self.free.pop().unwrap_or_else(|| {
            let (id, identity) = (ActorId::NOBODY, Identity::default());
            self.slots.push(Slot { id, identity, has_changed: false, actor: None });
            self.changed.reserve(self.slots.len());
            // A table that is at most half full never grows as actors come and go.
            self.identities.reserve(self.slots.len() + 2);
            self.slots.len() as u32 - 1
        });
        let id = ActorId { index, generation: GENERATIONS.fetch_add(1, Ordering::Relaxed) };
        let identity = self.new_identity();
        self.put_back(id, identity, actor);
        id
    }

    /// Takes an actor out.
    pub fn remove(&mut self, id: ActorId) -> Option<Actor> {
        self.take_out(id).inspect(|_| self.vacate(id))
    }

    /// Takes an actor out, and keeps its place until it is put back or that is vacated.
    pub(crate) fn take_out(&mut self, id: ActorId) -> Option<Actor> {
        let slot = self.slots.get_mut(id.index()).filter(|slot| slot.id == id)?;
        let actor = slot.actor.take()?;
        slot.note_change(&mut self.changed);
        self.identities.remove(&slot.identity);
        self.forget_name(actor.name(), id);
        Some(actor)
    }

    /// Frees the place of an actor that has been taken out.
    pub(crate) fn vacate(&mut self, id: ActorId) {
        self.free.push(id.index);
    }

    /// Fills a place that is kept for `id`. An actor that has the identity is given a new one.
    pub(crate) fn put_back(&mut self, id: ActorId, identity: Identity, actor: Actor) {
        let slot = &mut self.slots[id.index()];
        (slot.id, slot.actor) = (id, Some(actor));
        slot.note_change(&mut self.changed);
        self.list(id, identity);
    }

    /// What saves know an actor by.
    pub fn identity(&self, id: ActorId) -> Option<Identity> {
        self.get(id).map(|_| self.slots[id.index()].identity)
    }

    /// The actor at an [index](ActorId::index).
    pub(crate) fn id_at(&self, index: usize) -> Option<ActorId> {
        self.slots.get(index).filter(|slot| slot.actor.is_some()).map(|slot| slot.id)
    }

    /// The actor that has an identity.
    pub fn identified(&self, identity: Identity) -> Option<ActorId> {
        self.identities.get(&identity).copied()
    }

    /// Another actor that has the identity is given a new one.
    pub(crate) fn set_identity(&mut self, id: ActorId, identity: Identity) {
        if let Some(actor) = self.take_out(id) {
            self.put_back(id, identity, actor);
        }
    }

    fn new_identity(&mut self) -> Identity {
        while self.identities.contains_key(&self.last_identity.count()) {}
        self.last_identity
    }

    /// Has an actor found by an identity and by its name.
    fn list(&mut self, id: ActorId, identity: Identity) {
        if let Some(other) = self.identified(identity) {
            let new = self.new_identity();
            self.set_identity(other, new);
        }
        self.identities.insert(identity, id);
        self.slots[id.index()].identity = identity;
        let Self { slots, names, spare_names, .. } = self;
        let name = canonical_name(slots[id.index()].actor.as_ref().map_or("", Actor::name));
        if let Some(ids) = names.get_mut(name.as_ref()) {
            ids.insert(ids.partition_point(|other| slots[other.index()].identity < identity), id);
        } else {
            let (mut key, mut ids) = spare_names.pop().unwrap_or_default();
            name.as_ref().clone_into(&mut key);
            ids.push(id);
            names.insert(key, ids);
        }
    }

    /// Every actor of a name, oldest first.
    pub(crate) fn named(&self, name: &str) -> &[ActorId] {
        self.names.get(canonical_name(name).as_ref()).map_or(&[], Vec::as_slice)
    }

    /// The actor, unless it was removed.
    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&Actor> {
        self.slots.get(id.index()).filter(|slot| slot.id == id)?.actor.as_ref()
    }

    /// The actor, to change.
    #[inline]
    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        let slot = self.slots.get_mut(id.index()).filter(|slot| slot.id == id)?;
        slot.note_change(&mut self.changed);
        slot.actor.as_mut()
    }

    /// The oldest actor that was added with this name.
    pub fn find(&self, name: &str) -> Option<ActorId> {
        self.named(name).first().copied()
    }

    /// How many actors there are.
    pub fn len(&self) -> usize {
        self.identities.len()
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
        self.slots.iter_mut().for_each(|slot| slot.note_change(&mut self.changed));
        self.slots.iter_mut().filter_map(|slot| Some((slot.id, slot.actor.as_mut()?)))
    }

    /// Whether what lies beneath some pose has changed since it was built.
    #[inline]
    pub(crate) fn has_stale_poses(&self) -> bool {
        self.has_stale_poses
    }

    /// Visits the index of each actor that may have changed since this was last called, with the actor there now.
    #[inline]
    pub(crate) fn take_changes(&mut self, mut visit: impl FnMut(usize, Option<&Actor>)) {
        self.has_stale_poses = false;
        for &index in &self.changed {
            let slot = &mut self.slots[index as usize];
            slot.has_changed = false;
            visit(index as usize, slot.actor.as_ref());
        }
        self.changed.clear();
    }

    #[inline]
    pub(crate) fn actors_mut(&mut self) -> Actors<'_> {
        Actors { slots: &mut self.slots, first: 0 }
    }

    fn forget_name(&mut self, name: &str, id: ActorId) {
        let name = canonical_name(name);
        if let Some(ids) = self.names.get_mut(name.as_ref()) {
            ids.retain(|&other| other != id);
            if ids.is_empty() {
                self.spare_names.extend(self.names.remove_entry(name.as_ref()));
            }
        }
    }
}
