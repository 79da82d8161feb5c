//! Band-limited interpolation with a Kaiser-windowed sinc.
//!
//! Resampling crates work on a stream. A seek and a partial render need the exact value at any position, with no history.

#[cfg(test)]
mod test;

use std::f64::consts::PI;
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

const LANES: usize = 8;
/// Output samples whose lanes are added up together.
const BATCH: usize = 64;
/// With `KAISER_BETA`, this passes 20 kHz of a 44.1 kHz source and stops its image by 90 dB.
const TAPS: f64 = 64.0;
const KAISER_BETA: f64 = 9.0;
/// Rows to a source sample. Interpolating between them errs by less than -95 dB.
const PHASES: f64 = 256.0;
/// Lowers the cutoff by the width of the transition, so that nothing folds back when skipping.
const DECIMATION_MARGIN: f64 = 1.09;
const KERNELS_PER_OCTAVE: usize = 16;
const OCTAVES: usize = 7;

/// The most taps that any kernel has.
pub(super) const MOST_TAPS: usize = (TAPS as usize) << OCTAVES;

/// A position in a source that moves evenly, in fixed point with 64 bits of fraction. Adding up its
/// steps is exact, so the positions do not depend on where a block begins.
#[derive(Debug, Clone, Copy)]
pub(super) struct ReadHead {
    /// At output sample 0.
    start: i128,
    step: i128,
}

impl ReadHead {
    const ONE: f64 = (1_u128 << 64) as f64;

    /// At `position` on output sample `sample`, and `step` further on each one after.
    pub fn new(sample: i64, position: f64, step: f64) -> Self {
        let (position, step) = ((position * Self::ONE) as i128, (step * Self::ONE) as i128);
        Self { start: position.wrapping_sub(step.wrapping_mul(sample.into())), step }
    }

    pub fn step(self) -> f64 {
        self.step as f64 / Self::ONE
    }

    fn at(self, sample: i64) -> i128 {
        self.start.wrapping_add(self.step.wrapping_mul(sample.into()))
    }
}

/// A low-pass filter, tabulated at evenly spaced offsets between two source samples.
#[derive(Debug)]
pub(super) struct Kernel {
    taps: usize,
    phases: usize,
    /// `phases + 1` rows of `taps` weights.
    rows: Vec<Weights>,
}

/// Aligned, so that no load straddles two cache lines.
#[derive(Debug)]
#[repr(align(32))]
struct Weights([f32; LANES]);

