//! The kernel that samples a clip's constants and packs into blocks.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::axis::Axis;
use super::compiled::Part;
use super::routes::{Fill, Move, Route, Routes, To};
use crate::kernel::{FarArc, NearArc, Stencil, store_rows};
use crate::{Block, LANES, Lanes};

pub(super) fn sample(
    level: Level,
    axes: &[Axis],
    routes: &Routes,
    seconds: f64,
    blocks: &mut [Block],
) {
    dispatch!(level, simd => sample_on(simd, axes, routes, seconds, blocks));
}

#[inline(always)]
fn sample_on<S: Simd>(simd: S, axes: &[Axis], routes: &Routes, seconds: f64, blocks: &mut [Block]) {
    fill(simd, &routes.positions, Block::POSITION, blocks);
    fill(simd, &routes.rotations, Block::ROTATION, blocks);
    fill(simd, &routes.scales, Block::SCALE, blocks);
    for (axis, routes) in axes.iter().zip(&routes.packs) {
        let (from, to, share) = axis.rows_at(seconds);
        let (shares, near) = (f32x8::splat(simd, share), NearArc::new(simd, share));
        for route in routes {
            let keys = [&from[route.offset as usize..], &to[route.offset as usize..]];
            match route.part {
                Part::Rotation if route.wide && share != 0.0 => {
                    send(simd, &FarArc::new(shares), keys, route, Block::ROTATION, blocks)
                }
                Part::Rotation => send(simd, &near, keys, route, Block::ROTATION, blocks),
                part => {
                    let row = if part == Part::Scale { Block::SCALE } else { Block::POSITION };
                    send(simd, &Line(shares), keys, route, row, blocks)
                }
            }
        }
    }
}

#[inline(always)]
fn fill<S: Simd, const N: usize>(simd: S, fills: &[Fill<N>], row: usize, blocks: &mut [Block]) {
    for fill in fills {
        let lanes = Stencil::new(simd, fill.lanes);
        for (to, from) in blocks[fill.block as usize].0[row..row + N].iter_mut().zip(&fill.rows) {
            lanes.store(f32x8::simd_from(simd, *from), to);
        }
    }
}

/// A way from one key to the next, gone by some share.
trait Way<S: Simd, const N: usize> {
    fn at(&self, from: [f32x8<S>; N], to: [f32x8<S>; N]) -> [f32x8<S>; N];
}

struct Line<S: Simd>(f32x8<S>);

impl<S: Simd> Way<S, 3> for Line<S> {
    #[inline(always)]
    fn at(&self, [ax, ay, az]: [f32x8<S>; 3], [bx, by, bz]: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
        [ax + (bx - ax) * self.0, ay + (by - ay) * self.0, az + (bz - az) * self.0]
    }
}

impl<S: Simd> Way<S, 4> for NearArc<S> {
    #[inline(always)]
    fn at(&self, from: [f32x8<S>; 4], to: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
        self.between(from, to)
    }
}

impl<S: Simd> Way<S, 4> for FarArc<S> {
    #[inline(always)]
    fn at(&self, from: [f32x8<S>; 4], to: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
        self.between(from, to)
    }
}

#[inline(always)]
fn send<S: Simd, const N: usize>(
    simd: S,
    way: &impl Way<S, N>,
    [from, to]: [&[f32]; 2],
    route: &Route,
    row: usize,
    blocks: &mut [Block],
) {
    match &route.to {
        To::Blocks { first, count } => {
            let keys = full_packs::<N>(from).iter().zip(full_packs::<N>(to));
            for (block, (from, to)) in
                blocks[*first as usize..][..*count as usize].iter_mut().zip(keys)
            {
                let (from, to) = (from.as_flattened(), to.as_flattened());
                store_rows(block, row, way.at(load(simd, from, LANES), load(simd, to, LANES)));
            }
        }
        To::Lanes { count, moves } => {
            let count = usize::from(*count);
            let value = way.at(load(simd, from, count), load(simd, to, count));
            for one in moves {
                place(simd, &value, one, &mut blocks[one.block as usize].0[row..row + N]);
            }
        }
    }
}

#[inline(always)]
fn full_packs<const N: usize>(numbers: &[f32]) -> &[[Lanes; N]] {
    numbers.as_chunks::<LANES>().0.as_chunks().0
}

/// Lanes beyond `count` hold the pack's neighbouring numbers, and are never stored.
#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, pack: &[f32], count: usize) -> [f32x8<S>; N] {
    let numbers = &pack[..(N - 1) * count + LANES];
    let mut vectors = [f32x8::splat(simd, 0.0); N];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = f32x8::from_slice(simd, &numbers[index * count..index * count + LANES]);
    }
    vectors
}

#[inline(always)]
fn place<S: Simd, const N: usize>(simd: S, value: &[f32x8<S>; N], one: &Move, rows: &mut [Lanes]) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = simd.level().as_avx2() {
        let (lanes, sources) = (Stencil::new(simd, one.lanes), one.sources);
        for (row, vector) in rows.iter_mut().zip(value) {
            let moved = x86::permute(avx2, (*vector).into(), sources);
            lanes.store(f32x8::simd_from(simd, moved), row);
        }
        return;
    }
    let _ = simd;
    for (lane, source) in one.sources.iter().enumerate().filter(|(_, source)| **source >= 0) {
        for (row, vector) in rows.iter_mut().zip(value) {
            row[lane] = vector[*source as usize % LANES];
        }
    }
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
