//! Going part of the way between many pairs of values: lerp, and slerp without trigonometry.
//!
//! Slerp weights its ends by `sin(tθ) / sin θ`. With `e = 1 − cos θ` that is the power series
//! `Σ cₙ eⁿ`, where `c₀ = t` and `cₙ = cₙ₋₁ (n² − t²) / (n (2n + 1))`.

use fearless_simd::{f32x4, f32x8, f32x16, prelude::*};

use crate::Lanes;

/// The components of eight values.
pub(crate) type Rows<S, const N: usize> = [f32x8<S>; N];

/// The largest `e` (a turn of 28°) at which three terms are within 1e-6.
pub(crate) const NEAR: f32 = 0.03;

/// Eight or sixteen numbers.
pub(crate) trait Vector<S: Simd>: SimdFloat<S, Element = f32> {}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Vector<S> for V {}

/// A way to go between values of `N` components.
pub(crate) trait Interpolate<const N: usize> {
    /// What is worked out from a share of the way, once for many values.
    type Terms<V>;

    fn terms<S: Simd, V: Vector<S>>(simd: S, share: f32) -> Self::Terms<V>;

    /// With a share for each lane. Equal shares give the bits that [`terms`](Self::terms) does.
    fn terms_by_lane<S: Simd>(shares: f32x8<S>) -> Self::Terms<f32x8<S>>;

    fn between<S: Simd, V: Vector<S>>(terms: &Self::Terms<V>, a: [V; N], b: [V; N]) -> [V; N];
}

/// For each job, goes a share of the way between the `ends` that it has, and `put`s the result.
///
/// A slerp is one long chain of operations, and a processor can keep only two or three such chains
/// going. So where a vector has sixteen lanes, two jobs share one chain.
#[inline(always)]
pub(crate) fn interpolate_each<S: Simd, I: Interpolate<N>, const N: usize, Job>(
    (simd, share): (S, f32),
    mut jobs: impl Iterator<Item = Job>,
    ends: impl Fn(&Job) -> [Rows<S, N>; 2],
    mut put: impl FnMut(Job, Rows<S, N>),
) {
    if N < 4 || size_of::<S::f32s>() < size_of::<f32x16<S>>() {
        let terms = I::terms(simd, share);
        for job in jobs {
            let [a, b] = ends(&job);
            put(job, I::between(&terms, a, b));
        }
        return;
    }
    let terms = I::terms(simd, share);
    while let Some(job) = jobs.next() {
        let (other, low) = (jobs.next(), ends(&job));
        let high = match &other {
            Some(other) => ends(other),
            None => low,
        };
        let [low, high] = split(I::between(&terms, join(low[0], high[0]), join(low[1], high[1])));
        put(job, low);
        let Some(other) = other else { break };
        put(other, high);
    }
}

#[inline(always)]
fn join<S: Simd, const N: usize>(low: Rows<S, N>, high: Rows<S, N>) -> [f32x16<S>; N] {
    let mut joined = [low[0].combine(high[0]); N];
    for i in 1..N {
        joined[i] = low[i].combine(high[i]);
    }
    joined
}

#[inline(always)]
fn split<S: Simd, const N: usize>(joined: [f32x16<S>; N]) -> [Rows<S, N>; 2] {
    let (mut low, mut high) = ([joined[0].split().0; N], [joined[0].split().1; N]);
    for i in 1..N {
        (low[i], high[i]) = joined[i].split();
    }
    [low, high]
}

/// For positions and scales.
pub(crate) struct Linear;

impl Interpolate<3> for Linear {
    type Terms<V> = V;

    #[inline(always)]
    fn terms<S: Simd, V: Vector<S>>(simd: S, share: f32) -> V {
        V::splat(simd, share)
    }

    #[inline(always)]
    fn terms_by_lane<S: Simd>(shares: f32x8<S>) -> f32x8<S> {
        shares
    }

    #[inline(always)]
    fn between<S: Simd, V: Vector<S>>(share: &V, mut a: [V; 3], b: [V; 3]) -> [V; 3] {
        for i in 0..3 {
            a[i] = a[i] + (b[i] - a[i]) * *share;
        }
        a
    }
}

/// The positions or the scales of a whole block. Two of the three rows share one vector.
pub(crate) struct WholeRows<S: Simd>(f32x16<S>, f32x8<S>);

impl<S: Simd> WholeRows<S> {
    /// [`Linear`] between the rows that `a` and `b` begin with, to the same bits.
    #[inline(always)]
    pub(crate) fn between(simd: S, [a, b]: [&[f32]; 2], share: f32) -> Self {
        let (a16, b16) = (f32x16::from_slice(simd, &a[..16]), f32x16::from_slice(simd, &b[..16]));
        let (a8, b8) = (f32x8::from_slice(simd, &a[16..24]), f32x8::from_slice(simd, &b[16..24]));
        Self(a16 + (b16 - a16) * share, a8 + (b8 - a8) * share)
    }

