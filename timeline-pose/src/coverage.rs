//! A set of a pose's channels.

use super::clip::Part;
use crate::{LANES, Rig};

/// A bit for each lane of a block's position, rotation and scale. The fourth byte means nothing,
/// and lets a block be compared as one word.
pub(crate) type BlockLanes = [u8; 4];

/// One bit for each channel, and one byte for each *span* of eight: a part of a block, or eight
/// floats, or eight stepped values.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Coverage {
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
    pub fn clear(&mut self, rig: &Rig) {
        self.floats_from = (rig.placement_slot() + 1).div_ceil(LANES) * size_of::<BlockLanes>();
        self.stepped_from = self.floats_from + rig.rest.floats.len().div_ceil(LANES);
        self.spans.clear();
        self.spans.resize(self.stepped_from + rig.rest.stepped.len().div_ceil(LANES), 0);
    }

    pub(crate) fn add_part(&mut self, slot: usize, part: Part) {
        self.block_mut(slot)[part as usize] |= 1 << (slot % LANES);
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
        Part::ALL.map(|part| spans[part as usize] & 1 << (slot % LANES) != 0)
    }

    fn block_mut(&mut self, slot: usize) -> &mut BlockLanes {
        &mut self.spans.as_chunks_mut().0[slot / LANES]
    }

    #[inline]
    pub(crate) fn blocks(&self) -> &[BlockLanes] {
        self.spans[..self.floats_from].as_chunks().0
    }

    /// Whether the set has the position, rotation and scale of a node, or with `None` of the actor itself.
    pub fn parts_of(&self, rig: &Rig, node: Option<usize>) -> [bool; 3] {
        self.parts(node.map_or(rig.placement_slot(), |node| rig.slot(node)))
    }

    /// The lanes of each span of floats.
    #[inline]
    pub fn floats(&self) -> &[u8] {
        &self.spans[self.floats_from..self.stepped_from]
    }

    /// The lanes of each span of stepped values.
    #[inline]
    pub fn stepped(&self) -> &[u8] {
        &self.spans[self.stepped_from..]
    }

    pub fn add_all(&mut self, other: &Self) {
        self.spans.iter_mut().zip(&other.spans).for_each(|(lanes, more)| *lanes |= more);
    }

    pub fn keep_only(&mut self, other: &Self) {
        self.spans.iter_mut().zip(&other.spans).for_each(|(lanes, kept)| *lanes &= kept);
    }

    pub fn add_everything(&mut self) {
        self.spans.fill(u8::MAX);
    }

    /// Adds every node's transform and morph weights.
    pub fn add_nodes(&mut self, rig: &Rig) {
        for slot in 0..rig.placement_slot() {
            Part::ALL.into_iter().for_each(|part| self.add_part(slot, part));
        }
        (0..rig.morph_count()).for_each(|float| self.add_float(float));
    }

    pub fn remove_slot(&mut self, slot: usize) {
        self.block_mut(slot).iter_mut().for_each(|lanes| *lanes &= !(1 << (slot % LANES)));
    }

    pub(crate) fn span_count(&self) -> usize {
        self.spans.len()
    }
}
