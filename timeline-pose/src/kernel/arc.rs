//! Going part of the way between eight pairs of values: lerp, and slerp without trigonometry.
//!
//! Slerp weights its ends by `sin(tθ) / sin θ`. With `e = 1 − cos θ` that is the power series
//! `Σ cₙ eⁿ`, where `c₀ = t` and `cₙ = cₙ₋₁ (n² − t²) / (n (2n + 1))`.

use fearless_simd::{f32x4, f32x8, prelude::*};

/// The components of eight values.
pub(crate) type Rows<S, const N: usize> = [f32x8<S>; N];

/// The largest `e` (a turn of 28°) at which three terms are within 1e-6.
pub(crate) const NEAR: f32 = 0.03;

const NEAR_TERMS: usize = 3;
const FAR_TERMS: usize = 6;

/// A share `t` of the way that is the same for all lanes, with its series worked out once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Share {
    /// Each term for `1 − t`, `t`, `2 − 2t` and `2t`.
    terms: [[f32; 4]; FAR_TERMS],
}

impl Share {
    /// Without its series. That serves for a share of 1, at which nothing is interpolated.
    #[inline(always)]
    pub(crate) fn plain(share: f32) -> Self {
        let mut plain = Self::default();
        plain.terms[0][1] = share;
        plain
    }

    /// Works out the series.
    #[inline(always)]
    pub(crate) fn expand<S: Simd>(&mut self, simd: S) {
        let (share, twice) = (self.get(), self.get() + self.get());
        let t = f32x4::simd_from(simd, [1.0 - share, share, 2.0 - twice, twice]);
        let mut term = t;
        self.terms[0] = term.into();
        for n in 1..FAR_TERMS {
            term = term * ((f32x4::splat(simd, (n * n) as f32) - t * t) * inverse_factor(n));
            self.terms[n] = term.into();
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> f32 {
        self.terms[0][1]
    }

    #[inline(always)]
    fn series<S: Simd, const N: usize>(&self, simd: S, lane: usize) -> Rows<S, N> {
        let mut series = [f32x8::splat(simd, 0.0); N];
        for (term, lanes) in series.iter_mut().zip(&self.terms) {
            *term = f32x8::splat(simd, lanes[lane]);
        }
        series
    }
}

/// How values of `N` components are interpolated.
pub(crate) trait Space<const N: usize> {
    /// Between any two values.
    fn between<S: Simd>(a: Rows<S, N>, b: Rows<S, N>, share: &Share) -> Rows<S, N>;

    /// Between neighbouring keys, which for rotations are on the same side and within [`NEAR`].
    /// It is exact at a share of 0.
    fn between_near<S: Simd>(a: Rows<S, N>, b: Rows<S, N>, share: &Share) -> Rows<S, N>;

    /// With a share for each lane. Equal shares give the bits that [`between`](Self::between) does.
    fn between_by_lane<S: Simd>(a: Rows<S, N>, b: Rows<S, N>, shares: f32x8<S>) -> Rows<S, N>;
}

/// Positions, scales and plain numbers.
pub(crate) struct Linear;

impl<const N: usize> Space<N> for Linear {
    #[inline(always)]
    fn between<S: Simd>(a: Rows<S, N>, b: Rows<S, N>, share: &Share) -> Rows<S, N> {
        Self::between_by_lane(a, b, f32x8::splat(a[0].token(), share.get()))
    }

    #[inline(always)]
    fn between_near<S: Simd>(a: Rows<S, N>, b: Rows<S, N>, share: &Share) -> Rows<S, N> {
        Self::between(a, b, share)
    }

    #[inline(always)]
    fn between_by_lane<S: Simd>(mut a: Rows<S, N>, b: Rows<S, N>, shares: f32x8<S>) -> Rows<S, N> {
        for i in 0..N {
            a[i] = a[i] + (b[i] - a[i]) * shares;
        }
        a
    }
}

/// Unit quaternions, by the shortest arc, within 1e-5 radians.
pub(crate) struct Spherical;

impl Space<4> for Spherical {
    #[inline(always)]
    fn between<S: Simd>(a: Rows<S, 4>, b: Rows<S, 4>, share: &Share) -> Rows<S, 4> {
        let simd = a[0].token();
        far_arc(a, &share.series(simd, 2), b, &share.series(simd, 3))
    }

    #[inline(always)]
    fn between_near<S: Simd>(a: Rows<S, 4>, b: Rows<S, 4>, share: &Share) -> Rows<S, 4> {
        let simd = a[0].token();
        let e = f32x8::splat(simd, 1.0) - dot(a, b);
        let of_a = sum::<S, NEAR_TERMS>(&share.series(simd, 0), e);
        combine(a, of_a, b, sum::<S, NEAR_TERMS>(&share.series(simd, 1), e))
    }

    #[inline(always)]
    fn between_by_lane<S: Simd>(a: Rows<S, 4>, b: Rows<S, 4>, shares: f32x8<S>) -> Rows<S, 4> {
        let twice = shares + shares;
        far_arc(a, &series(f32x8::splat(shares.token(), 2.0) - twice), b, &series(twice))
    }
}

/// The series converges slowly near a half turn, so it is taken for half the angle:
/// `sin(tθ) / sin θ = (sin(2t φ) / sin φ) / (2 cos φ)` with `φ = θ / 2`.
#[inline(always)]
fn far_arc<S: Simd>(
    a: Rows<S, 4>,
    of_a: &Rows<S, FAR_TERMS>,
    b: Rows<S, 4>,
    of_b: &Rows<S, FAR_TERMS>,
) -> Rows<S, 4> {
    let cosine = dot(a, b);
    let half = f32x8::splat(cosine.token(), 0.5);
    let half_cosine = (half + half * cosine.abs()).sqrt();
    let (e, scale) = (half + half - half_cosine, half / half_cosine);
    combine(a, sum(of_a, e) * scale, b, sum(of_b, e) * scale.copysign(cosine))
}

#[inline(always)]
fn inverse_factor(n: usize) -> f32 {
    1.0 / (n * (2 * n + 1)) as f32
}

#[inline(always)]
fn series<S: Simd>(t: f32x8<S>) -> Rows<S, FAR_TERMS> {
    let mut terms = [t; FAR_TERMS];
    for n in 1..FAR_TERMS {
        let factor = (f32x8::splat(t.token(), (n * n) as f32) - t * t) * inverse_factor(n);
        terms[n] = terms[n - 1] * factor;
    }
    terms
}

#[inline(always)]
fn sum<S: Simd, const N: usize>(terms: &Rows<S, N>, e: f32x8<S>) -> f32x8<S> {
    let mut total = terms[N - 1];
    for n in (0..N - 1).rev() {
        total = total * e + terms[n];
    }
    total
}

#[inline(always)]
fn dot<S: Simd>(a: Rows<S, 4>, b: Rows<S, 4>) -> f32x8<S> {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

#[inline(always)]
fn combine<S: Simd>(a: Rows<S, 4>, of_a: f32x8<S>, b: Rows<S, 4>, of_b: f32x8<S>) -> Rows<S, 4> {
    [
        a[0] * of_a + b[0] * of_b,
        a[1] * of_a + b[1] * of_b,
        a[2] * of_a + b[2] * of_b,
        a[3] * of_a + b[3] * of_b,
    ]
}