impl Kernel {
    /// The kernel for reading `step` source samples for each output sample.
    ///
    /// The first call for a range of steps builds its table, so the audio thread must not call it.
    pub fn for_step(step: f64) -> &'static Self {
        const COUNT: usize = KERNELS_PER_OCTAVE * OCTAVES + 1;
        static KERNELS: [OnceLock<Kernel>; COUNT] = [const { OnceLock::new() }; COUNT];
        let octaves =
            if step.abs() > 1.0 { libm::log2(step.abs() * DECIMATION_MARGIN) } else { 0.0 };
        let index = ((octaves * KERNELS_PER_OCTAVE as f64).ceil() as usize).min(COUNT - 1);
        KERNELS[index]
            .get_or_init(|| Self::new(libm::exp2(index as f64 / KERNELS_PER_OCTAVE as f64)))
    }

    fn new(stretch: f64) -> Self {
        let half_width = TAPS / 2.0 * stretch;
        let taps = (2 * half_width.ceil() as usize).next_multiple_of(2 * LANES);
        let phases = (PHASES / stretch).ceil() as usize;
        let mut rows = Vec::with_capacity((phases + 1) * taps / LANES);
        for phase in 0..=phases {
            let centre = (taps / 2 - 1) as f64 + phase as f64 / phases as f64;
            let row: Vec<f64> = (0..taps)
                .map(|tap| tap as f64 - centre)
                .map(|offset| sinc(offset / stretch) * kaiser(offset / half_width))
                .collect();
            let sum: f64 = row.iter().sum();
            let groups = row.as_chunks::<LANES>().0.iter();
            rows.extend(groups.map(|group| Weights(group.map(|weight| (weight / sum) as f32))));
        }
        Self { taps, phases, rows }
    }

    /// How many source samples one output sample is made from.
    pub fn taps(&self) -> usize {
        self.taps
    }

    /// The first source sample that is read for output sample `sample`.
    pub fn first_tap(&self, head: ReadHead, sample: i64) -> i64 {
        (head.at(sample) >> 64) as i64 - (self.taps / 2 - 1) as i64
    }

    /// Interpolates each plane along `head`, from output sample `first` on. The planes begin at
    /// source sample `origin`, and must hold every tap. The result has the same bits at every `level`.
    pub fn resample<const PLANES: usize>(
        &self,
        level: Level,
        (planes, origin): ([&[f32]; PLANES], i64),
        (head, first): (ReadHead, i64),
        out: [&mut [f32]; PLANES],
    ) {
        let centre = origin + (self.taps / 2 - 1) as i64;
        let run = [head.at(first).wrapping_sub(i128::from(centre) << 64), head.step];
        // The usual kernel gets a copy of the loop with its length known, and so unrolled.
        if self.taps == TAPS as usize {
            dispatch!(level, simd => self.convolve(simd, TAPS as usize, planes, run, out));
        } else {
            dispatch!(level, simd => self.convolve(simd, self.taps, planes, run, out));
        }
    }

    /// The whole part of `position` is the place of the first tap in the planes.
    #[inline(always)]
    fn convolve<S: Simd, const PLANES: usize>(
        &self,
        simd: S,
        taps: usize,
        planes: [&[f32]; PLANES],
        [mut position, step]: [i128; 2],
        mut out: [&mut [f32]; PLANES],
    ) {
        let (groups, count) = (taps / LANES, out[0].len());
        let (rows, phases) = (self.rows.as_slice(), self.phases as u64);
        let mut partial = [[[0.0; 4]; BATCH]; PLANES];
        for done in (0..count).step_by(BATCH) {
            let length = BATCH.min(count - done);
            for index in 0..length {
                let (first, phase) = ((position >> 64) as usize, (position as u64 >> 32) * phases);
                position = position.wrapping_add(step);
                let between = phase as u32 >> 8;
                let (lower, upper) =
                    rows[(phase >> 32) as usize * groups..][..2 * groups].split_at(groups);
                let mut windows: [&[[f32; LANES]]; PLANES] = [&[]; PLANES];
                for plane in 0..PLANES {
                    windows[plane] = &planes[plane][first..][..taps].as_chunks().0[..groups];
                }

                let mut sums = [f32x8::splat(simd, -0.0); PLANES];
                // A source at a half or a quarter of the output's rate is always on a row.
                if between == 0 {
                    for (group, weights) in lower.iter().enumerate() {
                        add_taps(&mut sums, f32x8::from_slice(simd, &weights.0), &windows, group);
                    }
                } else {
                    let between = f32x8::splat(simd, between as f32 / (1 << 24) as f32);
                    for group in 0..groups {
                        let lower = f32x8::from_slice(simd, &lower[group].0);
                        let upper = f32x8::from_slice(simd, &upper[group].0);
                        add_taps(&mut sums, lower + (upper - lower) * between, &windows, group);
                    }
                }
                for (partial, sum) in partial.iter_mut().zip(sums) {
                    let (low, high) = sum.split();
                    partial[index] = (low + high).into();
                }
            }
            // Written out, so that the order of the additions is the same on every CPU.
            for (out, partial) in out.iter_mut().zip(&partial) {
                for (out, &[a, b, c, d]) in out[done..][..length].iter_mut().zip(partial) {
                    *out = (a + c) + (b + d);
                }
            }
        }
    }
}

#[inline(always)]
fn add_taps<S: Simd, const PLANES: usize>(
    sums: &mut [f32x8<S>; PLANES],
    weights: f32x8<S>,
    windows: &[&[[f32; LANES]]; PLANES],
    group: usize,
) {
    for plane in 0..PLANES {
        sums[plane] += weights * f32x8::from_slice(weights.token(), &windows[plane][group]);
    }
}

fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { libm::sin(PI * x) / (PI * x) }
}

/// The Kaiser window on [-1, 1], not scaled to 1.
fn kaiser(x: f64) -> f64 {
    if x.abs() >= 1.0 {
        return 0.0;
    }
    // The power series of the Bessel function I0.
    let quarter_square = KAISER_BETA * KAISER_BETA * (1.0 - x * x) / 4.0;
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 1..24 {
        term *= quarter_square / f64::from(k * k);
        sum += term;
    }
    sum
}
