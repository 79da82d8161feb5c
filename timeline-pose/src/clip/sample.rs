//! Samples a clip's constants and packs into blocks.
//!
//! Each loop does one thing to packs that do not depend on each other, so the processor overlaps them.

use fearless_simd::{f32x8, prelude::*};
use timeline_core::Time;

use super::axis::{Axis, KeyPair, PACK_WINDOW};
use super::routes::{AxisMoves, Move, Routes};
use super::segment::Segment;
use crate::kernel::arc::{Far, Interpolate, Linear, Near, Rows, WholeRows, interpolate_each};
use crate::kernel::lanes::{load_rows, permute, store, store_lanes};
use crate::{Block, Coverage, LANES, Lanes};

/// A time among a clip's keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyTime {
    time: Time,
    /// Where it lies on the first axis, which is most clips' only one. Finding that takes two divisions
    /// in a row, so it is begun long before the kernel needs it.
    first: Segment,
}

impl KeyTime {
    #[inline(always)]
    pub(super) fn new(axes: &[Axis], time: Time) -> Self {
        let first = match axes.first() {
            Some(axis) => axis.find(time),
            None => Segment::default(),
        };
        Self { time, first }
    }
}

impl Routes {
    /// Writes the lanes that the clip keys, which are `keyed`. In the first `spare` blocks it may also
    /// set the others to rest. `blocks` may end where the clip's reach does.
    #[inline(always)]
    pub(super) fn sample<S: Simd>(
        &self,
        simd: S,
        (axes, time): (&[Axis], &KeyTime),
        (keyed, spare): (&Coverage, usize),
        blocks: &mut [Block],
    ) {
        let with_constants = blocks.get_mut(self.first_constant..).unwrap_or_default();
        let pairs = with_constants.iter_mut().zip(&self.constants);
        for (index, (block, constants)) in (self.first_constant..).zip(pairs) {
            if index < spare {
                *block = *constants;
            } else {
                let [position, rotation, scale, _] = keyed.blocks()[index];
                fill::<S, 3>(simd, position, Block::POSITION, constants, block);
                fill::<S, 4>(simd, rotation, Block::ROTATION, constants, block);
                fill::<S, 3>(simd, scale, Block::SCALE, constants, block);
            }
        }
        let rows = bytemuck::cast_slice_mut(blocks);
        for (index, (axis, moves)) in axes.iter().zip(&self.moves).enumerate() {
            let AxisMoves { linear, whole, rotations, near } = moves;
            let keys = axis.keys(if index == 0 { time.first } else { axis.find(time.time) });
            // The long series is not exact on a key.
            let (near, wide) =
                rotations.split_at(if keys.share == 0.0 { rotations.len() } else { *near });
            write::<S, Far, 4>(simd, wide, &keys, rows);
            write::<S, Near, 4>(simd, near, &keys, rows);
            let (whole, partial) = linear.split_at(*whole);
            for Move { pack, row, .. } in whole {
                let window = pack.offset as usize..pack.offset as usize + 3 * LANES;
                let ends = [&keys.from[window.clone()], &keys.to[window]];
                let row = *row as usize;
                WholeRows::between(simd, ends, keys.share).store(&mut rows[row..row + 3]);
            }
            write::<S, Linear, 3>(simd, partial, &keys, rows);
        }
    }
}

#[inline(always)]
fn fill<S: Simd, const N: usize>(simd: S, lanes: u8, row: usize, from: &Block, to: &mut Block) {
    store_lanes::<S, N>(lanes, load_rows(simd, from, row), &mut to.0[row..]);
}

#[inline(always)]
fn write<S: Simd, I: Interpolate<N>, const N: usize>(
    simd: S,
    moves: &[Move],
    keys: &KeyPair,
    rows: &mut [Lanes],
) {
    if moves.is_empty() {
        return;
    }
    interpolate_each::<S, I, N, _>(
        (simd, keys.share),
        moves.iter(),
        #[inline(always)]
        |Move { pack, .. }| {
            let window = pack.offset as usize..pack.offset as usize + PACK_WINDOW;
            let (from, to) = (&keys.from[window.clone()], &keys.to[window]);
            [load_pack(simd, from, pack.count()), load_pack(simd, to, pack.count())]
        },
        #[inline(always)]
        |Move { sources, row, lanes, is_whole, .. }, moved| {
            let to = &mut rows[*row as usize..*row as usize + N];
            if *is_whole {
                store(moved, to)
            } else {
                store_lanes(*lanes, permute(moved, sources), to)
            }
        },
    );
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
