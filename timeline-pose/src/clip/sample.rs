//! Samples a clip's constants and packs into blocks.
//!
//! Each loop does one thing to packs that do not depend on each other, so the processor overlaps them.

use fearless_simd::{f32x8, prelude::*};

use super::axis::{Axis, KeyPair, PACK_WINDOW};
use super::routes::{AxisMoves, Move, Routes};
use crate::kernel::arc::{Far, Interpolate, Linear, Near, Rows};
use crate::kernel::lanes::{load_rows, permute, store, store_lanes};
use crate::{Block, Coverage, LANES, Lanes};

/// How much care sampling takes over each block.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// In this many blocks, the lanes that the clip does not key may be set to rest.
    pub(crate) spare: usize,
    /// From this block on, the clip's constants are there already, or will not be read.
    pub(crate) end: usize,
}

impl Routes {
    /// Writes the lanes that the clip keys, which are `keyed`.
    #[inline(always)]
    pub(super) fn sample<S: Simd>(
        &self,
        simd: S,
        (axes, seconds): (&[Axis], f64),
        (keyed, Extent { spare, end }): (&Coverage, Extent),
        blocks: &mut [Block],
    ) {
        let first = self.first_constant;
        let end = end.min(first + self.constants.len());
        let copied = spare.min(end);
        if first < copied {
            blocks[first..copied].copy_from_slice(&self.constants[..copied - first]);
        }
        for (index, block) in blocks.iter_mut().enumerate().take(end).skip(first.max(copied)) {
            let constants = &self.constants[index - first];
            let [position, rotation, scale] = keyed.blocks()[index];
            fill::<S, 3>(simd, position, Block::POSITION, constants, block);
            fill::<S, 4>(simd, rotation, Block::ROTATION, constants, block);
            fill::<S, 3>(simd, scale, Block::SCALE, constants, block);
        }
        let rows = bytemuck::cast_slice_mut(blocks);
        for (axis, AxisMoves { linear, rotations, near }) in axes.iter().zip(&self.moves) {
            let keys = axis.keys_at(seconds);
            write::<S, Linear<S>, 3>(simd, linear, &keys, rows);
            // The long series is not exact on a key.
            let near = if keys.share == 0.0 { rotations } else { &rotations[..*near] };
            write::<S, Far<S>, 4>(simd, &rotations[near.len()..], &keys, rows);
            write::<S, Near<S>, 4>(simd, near, &keys, rows);
        }
    }
}

#[inline(always)]
fn fill<S: Simd, const N: usize>(simd: S, lanes: u8, row: usize, from: &Block, to: &mut Block) {
    store_lanes::<S, N>(lanes, load_rows(simd, from, row), &mut to.0[row..]);
}

#[inline(always)]
fn write<S: Simd, I: Interpolate<S, N>, const N: usize>(
    simd: S,
    moves: &[Move],
    keys: &KeyPair,
    rows: &mut [Lanes],
) {
    if moves.is_empty() {
        return;
    }
    let arc = I::new(simd, keys.share);
    for Move { sources, pack, row, lanes, is_whole } in moves {
        let (offset, to) = (pack.offset as usize, &mut rows[*row as usize..*row as usize + N]);
        let ends =
            (&keys.from[offset..offset + PACK_WINDOW], &keys.to[offset..offset + PACK_WINDOW]);
        if *is_whole {
            store(arc.between(load_pack(simd, ends.0, LANES), load_pack(simd, ends.1, LANES)), to);
        } else {
            let count = usize::from(pack.count).min(LANES);
            let moved = arc.between(load_pack(simd, ends.0, count), load_pack(simd, ends.1, count));
            store_lanes(*lanes, permute(moved, sources), to);
        }
    }
}

/// Lanes beyond the pack's count hold its neighbouring numbers.
#[inline(always)]
fn load_pack<S: Simd, const N: usize>(simd: S, numbers: &[f32], count: usize) -> Rows<S, N> {
    let mut rows = [f32x8::splat(simd, 0.0); N];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = f32x8::from_slice(simd, &numbers[index * count..index * count + LANES]);
    }
    rows
}
