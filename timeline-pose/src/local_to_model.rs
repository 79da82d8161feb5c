//! The kernel that turns local transforms into model-space matrices.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16, prelude::*, u32x16};
use glam::{Mat4, Vec4};
use timeline_core::prefetch::prefetch;

use super::kernel::lanes::load;
use super::rig::Link;
use super::{Block, LANES, Pose};

/// What will be written next. It is asked for a little with each block, as all at once would stall.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Ahead<'a> {
    pub blocks: &'a [Block],
    pub matrices: &'a [Mat4],
}

#[doc(hidden)]
#[inline(never)]
pub fn local_to_model(level: Level, pose: &Pose, matrices: &mut [Mat4], ahead: Ahead) {
    let (links, moved) = (pose.rig().links(), pose.moved_blocks());
    let matrices = &mut matrices[..links.len()];
    let (moving, still) = links.split_at(links.len().min(moved * LANES));
    let (blocks, rest) = (&pose.blocks()[..moved], &pose.rig().rest_matrices()[moving.len()..]);
    dispatch!(level, simd => {
        walk(simd, blocks, moving, matrices, ahead);
        for (slot, (link, RestMatrix([x, y, z]))) in (moving.len()..).zip(still.iter().zip(rest)) {
            ahead.matrices.get(slot).into_iter().for_each(prefetch);
            let row = f32x16::simd_from;
            multiply([row(simd, *x), row(simd, *y), row(simd, *z)], link, matrices);
        }
    });
}

/// A node's local matrix at rest, as [`multiply`] takes it. A rig works these out once.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct RestMatrix([[f32; 16]; 3]);

impl RestMatrix {
    /// Those of a block, with the bits that a walk would give.
    pub(crate) fn each_of(block: &Block) -> [Self; LANES] {
        let rows: [[[f32; 16]; 3]; 2] =
            dispatch!(Level::new(), simd => quartets(simd, block).map(|it| it.map(Into::into)));
        from_fn(|lane| Self(rows[lane / 4].map(|row| from_fn(|at| row[at / 4 * 4 + lane % 4]))))
    }
}

/// The local matrices of four transforms: three rows, in which each column is four lanes.
type Quartet<S> = [f32x16<S>; 3];

/// For each lane of a quartet, the bytes that copy it to all four.
static SPREADS: [u32; 4] = [0x0302_0100, 0x0706_0504, 0x0b0a_0908, 0x0f0e_0d0c];

#[inline(always)]
fn walk<S: Simd>(simd: S, blocks: &[Block], links: &[Link], matrices: &mut [Mat4], ahead: Ahead) {
    // Given shuffles that it can see through, the optimiser splits each into several.
    let spreads = std::hint::black_box(&SPREADS);
    let (whole, rest) = links.as_chunks::<LANES>();
    for index in 0..whole.len() {
        ahead.blocks.get(index).into_iter().for_each(prefetch);
        let [low, high] = quartets(simd, &blocks[index]);
        place_four(low, spreads, &whole[index][..4], matrices);
        ahead.matrices.as_chunks::<LANES>().0.get(index).into_iter().for_each(prefetch);
        place_four(high, spreads, &whole[index][4..], matrices);
    }
    ahead.blocks.last().into_iter().for_each(prefetch);
    if !rest.is_empty() {
        prefetch(ahead.matrices.as_chunks::<LANES>().1);
        let [low, high] = quartets(simd, &blocks[whole.len()]);
        place_four(low, spreads, rest, matrices);
        place_four(high, spreads, &rest[rest.len().min(4)..], matrices);
    }
}

#[inline(always)]
fn place_four<S: Simd>(
    local: Quartet<S>,
    spreads: &[u32; 4],
    links: &[Link],
    matrices: &mut [Mat4],
) {
    place::<S, 0>(local, spreads, links, matrices);
    place::<S, 1>(local, spreads, links, matrices);
    place::<S, 2>(local, spreads, links, matrices);
    place::<S, 3>(local, spreads, links, matrices);
}

/// Multiplies one of a quartet by its parent.
#[inline(always)]
fn place<S: Simd, const LANE: usize>(
    local: Quartet<S>,
    spreads: &[u32; 4],
    links: &[Link],
    matrices: &mut [Mat4],
) {
    let (Some(link), simd) = (links.get(LANE), local[0].token()) else { return };
    let bytes = u32x16::splat(simd, spreads[LANE]);
    let [x, y, z] = local;
    let rows =
        [spread::<S, LANE>(x, bytes), spread::<S, LANE>(y, bytes), spread::<S, LANE>(z, bytes)];
    multiply(rows, link, matrices);
}

/// Multiplies a node's local matrix by its parent, all four columns at once. Each number of the
/// local matrix's three rows comes four times.
#[inline(always)]
fn multiply<S: Simd>([x, y, z]: [f32x16<S>; 3], link: &Link, matrices: &mut [Mat4]) {
    let simd = x.token();
    let parent = match matrices.get(link.parent as usize) {
        Some(parent) => parent,
        None => {
            std::hint::cold_path();
            std::hint::black_box(&Mat4::IDENTITY)
        }
    };
    let turned = column(simd, parent.x_axis) * x + column(simd, parent.y_axis) * y;
    // Adding a negative zero changes no bit of the other three columns.
    let last = u32x16::simd_from(simd, const { in_last_column(u32::MAX, 0) });
    let nothing = u32x16::simd_from(simd, const { in_last_column(0, (-0.0f32).to_bits()) });
    let origin: u32x16<S> = column(simd, parent.w_axis).bitcast();
    let origin: f32x16<S> = (origin & last | nothing).bitcast();
    let product = turned + (column(simd, parent.z_axis) * z + origin);
    matrices[link.node as usize] = Mat4::from_cols_array(&product.into());
}

const fn in_last_column(last: u32, others: u32) -> [u32; 16] {
    let mut lanes = [others; 16];
    (lanes[12], lanes[13], lanes[14], lanes[15]) = (last, last, last, last);
    lanes
}

#[inline(always)]
fn column<S: Simd>(simd: S, column: Vec4) -> f32x16<S> {
    f32x16::block_splat(f32x4::simd_from(simd, column.to_array()))
}

/// Fills each four lanes with one of their own, which both `LANE` and `bytes` name.
#[inline(always)]
#[cfg_attr(not(any(target_arch = "x86", target_arch = "x86_64")), expect(unused_variables))]
fn spread<S: Simd, const LANE: usize>(row: f32x16<S>, bytes: u32x16<S>) -> f32x16<S> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if row.token().level().as_avx2().is_some() {
        return row.swizzle_dyn_within_blocks(bytes.to_bytes());
    }
    let (a, b, c, d) = (row[LANE], row[4 + LANE], row[8 + LANE], row[12 + LANE]);
    f32x16::simd_from(row.token(), [a, a, a, a, b, b, b, b, c, c, c, c, d, d, d, d])
}

#[inline(always)]
fn quartets<S: Simd>(simd: S, block: &Block) -> [Quartet<S>; 2] {
    let [px, py, pz, x, y, z, w, sx, sy, sz] = load(simd, &block.0);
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
