//! Works out a mouth from a sound.
//!
//! Loudness opens it. The shape comes from where the energy lies: a vowel's first resonance rises as
//! the jaw drops, its second rises as the lips spread, and a hiss is made with the teeth together.

use std::f64::consts::TAU;

use timeline_core::Ease;

use super::mouth::{KEYS_A_SECOND, Mix, Mouth, Shape};
use crate::document::Problem;
use crate::tracks::audio::AudioSource;

/// The middle of each band in hertz, and its sharpness: close vowels, open vowels, spread vowels, hiss.
const BANDS: [(f64, f64); 4] = [(300.0, 1.0), (800.0, 1.5), (2300.0, 1.5), (6000.0, 1.0)];
/// Nothing quieter than this, in decibels, moves the mouth.
const SILENCE: f64 = -66.0;

/// The amplitude of the whole, and of each band.
type Levels = (f64, [f64; 4]);

pub(super) fn analyse(source: &AudioSource) -> Result<Mouth, Problem> {
    let levels = levels(source)?;
    let decibels = |(whole, _): &Levels| 20.0 * libm::log10(whole.max(1e-9));
    let mut sorted: Vec<f64> = levels.iter().map(decibels).collect();
    sorted.sort_by(f64::total_cmp);
    // Measured against itself, a line reads the same however loudly it was recorded, and over a noisy room.
    let share = |sorted: &[f64], share: f64| {
        sorted.get((sorted.len() as f64 * share) as usize).copied().unwrap_or(SILENCE)
    };
    let heard = sorted.partition_point(|&it| it < share(&sorted, 0.999) - 30.0);
    let loud = share(&sorted[heard..], 0.9).max(SILENCE + 12.0);
    let quiet = (share(&sorted, 0.05) + 6.0).clamp(loud - 30.0, loud - 12.0).max(SILENCE);
    let mixes: Vec<Mix> =
        levels.iter().map(|it| mix(ramp(decibels(it), quiet, loud), it.1)).collect();

    let (mut mouth, rest) = (Mouth::default(), Shape::Rest.alone());
    let seconds = f64::from(hop(source)) / f64::from(source.rate());
    mouth.push(0.0, mixes.first().copied().unwrap_or(rest));
    for (index, mix) in mixes.iter().enumerate() {
        let [before, after] =
            [index.saturating_sub(1), index + 1].map(|it| mixes.get(it).unwrap_or(mix));
        mouth.push(
            (index as f64 + 0.5) * seconds,
            std::array::from_fn(|it| (before[it] + mix[it] + after[it]) / 3.0),
        );
    }
    Ok(mouth)
}

fn hop(source: &AudioSource) -> u32 {
    source.rate().div_ceil(KEYS_A_SECOND)
}

fn levels(source: &AudioSource) -> Result<Vec<Levels>, Problem> {
    let (rate, hop) = (f64::from(source.rate()), hop(source));
    let mut filters = BANDS.map(|(hertz, sharpness)| [BandPass::new(hertz / rate, sharpness); 2]);
    let (mut levels, mut sums, mut squares, mut count) = (Vec::new(), [0.0; 2], [0.0; 4], 0);
    let heard = source.for_each_mono(|sample| {
        let sample = f64::from(sample);
        for (square, [first, second]) in squares.iter_mut().zip(&mut filters) {
            let passed = second.pass(first.pass(sample));
            *square += passed * passed;
        }
        (sums, count) = ([sums[0] + sample, sums[1] + sample * sample], count + 1);
        if count == hop {
            // A steady offset is not a sound.
            let [mean, power] = sums.map(|it| it / f64::from(hop));
            levels.push(((power - mean * mean).max(0.0).sqrt(), squares.map(f64::sqrt)));
            (sums, squares, count) = ([0.0; 2], [0.0; 4], 0);
        }
    });
    heard.map(|()| levels).map_err(|error| error.to_string().into())
}

fn mix(loudness: f64, [close, open, spread, hiss]: [f64; 4]) -> Mix {
    let voice = close + open + 1e-12;
    let dropped = ramp(open / voice, 0.28, 0.72);
    let wide = ramp(spread / (spread + voice), 0.04, 0.16);
    let hiss = ramp(hiss / (hiss + spread + voice), 0.25, 0.55);
    let (shut, half) = ((1.0 - dropped) * (1.0 - dropped), 2.0 * dropped * (1.0 - dropped));
    let vowel = |share: f64| share * (1.0 - hiss) * loudness;
    Shape::ALL.map(|shape| match shape {
        Shape::Wide => vowel(dropped * dropped),
        Shape::Open => vowel(half * wide),
        Shape::Round => vowel(half * (1.0 - wide)),
        Shape::Teeth => vowel(shut * wide) + hiss * loudness,
        Shape::Puckered => vowel(shut * (1.0 - wide)),
        Shape::Rest => 1.0 - loudness,
        Shape::Closed | Shape::Bitten | Shape::Tongue => 0.0,
    } as f32)
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
fn ramp(value: f64, low: f64, high: f64) -> f64 {
    Ease::Smooth.apply((value - low) / (high - low))
}

/// A resonant filter of the second order, whose gain is 1 in the middle of its band.
#[derive(Clone, Copy)]
struct BandPass {
    gain: f64,
    feedback: [f64; 2],
    state: [f64; 2],
}

impl BandPass {
    /// `cycles` is the middle of the band over the sample rate. A band that the rate cannot hold passes nothing.
    fn new(cycles: f64, sharpness: f64) -> Self {
        let width = if cycles < 0.45 { libm::sin(TAU * cycles) / (2.0 * sharpness) } else { 0.0 };
        let feedback = [-2.0 * libm::cos(TAU * cycles), 1.0 - width].map(|it| it / (1.0 + width));
        Self { gain: width / (1.0 + width), feedback, state: [0.0; 2] }
    }

    fn pass(&mut self, sample: f64) -> f64 {
        // The offset keeps the state from sinking into subnormal numbers in silence, which are slow.
        let input = self.gain * sample;
        let output = input + self.state[0];
        self.state =
            [self.state[1] - self.feedback[0] * output + 1e-30, -input - self.feedback[1] * output];
        output
    }
}
