//! Plain functions over poses, on vector instructions chosen at run time.
//!
//! They use only lane-wise addition, subtraction, multiplication, division, square roots and sign
//! bits, which every instruction set rounds alike. So every CPU gives the same bits.

mod additive;
mod arc;
mod blend;

pub(super) use additive::{add, clear_difference, subtract};
use arc::Quats;
pub(super) use arc::{FarArc, NEAR, NearArc};
pub(super) use blend::{Shares, WHOLE, blend};
use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use crate::scene::Block;

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lane_mask<S: Simd>(simd: S, lanes: u8) -> mask32x8<S> {
    let bits = u32x8::simd_from(simd, [1, 2, 4, 8, 16, 32, 64, 128]);
    (u32x8::splat(simd, u32::from(lanes)) & bits).simd_eq(bits)
}

#[inline(always)]
fn load_rows<S: Simd, const N: usize>(simd: S, block: &Block, first: usize) -> [f32x8<S>; N] {
    let mut rows = [f32x8::splat(simd, 0.0); N];
    for (row, lanes) in rows.iter_mut().zip(&block.0[first..first + N]) {
        *row = f32x8::simd_from(simd, *lanes);
    }
    rows
}

#[inline(always)]
pub(super) fn store_rows<S: Simd, const N: usize>(
    block: &mut Block,
    first: usize,
    rows: [f32x8<S>; N],
) {
    for (lanes, row) in block.0[first..first + N].iter_mut().zip(&rows) {
        *lanes = (*row).into();
    }
}
