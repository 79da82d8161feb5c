//! Moves some channels of one pose toward another's.

use fearless_simd::{Level, dispatch, f32x8, mask32x8, prelude::*};

use super::{FarArc, Quats, lane_mask, load_rows, store_rows};
use crate::coverage::Coverage;
use crate::{Block, LANES, Lanes, Pose};

/// Weights that add up to this count as 1, so that rounding in a cross-fade lets nothing through.
pub const WHOLE: f32 = 1.0 - 1e-6;

/// How far each covered channel goes, from 0 to 1.
#[derive(Debug)]
pub enum Shares<'a> {
    /// The same for all.
    Even(f32),
    /// `weight` is added to each channel's total, and the share is its part of the new total.
    /// Over a series of poses this gives their weighted average.
    Joining { weight: f32, totals: &'a mut [Lanes] },
    /// Each channel's total, at most 1, times `amount`.
    Covering { amount: f32, totals: &'a [Lanes] },
}

/// Blends `from` into `pose`. Stepped values switch at a share of a half.
pub fn blend(level: Level, pose: &mut Pose, from: &Pose, coverage: &Coverage, mut shares: Shares) {
    match shares {
        Shares::Even(share) if share <= 0.0 => return,
        Shares::Even(share) => {
            let (to, from, lanes) = (pose.channels_mut().0, from.blocks(), coverage.blocks());
            dispatch!(level, simd => blend_evenly(simd, to, from, lanes, share));
        }
        _ => dispatch!(level, simd => blend_by_lane(simd, pose, from, coverage, &mut shares)),
    }
    if coverage.has_room_for_values() {
        dispatch!(level, simd => blend_properties(simd, pose, from, coverage, &mut shares));
    }
}

#[inline(always)]
fn blend_evenly<S: Simd>(simd: S, to: &mut [Block], from: &[Block], lanes: &[[u8; 3]], share: f32) {
    let blocks = to.iter_mut().zip(from).zip(lanes);
    if share >= 1.0 {
        for ((to, from), &[position, rotation, scale]) in blocks {
            store_lanes(
                to,
                Block::POSITION,
                position,
                load_rows::<S, 3>(simd, from, Block::POSITION),
            );
            store_lanes(
                to,
                Block::ROTATION,
                rotation,
                load_rows::<S, 4>(simd, from, Block::ROTATION),
            );
            store_lanes(to, Block::SCALE, scale, load_rows::<S, 3>(simd, from, Block::SCALE));
        }
        return;
    }
    let shares = f32x8::splat(simd, share);
    let arc = FarArc::new(shares);
    for ((to, from), &[position, rotation, scale]) in blocks {
        if rotation != 0 {
            let [a, b] =
                [load_rows(simd, to, Block::ROTATION), load_rows(simd, from, Block::ROTATION)];
            store_lanes(to, Block::ROTATION, rotation, arc.between(a, b));
        }
        lerp_lanes(to, from, Block::POSITION, position, shares);
        lerp_lanes(to, from, Block::SCALE, scale, shares);
    }
}

#[inline(always)]
fn lerp_lanes<S: Simd>(to: &mut Block, from: &Block, row: usize, lanes: u8, shares: f32x8<S>) {
    if lanes != 0 {
        let (a, b) =
            (load_rows::<S, 3>(shares.token(), to, row), load_rows(shares.token(), from, row));
        store_lanes(to, row, lanes, lerp(a, b, shares));
    }
}

#[inline(always)]
fn blend_by_lane<S: Simd>(
    simd: S,
    pose: &mut Pose,
    from: &Pose,
    coverage: &Coverage,
    shares: &mut Shares,
) {
    let blocks = pose.channels_mut().0.iter_mut().zip(from.blocks()).zip(coverage.blocks());
    for (block, ((to, from), lanes)) in blocks.enumerate() {
        for (row, part) in [(Block::POSITION, 0), (Block::SCALE, 2)] {
            if lanes[part] != 0 {
                let share = shares.at(simd, block * 3 + part, lanes[part]);
                let (a, b) = (load_rows::<S, 3>(simd, to, row), load_rows(simd, from, row));
                store_rows(to, row, exact_at_ends(share, a, b, lerp(a, b, share)));
            }
        }
        if lanes[1] != 0 {
            let share = shares.at(simd, block * 3 + 1, lanes[1]);
            let a: Quats<S> = load_rows(simd, to, Block::ROTATION);
            let b = load_rows(simd, from, Block::ROTATION);
            let is_between = (share.simd_gt(0.0) & share.simd_lt(1.0)).any_true();
            let between = if is_between { FarArc::new(share).between(a, b) } else { a };
            store_rows(to, Block::ROTATION, exact_at_ends(share, a, b, between));
        }
    }
}

#[inline(always)]
fn blend_properties<S: Simd>(
    simd: S,
    pose: &mut Pose,
    from: &Pose,
    coverage: &Coverage,
    shares: &mut Shares,
) {
    let (_, floats, stepped) = pose.channels_mut();
    let rows =
        floats.as_chunks_mut::<LANES>().0.iter_mut().zip(from.floats().as_chunks::<LANES>().0);
    for ((to, from), (span, lanes)) in rows.zip(coverage.floats()) {
        if lanes != 0 {
            let share = shares.at(simd, span, lanes);
            let (a, b) = ([f32x8::simd_from(simd, *to)], [f32x8::simd_from(simd, *from)]);
            *to = exact_at_ends(share, a, b, lerp(a, b, share))[0].into();
        }
    }
    let rows = stepped.chunks_mut(LANES).zip(from.stepped().chunks(LANES));
    for ((to, from), (span, lanes)) in rows.zip(coverage.stepped()) {
        let share: Lanes = shares.at(simd, span, lanes).into();
        for ((to, from), share) in to.iter_mut().zip(from).zip(share) {
            if share >= 0.5 {
                to.clone_from(from);
            }
        }
    }
}

impl Shares<'_> {
    /// The shares in one span; zero outside `lanes`.
    #[inline(always)]
    fn at<S: Simd>(&mut self, simd: S, span: usize, lanes: u8) -> f32x8<S> {
        let (covered, zero) = (lane_mask(simd, lanes), f32x8::splat(simd, 0.0));
        let share = match self {
            Self::Even(share) => f32x8::splat(simd, *share),
            Self::Joining { weight, totals } => {
                let weight = covered.select(f32x8::splat(simd, *weight), zero);
                let total = f32x8::simd_from(simd, totals[span]) + weight;
                totals[span] = total.into();
                weight / total
            }
            Self::Covering { amount, totals } => {
                let total = f32x8::simd_from(simd, totals[span]);
                total.simd_ge(WHOLE).select(f32x8::splat(simd, 1.0), total) * *amount
            }
        };
        covered.select(share, zero)
    }
}

