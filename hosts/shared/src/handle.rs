//! Numbers that stand for the engine's ids on the other side of a foreign boundary.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

/// Names an actor, a play or another object. No two in a process are alike, so one that is stale,
/// of another sort or from another stage names nothing. They count up from 1, so a JavaScript number holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
pub struct Handle(pub u64);

impl Handle {
    /// One that has never been given out.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The handles of one sort of id.
pub(crate) struct Handles<Id> {
    ids: HashMap<Handle, Id, BuildHasherDefault<CounterHasher>>,
    handles: HashMap<Id, Handle>,
    sweep_at: usize,
}

impl<Id: Copy + Eq + Hash> Handles<Id> {
    const LEAST_SWEPT: usize = 1024;

    pub fn new() -> Self {
        Self { ids: HashMap::default(), handles: HashMap::new(), sweep_at: Self::LEAST_SWEPT }
    }

    #[inline]
    pub fn id(&self, handle: Handle) -> Option<Id> {
        self.ids.get(&handle).copied()
    }

    pub fn known(&self, id: Id) -> Option<Handle> {
        self.handles.get(&id).copied()
    }

    pub fn handle(&mut self, id: Id) -> Handle {
        *self.handles.entry(id).or_insert_with(|| {
            let handle = Handle::fresh();
            self.ids.insert(handle, id);
            handle
        })
    }

    /// Forgets all but the ids that are in use, each time that the table has doubled.
    pub fn sweep(&mut self, in_use: impl Iterator<Item = Id>) {
        if self.ids.len() >= self.sweep_at {
            let in_use: HashSet<Id> = in_use.collect();
            self.ids.retain(|_, id| in_use.contains(id));
            self.handles.retain(|_, handle| self.ids.contains_key(handle));
            self.sweep_at = 2 * self.ids.len() + Self::LEAST_SWEPT;
        }
    }
}

/// Spreads the values of a counter with one multiplication, since a host looks up each actor in each frame.
#[derive(Default)]
struct CounterHasher(u64);

impl Hasher for CounterHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.0 = (self.0 ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
