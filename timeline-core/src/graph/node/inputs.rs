//! A node's input ports.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::Link;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::graph) struct InputPort {
    pub source: Option<Link>,
    pub weight: f32,
}

/// Most nodes are clips, which have no inputs, so the ports are kept out of line.
#[derive(Default)]
pub(in crate::graph) struct Inputs(Option<Box<Ports>>);

#[derive(Default)]
struct Ports {
    all: SmallVec<[InputPort; 2]>,
    active: SmallVec<[u32; 4]>,
}

impl Inputs {
    pub fn new(count: usize) -> Self {
        let mut inputs = Self::default();
        inputs.resize(count);
        inputs
    }

    #[inline]
    pub fn prefetch(&self) {
        self.0.as_deref().into_iter().for_each(crate::prefetch::prefetch);
    }

    /// The ports that go must not be active.
    pub fn resize(&mut self, count: usize) {
        if count != self.len() {
            let all = &mut self.0.get_or_insert_default().all;
            if all.is_empty() {
                all.reserve_exact(count);
            }
            all.resize(count, InputPort::default());
        }
    }

    /// The connected ports that are playing or have weight, in order.
    #[inline]
    pub fn active(&self) -> &[u32] {
        self.0.as_ref().map_or(&[], |ports| &ports.active)
    }

    /// Returns whether that changed anything.
    pub fn set_active(&mut self, port: u32, is_active: bool) -> bool {
        let Some(ports) = &mut self.0 else { return false };
        match (ports.active.binary_search(&port), is_active) {
            (Err(place), true) => ports.active.insert(place, port),
            (Ok(place), false) => drop(ports.active.remove(place)),
            _ => return false,
        }
        true
    }
}

impl Deref for Inputs {
    type Target = [InputPort];

    #[inline]
    fn deref(&self) -> &[InputPort] {
        self.0.as_ref().map_or(&[], |ports| &ports.all)
    }
}

impl DerefMut for Inputs {
    #[inline]
    fn deref_mut(&mut self) -> &mut [InputPort] {
        self.0.as_mut().map_or(&mut [], |ports| &mut ports.all)
    }
}
