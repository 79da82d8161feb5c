//! Differences between poses, and adding them to others.
//!
//! A *difference* is kept in a [`Pose`]: positions, scales and floats hold what is to be added,
//! and rotations hold a turn in the joint's own frame. Stepped values are kept as they are.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::arc::Rows;
use super::lanes::{load_rows, store};
use crate::{Block, Pose};

/// Makes `pose` the difference that changes nothing.
pub fn clear_difference(pose: &mut Pose) {
    let mut nothing = Block::IDENTITY;
    nothing.0[Block::SCALE..].fill([0.0; 8]);
    let (blocks, floats, _) = pose.channels_mut();
    blocks.fill(nothing);
    floats.fill(0.0);
}

/// Makes `pose` its own difference from `reference`.
#[inline(never)]
pub fn subtract(level: Level, pose: &mut Pose, reference: &Pose) {
    let (blocks, floats, _) = pose.channels_mut();
    dispatch!(level, simd => combine::<_, true>(simd, blocks, reference.blocks()));
    floats.iter_mut().zip(reference.floats()).for_each(|(number, reference)| *number -= reference);
}

/// Adds a difference to `pose`, and takes its stepped values.
#[inline(never)]
pub fn add(level: Level, pose: &mut Pose, difference: &Pose) {
    let (blocks, floats, stepped) = pose.channels_mut();
    dispatch!(level, simd => combine::<_, false>(simd, blocks, difference.blocks()));
    floats.iter_mut().zip(difference.floats()).for_each(|(number, more)| *number += more);
    stepped.clone_from_slice(difference.stepped());
}

#[inline(always)]
fn combine<S: Simd, const SUBTRACT: bool>(simd: S, blocks: &mut [Block], others: &[Block]) {
    for (block, other) in blocks.iter_mut().zip(others) {
        for row in [0, 1, 2, 7, 8, 9] {
            let (a, b) =
                (f32x8::simd_from(simd, block.0[row]), f32x8::simd_from(simd, other.0[row]));
            block.0[row] = if SUBTRACT { a - b } else { a + b }.into();
        }
        let a = load_rows(simd, block, Block::ROTATION);
        let [x, y, z, w] = load_rows(simd, other, Block::ROTATION);
        let turned =
            if SUBTRACT { multiply([-x, -y, -z, w], a) } else { multiply(a, [x, y, z, w]) };
        store(turned, &mut block.0[Block::ROTATION..]);
    }
}

#[inline(always)]
fn multiply<S: Simd>([ax, ay, az, aw]: Rows<S, 4>, [bx, by, bz, bw]: Rows<S, 4>) -> Rows<S, 4> {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}
