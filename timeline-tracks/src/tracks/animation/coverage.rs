//! A set of a pose's channels.

use super::clip::Part;
use crate::scene::{LANES, Rig};

/// One bit for each channel, and one byte for each *span* of eight: a part of a block, or eight
/// floats, or eight stepped values.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Coverage {
    spans: Vec<u8>,
    floats_from: usize,
    stepped_from: usize,
}

impl Coverage {
    pub(crate) fn none(rig: &Rig) -> Self {
        let mut coverage = Self::default();
        coverage.clear(rig);
        coverage
    }

    /// Empties the set and fits it to a rig.
    pub(crate) fn clear(&mut self, rig: &Rig) {
        self.floats_from = (rig.placement_slot() + 1).div_ceil(LANES) * 3;
        self.stepped_from = self.floats_from + rig.float_count().div_ceil(LANES);
        self.spans.clear();
        self.spans.resize(self.stepped_from + rig.stepped_count().div_ceil(LANES), 0);
    }

    pub(crate) fn add_part(&mut self, slot: usize, part: Part) {
        self.spans[slot / LANES * 3 + part as usize] |= 1 << (slot % LANES);
    }

    pub(crate) fn add_float(&mut self, index: usize) {
        self.spans[self.floats_from + index / LANES] |= 1 << (index % LANES);
    }

    pub(crate) fn add_stepped(&mut self, index: usize) {
        self.spans[self.stepped_from + index / LANES] |= 1 << (index % LANES);
    }

    /// Whether the set has a slot's position, rotation and scale.
    pub(crate) fn parts(&self, slot: usize) -> [bool; 3] {
        let spans = self.blocks().get(slot / LANES).copied().unwrap_or_default();
        spans.map(|lanes| lanes & 1 << (slot % LANES) != 0)
    }

    #[inline]
    pub(crate) fn blocks(&self) -> &[[u8; 3]] {
        self.spans[..self.floats_from].as_chunks().0
    }

    pub(crate) fn memory(&self) -> usize {
        self.spans.len()
    }
}
