//! Colours one tile: the nearest solid surfaces, then those that are seen through, then the fade.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3};

use super::backdrop::Backdrop;
use super::lighting::Lighting;
use super::scene::{Bin, TILE_HEIGHT, TILE_WIDTH};
use super::shadow::PageCache;
use super::surface::Surface;
use super::visibility::{NOTHING, Visibility};
use crate::raster::{Edges, Triangle};
use crate::simd::{BLOCK_HEIGHT, BLOCK_WIDTH, Block, Colours, Vec3s, saturate};

pub(super) struct Tile<'a, const SAMPLES: usize> {
    /// Red in the lowest byte.
    pub pixels: [[u32; TILE_WIDTH]; TILE_HEIGHT],
    lighting: &'a Lighting<'a>,
    backdrop: &'a Backdrop,
    fade: f32,
    visibility: Visibility<SAMPLES>,
    pages: PageCache,
}

/// The surfaces of a bin's triangles, each made when it is first seen.
struct Surfaces<'a> {
    /// By triangle, an index into `made`.
    places: Vec<u32>,
    made: Vec<Surface<'a>>,
}

impl<'a, const SAMPLES: usize> Tile<'a, SAMPLES> {
    pub fn new(lighting: &'a Lighting<'a>, backdrop: &'a Backdrop, fade: f32) -> Self {
        let (pixels, (visibility, pages)) = ([[0; TILE_WIDTH]; TILE_HEIGHT], Default::default());
        Self { pixels, lighting, backdrop, fade: fade.clamp(0.0, 1.0), visibility, pages }
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, bin: &mut Bin) {
        let is_blended = |it: &mut &Triangle| it.object.paint.is_blended();
        let mut blended: Vec<_> = bin.triangles.extract_if(.., is_blended).collect();
        self.pages.clear();
        self.visibility.clear(&bin.window, bin.closeness);
        for (id, triangle) in (0..).zip(&bin.triangles) {
            self.visibility.add(simd, triangle, &bin.window, id);
        }

        let mut surfaces =
            Surfaces { places: vec![NOTHING; bin.triangles.len()], made: Vec::new() };
        let ([columns, rows], origin) = (bin.window.blocks, bin.window.origin.as_vec2());
        // Colours are premultiplied by their opacity. Blending needs one for each sample.
        let clear = Colours { rgb: Vec3s::splat(simd, Vec3::ZERO), alpha: f32x8::splat(simd, 0.0) };
        let mut layers =
            vec![[clear; SAMPLES]; if blended.is_empty() { 0 } else { columns * rows }];
        for row in 0..rows {
            for column in 0..columns {
                let (block, mut sum) = (Block::at(simd, column, row), clear);
                let mut pending = u32::MAX >> (32 - 8 * SAMPLES);
                // Each triangle is shaded once for the block, whichever samples it has.
                while pending != 0 {
                    let (first, kept) =
                        (pending.trailing_zeros() as usize, self.visibility.block([column, row]));
                    let id = kept[first / 8].ids[first % 8];
                    let (mut owned, mut lanes) = ([mask32x8::splat(simd, false); SAMPLES], 0);
                    for (index, owned) in owned.iter_mut().enumerate() {
                        *owned = u32x8::simd_from(simd, kept[index].ids).simd_eq(id);
                        lanes |= owned.to_bitmask() as u8;
                        pending &= !((owned.to_bitmask() as u32) << (8 * index));
                    }
                    let colours = match id {
                        NOTHING => self.backdrop(block, origin, lanes),
                        _ => self.shade(surfaces.get(bin, id as usize), block, lanes),
                    };
                    if let Some(layers) = layers.get_mut(row * columns + column) {
                        for (layer, owned) in layers.iter_mut().zip(owned) {
                            *layer = select(owned, colours, *layer);
                        }
                    } else {
                        let mut share = clear.alpha;
                        for owned in &owned {
                            share +=
                                owned.select(f32x8::splat(simd, 1.0 / SAMPLES as f32), clear.alpha);
                        }
                        sum = add(sum, colours, share);
                    }
                }
                if layers.is_empty() {
                    self.store([column, row], sum);
                }
            }
        }

        // From the furthest.
        let distance = |it: &Triangle| it.corners[0].w + it.corners[1].w + it.corners[2].w;
        blended.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        for triangle in blended {
            self.blend(simd, triangle, bin, &mut layers);
        }
        for (place, layers) in layers.iter().enumerate() {
            let mut sum = clear;
            for layer in layers {
                sum = add(sum, *layer, f32x8::splat(simd, 1.0 / SAMPLES as f32));
            }
            self.store([place % columns, place / columns], sum);
        }
    }

