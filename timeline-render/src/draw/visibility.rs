//! Finds the nearest triangle at each sample of a window.

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};

use super::surface::Surface;
use crate::raster::{Edges, Triangle, Window};
use crate::simd::{BLOCK_HEIGHT, BLOCK_WIDTH};

/// The id of a sample that no triangle covers.
pub(super) const NOTHING: u32 = u32::MAX;

/// One of the samples of each of a block's pixels.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Samples {
    pub closeness: [f32; 8],
    pub ids: [u32; 8],
}

#[derive(Default)]
pub(crate) struct Visibility<const SAMPLES: usize> {
    /// Row by row.
    blocks: Vec<[Samples; SAMPLES]>,
    columns: usize,
    /// The closeness of the near plane.
    near: f32,
}

impl<const SAMPLES: usize> Visibility<SAMPLES> {
    /// Starts on a window, between the closeness of a far plane and that of a near one.
    #[inline(always)]
    pub fn clear(&mut self, window: &Window, [far, near]: [f32; 2]) {
        (self.columns, self.near) = (window.blocks[0], near);
        self.blocks.clear();
        let empty = Samples { closeness: [far; 8], ids: [NOTHING; 8] };
        self.blocks.resize(window.blocks[0] * window.blocks[1], [empty; SAMPLES]);
    }

    /// Marks the samples at which a triangle is the nearest so far. Of two equally near, the later wins.
    /// It covers nothing where its material is less than half opaque.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, triangle: &Triangle, window: &Window, id: u32) {
        let edges = Edges::new(triangle, window);
        let paint = &triangle.object.paint;
        let holes =
            (paint.has_holes() || paint.is_blended()).then(|| Surface::new(triangle, &edges));
        let (blocks, columns, near) = (&mut self.blocks[..], self.columns, self.near);
        edges.cover::<S, SAMPLES>(
            simd,
            #[inline(always)]
            |[column, row], block, covered| {
                let solid = match &holes {
                    Some(surface) => simd.vectorize(
                        #[inline(always)]
                        || surface.is_solid(block),
                    ),
                    None => mask32x8::splat(simd, true),
                };
                let kept = &mut blocks[row * columns + column];
                for index in 0..SAMPLES {
                    let (kept, (inside, closeness)) = (&mut kept[index], covered[index]);
                    let old = f32x8::simd_from(simd, kept.closeness);
                    let wins = solid & inside & closeness.simd_ge(old) & closeness.simd_le(near);
                    // A plain select would become a masked store, which is very slow on AMD's processors.
                    let wins: u32x8<S> = std::hint::black_box(wins.to_vector()).bitcast();
                    // `to_bits` would be a call: it is not inlined across instruction sets.
                    let (new, old): (u32x8<S>, u32x8<S>) = (closeness.bitcast(), old.bitcast());
                    kept.closeness = ((new & wins) | (old & !wins)).bitcast::<f32x8<S>>().into();
                    kept.ids = ((wins & id) | (u32x8::simd_from(simd, kept.ids) & !wins)).into();
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn block(&self, [column, row]: [usize; 2]) -> &[Samples; SAMPLES] {
        &self.blocks[row * self.columns + column]
    }

    /// The id and the closeness at a pixel's first sample.
    pub fn at(&self, x: usize, y: usize) -> Option<(usize, f32)> {
        let samples = &self.block([x / BLOCK_WIDTH, y / BLOCK_HEIGHT])[0];
        let lane = y % BLOCK_HEIGHT * BLOCK_WIDTH + x % BLOCK_WIDTH;
        (samples.ids[lane] != NOTHING)
            .then(|| (samples.ids[lane] as usize, samples.closeness[lane]))
    }
}
