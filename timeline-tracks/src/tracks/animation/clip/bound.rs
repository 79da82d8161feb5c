use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::Quat;
use timeline_core::Time;

use super::axis::Pack;
use super::compiled::{Compiled, Loose, Part};
use super::root::Root;
use super::{ChannelProperty, Unmatched};
use crate::scene::{Block, LANES, Lanes, Pose, Rig, rotation};
use crate::tracks::animation::coverage::Coverage;
use crate::tracks::animation::kernel::{FarArc, NearArc, lane_mask, store_rows};
use crate::tracks::animation::planar::Planar;

/// A clip whose channels have been matched to one rig, ready to sample.
///
/// Sampling keeps no state, so a seek costs what a step costs.
#[derive(Debug)]
pub struct BoundClip {
    pub(super) compiled: Arc<Compiled>,
    pub(super) rig: u64,
    pub(super) fills: Box<[Fill]>,
    /// The rows of each fill, one after another.
    pub(super) fill_rows: Box<[Lanes]>,
    /// One for each pack of each axis.
    pub(super) routes: Box<[Route]>,
    /// One for each loose channel.
    pub(super) destinations: Box<[Option<Destination>]>,
    pub(super) coverage: Coverage,
    pub(super) unmatched: Box<[Unmatched]>,
    pub(super) matches_a_node: bool,
    pub(super) root: Option<Box<Root>>,
}

/// Constants for one part of some lanes of a block.
#[derive(Debug)]
pub(super) struct Fill {
    pub(super) block: u32,
    pub(super) part: Part,
    pub(super) lanes: u8,
}

/// Where a pack's lanes go.
#[derive(Debug)]
pub(super) enum Route {
    Block(u32),
    Slots([u32; LANES]),
}

/// The slot of a lane that goes nowhere: beyond every block.
pub(super) const NOWHERE: u32 = u32::MAX;

#[derive(Debug)]
pub(super) enum Destination {
    Slot(usize, Part),
    Floats(Range<usize>),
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
    pub(crate) fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// Whether root motion is taken out of its poses.
    #[inline]
    pub(crate) fn travels(&self) -> bool {
        self.root.is_some()
    }

    /// The step that its root takes between two local times. `spare` is overwritten.
    pub(in crate::tracks::animation) fn travel(
        &self,
        from: Time,
        to: Time,
        looping: bool,
        spare: &mut Pose,
    ) -> Planar {
        let Some(root) = self.root.as_ref().filter(|_| from != to) else {
            return Planar::default();
        };
        let [(first_lap, from), (last_lap, to)] = [from, to].map(|local_time| {
            let (lap, time) = root.lap_and_time(local_time, looping);
            self.sample_keys(Level::new(), time, spare);
            (lap, root.ground(spare))
        });
        root.between(from, last_lap - first_lap, to)
    }

    #[inline]
    pub(crate) fn sample_on(&self, level: Level, time: Time, pose: &mut Pose) {
        self.sample_keys(level, time, pose);
        if let Some(root) = &self.root {
            root.pin(pose);
        }
    }

