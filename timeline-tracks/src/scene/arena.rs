use std::collections::HashMap;

use glam::Quat;
use timeline_core::{Target, Time};

use timeline_core::prefetch::prefetch;

use super::{Actor, Transform, canonical_name};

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
    /// The indices of the actors that have been added, removed or lent to be changed since poses were last built.
    changed: Vec<u32>,
    names: HashMap<String, Vec<ActorId>>,
    /// The actors that have [kept joints](Self::keep_joints).
    keepers: Vec<ActorId>,
    /// The actors that have been [put down](Self::put_down).
    put_down: Vec<(ActorId, Resumption)>,
    has_stale_poses: bool,
}

/// Where and when an actor was put down by whatever held it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Resumption {
    pub(crate) place: Transform,
    /// How many leaps of the route lay before it.
    pub(crate) depth: u64,
    pub(crate) time: Time,
}

#[derive(Clone, Debug)]
struct Slot {
    /// The id of the actor here, or of the next one.
    id: ActorId,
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
        let index = self.free.pop().unwrap_or_else(|| {
            let index = self.slots.len() as u32;
            self.slots.push(Slot {
                id: ActorId { index, generation: 1 },
                has_changed: false,
                actor: None,
            });
            self.changed.reserve(self.slots.len());
            index
        });
        let slot = &mut self.slots[index as usize];
        self.names.entry(canonical_name(actor.name()).into_owned()).or_default().push(slot.id);
        slot.actor = Some(actor);
        slot.note_change(&mut self.changed);
        slot.id
    }

    /// Takes an actor out.
    pub fn remove(&mut self, id: ActorId) -> Option<Actor> {
        let slot = self.slots.get_mut(id.index()).filter(|slot| slot.id == id)?;
        let actor = slot.actor.take()?;
        slot.note_change(&mut self.changed);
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
        let slot = self.slots.get_mut(id.index()).filter(|slot| slot.id == id)?;
        slot.note_change(&mut self.changed);
        slot.actor.as_mut()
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
        self.slots.iter_mut().for_each(|slot| slot.note_change(&mut self.changed));
        self.slots.iter_mut().filter_map(|slot| Some((slot.id, slot.actor.as_mut()?)))
    }

    /// Lays these rotations of joints over their actors' base poses, in place of any before.
    pub(crate) fn keep_joints(&mut self, joints: &[(ActorId, usize, Quat)]) {
        let mut keepers = std::mem::take(&mut self.keepers);
        for (id, ..) in joints {
            if !keepers.contains(id) {
                keepers.push(*id);
            }
        }
        keepers.retain(|&id| {
            let Some(actor) = self.get(id) else { return false };
            let count = actor.rig().nodes().len();
            let own = joints.iter().filter(|it| it.0 == id && it.1 < count).map(|it| (it.1, it.2));
            if !own.clone().eq(actor.kept_joints().iter().copied()) {
                self.get_mut(id).into_iter().for_each(|it| it.set_kept_joints(own.clone()));
                self.has_stale_poses = true;
            }
            own.count() > 0
        });
        self.keepers = keepers;
    }

    /// Where an actor's moves go on from, if it has been let go of. Its gait is timed from there.
    pub(crate) fn put_down(&self, id: ActorId) -> Option<Resumption> {
        self.put_down.iter().rfind(|it| it.0 == id).map(|it| it.1)
    }

    /// Says which actors have been put down, in place of any before.
    pub(crate) fn set_put_down(&mut self, all: &[(ActorId, Resumption)]) {
        if self.put_down != all {
            let mut list = std::mem::take(&mut self.put_down);
            for (id, _) in list.iter().chain(all) {
                self.has_stale_poses |= self.get_mut(*id).is_some();
            }
            all.clone_into(&mut list);
            self.put_down = list;
        }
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
        for index in self.changed.drain(..) {
            let slot = &mut self.slots[index as usize];
            slot.has_changed = false;
            visit(index as usize, slot.actor.as_ref());
        }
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
                self.names.remove(name.as_ref());
            }
        }
    }
}
