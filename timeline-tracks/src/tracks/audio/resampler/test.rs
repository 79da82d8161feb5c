use std::f64::consts::TAU;

use super::*;

const COUNT: usize = 1500;

/// Resamples a full-scale sine of `cycles` a source sample, and returns it with its positions.
fn resampled_sine(level: Level, cycles: f64, step: f64) -> (Vec<f64>, Vec<f32>) {
    let kernel = Kernel::for_step(step);
    let positions: Vec<f64> =
        (0..COUNT).map(|n| kernel.taps() as f64 + 0.3 + n as f64 * step).collect();
    let length = positions[COUNT - 1] as usize + kernel.taps();
    let source: Vec<f32> = (0..length).map(|n| (TAU * cycles * n as f64).sin() as f32).collect();
    let mut out = vec![0.0; COUNT];
    kernel.resample(level, ([&source], 0), (ReadHead::new(0, positions[0], step), 0), [&mut out]);
    (positions, out)
}

/// The level, relative to a full-scale sine, of the difference from a sine of `amplitude`.
fn error_db(hertz: f64, source_rate: f64, step: f64, amplitude: f64) -> f64 {
    let cycles = hertz / source_rate;
    let (positions, out) = resampled_sine(Level::new(), cycles, step);
    let errors = positions
        .iter()
        .zip(out)
        .map(|(at, got)| f64::from(got) - amplitude * (TAU * cycles * at).sin());
    10.0 * (errors.map(|error| error * error).sum::<f64>() / COUNT as f64 / 0.5).log10()
}

#[test]
fn noise_and_aliases_from_44_to_48_khz_are_80_db_down_up_to_20_khz() {
    for hertz in [50.0, 1000.0, 5000.0, 10_000.0, 15_000.0, 18_000.0, 19_000.0, 20_000.0] {
        let error = error_db(hertz, 44_100.0, 44_100.0 / 48_000.0, 1.0);
        println!("{hertz} Hz: {error:.1} dB");
        assert!(error < -80.0, "{hertz} Hz: {error} dB");
    }
}

#[test]
fn what_fits_below_the_new_nyquist_limit_passes_when_skipping() {
    for (hertz, step) in [(17_000.0, 48.0 / 44.1), (12_000.0, 1.5), (9000.0, 2.0), (1000.0, 16.0)] {
        let error = error_db(hertz, 48_000.0, step, 1.0);
        assert!(error < -80.0, "{hertz} Hz at {step}: {error} dB");
    }
}

#[test]
fn what_would_fold_back_when_skipping_is_80_db_down() {
    for (hertz, step) in [(22_100.0, 48.0 / 44.1), (16_100.0, 1.5), (12_100.0, 2.0), (1510.0, 16.0)]
    {
        let error = error_db(hertz, 48_000.0, step, 0.0);
        assert!(error < -80.0, "{hertz} Hz at {step}: {error} dB");
    }
}

#[test]
fn every_simd_level_gives_the_same_bits() {
    let best = resampled_sine(Level::new(), 0.123, 0.91875).1;
    assert_eq!(best, resampled_sine(Level::baseline(), 0.123, 0.91875).1);
}

#[test]
fn no_kernel_is_wider_than_the_stated_limit() {
    assert_eq!(Kernel::for_step(1e9).taps(), MOST_TAPS);
}
