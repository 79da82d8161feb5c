//! Slots addressed by handles that go stale.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

/// One counter serves every arena, so a handle from another graph is as stale as a destroyed one.
static NEXT_GENERATION: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Id {
    pub(super) index: u32,
    generation: NonZeroU32,
}

/// The generation is left out because it differs from run to run.
impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.index.fmt(f)
    }
}

pub(super) struct Arena<T> {
    slots: Vec<Option<(NonZeroU32, T)>>,
    free: Vec<u32>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<T> Arena<T> {
    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.slots.reserve(more.saturating_sub(self.free.len()));
    }

    pub(super) fn reserve_exact(&mut self, more: usize) {
        self.slots.reserve_exact(more.saturating_sub(self.free.len()));
    }

    pub(super) fn insert(&mut self, value: T) -> Id {
        let generation =
            NonZeroU32::MIN.saturating_add(NEXT_GENERATION.fetch_add(1, Ordering::Relaxed));
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            (self.slots.len() - 1) as u32
        });
        self.slots[index as usize] = Some((generation, value));
        Id { index, generation }
    }

    pub(super) fn remove(&mut self, id: Id) -> Option<T> {
        let slot = self.slots.get_mut(id.index as usize)?;
        let (_, value) = slot.take_if(|(generation, _)| *generation == id.generation)?;
        self.free.push(id.index);
        Some(value)
    }

    #[inline]
    pub(super) fn get(&self, id: Id) -> Option<&T> {
        match self.slots.get(id.index as usize)? {
            Some((generation, value)) if *generation == id.generation => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        match self.slots.get_mut(id.index as usize)? {
            Some((generation, value)) if *generation == id.generation => Some(value),
            _ => None,
        }
    }

    /// Whatever is at an index now.
    #[inline]
    pub(super) fn at(&self, index: u32) -> Option<&T> {
        Some(&self.slots.get(index as usize)?.as_ref()?.1)
    }

    #[inline]
    pub(super) fn at_mut(&mut self, index: u32) -> Option<&mut T> {
        Some(&mut self.slots.get_mut(index as usize)?.as_mut()?.1)
    }

    #[inline]
    pub(super) fn prefetch(&self, index: u32) {
        self.slots.get(index as usize).into_iter().for_each(crate::prefetch::prefetch);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        let slots = self.slots.iter().zip(0..);
        slots.filter_map(|(slot, index)| {
            slot.as_ref().map(|(generation, value)| (Id { index, generation: *generation }, value))
        })
    }
}

/// For indexes that come from a link or a handle just checked. Links to a slot are cut before it is freed.
impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.slots[index as usize].as_ref().expect("a linked slot is occupied").1
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.slots[index as usize].as_mut().expect("a linked slot is occupied").1
    }
}