    #[inline(always)]
    fn blend<S: Simd>(
        &mut self,
        simd: S,
        triangle: &Triangle,
        bin: &Bin,
        layers: &mut [[Colours<S>; SAMPLES]],
    ) {
        let edges = Edges::new(triangle, &bin.window);
        let surface = Surface::new(triangle, &edges);
        edges.cover::<S, SAMPLES>(
            simd,
            #[inline(always)]
            |[column, row], block, mut covered| {
                let mut lanes = 0;
                for ((seen, closeness), solid) in
                    covered.iter_mut().zip(self.visibility.block([column, row]))
                {
                    *seen &=
                        closeness.simd_ge(solid.closeness) & closeness.simd_le(bin.closeness[1]);
                    lanes |= seen.to_bitmask() as u8;
                }
                if lanes != 0 {
                    let colours = self.shade(&surface, block, lanes);
                    let beneath = &mut layers[row * bin.window.blocks[0] + column];
                    for (layer, (seen, _)) in beneath.iter_mut().zip(covered) {
                        *layer = select(seen, add(colours, *layer, -colours.alpha + 1.0), *layer);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn shade<S: Simd>(&mut self, surface: &Surface, block: Block<S>, lanes: u8) -> Colours<S> {
        shade(surface, self.lighting, block, lanes, &mut self.pages)
    }

    #[inline(always)]
    fn backdrop<S: Simd>(&mut self, block: Block<S>, origin: Vec2, lanes: u8) -> Colours<S> {
        let block = Block { x: block.x + origin.x, y: block.y + origin.y };
        self.backdrop.colours(self.lighting, block, lanes, &mut self.pages)
    }

    /// Fades a block's premultiplied colours, and writes them as sRGB with straight opacity.
    #[inline(always)]
    fn store<S: Simd>(&mut self, [column, row]: [usize; 2], Colours { rgb, alpha }: Colours<S>) {
        let (kept, faded) = if alpha.simd_eq(1.0).all_true() {
            (rgb.to_srgb() * Vec3::splat(1.0 - self.fade), alpha)
        } else {
            let faded = alpha + (-alpha + 1.0) * self.fade;
            let straight = (rgb * alpha.max(1e-9).recip()).to_srgb();
            (straight * (alpha * (1.0 - self.fade) / faded.max(1e-9)), faded)
        };
        let packed =
            byte(kept.x) | (byte(kept.y) << 8) | (byte(kept.z) << 16) | (byte(faded) << 24);
        let packed: [u32; 8] = packed.into();
        for (line, packed) in packed.chunks_exact(BLOCK_WIDTH).enumerate() {
            self.pixels[row * BLOCK_HEIGHT + line][column * BLOCK_WIDTH..][..BLOCK_WIDTH]
                .copy_from_slice(packed);
        }
    }
}

/// A function of its own, so that it is compiled once for each instruction set.
#[inline(never)]
fn shade<S: Simd>(
    surface: &Surface,
    lighting: &Lighting,
    block: Block<S>,
    lanes: u8,
    pages: &mut PageCache,
) -> Colours<S> {
    block.x.token().vectorize(
        #[inline(always)]
        || surface.colours(lighting, block, lanes, pages),
    )
}

impl<'a> Surfaces<'a> {
    #[inline(always)]
    fn get(&mut self, bin: &Bin<'a>, id: usize) -> &Surface<'a> {
        if self.places[id] == NOTHING {
            self.places[id] = self.made.len() as u32;
            let triangle = bin.triangles[id];
            self.made.push(Surface::new(triangle, &Edges::new(triangle, &bin.window)));
        }
        &self.made[self.places[id] as usize]
    }
}

#[inline(always)]
fn add<S: Simd>(to: Colours<S>, more: Colours<S>, share: f32x8<S>) -> Colours<S> {
    Colours { rgb: to.rgb + more.rgb * share, alpha: to.alpha + more.alpha * share }
}

#[inline(always)]
fn select<S: Simd>(lanes: mask32x8<S>, new: Colours<S>, old: Colours<S>) -> Colours<S> {
    let (x, y) = (lanes.select(new.rgb.x, old.rgb.x), lanes.select(new.rgb.y, old.rgb.y));
    let rgb = Vec3s { x, y, z: lanes.select(new.rgb.z, old.rgb.z) };
    Colours { rgb, alpha: lanes.select(new.alpha, old.alpha) }
}

#[inline(always)]
fn byte<S: Simd>(value: f32x8<S>) -> u32x8<S> {
    (saturate(value) * 255.0 + 0.5).to_int::<i32x8<S>>().bitcast()
}
