//! The pose kernel: it samples any number of clips and blends them over a pose, in one call.
//!
//! Slots are ordered by motion, so the kernel works on the first few blocks of each part, and passes
//! over the rest, which every clip leaves at rest.

mod blend;
#[cfg(test)]
mod test;
mod values;

use std::ops::Range;

use blend::{Shares, blend};
use fearless_simd::{Level, dispatch, prelude::*};
use timeline_core::Time;

use crate::clip::{Extent, Part, Reach};
use crate::{Block, BoundClip, Coverage, LANES, Pose, Rig, Transform};

/// Weights that add up to this count as 1, so that rounding in a cross-fade lets nothing through.
pub const WHOLE: f32 = 1.0 - 1e-6;

/// A list of mixes, each to be laid over those before it.
///
/// Within a mix, each channel is the weighted average of the inputs that key it. It covers what lies
/// beneath by the sum of their weights, at most 1, times the mix's amount.
#[derive(Debug, Default)]
pub struct Mixes<'a> {
    inputs: Vec<Input<'a>>,
    mixes: Vec<Mix>,
    /// The first input of the mix that is being made.
    open: usize,
    /// The furthest that any input reaches.
    reach: Reach,
    has_pose: bool,
}

/// The memory that mixes are worked out in. It grows to fit the largest rig.
#[derive(Debug, Default)]
pub struct MixBuffers {
    sampled: Vec<Block>,
    average: Vec<Block>,
    even_lanes: Vec<[u8; 3]>,
    uneven: Vec<(usize, Part)>,
}

#[derive(Debug)]
struct Input<'a> {
    source: Source<'a>,
    /// By block, the lanes of each part that it keys.
    lanes: &'a [[u8; 3]],
    weight: f32,
}

#[derive(Debug)]
enum Source<'a> {
    /// With a time among its keys, in seconds.
    Clip(&'a BoundClip, f64),
    Pose(&'a Pose, &'a Coverage),
}

#[derive(Debug)]
struct Mix {
    inputs: Range<usize>,
    amount: f32,
}

impl<'a> Mixes<'a> {
    /// Adds a [packed](BoundClip::is_packed) clip at a time to the mix that is being made.
    #[inline(always)]
    pub fn add_clip(&mut self, clip: &'a BoundClip, time: Time, weight: f32) {
        let source = Source::Clip(clip, clip.key_time(time).as_secs_f64());
        self.add(Input { source, lanes: clip.coverage().blocks(), weight }, *clip.reach());
    }

    /// Adds some channels of a pose to the mix that is being made.
    pub fn add_pose(&mut self, pose: &'a Pose, coverage: &'a Coverage, weight: f32) {
        let last = |part: Part| coverage.blocks().iter().rposition(|it| it[part as usize] != 0);
        let reach = Part::ALL.map(|part| last(part).map_or(0, |block| block + 1));
        self.has_pose = true;
        self.add(
            Input { source: Source::Pose(pose, coverage), lanes: coverage.blocks(), weight },
            reach,
        );
    }

    #[inline(always)]
    fn add(&mut self, input: Input<'a>, reach: Reach) {
        debug_assert!(input.weight > 0.0);
        let ([a, b, c], [d, e, f]) = (self.reach, reach);
        self.reach = [a.max(d), b.max(e), c.max(f)];
        self.inputs.push(input);
    }

    /// Ends the mix that is being made. It counts by `amount`, which is above 0 and at most 1.
    #[inline]
    pub fn close(&mut self, amount: f32) {
        let inputs = std::mem::replace(&mut self.open, self.inputs.len())..self.inputs.len();
        if !inputs.is_empty() {
            self.mixes.push(Mix { inputs, amount });
        }
    }

