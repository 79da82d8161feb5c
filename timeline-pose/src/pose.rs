use std::sync::Arc;

use glam::Mat4;

use super::local_to_model::local_to_model;
use super::{Block, LANES, PropertyKind, PropertyValue, Rig, Transform, kernel};

/// A value for every channel of a [`Rig`]: the nodes' local transforms, the actor's own placement,
/// morph weights and properties.
///
/// Methods that take a node or property index panic if the rig has no such index.
#[derive(Clone, Debug)]
pub struct Pose {
    rig: Arc<Rig>,
    channels: Channels,
    /// Beyond this many blocks, every node is at rest. The placement does not count.
    moved: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Channels {
    pub(super) blocks: Vec<Block>,
    /// Padded to a whole number of lanes.
    pub(super) floats: Vec<f32>,
    pub(super) stepped: Vec<PropertyValue>,
}

impl Channels {
    #[inline]
    fn copy_from(&mut self, other: &Self) {
        if self.blocks.len() == other.blocks.len() {
            kernel::copy(&mut self.blocks, &other.blocks);
        } else {
            self.blocks.clone_from(&other.blocks);
        }
        self.copy_values_from(other);
    }

    #[inline]
    fn copy_values_from(&mut self, other: &Self) {
        if !(self.floats.is_empty() && other.floats.is_empty()) {
            self.floats.clone_from(&other.floats);
        }
        if !(self.stepped.is_empty() && other.stepped.is_empty()) {
            self.stepped.clone_from(&other.stepped);
        }
    }
}

impl Pose {
    /// The rig's rest pose, placed at the origin.
    pub fn rest(rig: &Arc<Rig>) -> Self {
        Self { rig: rig.clone(), channels: rig.rest.clone(), moved: 0 }
    }

    /// The rig that this is a pose of.
    #[inline]
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Returns to the rest pose.
    #[inline]
    pub fn reset(&mut self) {
        self.reset_at(&Transform::IDENTITY);
    }

    /// Returns to the rest pose, at a placement.
    #[doc(hidden)]
    pub fn reset_at(&mut self, placement: &Transform) {
        let moved = std::mem::take(&mut self.moved);
        kernel::copy(&mut self.channels.blocks[..moved], &self.rig.rest.blocks);
        self.channels.copy_values_from(&self.rig.rest);
        self.set_slot(self.rig.placement_slot(), placement);
    }

    /// Becomes a copy of `other`, of whatever rig, reusing this pose's memory.
    #[inline]
    pub fn copy_from(&mut self, other: &Pose) {
        if !Arc::ptr_eq(&self.rig, &other.rig) {
            self.rig = other.rig.clone();
        }
        self.channels.copy_from(&other.channels);
        self.moved = other.moved;
    }

    /// A node's transform in its parent's frame.
    #[inline]
    pub fn local(&self, node: usize) -> Transform {
        self.slot(self.rig.slot(node))
    }

    /// Sets a node's transform in its parent's frame.
    #[inline]
    pub fn set_local(&mut self, node: usize, transform: Transform) {
        let slot = self.rig.slot(node);
        self.moved = self.moved.max(slot / LANES + 1);
        self.set_slot(slot, &transform);
    }

    /// A node's transform in the actor's frame, found by walking up its ancestors. The position
    /// is exact; shear is dropped.
    pub fn model(&self, node: usize) -> Transform {
        self.rig.ancestors(node).fold(self.local(node), |below, up| self.local(up).compose(&below))
    }

    /// A node's transform in the world: [`model`](Self::model) under the placement.
    pub fn world(&self, node: usize) -> Transform {
        self.placement().compose(&self.model(node))
    }

    /// Where the actor itself is in the world.
    #[inline]
    pub fn placement(&self) -> Transform {
        self.slot(self.rig.placement_slot())
    }

    /// Moves the actor itself.
    #[inline]
    pub fn set_placement(&mut self, placement: Transform) {
        self.set_slot(self.rig.placement_slot(), &placement);
    }

    /// A node's morph weights; empty if it has no morph targets.
    pub fn morph(&self, node: usize) -> &[f32] {
        &self.channels.floats[self.rig.nodes()[node].morph_channels()]
    }

