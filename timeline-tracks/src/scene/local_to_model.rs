//! The kernel that turns local transforms into model-space matrices.

use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};
use glam::Mat4;

use super::rig::Link;
use super::{Block, LANES, Lanes, Pose};

pub(crate) fn local_to_model(level: Level, pose: &Pose, matrices: &mut [Mat4]) {
    let links = pose.rig().links();
    let matrices = &mut matrices[..links.len()];
    dispatch!(level, simd => walk(simd, pose.blocks(), links, matrices));
}

#[inline(always)]
fn walk<S: Simd>(simd: S, blocks: &[Block], links: &[Link], matrices: &mut [Mat4]) {
    for (block, links) in blocks.iter().zip(links.chunks(LANES)) {
        let axes = axes(simd, block);
        for (lane, link) in links.iter().enumerate() {
            let parent = matrices.get(link.parent as usize).unwrap_or(&Mat4::IDENTITY);
            let x = f32x4::simd_from(simd, parent.x_axis.to_array());
            let y = f32x4::simd_from(simd, parent.y_axis.to_array());
            let z = f32x4::simd_from(simd, parent.z_axis.to_array());
            let origin = f32x4::simd_from(simd, parent.w_axis.to_array());
            let lane = lane % LANES;
            let columns: [[f32; 4]; 4] = [
                column([x, y, z], &axes[0..3], lane).into(),
                column([x, y, z], &axes[3..6], lane).into(),
                column([x, y, z], &axes[6..9], lane).into(),
                (column([x, y, z], &block.0[0..3], lane) + origin).into(),
            ];
            matrices[link.node as usize] = Mat4::from_cols_array_2d(&columns);
        }
    }
}

#[inline(always)]
fn column<S: Simd>(parent: [f32x4<S>; 3], local: &[Lanes], lane: usize) -> f32x4<S> {
    parent[0] * local[0][lane] + parent[1] * local[1][lane] + parent[2] * local[2][lane]
}

/// The three scaled axes of each transform, still in lanes.
#[inline(always)]
fn axes<S: Simd>(simd: S, block: &Block) -> [Lanes; 9] {
    let rows = &block.0;
    let (x, y) = (f32x8::simd_from(simd, rows[3]), f32x8::simd_from(simd, rows[4]));
    let (z, w) = (f32x8::simd_from(simd, rows[5]), f32x8::simd_from(simd, rows[6]));
    let sx = f32x8::simd_from(simd, rows[7]);
    let sy = f32x8::simd_from(simd, rows[8]);
    let sz = f32x8::simd_from(simd, rows[9]);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let one = f32x8::splat(simd, 1.0);
    [
        ((one - (yy + zz)) * sx).into(),
        ((xy + wz) * sx).into(),
        ((xz - wy) * sx).into(),
        ((xy - wz) * sy).into(),
        ((one - (xx + zz)) * sy).into(),
        ((yz + wx) * sy).into(),
        ((xz + wy) * sz).into(),
        ((yz - wx) * sz).into(),
        ((one - (xx + yy)) * sz).into(),
    ]
}