    /// Whether no mix has been closed since the list was last applied.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.mixes.is_empty()
    }

    /// Lays the mixes over a pose of their rig, and empties the list. Stepped values switch at a
    /// share of a half. `is_rest` spares looking whether the nodes are at rest; it changes no result.
    pub fn apply(
        &mut self,
        level: Level,
        pose: &mut Pose,
        is_rest: bool,
        buffers: &mut MixBuffers,
    ) {
        let (blocks, rig) = pose.blocks_and_rig();
        if !is_rest {
            self.reach_moved_nodes(blocks, rig);
        }
        if buffers.sampled.len() < blocks.len() {
            buffers.grow(blocks.len());
        }
        let at_rest = if is_rest { rig.placement_slot() / LANES } else { 0 };
        dispatch!(level, simd => self.apply_to_blocks(simd, blocks, at_rest, buffers));
        if self.has_pose {
            self.apply_to_values(pose);
        }
        self.clear();
    }

    #[inline]
    fn clear(&mut self) {
        self.inputs.clear();
        self.mixes.clear();
        (self.open, self.reach, self.has_pose) = (0, Reach::default(), false);
    }

    /// An empty list in the same memory, which may borrow other clips and poses.
    #[inline]
    pub fn recycle<'b>(self) -> Mixes<'b> {
        let Self { inputs, mut mixes, .. } = self;
        mixes.clear();
        // Collecting in place keeps the allocation.
        let inputs = inputs.into_iter().map_while(|_| None).collect();
        Mixes { inputs, mixes, ..Mixes::default() }
    }

    /// Extends the reach to every node that is not at rest, which a clip's constant may bring back.
    fn reach_moved_nodes(&mut self, blocks: &[Block], rig: &Rig) {
        let mut last = blocks[rig.placement_slot() / LANES];
        last.set(rig.placement_slot(), &Transform::IDENTITY);
        for (part, reach) in Part::ALL.into_iter().zip(&mut self.reach) {
            let rows = part.row()..part.row() + part.width();
            let has_moved = |&index: &usize| {
                let block = if index + 1 == blocks.len() { &last } else { &blocks[index] };
                let rest = rig.rest.blocks[index].0[rows.clone()].as_flattened();
                let pairs = block.0[rows.clone()].as_flattened().iter().zip(rest);
                pairs.fold(false, |differs, (a, b)| differs | (a != b))
            };
            *reach = (*reach..blocks.len()).rev().find(has_moved).map_or(*reach, |it| it + 1);
        }
    }

    /// The first `at_rest` blocks of the pose are known to be at rest.
    #[inline(always)]
    fn apply_to_blocks<S: Simd>(
        &self,
        simd: S,
        pose: &mut [Block],
        mut at_rest: usize,
        buffers: &mut MixBuffers,
    ) {
        let MixBuffers { sampled, average, even_lanes, uneven } = buffers;
        let (reach, end) = (&self.reach, self.reach.into_iter().fold(0, usize::max));
        for &Mix { ref inputs, amount } in &self.mixes {
            let inputs = &self.inputs[inputs.clone()];
            let (lanes, mut total) = (even_lanes_of(inputs, reach, even_lanes, uneven), 0.0);
            // Each input is taken into the average, and then that is laid over the pose. A lone one is its own average.
            for place in 0..inputs.len() + usize::from(inputs.len() > 1) {
                let (input, is_last) =
                    (inputs.get(place), inputs.len() == 1 || place == inputs.len());
                let weight = input.map_or(0.0, |input| input.weight);
                total += weight;
                let (to, spare, even, others) = match is_last {
                    true if total >= WHOLE => (&mut *pose, at_rest, amount, &mut average[..]),
                    true => (&mut *pose, at_rest, total * amount, &mut average[..]),
                    false => (
                        &mut average[..],
                        if place == 0 { end } else { 0 },
                        weight / total,
                        &mut [][..],
                    ),
                };
                let from = match input.map(|input| &input.source) {
                    Some(&Source::Clip(clip, seconds)) => {
                        let replaces = even >= 1.0 && (place == 0 || uneven.is_empty());
                        let (blocks, spare) =
                            if replaces { (&mut *to, spare) } else { (&mut sampled[..], end) };
                        clip.sample_packed(simd, seconds, Extent { spare, end }, blocks);
                        if replaces {
                            continue;
                        }
                        &sampled[..]
                    }
                    Some(Source::Pose(from, _)) => from.blocks(),
                    None => others,
                };
                let (inputs, amount) =
                    (&inputs[..inputs.len().min(place + 1)], is_last.then_some(amount));
                blend(simd, to, from, reach, &Shares { lanes, even, uneven, inputs, amount });
            }
            at_rest = 0;
        }
    }
}

impl MixBuffers {
    #[cold]
    fn grow(&mut self, blocks: usize) {
        self.sampled.resize(blocks, Block::IDENTITY);
        self.average.resize(blocks, Block::IDENTITY);
        self.even_lanes.reserve(blocks);
        self.uneven.reserve(2 * blocks * Part::ALL.len());
    }
}

/// The lanes of the parts in which all of a mix's inputs key the same ones. It lists the other parts in `uneven`.
#[inline(always)]
fn even_lanes_of<'b>(
    inputs: &[Input<'b>],
    reach: &Reach,
    spare: &'b mut Vec<[u8; 3]>,
    uneven: &mut Vec<(usize, Part)>,
) -> &'b [[u8; 3]] {
    uneven.clear();
    let [first, others @ ..] = inputs else { return &[] };
    if others.iter().all(|input| input.lanes == first.lanes) {
        return first.lanes;
    }
    spare.clear();
    spare.extend_from_slice(first.lanes);
    for input in others {
        for (block, (lanes, own)) in input.lanes.iter().zip(first.lanes).enumerate() {
            for part in Part::ALL.into_iter().filter(|_| lanes != own) {
                let differs = lanes[part as usize] != own[part as usize];
                if differs && block < reach[part as usize] {
                    spare[block][part as usize] = 0;
                    uneven.push((block, part));
                }
            }
        }
        // Another input may have listed the same parts.
        if others.len() > 1 {
            uneven.sort_unstable();
            uneven.dedup();
        }
    }
    spare
}