#[inline(always)]
fn lerp<S: Simd, const N: usize>(
    mut a: [f32x8<S>; N],
    b: [f32x8<S>; N],
    share: f32x8<S>,
) -> [f32x8<S>; N] {
    for i in 0..N {
        a[i] = a[i] + (b[i] - a[i]) * share;
    }
    a
}

#[inline(always)]
fn choose<S: Simd, const N: usize>(
    mask: mask32x8<S>,
    mut yes: [f32x8<S>; N],
    no: [f32x8<S>; N],
) -> [f32x8<S>; N] {
    for i in 0..N {
        yes[i] = mask.select(yes[i], no[i]);
    }
    yes
}

#[inline(always)]
fn exact_at_ends<S: Simd, const N: usize>(
    share: f32x8<S>,
    a: [f32x8<S>; N],
    b: [f32x8<S>; N],
    between: [f32x8<S>; N],
) -> [f32x8<S>; N] {
    choose(share.simd_ge(1.0), b, choose(share.simd_gt(0.0), between, a))
}

#[inline(always)]
fn store_lanes<S: Simd, const N: usize>(to: &mut Block, row: usize, lanes: u8, new: [f32x8<S>; N]) {
    let simd = new[0].token();
    if lanes == u8::MAX {
        store_rows(to, row, new);
    } else {
        store_rows(to, row, choose(lane_mask(simd, lanes), new, load_rows(simd, to, row)));
    }
}
