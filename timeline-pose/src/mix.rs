//! The pose kernel: it samples any number of clips and blends them over a pose, in one call.
//!
//! Slots are ordered by motion, so the kernel works on the first few blocks of each part, and passes
//! over the rest, which every clip leaves at rest.

mod blend;
#[cfg(test)]
mod test;
mod values;

use blend::{Shares, blend};
use fearless_simd::{Level, dispatch, prelude::*};
use timeline_core::Time;

use crate::clip::{KeyTime, Part, Reach};
use crate::coverage::BlockLanes;
use crate::{Block, BoundClip, Coverage, LANES, Pose, Transform};

/// Weights that add up to this count as 1, so that rounding in a cross-fade lets nothing through.
pub const WHOLE: f32 = 1.0 - 1e-6;

/// A list of mixes, each to be laid over those before it.
///
/// Within a mix, each channel is the weighted average of the inputs that key it. It covers what lies
/// beneath by the sum of their weights, at most 1, times the mix's amount.
#[derive(Debug, Default)]
pub struct Mixes<'a> {
    inputs: Vec<Input<'a>>,
    /// The furthest that any of them reaches.
    reach: Reach,
}

/// The memory that mixes are worked out in. It grows to fit the largest rig.
#[derive(Debug, Default)]
pub struct MixBuffers {
    sampled: Vec<Block>,
    average: Vec<Block>,
    even_lanes: Vec<BlockLanes>,
    uneven: Vec<(usize, Part)>,
}

#[derive(Debug)]
struct Input<'a> {
    source: Source<'a>,
    /// By block, the lanes of each part that it keys.
    lanes: &'a [BlockLanes],
    weight: f32,
    /// The amount of its mix if it is the last input there, and else zero.
    amount: f32,
}

#[derive(Debug)]
enum Source<'a> {
    Clip(&'a BoundClip, KeyTime),
    Pose(&'a Pose, &'a Coverage),
}

impl<'a> Mixes<'a> {
    /// Adds a [packed](BoundClip::is_packed) clip at a time to the mix that is being made.
    #[inline(always)]
    pub fn add_clip(&mut self, clip: &'a BoundClip, time: Time, weight: f32) {
        // With room made first, the input is written straight into the list.
        self.inputs.reserve(1);
        self.add(Source::Clip(clip, clip.find_keys(time)), clip.coverage(), *clip.reach(), weight);
    }

    /// Adds some channels of a pose to the mix that is being made.
    pub fn add_pose(&mut self, pose: &'a Pose, coverage: &'a Coverage, weight: f32) {
        let mut reach = Reach::default();
        for part in Part::ALL {
            let last = coverage.blocks().iter().rposition(|it| it[part as usize] != 0);
            reach[part as usize] = last.map_or(0, |block| block as i32 + 1);
        }
        self.add(Source::Pose(pose, coverage), coverage, reach, weight);
    }

    #[inline(always)]
    fn add(&mut self, source: Source<'a>, coverage: &'a Coverage, reach: Reach, weight: f32) {
        debug_assert!(weight > 0.0);
        self.inputs.push(Input { source, lanes: coverage.blocks(), weight, amount: 0.0 });
        self.reach = std::array::from_fn(|part| self.reach[part].max(reach[part]));
    }

    /// Ends the mix that is being made. It counts by `amount`, which is above 0 and at most 1.
    #[inline]
    pub fn close(&mut self, amount: f32) {
        if let Some(last) = self.inputs.last_mut().filter(|last| last.amount == 0.0) {
            last.amount = amount;
        }
    }

    /// Whether nothing has been added since the list was last applied.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    /// Lays the mixes over a pose of their rig, and empties the list. Stepped values switch at a
    /// share of a half.
    ///
    /// It is never inlined, so that the kernel is optimised as this crate is, whatever its callers are.
    #[inline(never)]
    pub fn apply(&mut self, level: Level, pose: &mut Pose, buffers: &mut MixBuffers) {
        dispatch!(level, simd => self.apply_with(simd, pose, buffers));
        self.inputs.clear();
        self.reach = Reach::default();
    }

    /// An empty list in the same memory, which may borrow other clips and poses.
    #[inline]
    pub fn recycle<'b>(self) -> Mixes<'b> {
        // Collecting in place keeps the allocation.
        Mixes {
            inputs: self.inputs.into_iter().map_while(|_| None).collect(),
            reach: Reach::default(),
        }
    }

