//! Loading, storing, choosing and reordering the lanes of a block.

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use super::arc::Rows;
use crate::{Block, LANES, Lanes};

#[repr(align(32))]
struct Stencils([[u32; LANES]; 256]);

/// For each set of lanes, all bits set in those lanes.
///
/// Given a mask that it can see through, the optimiser makes a masked store, which is very slow on
/// AMD's processors. Bits that come from a table stay plain bits.
static STENCILS: Stencils = {
    let (mut table, mut entry) = ([[0; LANES]; 256], 0);
    while entry < 256 * LANES {
        let (lanes, lane) = (entry / LANES, entry % LANES);
        table[lanes][lane] = if lanes >> lane & 1 == 1 { u32::MAX } else { 0 };
        entry += 1;
    }
    Stencils(table)
};

/// `new` in the lanes whose bits are set, and `old` in the others.
#[inline(always)]
pub(crate) fn merge<S: Simd, const N: usize>(
    lanes: u8,
    new: Rows<S, N>,
    mut old: Rows<S, N>,
) -> Rows<S, N> {
    let stencil = u32x8::simd_from(new[0].token(), STENCILS.0[usize::from(lanes)]);
    for i in 0..N {
        let (new, kept): (u32x8<S>, u32x8<S>) = (new[i].bitcast(), old[i].bitcast());
        old[i] = (new & stencil | kept & !stencil).bitcast();
    }
    old
}

#[inline(always)]
pub(crate) fn choose<S: Simd, const N: usize>(
    mask: mask32x8<S>,
    mut yes: Rows<S, N>,
    no: Rows<S, N>,
) -> Rows<S, N> {
    for i in 0..N {
        yes[i] = mask.select(yes[i], no[i]);
    }
    yes
}

#[inline(always)]
pub(crate) fn load<S: Simd, const N: usize>(simd: S, from: &[Lanes]) -> Rows<S, N> {
    let mut rows = [f32x8::splat(simd, 0.0); N];
    let from = &from[..N];
    for i in 0..N {
        rows[i] = f32x8::simd_from(simd, from[i]);
    }
    rows
}

#[inline(always)]
pub(crate) fn store<S: Simd, const N: usize>(rows: Rows<S, N>, to: &mut [Lanes]) {
    let to = &mut to[..N];
    for i in 0..N {
        to[i] = rows[i].into();
    }
}

/// Stores the lanes whose bits are set, and leaves the others.
#[inline(always)]
pub(crate) fn store_lanes<S: Simd, const N: usize>(lanes: u8, rows: Rows<S, N>, to: &mut [Lanes]) {
    store(merge(lanes, rows, load(rows[0].token(), to)), to);
}

#[inline(always)]
pub(crate) fn load_rows<S: Simd, const N: usize>(simd: S, block: &Block, row: usize) -> Rows<S, N> {
    load(simd, &block.0[row..])
}

/// Gives each lane the one that `sources` names for it.
#[inline(always)]
pub(crate) fn permute<S: Simd, const N: usize>(
    mut rows: Rows<S, N>,
    sources: &[i32; LANES],
) -> Rows<S, N> {
    let simd = rows[0].token();
    for row in &mut rows {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = simd.level().as_avx2() {
            *row = f32x8::simd_from(simd, x86::permute(avx2, (*row).into(), *sources));
            continue;
        }
        let from: Lanes = (*row).into();
        *row = f32x8::simd_from(simd, sources.map(|source| from[source as usize % LANES]));
    }
    rows
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86 as arch;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64 as arch;

    use fearless_simd::{f32x8, i32x8, prelude::*};

    use crate::Lanes;

    fearless_simd::kernel!(
        /// The lanes of `value` that `sources` name.
        #[inline(always)]
        pub(super) fn permute(avx2: Avx2, value: Lanes, sources: [i32; 8]) -> Lanes {
            let (value, sources) = (f32x8::simd_from(avx2, value), i32x8::simd_from(avx2, sources));
            let moved = arch::_mm256_permutevar8x32_ps(value.into(), sources.into());
            f32x8::simd_from(avx2, moved).into()
        }
    );
}
