//! Arithmetic on a block of 4×2 pixels at once.
//!
//! Only lane-wise addition, subtraction, multiplication, division, square roots and comparisons are
//! used, which every instruction set rounds alike. Everything here is inlined, so that it is compiled
//! for the instructions of its caller. The hottest loops count with indices, since a `zip` may be left as a call.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

pub(crate) const BLOCK_WIDTH: usize = 4;
pub(crate) const BLOCK_HEIGHT: usize = 2;

/// The centres of a block's pixels.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn at(simd: S, column: usize, row: usize) -> Self {
        let x = f32x8::simd_from(simd, [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5]);
        let y = f32x8::simd_from(simd, [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5]);
        Self {
            x: x + (column * BLOCK_WIDTH) as i32 as f32,
            y: y + (row * BLOCK_HEIGHT) as i32 as f32,
        }
    }

    /// The value of `plane.x * x + plane.y * y + plane.z` at each pixel.
    #[inline(always)]
    pub fn on(self, plane: Vec3) -> f32x8<S> {
        self.x * plane.x + (self.y * plane.y + plane.z)
    }
}

/// A point, a direction or a colour for each pixel.
#[derive(Clone, Copy)]
pub(crate) struct Vec3s<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3s<S> {
    #[inline(always)]
    pub fn splat(simd: S, it: Vec3) -> Self {
        Self {
            x: f32x8::splat(simd, it.x),
            y: f32x8::splat(simd, it.y),
            z: f32x8::splat(simd, it.z),
        }
    }

    /// `it`, times each pixel's factor.
    #[inline(always)]
    pub fn scaled(it: Vec3, factor: f32x8<S>) -> Self {
        Self { x: factor * it.x, y: factor * it.y, z: factor * it.z }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn along(self, it: Vec3) -> f32x8<S> {
        self.x * it.x + self.y * it.y + self.z * it.z
    }

    /// The sum of three vectors, weighted by `x`, `y` and `z`.
    #[inline(always)]
    pub fn weigh(self, [a, b, c]: &[Vec3; 3]) -> Self {
        Self::scaled(*a, self.x) + Self::scaled(*b, self.y) + Self::scaled(*c, self.z)
    }

    /// Zero stays zero.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (self.dot(self) + 1e-30).sqrt().recip()
    }

    #[inline(always)]
    pub fn mix(self, other: Self, amount: f32x8<S>) -> Self {
        self + (other - self) * amount
    }

    #[inline(always)]
    pub fn to_linear(self) -> Self {
        Self { x: to_linear(self.x), y: to_linear(self.y), z: to_linear(self.z) }
    }

    #[inline(always)]
    pub fn to_srgb(self) -> Self {
        Self { x: to_srgb(self.x), y: to_srgb(self.y), z: to_srgb(self.z) }
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $sign:tt),*) => {$(
        impl<S: Simd> $name for Vec3s<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { x: self.x $sign other.x, y: self.y $sign other.y, z: self.z $sign other.z }
            }
        }

        impl<S: Simd> $name<Vec3> for Vec3s<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Vec3) -> Self {
                Self { x: self.x $sign other.x, y: self.y $sign other.y, z: self.z $sign other.z }
            }
        }

        impl<S: Simd> $name<f32x8<S>> for Vec3s<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32x8<S>) -> Self {
                Self { x: self.x $sign other, y: self.y $sign other, z: self.z $sign other }
            }
        }
    )*};
}

operators!(Add add +, Sub sub -, Mul mul *);

/// A linear colour, and its opacity from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Colours<S: Simd> {
    pub rgb: Vec3s<S>,
    pub alpha: f32x8<S>,
}

/// Held from 0 to 1. What is not a number becomes 0 on every CPU, which `max` does not promise.
#[inline(always)]
pub(crate) fn saturate<S: Simd>(it: f32x8<S>) -> f32x8<S> {
    it.simd_gt(0.0).select(it, f32x8::splat(it.token(), 0.0)).min(1.0)
}

/// The curve is a least-squares fit, within 0.02 of an 8-bit step.
#[inline(always)]
fn to_linear<S: Simd>(it: f32x8<S>) -> f32x8<S> {
    let curve = ((it * -0.076_313_32 + 0.289_105_8) * it - 0.502_384_9) * it + 0.751_553_2;
    let curve = ((curve * it + 0.503_121_3) * it + 0.033_984_642) * it + 0.000_888_425_1;
    it.simd_le(0.04045).select(it * (1.0 / 12.92), curve)
}

/// The curve is a least-squares fit to the fourth root, within 0.03 of an 8-bit step.
#[inline(always)]
fn to_srgb<S: Simd>(it: f32x8<S>) -> f32x8<S> {
    let it = saturate(it);
    let root = it.sqrt().sqrt();
    let curve = ((root * 0.077_556_886 - 0.324_827_88) * root + 1.112_047_7) * root + 0.200_506_66;
    it.simd_le(0.003_130_8).select(it * 12.92, curve * root - 0.065_228_72)
}

/// One sRGB value from 0 to 1, as linear light.
pub(crate) fn linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) }
}