    /// A node's morph weights, to change.
    pub fn morph_mut(&mut self, node: usize) -> &mut [f32] {
        &mut self.channels.floats[self.rig.nodes()[node].morph_channels()]
    }

    /// A property's value. Copying a vector allocates; [`numbers`](Self::numbers) does not.
    pub fn property(&self, property: usize) -> PropertyValue {
        let declared = &self.rig.properties()[property];
        match declared.kind() {
            PropertyKind::Number => PropertyValue::Number(self.channels.floats[declared.offset]),
            PropertyKind::Vector(_) => PropertyValue::Vector(self.numbers(property).to_vec()),
            PropertyKind::Bool | PropertyKind::Text => {
                self.channels.stepped[declared.offset].clone()
            }
        }
    }

    /// The numbers of a number or vector property; empty for a stepped one.
    pub fn numbers(&self, property: usize) -> &[f32] {
        let declared = &self.rig.properties()[property];
        if declared.kind().is_stepped() { &[] } else { &self.channels.floats[declared.channels()] }
    }

    /// The numbers of a number or vector property, to change.
    pub fn numbers_mut(&mut self, property: usize) -> &mut [f32] {
        let declared = &self.rig.properties()[property];
        let channels = if declared.kind().is_stepped() { 0..0 } else { declared.channels() };
        &mut self.channels.floats[channels]
    }

    /// Sets a property. Returns false, changing nothing, if the value is of another sort.
    pub fn set_property(&mut self, property: usize, value: &PropertyValue) -> bool {
        let declared = &self.rig.properties()[property];
        if declared.kind() != value.kind() {
            return false;
        }
        if declared.kind().is_stepped() {
            self.channels.stepped[declared.offset] = value.clone();
        } else {
            self.channels.floats[declared.channels()].copy_from_slice(value.numbers());
        }
        true
    }

    /// Writes each node's model-space matrix at its index.
    ///
    /// # Panics
    /// If `matrices` is shorter than the rig's list of nodes.
    pub fn write_matrices(&self, matrices: &mut [Mat4]) {
        local_to_model(fearless_simd::Level::new(), self, matrices, Default::default());
    }

    /// The transforms, by [slot](Rig::slot).
    #[inline]
    #[doc(hidden)]
    pub fn blocks(&self) -> &[Block] {
        &self.channels.blocks
    }

    /// Beyond this many blocks, every node is at rest.
    #[inline]
    pub(crate) fn moved_blocks(&self) -> usize {
        self.moved
    }

    /// The first `count` blocks, to change.
    #[inline]
    pub(crate) fn first_blocks_mut(&mut self, count: usize) -> &mut [Block] {
        self.moved = self.moved.max(count);
        &mut self.channels.blocks[..count]
    }

    /// The floats and the stepped values, to change.
    #[inline]
    #[doc(hidden)]
    pub fn values_mut(&mut self) -> (&mut [f32], &mut [PropertyValue]) {
        (&mut self.channels.floats, &mut self.channels.stepped)
    }

    /// Morph weights and then numeric properties, padded to a multiple of [`LANES`].
    #[inline]
    #[doc(hidden)]
    pub fn floats(&self) -> &[f32] {
        &self.channels.floats
    }

    /// Boolean and text properties.
    #[inline]
    #[doc(hidden)]
    pub fn stepped(&self) -> &[PropertyValue] {
        &self.channels.stepped
    }

    /// The blocks, floats and stepped values, for kernels that work on a whole pose.
    #[inline]
    #[doc(hidden)]
    pub fn channels_mut(&mut self) -> (&mut [Block], &mut [f32], &mut [PropertyValue]) {
        let Channels { blocks, floats, stepped } = &mut self.channels;
        self.moved = blocks.len();
        (blocks, floats, stepped)
    }

    #[inline]
    fn slot(&self, slot: usize) -> Transform {
        self.channels.blocks[slot / LANES].get(slot)
    }

    #[inline]
    fn set_slot(&mut self, slot: usize, transform: &Transform) {
        self.channels.blocks[slot / LANES].set(slot, transform);
    }
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.channels == other.channels
    }
}
