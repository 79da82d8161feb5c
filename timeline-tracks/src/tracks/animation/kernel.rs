//! Plain functions over poses, on vector instructions chosen at run time.
//!
//! They use only lane-wise addition, subtraction, multiplication, division, square roots and sign
//! bits, which every instruction set rounds alike. So every CPU gives the same bits.

mod arc;

pub(super) use arc::{FarArc, NEAR, NearArc};
use fearless_simd::{mask32x8, prelude::*, u32x8};

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lane_mask<S: Simd>(simd: S, lanes: u8) -> mask32x8<S> {
    let bits = u32x8::simd_from(simd, [1, 2, 4, 8, 16, 32, 64, 128]);
    (u32x8::splat(simd, u32::from(lanes)) & bits).simd_eq(bits)
}
