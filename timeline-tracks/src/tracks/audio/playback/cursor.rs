//! Moves the one sample counter that all buses render from.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;
use timeline_core::Time;

use super::{Counters, EXTENSION, NO_SAMPLE};
use crate::tracks::audio::sample_rate::sample_at;

/// How much more than the latency the sound may lag before it drops ahead.
const MOST_EXTRA_LAG: Time = Time::from_millis(60);
/// Steps in a row that must arrive late before the sound goes back for them. One or two may just
/// be the first parts of a long step.
const LATE_STEPS: u32 = 3;
/// Rounding alone can take a full-scale sound this far.
const FULL_SCALE: f32 = 1.0001;

/// The last effect of the track that holds every bus, so kira runs it after all of them.
pub struct CursorEffect {
    counters: Arc<Counters>,
    last_horizon: i64,
    late_steps: u32,
}

impl CursorEffect {
    pub fn new(counters: Arc<Counters>) -> Self {
        Self { counters, last_horizon: NO_SAMPLE, late_steps: 0 }
    }

    fn meter(&self, frames: &[Frame], cursor: i64) {
        let counters = &self.counters;
        let magnitude = |frame: &Frame| frame.left.abs().max(frame.right.abs());
        let [left, right] = peaks(frames);
        // Floats that are not negative are ordered as their bits are.
        counters.peaks[0].fetch_max(left.to_bits(), Ordering::Relaxed);
        counters.peaks[1].fetch_max(right.to_bits(), Ordering::Relaxed);
        let peak = left.max(right);
        if peak > FULL_SCALE && counters.first_clipped.load(Ordering::Relaxed) == NO_SAMPLE {
            let index = frames.iter().position(|frame| magnitude(frame) > FULL_SCALE).unwrap_or(0);
            counters.first_clipped.store(cursor + index as i64, Ordering::Relaxed);
        }
    }
}

/// The largest magnitude on each side. A NaN does not count.
fn peaks(frames: &[Frame]) -> [f32; 2] {
    // With several at once, no comparison waits for the one before.
    const AT_ONCE: usize = 8;
    let mut peaks = [[0.0_f32; 2]; AT_ONCE];
    let larger = |a: f32, b: f32| if b > a { b } else { a };
    let mut take = |frames: &[Frame]| {
        for ([left, right], frame) in peaks.iter_mut().zip(frames) {
            (*left, *right) = (larger(*left, frame.left.abs()), larger(*right, frame.right.abs()));
        }
    };
    let (whole, rest) = frames.as_chunks::<AT_ONCE>();
    whole.iter().for_each(|frames| take(frames));
    take(rest);
    [0, 1].map(|side| peaks.iter().fold(0.0, |most, it| larger(most, it[side])))
}

impl Effect for CursorEffect {
    fn init(&mut self, sample_rate: u32, internal_buffer_size: usize) {
        self.counters.rate.store(sample_rate, Ordering::Relaxed);
        self.counters.block_frames.store(internal_buffer_size as u32, Ordering::Relaxed);
    }

    fn on_change_sample_rate(&mut self, sample_rate: u32) {
        self.counters.rate.store(sample_rate, Ordering::Relaxed);
    }

    fn on_start_processing(&mut self) {
        let counters = &self.counters;
        let horizon = counters.horizon.load(Ordering::Acquire);
        if counters.latency.is_none() || horizon == self.last_horizon {
            return;
        }
        self.last_horizon = horizon;
        let (rate, latency) = (counters.rate(), counters.latency_samples());
        let lead = horizon - counters.cursor.load(Ordering::Relaxed);
        self.late_steps = if lead < 0 { self.late_steps + 1 } else { 0 };
        let in_reach = -sample_at(EXTENSION, rate)..=latency + sample_at(MOST_EXTRA_LAG, rate);
        if self.late_steps == LATE_STEPS || !in_reach.contains(&lead) {
            counters.cursor.store(horizon - latency, Ordering::Relaxed);
            self.late_steps = 0;
        }
    }

    fn process(&mut self, input: &mut [Frame], _dt: f64, _info: &Info) {
        let cursor = self.counters.cursor.fetch_add(input.len() as i64, Ordering::Relaxed);
        self.counters.rendered.fetch_add(input.len() as u64, Ordering::Relaxed);
        self.meter(input, cursor);
        // Gains that overflow can leave a NaN, which kira's limiting would pass on to the device.
        for sample in input.iter_mut().flat_map(|frame| [&mut frame.left, &mut frame.right]) {
            *sample = if sample.is_nan() { 0.0 } else { *sample };
        }
    }
}
