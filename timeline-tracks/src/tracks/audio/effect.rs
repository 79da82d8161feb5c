//! Kira's effects, with the settings that a sequence can give them.

use std::time::Duration;

use kira::effect::compressor::CompressorBuilder;
use kira::effect::delay::DelayBuilder;
use kira::effect::eq_filter::{EqFilterBuilder, EqFilterKind};
use kira::effect::filter::{FilterBuilder, FilterMode};
use kira::effect::reverb::ReverbBuilder;
use kira::track::TrackBuilder;
use kira::{Decibels, Mix};

/// Gains are in decibels, frequencies in hertz, and a `mix` is the wet share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum BusEffect {
    Filter {
        mode: FilterMode,
        cutoff: f64,
        resonance: f64,
        mix: f64,
    },
    Eq {
        kind: EqFilterKind,
        frequency: f64,
        gain: f64,
        q: f64,
    },
    Compressor {
        threshold: f64,
        ratio: f64,
        attack: Duration,
        release: Duration,
        gain: f64,
        mix: f64,
    },
    Delay {
        time: Duration,
        feedback: f64,
        mix: f64,
    },
    Reverb {
        feedback: f64,
        damping: f64,
        width: f64,
        mix: f64,
    },
}

impl BusEffect {
    pub fn add_to(&self, track: &mut TrackBuilder, rate: u32) {
        // The filters are unstable at the Nyquist limit itself.
        let audible = |hertz: f64| hertz.min(f64::from(rate) * 0.49);
        match *self {
            Self::Filter { mode, cutoff, resonance, mix } => {
                let filter =
                    FilterBuilder::new().mode(mode).cutoff(audible(cutoff)).resonance(resonance);
                track.add_effect(filter.mix(Mix(mix as f32)));
            }
            Self::Eq { kind, frequency, gain, q } => {
                let gain = Decibels(gain as f32);
                track.add_effect(EqFilterBuilder::new(kind, audible(frequency), gain, q));
            }
            Self::Compressor { threshold, ratio, attack, release, gain, mix } => {
                let compressor = CompressorBuilder::new().threshold(threshold).ratio(ratio);
                let compressor = compressor.attack_duration(attack).release_duration(release);
                track
                    .add_effect(compressor.makeup_gain(Decibels(gain as f32)).mix(Mix(mix as f32)));
            }
            Self::Delay { time, feedback, mix } => {
                // Kira rounds the length down, and 0.35 s of floats is not quite 16,800 samples.
                let time = time + Duration::from_secs_f64(0.5 / f64::from(rate));
                let delay =
                    DelayBuilder::new().delay_time(time).feedback(Decibels(feedback as f32));
                track.add_effect(delay.mix(Mix(mix as f32)));
            }
            Self::Reverb { feedback, damping, width, mix } => {
                let reverb =
                    ReverbBuilder::new().feedback(feedback).damping(damping).stereo_width(width);
                track.add_effect(reverb.mix(Mix(mix as f32)));
            }
        }
    }
}
