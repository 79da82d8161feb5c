//! Values that are worked out once for each rig.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::Rig;

/// By rig id.
type Entries<T> = HashMap<u64, (Weak<Rig>, Arc<T>)>;

/// Keeps no rig alive, and forgets those that have gone. Clones share the entries.
#[derive(Debug)]
pub(super) struct RigCache<T>(Arc<Mutex<Entries<T>>>);

impl<T> RigCache<T> {
    pub(super) fn get(&self, rig: &Arc<Rig>, make: impl FnOnce() -> T) -> Arc<T> {
        if let Some((_, value)) = self.entries().get(&rig.id()) {
            return value.clone();
        }
        // Made outside the lock, as making one value may need another from this cache.
        let value = Arc::new(make());
        let mut entries = self.entries();
        if entries.len().is_power_of_two() {
            entries.retain(|_, (rig, _)| rig.strong_count() > 0);
        }
        entries.entry(rig.id()).or_insert((Arc::downgrade(rig), value)).1.clone()
    }

    pub(super) fn sum(&self, measure: impl Fn(&T) -> usize) -> usize {
        self.entries().values().map(|(_, value)| measure(value)).sum()
    }

    fn entries(&self) -> MutexGuard<'_, Entries<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for RigCache<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for RigCache<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

/// One [`RigCache`] for each key, for as long as anything uses it. Clones share them.
#[derive(Debug)]
pub(super) struct RigCaches<K, T>(Arc<Mutex<Vec<Keyed<K, T>>>>);

type Keyed<K, T> = (K, Weak<Mutex<Entries<T>>>);

impl<K: PartialEq, T> RigCaches<K, T> {
    pub(super) fn get(&self, key: K) -> RigCache<T> {
        let mut caches = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        caches.retain(|(_, cache)| cache.strong_count() > 0);
        let known = caches.iter().filter(|(other, _)| *other == key).find_map(|it| it.1.upgrade());
        RigCache(known.unwrap_or_else(|| {
            let cache = Arc::default();
            caches.push((key, Arc::downgrade(&cache)));
            cache
        }))
    }
}

impl<K, T> Clone for RigCaches<K, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K, T> Default for RigCaches<K, T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}
