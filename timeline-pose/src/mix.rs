//! The fused kernel: it samples any number of clips and blends them over a pose in one pass.
//!
//! Each part of each block is loaded once, takes every mix in registers, and is stored once. Parts
//! that every clip leaves at rest are passed over.

mod values;

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use timeline_core::Time;

use crate::clip::{KeyPair, Part, Routes};
use crate::kernel::arc::{Linear, Rows, Share, Space, Spherical};
use crate::kernel::lanes::{choose, load_rows, merge, store};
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
    keys: Vec<KeyPair<'a>>,
    /// The first input of the mix that is being made, and the weights from there on.
    open: (usize, f32),
}

#[derive(Debug)]
struct Input<'a> {
    source: Source<'a>,
    /// By block, the lanes of each part that it keys.
    lanes: &'a [[u8; 3]],
    weight: f32,
    /// Its weight over that of the inputs up to it, for channels that they all key.
    share: Share,
}

#[derive(Debug)]
enum Source<'a> {
    /// With the place of its first pair of keys.
    Clip(&'a Routes, usize),
    Pose(&'a Pose, &'a Coverage),
}

#[derive(Debug)]
struct Mix {
    inputs: Range<usize>,
    amount: f32,
    /// How far it covers the channels that all its inputs key.
    share: Share,
}

impl<'a> Mixes<'a> {
    /// Adds a [packed](BoundClip::is_packed) clip at a time to the mix that is being made.
    #[inline]
    pub fn add_clip(&mut self, clip: &'a BoundClip, time: Time, weight: f32) {
        let first = self.keys.len();
        clip.find_keys(time, &mut self.keys);
        self.add(Source::Clip(clip.routes(), first), clip.coverage(), weight);
    }

    /// Adds some channels of a pose to the mix that is being made.
    #[inline]
    pub fn add_pose(&mut self, pose: &'a Pose, coverage: &'a Coverage, weight: f32) {
        self.add(Source::Pose(pose, coverage), coverage, weight);
    }

    #[inline]
    fn add(&mut self, source: Source<'a>, coverage: &'a Coverage, weight: f32) {
        debug_assert!(weight > 0.0);
        self.open.1 += weight;
        let share = Share::plain(weight / self.open.1);
        self.inputs.push(Input { source, lanes: coverage.blocks(), weight, share });
    }

    /// Ends the mix that is being made. It counts by `amount`, which is above 0 and at most 1.
    #[inline]
    pub fn close(&mut self, amount: f32) {
        let (first, total) = std::mem::replace(&mut self.open, (self.inputs.len(), 0.0));
        let share = Share::plain(if total >= WHOLE { amount } else { total * amount });
        if first < self.inputs.len() {
            self.mixes.push(Mix { inputs: first..self.inputs.len(), amount, share });
        }
    }

