//! Values that are worked out once for each timeline, port and rig.

use std::collections::HashMap;
use std::sync::Arc;

use timeline_core::{PlayableGraph, Timeline};

use crate::scene::Rig;
use crate::tracks::past::families;

/// A timeline's address, one of its ports, and a rig's id.
type Key = (usize, usize, u64);

/// Holds values for the timelines that have been playing. Any number of directors share one.
pub(super) struct PortCache<T> {
    entries: HashMap<Key, Entry<T>>,
    /// A crowd asks for the same value again and again.
    last: Option<(Key, Option<Arc<T>>)>,
    steps: u32,
}

struct Entry<T> {
    /// Keeps the address in the key from being reused.
    timeline: Timeline,
    value: Option<Arc<T>>,
    is_used: bool,
}

impl<T> PortCache<T> {
    /// Room for outputs that have come and gone.
    const ALWAYS_KEPT: usize = 64;

    /// Now and then forgets the values that nothing has asked for since the last time. While
    /// there are few beside the count of `outputs`, all stay, so that a long loop finds all that it left.
    #[inline]
    pub(super) fn begin_step(&mut self, outputs: usize) {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(4096) && self.entries.len() > Self::ALWAYS_KEPT + 2 * outputs {
            self.last = None;
            self.entries.retain(|_, known| std::mem::take(&mut known.is_used));
        }
    }

    /// Lets go of the timelines in a graph, and with them of their animations and sounds.
    pub(super) fn forget(&mut self, graph: &PlayableGraph) {
        if self.entries.is_empty() {
            return;
        }
        let gone = families(graph);
        self.last = None;
        self.entries.retain(|_, known| !gone.contains(&known.timeline.family()));
    }

    #[inline]
    pub(super) fn get(
        &mut self,
        timeline: &Timeline,
        port: usize,
        rig: &Arc<Rig>,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<&Arc<T>> {
        let key = (timeline.address(), port, rig.id());
        if self.last.as_ref().is_none_or(|(last, _)| *last != key) {
            let known = self.entries.entry(key).or_insert_with(|| Entry {
                timeline: timeline.clone(),
                value: make().map(Arc::new),
                is_used: true,
            });
            known.is_used = true;
            self.last = Some((key, known.value.clone()));
        }
        self.last.as_ref()?.1.as_ref()
    }
}

impl<T> Default for PortCache<T> {
    fn default() -> Self {
        Self { entries: HashMap::new(), last: None, steps: 0 }
    }
}
