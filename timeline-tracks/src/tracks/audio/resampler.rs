//! Band-limited interpolation with a Kaiser-windowed sinc.

#[cfg(test)]
mod test;

use std::f64::consts::PI;
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

const LANES: usize = 8;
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

/// A low-pass filter, tabulated at evenly spaced offsets between two source samples.
#[derive(Debug)]
pub(super) struct Kernel {
    taps: usize,
    phases: usize,
    /// `phases + 1` rows of `taps` weights.
    rows: Vec<f32>,
}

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
        let mut rows = Vec::with_capacity((phases + 1) * taps);
        for phase in 0..=phases {
            let centre = (taps / 2 - 1) as f64 + phase as f64 / phases as f64;
            let row: Vec<f64> = (0..taps)
                .map(|tap| tap as f64 - centre)
                .map(|offset| sinc(offset / stretch) * kaiser(offset / half_width))
                .collect();
            let sum: f64 = row.iter().sum();
            rows.extend(row.iter().map(|weight| (weight / sum) as f32));
        }
        Self { taps, phases, rows }
    }

    /// How many source samples one output sample is made from.
    pub fn taps(&self) -> usize {
        self.taps
    }

    /// The first source sample that is read for `position`.
    #[inline(always)]
    pub fn first_tap(&self, position: f64) -> i64 {
        position.floor() as i64 - (self.taps / 2 - 1) as i64
    }

    /// Interpolates each plane at `positions`. The planes begin at source sample `origin`, and
    /// must hold every tap. The result has the same bits at every `level`.
    pub fn resample<const PLANES: usize>(
        &self,
        level: Level,
        planes: [&[f32]; PLANES],
        origin: i64,
        positions: &[f64],
        out: [&mut [f32]; PLANES],
    ) {
        dispatch!(level, simd => self.resample_with(simd, planes, origin, positions, out));
    }

    #[inline(always)]
    fn resample_with<S: Simd, const PLANES: usize>(
        &self,
        simd: S,
        planes: [&[f32]; PLANES],
        origin: i64,
        positions: &[f64],
        out: [&mut [f32]; PLANES],
    ) {
        let taps = self.taps;
        for (index, &position) in positions.iter().enumerate() {
            let phase = (position - position.floor()) * self.phases as f64;
            let row = (phase as i32).min(self.phases as i32 - 1);
            let between = f32x8::splat(simd, (phase - f64::from(row)) as f32);
            let (lower, upper) = self.rows[row as usize * taps..][..2 * taps].split_at(taps);
            let (lower, upper) = (lower.as_chunks::<LANES>().0, upper.as_chunks::<LANES>().0);
            let first = (self.first_tap(position) - origin) as usize;
            let mut windows: [&[[f32; LANES]]; PLANES] = [&[]; PLANES];
            for plane in 0..PLANES {
                windows[plane] = planes[plane][first..][..taps].as_chunks().0;
            }

            let mut sums = [f32x8::splat(simd, 0.0); PLANES];
            for group in 0..taps / LANES {
                let lower = f32x8::from_slice(simd, &lower[group]);
                let weights = lower + (f32x8::from_slice(simd, &upper[group]) - lower) * between;
                for plane in 0..PLANES {
                    sums[plane] += weights * f32x8::from_slice(simd, &windows[plane][group]);
                }
            }
            for plane in 0..PLANES {
                // Written out, so that the order of the additions is the same on every CPU.
                let (low, high) = sums[plane].split();
                let [a, b, c, d]: [f32; 4] = (low + high).into();
                out[plane][index] = (a + c) + (b + d);
            }
        }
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