    /// Whether no mix has been closed since the list was last applied.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.mixes.is_empty()
    }

    /// Lays the mixes over a pose of their rig, and empties the list. Stepped values switch at a
    /// share of a half. `is_rest` spares looking whether the nodes are at rest; it changes no result.
    pub fn apply(&mut self, level: Level, pose: &mut Pose, is_rest: bool) {
        let (blocks, rig) = pose.blocks_and_rig();
        dispatch!(level, simd => self.apply_to_blocks(simd, blocks, (!is_rest).then_some(rig)));
        if self.inputs.iter().any(|input| matches!(input.source, Source::Pose(..))) {
            self.apply_to_values(pose);
        }
        self.clear();
    }

    #[inline]
    fn clear(&mut self) {
        self.inputs.clear();
        self.mixes.clear();
        self.keys.clear();
        self.open = (0, 0.0);
    }

    /// An empty list in the same memory, which may borrow other clips and poses.
    #[inline]
    pub fn recycle<'b>(mut self) -> Mixes<'b> {
        /// Collecting in place keeps the allocation.
        #[inline]
        fn emptied<A, B>(list: Vec<A>) -> Vec<B> {
            list.into_iter().map_while(|_| None).collect()
        }
        self.clear();
        let Self { inputs, mixes, keys, open } = self;
        Mixes { inputs: emptied(inputs), mixes, keys: emptied(keys), open }
    }

    /// `rig` is `None` if the nodes are known to be at rest.
    #[inline(always)]
    fn apply_to_blocks<S: Simd>(&mut self, simd: S, blocks: &mut [Block], rig: Option<&Rig>) {
        self.keys.iter_mut().for_each(|pair| pair.share.expand(simd));
        let shares = self.inputs.iter_mut().map(|input| &mut input.share);
        for share in shares.chain(self.mixes.iter_mut().map(|mix| &mut mix.share)) {
            if share.get() < 1.0 {
                share.expand(simd);
            }
        }
        for (index, block) in blocks.iter_mut().enumerate() {
            let mut stirred =
                self.inputs.iter().fold(0, |parts, input| parts | input.stirred(index));
            if let Some(rig) = rig.filter(|_| stirred != 0b111) {
                stirred |= parts_off_rest(block, index, rig);
            }
            if stirred & 1 << Part::Rotation as u8 != 0 {
                self.apply_to_part::<S, Spherical, 4>(simd, (index, Part::Rotation), block);
            }
            if stirred & 1 << Part::Position as u8 != 0 {
                self.apply_to_part::<S, Linear, 3>(simd, (index, Part::Position), block);
            }
            if stirred & 1 << Part::Scale as u8 != 0 {
                self.apply_to_part::<S, Linear, 3>(simd, (index, Part::Scale), block);
            }
        }
    }

    #[inline(always)]
    fn apply_to_part<S: Simd, P: Space<N>, const N: usize>(
        &self,
        simd: S,
        span: (usize, Part),
        block: &mut Block,
    ) {
        let mut value = load_rows(simd, block, span.1.row());
        for mix in &self.mixes {
            let inputs = &self.inputs[mix.inputs.clone()];
            let [first, others @ ..] = inputs else { continue };
            let lanes = first.lanes(span);
            if others.iter().any(|input| input.lanes(span) != lanes) {
                value = self.mix_by_lane::<S, P, N>(inputs, mix.amount, span, value);
            } else if lanes != 0 {
                let mut mixed = self.fetch::<S, P, N>(simd, first, span);
                for input in others {
                    mixed = toward::<S, P, N>(
                        mixed,
                        self.fetch::<S, P, N>(simd, input, span),
                        &input.share,
                    );
                }
                value = merge(lanes, toward::<S, P, N>(value, mixed, &mix.share), value);
            }
        }
        store(value, &mut block.0[span.1.row()..]);
    }

    /// For a part in which a mix's inputs key different lanes.
    #[inline(always)]
    fn mix_by_lane<S: Simd, P: Space<N>, const N: usize>(
        &self,
        inputs: &[Input],
        amount: f32,
        span: (usize, Part),
        beneath: Rows<S, N>,
    ) -> Rows<S, N> {
        let simd = beneath[0].token();
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (mut mixed, mut total) = (beneath, zero);
        for input in inputs {
            let lanes = input.lanes(span);
            if lanes != 0 {
                let [weight] = merge(lanes, [f32x8::splat(simd, input.weight)], [zero]);
                total = total + weight;
                let [shares] = merge(lanes, [weight / total], [zero]);
                mixed = toward_by_lane::<S, P, N>(
                    mixed,
                    self.fetch::<S, P, N>(simd, input, span),
                    shares,
                );
            }
        }
        toward_by_lane::<S, P, N>(beneath, mixed, total.simd_ge(WHOLE).select(one, total) * amount)
    }

    #[inline(always)]
    fn fetch<S: Simd, P: Space<N>, const N: usize>(
        &self,
        simd: S,
        input: &Input,
        span: (usize, Part),
    ) -> Rows<S, N> {
        match input.source {
            Source::Clip(routes, keys) => {
                routes.sample::<S, P, N>(simd, span, &mut &self.keys[keys..])
            }
            Source::Pose(pose, _) => load_rows(simd, &pose.blocks()[span.0], span.1.row()),
        }
    }
}

impl Input<'_> {
    #[inline(always)]
    fn lanes(&self, (block, part): (usize, Part)) -> u8 {
        self.lanes[block][part as usize]
    }

    /// A bit for each part of a block that it can take away from the rest pose.
    #[inline(always)]
    fn stirred(&self, block: usize) -> u8 {
        match self.source {
            Source::Clip(routes, _) => routes.stirred.get(block).copied().unwrap_or(0),
            Source::Pose(..) => {
                let [position, rotation, scale] = self.lanes[block].map(|it| u8::from(it != 0));
                position | rotation << 1 | scale << 2
            }
        }
    }
}

/// A bit for each part of a block in which a node is not at rest.
#[inline(always)]
fn parts_off_rest(block: &Block, index: usize, rig: &Rig) -> u8 {
    let mut unplaced;
    let (mut a, b) = (block, &rig.rest.blocks[index]);
    if index == rig.placement_slot() / LANES {
        unplaced = *block;
        unplaced.set(rig.placement_slot(), &Transform::IDENTITY);
        a = &unplaced;
    }
    let differs = |part: Part| {
        let rows = part.row()..part.row() + part.width();
        let pairs = a.0[rows.clone()].as_flattened().iter().zip(b.0[rows].as_flattened());
        u8::from(pairs.fold(false, |differs, (a, b)| differs | (a != b))) << part as u8
    };
    differs(Part::Position) | differs(Part::Rotation) | differs(Part::Scale)
}

/// It is exactly `b` at a share of 1.
#[inline(always)]
fn toward<S: Simd, P: Space<N>, const N: usize>(
    a: Rows<S, N>,
    b: Rows<S, N>,
    share: &Share,
) -> Rows<S, N> {
    if share.get() >= 1.0 { b } else { P::between(a, b, share) }
}

/// It is exact at both ends.
#[inline(always)]
fn toward_by_lane<S: Simd, P: Space<N>, const N: usize>(
    a: Rows<S, N>,
    b: Rows<S, N>,
    shares: f32x8<S>,
) -> Rows<S, N> {
    let (has_left, has_arrived) = (shares.simd_gt(0.0), shares.simd_ge(1.0));
    let is_between = (has_left & !has_arrived).any_true();
    let between = if is_between { P::between_by_lane(a, b, shares) } else { a };
    choose(has_arrived, b, choose(has_left, between, a))
}
