use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use glam::Quat;
use timeline_core::Time;

use super::compiled::{Compiled, Loose, Part};
use super::root::Root;
use super::routes::{Reach, Routes};
use super::sample::KeyTime;
use super::{ChannelProperty, Unmatched};
use crate::coverage::Coverage;
use crate::planar::Planar;
use crate::{Block, LANES, Pose, Rig, rotation};

/// A clip whose channels have been matched to one rig, ready to sample.
///
/// Sampling keeps no state, so a seek costs what a step costs.
#[derive(Debug)]
pub struct BoundClip {
    pub(super) compiled: Arc<Compiled>,
    /// The part of the keys that is played, if not all. The clip's time 0 is its start.
    pub(super) range: Option<RangeInclusive<Time>>,
    pub(super) rig: u64,
    pub(super) routes: Routes,
    /// One for each loose channel.
    pub(super) destinations: Box<[Option<Destination>]>,
    pub(super) coverage: Coverage,
    pub(super) unmatched: Box<[Unmatched]>,
    pub(super) matches_a_node: bool,
    pub(super) root: Option<Box<Root>>,
}

#[derive(Debug)]
pub(super) enum Destination {
    Slot(usize, Part),
    /// Runs of the keys' numbers: the first of each, and the floats that it fills.
    Floats(Box<[(usize, Range<usize>)]>),
    Stepped(usize),
}

impl BoundClip {
    /// Writes the clip's channels at `time` over `pose`, and leaves the other channels alone.
    /// Outside its keys a channel holds; looping is the caller's to apply.
    ///
    /// # Panics
    /// If the pose is not of the rig that the clip was bound to.
    pub fn sample(&self, time: Time, pose: &mut Pose) {
        assert_eq!(pose.rig().id(), self.rig, "the clip is bound to another rig");
        self.sample_on(Level::new(), time, pose);
    }

    /// What the clip drives and the rig lacks.
    pub fn unmatched(&self) -> &[Unmatched] {
        &self.unmatched
    }

    /// Whether the clip drives a node's position, rotation and scale.
    pub fn drives(&self, rig: &Rig, node: usize) -> [bool; 3] {
        self.coverage.parts(rig.slot(node))
    }

    /// Whether the clip drives the actor's own position, rotation and scale.
    pub fn drives_placement(&self, rig: &Rig) -> [bool; 3] {
        self.coverage.parts(rig.placement_slot())
    }

    #[inline]
    pub(crate) fn rig_id(&self) -> u64 {
        self.rig
    }

    #[inline]
    #[doc(hidden)]
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// Whether all that it keys are constants and packs, which the pose kernel samples itself.
    #[inline]
    #[doc(hidden)]
    pub fn is_packed(&self) -> bool {
        self.destinations.is_empty() && self.root.is_none()
    }

    #[inline]
    pub(crate) fn reach(&self) -> &Reach {
        &self.routes.reach
    }

    /// Writes its constants, and its packs at a time. In the first `spare` blocks, the lanes that it
    /// does not key may be set to rest.
    #[inline(never)]
    pub(crate) fn sample_packed<S: Simd>(
        &self,
        simd: S,
        time: &KeyTime,
        spare: usize,
        blocks: &mut [Block],
    ) {
        let (keys, keyed) = ((&self.compiled.axes[..], time), (&self.coverage, spare));
        simd.vectorize(
            #[inline(always)]
            move || self.routes.sample(simd, keys, keyed, blocks),
        );
    }

    /// Whether root motion is taken out of its poses.
    #[inline]
    #[doc(hidden)]
    pub fn travels(&self) -> bool {
        self.root.is_some()
    }

    /// The node that its root motion is taken from, and whether the clip keys that node's place.
    #[doc(hidden)]
    pub fn root_node(&self) -> Option<(usize, bool)> {
        self.root.as_ref().map(|root| (root.node, root.is_keyed()))
    }

    /// The step that its root takes between two local times. `spare` is overwritten.
    #[doc(hidden)]
    pub fn travel(&self, from: Time, to: Time, looping: bool, spare: &mut Pose) -> Planar {
        let root = self.root.as_ref().filter(|_| from != to);
        root.map_or_else(Planar::default, |root| root.travel(from, to, looping, spare))
    }

    #[inline]
    #[doc(hidden)]
    pub fn sample_on(&self, level: Level, time: Time, pose: &mut Pose) {
        self.sample_keys(level, time, pose);
        if let Some(root) = &self.root {
            root.pin(time, pose);
        }
    }

    /// The time among the keys that a time of the clip stands for.
    #[inline]
    fn key_time(&self, time: Time) -> Time {
        let Some(range) = &self.range else { return time };
        *range.start() + time.clamp(Time::ZERO, *range.end() - *range.start())
    }

    /// Finds a time of the clip among its packed keys.
    #[inline(always)]
    pub(crate) fn find_keys(&self, time: Time) -> KeyTime {
        KeyTime::new(&self.compiled.axes, self.key_time(time))
    }

    fn sample_keys(&self, level: Level, time: Time, pose: &mut Pose) {
        if !self.routes.is_empty() {
            let (time, blocks) = (self.find_keys(time), pose.channels_mut().0);
            dispatch!(level, simd => self.sample_packed(simd, &time, 0, blocks));
        }
        if !self.destinations.is_empty() {
            self.sample_loose(self.key_time(time), pose);
        }
    }

    fn sample_loose(&self, time: Time, pose: &mut Pose) {
        let (blocks, floats, stepped) = pose.channels_mut();
        for (loose, destination) in self.compiled.loose.iter().zip(&self.destinations) {
            match destination {
                Some(Destination::Slot(slot, part)) => {
                    write_part(loose, time, *part, *slot, blocks)
                }
                Some(Destination::Floats(runs)) => {
                    for (first, range) in runs {
                        loose.keys.numbers_at(time, *first, &mut floats[range.clone()]);
                    }
                }
                Some(Destination::Stepped(index)) => {
                    if let Some(value) = loose.keys.stepped_at(time) {
                        stepped[*index].clone_from(value);
                    }
                }
                None => {}
            }
        }
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<Self>()
            + self.routes.memory()
            + size_of_val(&*self.destinations)
            + self.coverage.span_count()
            + self.root.as_ref().map_or(0, |root| root.memory())
    }
}

fn write_part(loose: &Loose, time: Time, part: Part, slot: usize, blocks: &mut [Block]) {
    let mut numbers = [0.0; 4];
    loose.keys.numbers_at(time, 0, &mut numbers);
    let [x, y, z, _] = numbers.map(f64::from);
    match loose.property {
        ChannelProperty::Euler => numbers = rotation::from_euler_degrees([x, y, z]).to_array(),
        ChannelProperty::Rotation => {
            numbers = rotation::normalize(Quat::from_array(numbers)).to_array()
        }
        _ => {}
    }
    for (row, number) in
        blocks[slot / LANES].0[part.row()..][..part.width()].iter_mut().zip(numbers)
    {
        row[slot % LANES] = number;
    }
}
