//! The kernel that turns local transforms into model-space matrices.

use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16, prelude::*};
use glam::Mat4;
use timeline_core::prefetch::prefetch;

use super::rig::Link;
use super::{Block, LANES, Pose};

/// What will be written next. It is asked for a little with each block, as all at once would stall.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
#[derive(Debug)]
pub struct Ahead<'a> {
    pub blocks: &'a [Block],
    pub matrices: &'a [Mat4],
}

#[doc(hidden)]
pub fn local_to_model(level: Level, pose: &Pose, matrices: &mut [Mat4], ahead: Ahead) {
    let links = pose.rig().links();
    let matrices = &mut matrices[..links.len()];
    dispatch!(level, simd => walk(simd, pose.blocks(), links, matrices, ahead));
}

/// The local matrices of four transforms: three rows, in which each column is four lanes.
type Quartet<S> = [f32x16<S>; 3];

#[inline(always)]
fn walk<S: Simd>(simd: S, blocks: &[Block], links: &[Link], matrices: &mut [Mat4], ahead: Ahead) {
    let mut next = ahead.blocks.iter().zip(ahead.matrices.chunks(LANES));
    for (block, links) in blocks.iter().zip(links.chunks(LANES)) {
        let next = next.next();
        next.into_iter().for_each(|(block, _)| prefetch(block));
        // Left to see both, the optimiser merges `halves` and `spread` into twice as many shuffles.
        let both = quartets(simd, block);
        let [low, high] = std::hint::black_box(&both);
        place::<S, 0>(low, links.first(), matrices);
        place::<S, 1>(low, links.get(1), matrices);
        place::<S, 2>(low, links.get(2), matrices);
        place::<S, 3>(low, links.get(3), matrices);
        next.into_iter().for_each(|(_, matrices)| prefetch(matrices));
        place::<S, 0>(high, links.get(4), matrices);
        place::<S, 1>(high, links.get(5), matrices);
        place::<S, 2>(high, links.get(6), matrices);
        place::<S, 3>(high, links.get(7), matrices);
    }
}

/// Multiplies one of a quartet by its parent, all four columns at once.
#[inline(always)]
fn place<S: Simd, const LANE: usize>(
    local: &Quartet<S>,
    link: Option<&Link>,
    matrices: &mut [Mat4],
) {
    let (Some(link), simd) = (link, local[0].token()) else { return };
    let parent = matrices.get(link.parent as usize).unwrap_or(&Mat4::IDENTITY);
    let x = f32x16::block_splat(f32x4::simd_from(simd, parent.x_axis.to_array()));
    let y = f32x16::block_splat(f32x4::simd_from(simd, parent.y_axis.to_array()));
    let z = f32x16::block_splat(f32x4::simd_from(simd, parent.z_axis.to_array()));
    // Adding a negative zero changes no bit of the other three columns.
    let nothing = f32x4::splat(simd, -0.0);
    let origin = nothing.combine(f32x4::simd_from(simd, parent.w_axis.to_array()));
    let turned = x * spread::<S, LANE>(local[0])
        + y * spread::<S, LANE>(local[1])
        + z * spread::<S, LANE>(local[2]);
    let matrix = turned + nothing.combine(nothing).combine(origin);
    matrices[link.node as usize] = Mat4::from_cols_array(&matrix.into());
}

/// Fills each four lanes with one of their own.
#[inline(always)]
fn spread<S: Simd, const LANE: usize>(row: f32x16<S>) -> f32x16<S> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if row.token().level().as_avx2().is_some() {
        let bytes =
            const { [4 * LANE as u8, 4 * LANE as u8 + 1, 4 * LANE as u8 + 2, 4 * LANE as u8 + 3] };
        let indices = fearless_simd::u32x16::splat(row.token(), u32::from_ne_bytes(bytes));
        return row.swizzle_dyn_within_blocks(indices.to_bytes());
    }
    let (a, b, c, d) = (row[LANE], row[4 + LANE], row[8 + LANE], row[12 + LANE]);
    f32x16::simd_from(row.token(), [a, a, a, a, b, b, b, b, c, c, c, c, d, d, d, d])
}

#[inline(always)]
fn quartets<S: Simd>(simd: S, block: &Block) -> [Quartet<S>; 2] {
    let mut rows = [f32x8::splat(simd, 0.0); 10];
    for (row, lanes) in rows.iter_mut().zip(&block.0) {
        *row = f32x8::simd_from(simd, *lanes);
    }
    let [px, py, pz, x, y, z, w, sx, sy, sz] = rows;
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let one = f32x8::splat(simd, 1.0);
    let top = halves((one - (yy + zz)) * sx, (xy - wz) * sy, (xz + wy) * sz, px);
    let middle = halves((xy + wz) * sx, (one - (xx + zz)) * sy, (yz - wx) * sz, py);
    let bottom = halves((xz - wy) * sx, (yz + wx) * sy, (one - (xx + yy)) * sz, pz);
    [[top.0, middle.0, bottom.0], [top.1, middle.1, bottom.1]]
}

/// The low halves of four vectors side by side, and the high halves.
#[inline(always)]
fn halves<S: Simd>(a: f32x8<S>, b: f32x8<S>, c: f32x8<S>, d: f32x8<S>) -> (f32x16<S>, f32x16<S>) {
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    (a.0.combine(b.0).combine(c.0.combine(d.0)), a.1.combine(b.1).combine(c.1.combine(d.1)))
}
