//! Slerp for eight pairs of quaternions, without trigonometry.
//!
//! Slerp weights its ends by `sin(tθ) / sin θ`. With `e = 1 − cos θ` that is the power series
//! `Σ cₙ eⁿ`, where `c₀ = t` and `cₙ = cₙ₋₁ (n² − t²) / (n (2n + 1))`.

use fearless_simd::{f32x8, prelude::*};

pub(crate) type Quats<S> = [f32x8<S>; 4];

/// The largest `e` (a turn of 28°) at which three terms are within 1e-6.
pub(crate) const NEAR: f32 = 0.03;

/// For quaternions on the same side, no further apart than [`NEAR`]. Exact at a share of 0.
pub(crate) struct NearArc<S: Simd> {
    of_a: [f32x8<S>; 3],
    of_b: [f32x8<S>; 3],
}

impl<S: Simd> NearArc<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, share: f32) -> Self {
        Self {
            of_a: series(f32x8::splat(simd, 1.0 - share)),
            of_b: series(f32x8::splat(simd, share)),
        }
    }

    #[inline(always)]
    pub(crate) fn between(&self, a: Quats<S>, b: Quats<S>) -> Quats<S> {
        let e = f32x8::splat(a[0].token(), 1.0) - dot(a, b);
        combine(a, sum(&self.of_a, e), b, sum(&self.of_b, e))
    }
}

/// For any two unit quaternions, by the shortest arc, within 1e-5 radians.
///
/// The series converges slowly near a half turn, so it is taken for half the angle:
/// `sin(tθ) / sin θ = (sin(2t φ) / sin φ) / (2 cos φ)` with `φ = θ / 2`.
pub(crate) struct FarArc<S: Simd> {
    of_a: [f32x8<S>; 6],
    of_b: [f32x8<S>; 6],
}

impl<S: Simd> FarArc<S> {
    #[inline(always)]
    pub(crate) fn new(share: f32x8<S>) -> Self {
        let twice = share + share;
        Self { of_a: series(f32x8::splat(share.token(), 2.0) - twice), of_b: series(twice) }
    }

    #[inline(always)]
    pub(crate) fn between(&self, a: Quats<S>, b: Quats<S>) -> Quats<S> {
        let cosine = dot(a, b);
        let half = f32x8::splat(cosine.token(), 0.5);
        let half_cosine = (half + half * cosine.abs()).sqrt();
        let (e, scale) = (half + half - half_cosine, half / half_cosine);
        combine(a, sum(&self.of_a, e) * scale, b, sum(&self.of_b, e) * scale.copysign(cosine))
    }
}

#[inline(always)]
fn series<S: Simd, const N: usize>(t: f32x8<S>) -> [f32x8<S>; N] {
    let mut terms = [t; N];
    for n in 1..N {
        let factor =
            (f32x8::splat(t.token(), (n * n) as f32) - t * t) * (1.0 / (n * (2 * n + 1)) as f32);
        terms[n] = terms[n - 1] * factor;
    }
    terms
}

#[inline(always)]
fn sum<S: Simd, const N: usize>(terms: &[f32x8<S>; N], e: f32x8<S>) -> f32x8<S> {
    let mut total = terms[N - 1];
    for n in (0..N - 1).rev() {
        total = total * e + terms[n];
    }
    total
}

#[inline(always)]
fn dot<S: Simd>(a: Quats<S>, b: Quats<S>) -> f32x8<S> {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

#[inline(always)]
fn combine<S: Simd>(a: Quats<S>, of_a: f32x8<S>, b: Quats<S>, of_b: f32x8<S>) -> Quats<S> {
    [
        a[0] * of_a + b[0] * of_b,
        a[1] * of_a + b[1] * of_b,
        a[2] * of_a + b[2] * of_b,
        a[3] * of_a + b[3] * of_b,
    ]
}