    fn sample_keys(&self, level: Level, time: Time, pose: &mut Pose) {
        let (blocks, floats, stepped) = pose.channels_mut();
        if !(self.fills.is_empty() && self.routes.is_empty()) {
            let seconds = time.as_secs_f64();
            dispatch!(level, simd => self.sample_lanes(simd, seconds, blocks));
        }
        for (loose, destination) in self.compiled.loose.iter().zip(&self.destinations) {
            match destination {
                Some(Destination::Slot(slot, part)) => {
                    write_part(loose, time, *part, *slot, blocks)
                }
                Some(Destination::Floats(range)) => {
                    loose.keys.numbers_at(time, &mut floats[range.clone()])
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
            + size_of_val(&*self.fills)
            + size_of_val(&*self.fill_rows)
            + size_of_val(&*self.routes)
            + size_of_val(&*self.destinations)
            + self.coverage.span_count()
    }

    #[inline(always)]
    fn sample_lanes<S: Simd>(&self, simd: S, seconds: f64, blocks: &mut [Block]) {
        let mut constants = &self.fill_rows[..];
        for fill in &self.fills {
            let block = &mut blocks[fill.block as usize];
            constants = match fill.part {
                Part::Position => {
                    fill_rows::<S, { Block::POSITION }, 3>(simd, block, fill.lanes, constants)
                }
                Part::Rotation => {
                    fill_rows::<S, { Block::ROTATION }, 4>(simd, block, fill.lanes, constants)
                }
                Part::Scale => {
                    fill_rows::<S, { Block::SCALE }, 3>(simd, block, fill.lanes, constants)
                }
            };
        }
        let mut routes = &self.routes[..];
        for axis in &self.compiled.axes {
            let (from, to, share) = axis.rows_at(seconds);
            let (here, later) = routes.split_at(axis.packs.len());
            let between = Between { simd, share, near: NearArc::new(simd, share) };
            for (pack, route) in axis.packs.iter().zip(here) {
                let (from, to) = (&from[pack.offset as usize..], &to[pack.offset as usize..]);
                // With the count known to be a whole vector, the compiler drops most bounds checks.
                match route {
                    Route::Block(_) => between.store(pack, LANES, [from, to], route, blocks),
                    Route::Slots(_) => {
                        between.store(pack, pack.count.into(), [from, to], route, blocks)
                    }
                }
            }
            routes = later;
        }
    }
}

/// Writes the first `N` rows of `constants` into some lanes of a block, and returns the rest.
#[inline(always)]
fn fill_rows<'a, S: Simd, const FIRST: usize, const N: usize>(
    simd: S,
    block: &mut Block,
    lanes: u8,
    constants: &'a [Lanes],
) -> &'a [Lanes] {
    let (rows, later) = constants.split_at(N);
    let lanes = lane_mask(simd, lanes);
    for (to, from) in block.0[FIRST..FIRST + N].iter_mut().zip(rows) {
        *to = lanes.select(f32x8::simd_from(simd, *from), f32x8::simd_from(simd, *to)).into();
    }
    later
}

/// One share of the way between two rows of keys.
struct Between<S: Simd> {
    simd: S,
    share: f32,
    near: NearArc<S>,
}

impl<S: Simd> Between<S> {
    #[inline(always)]
    fn store(
        &self,
        pack: &Pack,
        count: usize,
        [from, to]: [&[f32]; 2],
        route: &Route,
        blocks: &mut [Block],
    ) {
        let Self { simd, share, .. } = *self;
        if pack.part == Part::Rotation {
            let (a, b) = (load(simd, from, count), load(simd, to, count));
            let value = if pack.wide && share != 0.0 {
                FarArc::new(f32x8::splat(simd, share)).between(a, b)
            } else {
                self.near.between(a, b)
            };
            route.store(value, Block::ROTATION, blocks);
        } else {
            let ([ax, ay, az], [bx, by, bz]) = (load(simd, from, count), load(simd, to, count));
            let value = [ax + (bx - ax) * share, ay + (by - ay) * share, az + (bz - az) * share];
            route.store(value, pack.part.row(), blocks);
        }
    }
}

/// Lanes beyond `count` hold the pack's neighbouring numbers, and are never stored.
#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, pack: &[f32], count: usize) -> [f32x8<S>; N] {
    let numbers = &pack[..(N - 1) * count + LANES];
    let mut vectors = [f32x8::splat(simd, 0.0); N];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = f32x8::from_slice(simd, &numbers[index * count..index * count + LANES]);
    }
    vectors
}

impl Route {
    #[inline(always)]
    fn store<S: Simd, const N: usize>(
        &self,
        value: [f32x8<S>; N],
        row: usize,
        blocks: &mut [Block],
    ) {
        match self {
            Self::Block(block) => store_rows(&mut blocks[*block as usize], row, value),
            Self::Slots(slots) => {
                let mut rows = [Lanes::default(); N];
                for (row, vector) in rows.iter_mut().zip(value) {
                    *row = vector.into();
                }
                for (lane, &slot) in slots.iter().enumerate() {
                    let Some(block) = blocks.get_mut(slot as usize / LANES) else { continue };
                    for (to, from) in block.0[row..row + N].iter_mut().zip(&rows) {
                        to[slot as usize % LANES] = from[lane];
                    }
                }
            }
        }
    }
}

fn write_part(loose: &Loose, time: Time, part: Part, slot: usize, blocks: &mut [Block]) {
    let mut numbers = [0.0; 4];
    loose.keys.numbers_at(time, &mut numbers);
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
