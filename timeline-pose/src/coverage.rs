//! A set of a pose's channels.

use super::clip::Part;
use crate::{LANES, Rig};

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
    #[doc(hidden)]
    pub fn clear(&mut self, rig: &Rig) {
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

    /// The place and lanes of each span of floats.
    #[inline]
    #[doc(hidden)]
    pub fn floats(&self) -> impl Iterator<Item = (usize, u8)> {
        (self.floats_from..self.stepped_from).map(|span| (span, self.spans[span]))
    }

    /// The place and lanes of each span of stepped values.
    #[inline]
    #[doc(hidden)]
    pub fn stepped(&self) -> impl Iterator<Item = (usize, u8)> {
        (self.stepped_from..self.spans.len()).map(|span| (span, self.spans[span]))
    }

    /// Becomes a combination of two sets of one rig, and tells whether that holds any channel.
    #[inline]
    #[doc(hidden)]
    pub fn set_to(&mut self, a: &Self, b: &Self, combine: impl Fn(u8, u8) -> u8) -> bool {
        (self.floats_from, self.stepped_from) = (a.floats_from, a.stepped_from);
        self.spans.resize(a.spans.len(), 0);
        let mut any = 0;
        for (own, (a, b)) in self.spans.iter_mut().zip(a.spans.iter().zip(&b.spans)) {
            *own = combine(*a, *b);
            any |= *own;
        }
        any != 0
    }

    /// Whether the rig has any morph weights or properties.
    #[inline]
    pub(crate) fn has_room_for_values(&self) -> bool {
        self.spans.len() > self.floats_from
    }

    #[doc(hidden)]
    pub fn add_all(&mut self, other: &Self) {
        self.spans.iter_mut().zip(&other.spans).for_each(|(lanes, more)| *lanes |= more);
    }

    #[doc(hidden)]
    pub fn keep_only(&mut self, other: &Self) {
        self.spans.iter_mut().zip(&other.spans).for_each(|(lanes, kept)| *lanes &= kept);
    }

    #[doc(hidden)]
    pub fn add_everything(&mut self) {
        self.spans.fill(u8::MAX);
    }

    /// Adds every node's transform and morph weights.
    #[doc(hidden)]
    pub fn add_nodes(&mut self, rig: &Rig) {
        for slot in 0..rig.placement_slot() {
            Part::ALL.into_iter().for_each(|part| self.add_part(slot, part));
        }
        (0..rig.morph_count()).for_each(|float| self.add_float(float));
    }

    #[doc(hidden)]
    pub fn remove_slot(&mut self, slot: usize) {
        self.spans[slot / LANES * 3..][..3]
            .iter_mut()
            .for_each(|lanes| *lanes &= !(1 << (slot % LANES)));
    }

    #[doc(hidden)]
    pub fn span_count(&self) -> usize {
        self.spans.len()
    }
}