    /// Each mix's inputs, with its amount.
    fn mixes(&self) -> impl Iterator<Item = (&[Input<'a>], f32)> {
        let mixes = self.inputs.split_inclusive(|input| input.amount > 0.0);
        mixes.filter_map(|inputs| Some((inputs, inputs.last()?.amount)))
    }

    #[inline(always)]
    fn apply_with<S: Simd>(&self, simd: S, pose: &mut Pose, buffers: &mut MixBuffers) {
        let is_rest = pose.moved_blocks() == 0;
        let reach = if is_rest { self.reach } else { reach_moved_nodes(self.reach, pose) };
        let end = reach[0].max(reach[1]).max(reach[2]) as usize;
        if buffers.sampled.len() < pose.blocks().len() {
            buffers.grow(pose.blocks().len());
        }
        let at_rest = if is_rest { pose.rig().placement_slot() / LANES } else { 0 };
        if self.apply_to_blocks(simd, (pose.first_blocks_mut(end), at_rest), &reach, buffers) {
            self.apply_to_values(pose);
        }
    }

    /// The first `at_rest` blocks of the pose are known to be at rest. Returns whether any input is a pose.
    #[inline(always)]
    fn apply_to_blocks<S: Simd>(
        &self,
        simd: S,
        (pose, mut at_rest): (&mut [Block], usize),
        reach: &Reach,
        buffers: &mut MixBuffers,
    ) -> bool {
        let (MixBuffers { sampled, average, even_lanes, uneven }, end) = (buffers, pose.len());
        let (sampled, average) = (&mut sampled[..end], &mut average[..end]);
        let (mut first, mut total, mut has_pose) = (0, 0.0, false);
        for (place, input) in self.inputs.iter().enumerate() {
            total += input.weight;
            let (is_first, covered) = (place == first, cover(total, input.amount));
            let from = match input.source {
                Source::Clip(clip, ref time) => {
                    let replaces = is_first && covered >= 1.0;
                    let (to, spare) = match is_first {
                        true if replaces => (&mut *pose, at_rest),
                        true => (&mut *average, end),
                        false => (&mut *sampled, end),
                    };
                    clip.sample_packed(simd, time, spare, to);
                    if replaces {
                        (first, total, at_rest) = (place + 1, 0.0, 0);
                        continue;
                    }
                    &*sampled
                }
                Source::Pose(from, _) => {
                    has_pose = true;
                    if is_first {
                        average.copy_from_slice(&from.blocks()[..end]);
                    }
                    from.blocks()
                }
            };
            // A later input is taken into the average, and after the last that is laid over the pose.
            let passes = usize::from(is_first)..1 + usize::from(input.amount > 0.0);
            if passes.is_empty() {
                continue;
            }
            let inputs = &self.inputs[first..=place];
            let lanes = even_lanes_of(inputs, (reach, end), even_lanes, uneven);
            for pass in passes {
                let (to, from, even, amount) = match pass {
                    0 => (&mut *average, from, input.weight / total, None),
                    _ => (&mut *pose, &*average, covered, Some(input.amount)),
                };
                blend(simd, to, from, &Shares { reach, lanes, even, uneven, inputs, amount });
            }
            if input.amount > 0.0 {
                (first, total, at_rest) = (place + 1, 0.0, 0);
            }
        }
        has_pose
    }
}

/// Extends the reach to every node that is not at rest, which a clip's constant may bring back.
#[inline(never)]
fn reach_moved_nodes(mut reach: Reach, pose: &Pose) -> Reach {
    let (blocks, rig) = (pose.blocks(), pose.rig());
    let mut last = blocks[rig.placement_slot() / LANES];
    last.set(rig.placement_slot(), &Transform::IDENTITY);
    for (part, reach) in Part::ALL.into_iter().zip(&mut reach) {
        let rows = part.row()..part.row() + part.width();
        let has_moved = |&index: &usize| {
            let block = if index + 1 == blocks.len() { &last } else { &blocks[index] };
            let rest = rig.rest.blocks[index].0[rows.clone()].as_flattened();
            let pairs = block.0[rows.clone()].as_flattened().iter().zip(rest);
            pairs.fold(false, |differs, (a, b)| differs | (a != b))
        };
        let last = (*reach as usize..pose.moved_blocks()).rev().find(has_moved);
        *reach = last.map_or(*reach, |it| it as i32 + 1);
    }
    reach
}

/// How far a mix takes a channel from what lies beneath, given the sum of the weights that key it.
#[inline]
fn cover(total: f32, amount: f32) -> f32 {
    if total >= WHOLE { amount } else { total * amount }
}

impl MixBuffers {
    #[cold]
    fn grow(&mut self, blocks: usize) {
        self.sampled.resize(blocks, Block::IDENTITY);
        self.average.resize(blocks, Block::IDENTITY);
        self.even_lanes.resize(blocks, BlockLanes::default());
        self.uneven.reserve(blocks * Part::ALL.len());
    }
}

/// The lanes of the parts in which all of a mix's inputs key the same ones. It lists the other parts in `uneven`.
#[inline(always)]
fn even_lanes_of<'b>(
    inputs: &[Input<'b>],
    (reach, end): (&Reach, usize),
    spare: &'b mut [BlockLanes],
    uneven: &mut Vec<(usize, Part)>,
) -> &'b [BlockLanes] {
    uneven.clear();
    let [first, others @ ..] = inputs else { return &[] };
    if others.is_empty() {
        return &first.lanes[..end];
    }
    for (block, (lanes, keyed)) in spare[..end].iter_mut().zip(first.lanes).enumerate() {
        let mut differing = 0;
        for other in others {
            differing |= u32::from_le_bytes(other.lanes[block]) ^ u32::from_le_bytes(*keyed);
        }
        *lanes = *keyed;
        for part in Part::ALL.into_iter().take_while(|_| differing != 0) {
            if differing.to_le_bytes()[part as usize] != 0 && block < reach[part as usize] as usize
            {
                lanes[part as usize] = 0;
                uneven.push((block, part));
            }
        }
    }
    spare
}
