//! Plain functions over poses, on vector instructions chosen at run time.
//!
//! They use only lane-wise addition, subtraction, multiplication, division, square roots and sign
//! bits, which every instruction set rounds alike. So every CPU gives the same bits.

mod additive;
mod arc;
mod blend;

pub use additive::{add, clear_difference, subtract};
use arc::Quats;
pub(super) use arc::{FarArc, NEAR, NearArc};
pub use blend::{Shares, WHOLE, blend};
use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use crate::{Block, LANES, Lanes};

/// The lanes whose bits are set.
#[inline(always)]
fn lane_mask<S: Simd>(simd: S, lanes: u8) -> mask32x8<S> {
    let bits = u32x8::simd_from(simd, [1, 2, 4, 8, 16, 32, 64, 128]);
    (u32x8::splat(simd, u32::from(lanes)) & bits).simd_eq(bits)
}

/// Writes some lanes of a row, and leaves the others.
///
/// Given a mask that it can see through, the optimiser makes a masked store, which is very slow
/// on AMD's processors. Bits that come from a table stay plain bits.
pub(super) struct Stencil<S: Simd>(u32x8<S>);

#[repr(align(32))]
struct Stencils([[u32; LANES]; 256]);

static STENCILS: Stencils = {
    let (mut table, mut entry) = ([[0; LANES]; 256], 0);
    while entry < 256 * LANES {
        let (lanes, lane) = (entry / LANES, entry % LANES);
        table[lanes][lane] = if lanes >> lane & 1 == 1 { u32::MAX } else { 0 };
        entry += 1;
    }
    Stencils(table)
};

impl<S: Simd> Stencil<S> {
    /// For the lanes whose bits are set.
    #[inline(always)]
    pub(super) fn new(simd: S, lanes: u8) -> Self {
        Self(u32x8::simd_from(simd, STENCILS.0[usize::from(lanes)]))
    }

    #[inline(always)]
    pub(super) fn store(&self, new: f32x8<S>, row: &mut Lanes) {
        let (new, old): (u32x8<S>, u32x8<S>) =
            (new.bitcast(), f32x8::simd_from(new.token(), *row).bitcast());
        *row = (new & self.0 | old & !self.0).bitcast::<f32x8<S>>().into();
    }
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
