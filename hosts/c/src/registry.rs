//! The objects that handles stand for.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use timeline_host::Handle;

use crate::status::{Failure, Result, TlStatus};

/// Every living object of one sort. A call holds its object alive, so another thread may free it at any time.
pub struct Registry<T> {
    noun: &'static str,
    objects: RwLock<BTreeMap<u64, Arc<T>>>,
}

impl<T> Registry<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self { noun, objects: RwLock::new(BTreeMap::new()) }
    }

    pub fn add(&self, object: T) -> u64 {
        let (Handle(id), object) = (Handle::fresh(), Arc::new(object));
        self.objects.write().unwrap_or_else(PoisonError::into_inner).insert(id, object);
        id
    }

    #[inline]
    pub fn get(&self, id: u64) -> Result<Arc<T>> {
        let object = self.objects.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned();
        object.ok_or_else(|| self.stale(id))
    }

    /// Lets go of an object. The null handle is passed over, as by `free`.
    pub fn free(&self, id: u64) -> Result {
        // Dropped once the lock has been released.
        let object = self.objects.write().unwrap_or_else(PoisonError::into_inner).remove(&id);
        if object.is_some() || id == 0 { Ok(()) } else { Err(self.stale(id)) }
    }

    #[cold]
    fn stale(&self, id: u64) -> Failure {
        let cause =
            if id == 0 { "is null" } else { "names nothing: it has been freed, or never was one" };
        Failure::new(TlStatus::Handle, format_args!("the {}'s handle {cause}", self.noun))
    }
}

/// Waits for an object's turn, and refuses one that a panic may have left half changed.
#[inline]
pub fn lock<T>(object: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    let message = "an earlier call met a bug in timeline, so this object can only be freed";
    object.lock().map_err(|_| Failure::new(TlStatus::Panic, message))
}
