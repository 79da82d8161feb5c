//! Images with their mipmaps, and trilinear sampling.

use std::sync::LazyLock;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec2;
use timeline_model::appearance::{Bitmap, Map, Wrap};

use crate::simd::{self, Colours, Vec3s, saturate};

#[derive(Debug)]
pub(crate) struct Texture {
    /// The image, and then each half the size of the one before, down to one pixel.
    levels: Vec<Bitmap>,
    is_srgb: bool,
}

/// The linear light of each sRGB value in 14 bits, and the nearest sRGB value to each of those.
static SRGB: LazyLock<([u16; 256], Vec<u8>)> = LazyLock::new(|| {
    let light = |value: f32| simd::linear(value / 255.0) * 16383.0;
    let halfway: Vec<f32> = (0..255_u8).map(|value| light(f32::from(value) + 0.5)).collect();
    let nearest = |linear: u16| halfway.partition_point(|&it| it < f32::from(linear)) as u8;
    (
        std::array::from_fn(|value| (light(value as f32) + 0.5) as u16),
        (0..16384).map(nearest).collect(),
    )
});

impl Texture {
    pub fn new(bitmap: Bitmap, is_srgb: bool) -> Self {
        let smaller = |it: &Bitmap| (it.pixels.len() > 1).then(|| halve(it, is_srgb));
        Self { levels: std::iter::successors(Some(bitmap), smaller).collect(), is_srgb }
    }

    pub fn is_of(&self, bitmap: &Bitmap, is_srgb: bool) -> bool {
        self.is_srgb == is_srgb && self.levels[0] == *bitmap
    }

    /// The linear values at some coordinates, which change by `steps` from one pixel to the next
    /// across and down.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        map: &Map,
        [u, v]: [f32x8<S>; 2],
        steps: [Vec2; 2],
    ) -> Colours<S> {
        let simd = u.token();
        let size = Vec2::new(self.levels[0].width as f32, self.levels[0].height as f32);
        let spread = (steps[0] * size).length_squared().max((steps[1] * size).length_squared());
        // The bits of a float are close to its logarithm. This is the level, in 256ths.
        let level = (spread.max(1.0).to_bits() - 1_f32.to_bits()) >> 16;
        let level = level.min((self.levels.len() as u32 - 1) << 8);
        let (first, share) = (level as usize >> 8, level & 255);
        let at = [wrap(u, map.wrap[0]), wrap(v, map.wrap[1])];
        let mut texels = u32x8::splat(simd, 0);
        for step in 0..1 + usize::from(share > 0) {
            let more =
                bilinear(&self.levels[first + step], map, at, map.is_pixelated && level == 0);
            texels = if step == 0 { more } else { mix(texels, more, u32x8::splat(simd, share)) };
        }
        let rgb = Vec3s { x: byte(texels, 0), y: byte(texels, 8), z: byte(texels, 16) };
        Colours { rgb: if self.is_srgb { rgb.to_linear() } else { rgb }, alpha: byte(texels, 24) }
    }
}

fn halve(from: &Bitmap, is_srgb: bool) -> Bitmap {
    let (to_linear, to_srgb) = &*SRGB;
    let (width, height) = ((from.width / 2).max(1), (from.height / 2).max(1));
    let mut pixels = Vec::with_capacity(width * height);
    // With an odd size, the pairs are spread over the whole of it.
    let pair = |at: usize, count: usize, of: usize| {
        let first = at * of / count;
        [first, (first + 1).min(of - 1)]
    };
    let columns: Vec<_> = (0..width).map(|x| pair(x, width, from.width)).collect();
    for y in 0..height {
        let [above, below] = pair(y, height, from.height).map(|y| &from.pixels[y * from.width..]);
        pixels.extend(columns.iter().map(|&[left, right]| {
            let four = [above[left], above[right], below[left], below[right]];
            std::array::from_fn(|channel| {
                let values = four.iter().map(|pixel| usize::from(pixel[channel]));
                if is_srgb && channel < 3 {
                    to_srgb[values.map(|it| usize::from(to_linear[it])).sum::<usize>() / 4]
                } else {
                    ((values.sum::<usize>() + 2) / 4) as u8
                }
            })
        }));
    }
    Bitmap { width, height, pixels }
}

/// Brings a coordinate into the image, from 0 to 1.
#[inline(always)]
fn wrap<S: Simd>(at: f32x8<S>, wrap: Wrap) -> f32x8<S> {
    saturate(match wrap {
        Wrap::Repeat => at - at.floor(),
        Wrap::Mirror => (at - (at * 0.5 + 0.5).floor() * 2.0).abs(),
        Wrap::Clamp => at,
    })
}

/// The texels on either side of a coordinate along one axis, and the second's share in 256ths.
#[inline(always)]
fn neighbours<S: Simd>(at: f32x8<S>, count: usize, wrap: Wrap, is_sharp: bool) -> [u32x8<S>; 3] {
    let (simd, last) = (at.token(), count as i32 - 1);
    let fixed = (at * (count * 256) as f32).to_int::<i32x8<S>>();
    let fixed = if is_sharp { fixed.min(last << 8) & !255 } else { fixed - 128 };
    let (first, second) = (fixed >> 8, (fixed >> 8) + 1);
    let (before, after) = if wrap == Wrap::Repeat { (last, 0) } else { (0, last) };
    [
        first.simd_lt(0).select(i32x8::splat(simd, before), first).bitcast(),
        second.simd_gt(last).select(i32x8::splat(simd, after), second).bitcast(),
        (fixed & 255).bitcast(),
    ]
}

#[inline(always)]
fn bilinear<S: Simd>(
    bitmap: &Bitmap,
    map: &Map,
    [u, v]: [f32x8<S>; 2],
    is_sharp: bool,
) -> u32x8<S> {
    let [left, right, across] = neighbours(u, bitmap.width, map.wrap[0], is_sharp);
    let [top, bottom, down] = neighbours(v, bitmap.height, map.wrap[1], is_sharp);
    let (top, bottom, all) =
        (top * bitmap.width as u32, bottom * bitmap.width as u32, &bitmap.pixels);
    let above = mix(gather(all, top + left), gather(all, top + right), across);
    mix(above, mix(gather(all, bottom + left), gather(all, bottom + right), across), down)
}

#[inline(always)]
fn gather<S: Simd>(pixels: &[[u8; 4]], places: u32x8<S>) -> u32x8<S> {
    let mut texels: [u32; 8] = places.into();
    for texel in &mut texels {
        *texel = u32::from_le_bytes(pixels[*texel as usize]);
    }
    u32x8::simd_from(places.token(), texels)
}

/// Blends packed texels, two channels to each multiplication. `share` is in 256ths.
#[inline(always)]
fn mix<S: Simd>(from: u32x8<S>, to: u32x8<S>, share: u32x8<S>) -> u32x8<S> {
    const EVEN: u32 = 0x00FF_00FF;
    const HALF: u32 = 0x0080_0080;
    let rest = u32x8::splat(share.token(), 256) - share;
    let even = (from & EVEN) * rest + (to & EVEN) * share + HALF;
    let odd = ((from >> 8) & EVEN) * rest + ((to >> 8) & EVEN) * share + HALF;
    ((even >> 8) & EVEN) | (odd & !EVEN)
}

#[inline(always)]
fn byte<S: Simd>(texels: u32x8<S>, shift: u32) -> f32x8<S> {
    ((texels >> shift) & 255).bitcast::<i32x8<S>>().to_float::<f32x8<S>>() * (1.0 / 255.0)
}
