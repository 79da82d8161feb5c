//! Finds which item of an old list has become which of a new one.

use std::collections::{HashMap, VecDeque};

/// Gives an item's key. Old and new items with the same key are paired in order.
pub(super) type KeyOf<'a, T> = &'a dyn Fn(&T) -> Option<String>;

pub(super) struct Pairing {
    /// For each new item, the index of the old one.
    pub olds: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing {
    /// Tries each way of keying in turn on the items that are still unpaired.
    pub fn new<T>([old, new]: [&[T]; 2], keys: &[KeyOf<T>]) -> Self {
        let mut pairing = Self { olds: vec![None; new.len()], is_taken: vec![false; old.len()] };
        for key_of in keys {
            let mut waiting = HashMap::<String, VecDeque<usize>>::new();
            for index in pairing.removed().collect::<Vec<_>>() {
                if let Some(key) = key_of(&old[index]) {
                    waiting.entry(key).or_default().push_back(index);
                }
            }
            for (index, item) in new.iter().enumerate() {
                if pairing.olds[index].is_none() && !waiting.is_empty() {
                    let found = key_of(item).and_then(|key| waiting.get_mut(&key)?.pop_front());
                    found.into_iter().for_each(|old| pairing.pair(old, index));
                }
            }
        }
        pairing
    }

    /// Also pairs the items left over that stand in the same place, after two that are paired.
    pub fn with_neighbours(mut self) -> Self {
        for new in 0..self.olds.len() {
            let old = if new == 0 { Some(0) } else { self.olds[new - 1].map(|old| old + 1) };
            if let Some(old) = old.filter(|old| self.is_taken.get(*old) == Some(&false))
                && self.olds[new].is_none()
            {
                self.pair(old, new);
            }
        }
        self
    }

    /// The old items that have no new one.
    pub fn removed(&self) -> impl Iterator<Item = usize> {
        (0..self.is_taken.len()).filter(|old| !self.is_taken[*old])
    }

    pub fn is_reordered(&self) -> bool {
        !self.olds.iter().flatten().is_sorted()
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.olds[new], self.is_taken[old]) = (Some(old), true);
    }
}