    #[inline(always)]
    pub(crate) fn store(self, to: &mut [Lanes]) {
        self.0.store_slice(to[..2].as_flattened_mut());
        self.1.store_slice(&mut to[2]);
    }
}

/// For unit quaternions that are on the same side and within [`NEAR`]. It is exact at a share of 0.
pub(crate) struct Near;

impl Interpolate<4> for Near {
    type Terms<V> = Series<V, 3>;

    #[inline(always)]
    fn terms<S: Simd, V: Vector<S>>(simd: S, share: f32) -> Series<V, 3> {
        series(simd, [1.0 - share, share])
    }

    #[inline(always)]
    fn terms_by_lane<S: Simd>(shares: f32x8<S>) -> Series<f32x8<S>, 3> {
        series_by_lane([f32x8::splat(shares.token(), 1.0) - shares, shares])
    }

    #[inline(always)]
    fn between<S: Simd, V: Vector<S>>(terms: &Series<V, 3>, a: [V; 4], b: [V; 4]) -> [V; 4] {
        let (e, [p, q]) = (V::splat(a[0].token(), 1.0) - dot(a, b), terms);
        combine(a, (p[2] * e + p[1]) * e + p[0], b, (q[2] * e + q[1]) * e + q[0])
    }
}

/// For any unit quaternions, by the shortest arc, within 1e-5 radians.
///
/// The series converges slowly near a half turn, so it is taken for half the angle:
/// `sin(tθ) / sin θ = (sin(2t φ) / sin φ) / (2 cos φ)` with `φ = θ / 2`.
pub(crate) struct Far;

impl Interpolate<4> for Far {
    type Terms<V> = Series<V, 6>;

    #[inline(always)]
    fn terms<S: Simd, V: Vector<S>>(simd: S, share: f32) -> Series<V, 6> {
        series(simd, [2.0 - (share + share), share + share])
    }

    #[inline(always)]
    fn terms_by_lane<S: Simd>(shares: f32x8<S>) -> Series<f32x8<S>, 6> {
        let twice = shares + shares;
        series_by_lane([f32x8::splat(shares.token(), 2.0) - twice, twice])
    }

    #[inline(always)]
    fn between<S: Simd, V: Vector<S>>(terms: &Series<V, 6>, a: [V; 4], b: [V; 4]) -> [V; 4] {
        let cosine = dot(a, b);
        let (half, [p, q]) = (V::splat(cosine.token(), 0.5), terms);
        let half_cosine = (half + half * cosine.abs()).sqrt();
        let (e, scale) = (half + half - half_cosine, half / half_cosine);
        // Summing the terms in pairs makes for a shorter wait than taking one after another.
        let (e2, e4) = (e * e, (e * e) * (e * e));
        let of_a = (p[0] + p[1] * e) + (p[2] + p[3] * e) * e2 + (p[4] + p[5] * e) * e4;
        let of_b = (q[0] + q[1] * e) + (q[2] + q[3] * e) * e2 + (q[4] + q[5] * e) * e4;
        combine(a, of_a * scale, b, of_b * scale.copysign(cosine))
    }
}

/// The first `N` terms of the series, for the weight of each end.
type Series<V, const N: usize> = [[V; N]; 2];

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "a host without LTO would not unroll a zip")]
fn series<S: Simd, V: Vector<S>, const N: usize>(simd: S, [of_a, of_b]: [f32; 2]) -> Series<V, N> {
    let t = f32x4::simd_from(simd, [of_a, of_b, of_a, of_b]);
    let (mut series, mut term) = ([[V::splat(simd, 0.0); N]; 2], t);
    for n in 0..N {
        if n > 0 {
            term *= (f32x4::splat(simd, (n * n) as f32) - t * t) * inverse_factor(n);
        }
        (series[0][n], series[1][n]) = (V::splat(simd, term[0]), V::splat(simd, term[1]));
    }
    series
}

#[inline(always)]
fn series_by_lane<S: Simd, const N: usize>([of_a, of_b]: [f32x8<S>; 2]) -> Series<f32x8<S>, N> {
    let mut series = [[of_a; N], [of_b; N]];
    for terms in &mut series {
        let t = terms[0];
        for n in 1..N {
            let ratio = (f32x8::splat(t.token(), (n * n) as f32) - t * t) * inverse_factor(n);
            terms[n] = terms[n - 1] * ratio;
        }
    }
    series
}

#[inline(always)]
fn inverse_factor(n: usize) -> f32 {
    1.0 / (n * (2 * n + 1)) as f32
}

#[inline(always)]
fn dot<S: Simd, V: Vector<S>>(a: [V; 4], b: [V; 4]) -> V {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

#[inline(always)]
fn combine<S: Simd, V: Vector<S>>(a: [V; 4], of_a: V, b: [V; 4], of_b: V) -> [V; 4] {
    [
        a[0] * of_a + b[0] * of_b,
        a[1] * of_a + b[1] * of_b,
        a[2] * of_a + b[2] * of_b,
        a[3] * of_a + b[3] * of_b,
    ]
}
