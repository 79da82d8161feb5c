//! Going part of the way between eight pairs of values: lerp, and slerp without trigonometry.
//!
//! Slerp weights its ends by `sin(tθ) / sin θ`. With `e = 1 − cos θ` that is the power series
//! `Σ cₙ eⁿ`, where `c₀ = t` and `cₙ = cₙ₋₁ (n² − t²) / (n (2n + 1))`.

use fearless_simd::{f32x4, f32x8, prelude::*};

/// The components of eight values.
pub(crate) type Rows<S, const N: usize> = [f32x8<S>; N];

/// The largest `e` (a turn of 28°) at which three terms are within 1e-6.
pub(crate) const NEAR: f32 = 0.03;

/// A share of the way between values of `N` components, worked out once for many of them.
pub(crate) trait Interpolate<S: Simd, const N: usize> {
    fn new(simd: S, share: f32) -> Self;

    /// With a share for each lane. Equal shares give the bits that [`new`](Self::new) does.
    fn by_lane(shares: f32x8<S>) -> Self;

    fn between(&self, a: Rows<S, N>, b: Rows<S, N>) -> Rows<S, N>;
}

/// For positions and scales.
pub(crate) struct Linear<S: Simd>(f32x8<S>);

impl<S: Simd> Interpolate<S, 3> for Linear<S> {
    #[inline(always)]
    fn new(simd: S, share: f32) -> Self {
        Self(f32x8::splat(simd, share))
    }

    #[inline(always)]
    fn by_lane(shares: f32x8<S>) -> Self {
        Self(shares)
    }

    #[inline(always)]
    fn between(&self, mut a: Rows<S, 3>, b: Rows<S, 3>) -> Rows<S, 3> {
        for i in 0..3 {
            a[i] = a[i] + (b[i] - a[i]) * self.0;
        }
        a
    }
}

/// For unit quaternions that are on the same side and within [`NEAR`]. It is exact at a share of 0.
pub(crate) struct Near<S: Simd>(Series<S, 3>);

impl<S: Simd> Interpolate<S, 4> for Near<S> {
    #[inline(always)]
    fn new(simd: S, share: f32) -> Self {
        Self(Series::new(simd, 1.0 - share, share))
    }

    #[inline(always)]
    fn by_lane(shares: f32x8<S>) -> Self {
        Self(Series::by_lane(f32x8::splat(shares.token(), 1.0) - shares, shares))
    }

    #[inline(always)]
    fn between(&self, a: Rows<S, 4>, b: Rows<S, 4>) -> Rows<S, 4> {
        let [of_a, of_b] = self.0.sums(f32x8::splat(a[0].token(), 1.0) - dot(a, b));
        combine(a, of_a, b, of_b)
    }
}

/// For any unit quaternions, by the shortest arc, within 1e-5 radians.
///
/// The series converges slowly near a half turn, so it is taken for half the angle:
/// `sin(tθ) / sin θ = (sin(2t φ) / sin φ) / (2 cos φ)` with `φ = θ / 2`.
pub(crate) struct Far<S: Simd>(Series<S, 6>);

impl<S: Simd> Interpolate<S, 4> for Far<S> {
    #[inline(always)]
    fn new(simd: S, share: f32) -> Self {
        Self(Series::new(simd, 2.0 - (share + share), share + share))
    }

    #[inline(always)]
    fn by_lane(shares: f32x8<S>) -> Self {
        let twice = shares + shares;
        Self(Series::by_lane(f32x8::splat(shares.token(), 2.0) - twice, twice))
    }

    #[inline(always)]
    fn between(&self, a: Rows<S, 4>, b: Rows<S, 4>) -> Rows<S, 4> {
        let cosine = dot(a, b);
        let half = f32x8::splat(cosine.token(), 0.5);
        let half_cosine = (half + half * cosine.abs()).sqrt();
        let ([of_a, of_b], scale) = (self.0.sums(half + half - half_cosine), half / half_cosine);
        combine(a, of_a * scale, b, of_b * scale.copysign(cosine))
    }
}

/// The first `N` terms of the series, for the weight of each end.
struct Series<S: Simd, const N: usize>([Rows<S, N>; 2]);

impl<S: Simd, const N: usize> Series<S, N> {
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "a host without LTO would not unroll a zip")]
    fn new(simd: S, of_a: f32, of_b: f32) -> Self {
        let t = f32x4::simd_from(simd, [of_a, of_b, of_a, of_b]);
        let (mut series, mut term) = ([[f32x8::splat(simd, 0.0); N]; 2], t);
        for n in 0..N {
            if n > 0 {
                term *= (f32x4::splat(simd, (n * n) as f32) - t * t) * inverse_factor(n);
            }
            (series[0][n], series[1][n]) =
                (f32x8::splat(simd, term[0]), f32x8::splat(simd, term[1]));
        }
        Self(series)
    }

    #[inline(always)]
    fn by_lane(of_a: f32x8<S>, of_b: f32x8<S>) -> Self {
        let mut series = [[of_a; N], [of_b; N]];
        for terms in &mut series {
            let t = terms[0];
            for n in 1..N {
                let factor = (f32x8::splat(t.token(), (n * n) as f32) - t * t) * inverse_factor(n);
                terms[n] = terms[n - 1] * factor;
            }
        }
        Self(series)
    }

    #[inline(always)]
    fn sums(&self, e: f32x8<S>) -> Rows<S, 2> {
        let [a, b] = &self.0;
        let mut sums = [a[N - 1], b[N - 1]];
        for n in (0..N - 1).rev() {
            sums = [sums[0] * e + a[n], sums[1] * e + b[n]];
        }
        sums
    }
}

#[inline(always)]
fn inverse_factor(n: usize) -> f32 {
    1.0 / (n * (2 * n + 1)) as f32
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
