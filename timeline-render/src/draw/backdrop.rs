//! The sky and the ground, worked out along each pixel's line of sight.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3, vec3};

use super::lighting::Lighting;
use super::shadow::PageCache;
use crate::Picture;
use crate::simd::{Block, Colours, Vec3s, saturate};

const ZENITH: Vec3 = vec3(0.16, 0.40, 0.82);
const HORIZON: Vec3 = vec3(0.80, 0.82, 0.84);
/// What is seen below the horizon where there is no ground.
const DEPTHS: Vec3 = vec3(0.16, 0.18, 0.22);
const GROUND: Vec3 = vec3(0.56, 0.50, 0.41);
/// How much the ground's squares differ from their mean.
const CHECKS: f32 = 0.06;
/// A factor on the sky's colours at night.
const NIGHT: Vec3 = vec3(0.05, 0.06, 0.11);

pub(super) struct Backdrop {
    is_shown: bool,
    has_ground: bool,
    eye: Vec3,
    /// For X, Y and Z, the line of sight as a plane over the pixels.
    sight: [Vec3; 3],
    /// The side of the ground's squares.
    square: f32,
    /// The distance at which half of the ground's colour is lost in haze.
    haze: f32,
    tint: Vec3,
}

impl Backdrop {
    pub fn new(picture: &Picture, [width, height]: [usize; 2], lighting: &Lighting) -> Self {
        let (view, choice) = (&picture.viewpoint, picture.style.backdrop);
        let ([right, up, back], pixel) = (view.axes(), 2.0 * view.spread() / height as f32);
        let corner = (up * height as f32 - right * width as f32) * pixel / 2.0 - back;
        let size = picture.unit.max(view.position.y / 3.0);
        Self {
            is_shown: choice != crate::Backdrop::None,
            has_ground: view.position.y > 0.0
                && (choice == crate::Backdrop::Ground || !picture.has_floor),
            eye: view.position,
            sight: [0, 1, 2].map(|axis| vec3(right[axis] * pixel, -up[axis] * pixel, corner[axis])),
            square: picture.unit,
            haze: 45.0 * size,
            tint: if lighting.is_on && lighting.is_night { NIGHT } else { Vec3::ONE },
        }
    }

    /// `block` is in the picture's pixels. Only `lanes` need be right.
    #[inline(always)]
    pub fn colours<S: Simd>(
        &self,
        lighting: &Lighting,
        block: Block<S>,
        lanes: u8,
        pages: &mut PageCache,
    ) -> Colours<S> {
        let simd = block.x.token();
        if !self.is_shown {
            return Colours { rgb: Vec3s::splat(simd, Vec3::ZERO), alpha: f32x8::splat(simd, 0.0) };
        }
        let [x, y, z] = self.sight;
        let sight = Vec3s { x: block.on(x), y: block.on(y), z: block.on(z) };
        let length = sight.dot(sight).sqrt();
        let (horizon, rise) = (Vec3s::splat(simd, HORIZON * self.tint), sight.y / length);
        let (mut rgb, below) = (horizon, rise.simd_lt(0.0).to_bitmask() as u8);
        if below != u8::MAX {
            let height = rise.max(0.0);
            rgb = rgb + Vec3s::scaled((ZENITH - HORIZON) * self.tint, height / (height + 0.16));
        }
        if lanes & below != 0 && self.has_ground {
            let steepness = (-sight.y).max(1e-6).recip();
            let reach = steepness * self.eye.y;
            let position = Vec3s { y: f32x8::splat(simd, 0.0), ..sight * reach + self.eye };
            // How far a pixel reaches over the ground, by the quotient rule.
            let slope = sight * steepness;
            let across = (slope.x * y.x + x.x).abs() + (slope.x * y.y + x.y).abs();
            let along = (slope.z * y.x + z.x).abs() + (slope.z * y.y + z.y).abs();
            let check =
                self.stripes(position.x, across * reach) * self.stripes(position.z, along * reach);
            let mut ground = Vec3s::scaled(GROUND, check * CHECKS + 1.0);
            if lighting.is_on {
                ground = lighting.shade_ground(position, ground, lanes & below, pages);
            }
            let far = reach * length * self.haze.recip();
            rgb = rgb + (ground - horizon) * (far * far + 1.0).recip();
        } else if below != 0 {
            let depth = (-rise).max(0.0);
            rgb = rgb + Vec3s::scaled((DEPTHS - HORIZON) * self.tint, depth / (depth + 0.1));
        }
        Colours { rgb, alpha: f32x8::splat(simd, 1.0) }
    }

    /// 1 and −1 in alternate squares, averaged over a pixel that is `width` wide.
    #[inline(always)]
    fn stripes<S: Simd>(&self, at: f32x8<S>, width: f32x8<S>) -> f32x8<S> {
        let (pairs, width) = (at * (0.5 / self.square) + 0.25, width * self.square.recip() + 1e-6);
        let from_edge = (pairs - pairs.floor() - 0.5).abs() * 2.0 - 0.5;
        (saturate(from_edge / width + 0.5) * 2.0 - 1.0) * saturate(-width + 1.0)
    }
}
