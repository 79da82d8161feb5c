//! What a step hands to the audio thread. Everything in it is a function of a sample's number.

use std::ops::Range;
use std::sync::Arc;

use timeline_core::Time;
use timeline_core::timeline::sweep::TimeMap;

use super::envelope::Factor;
use super::resampler::{Kernel, ReadHead};
use super::sample_rate::sample_at;
use super::source::{AudioSource, Chunk, SourceError};

/// How long a change of transport takes to be heard in full.
pub(super) const RAMP: Time = Time::from_millis(5);

/// A quantity that changes by the same amount from each output sample to the next.
#[derive(Debug, Clone, Copy)]
pub(super) struct SampleLine {
    pub sample: i64,
    pub value: f64,
    pub step: f64,
}

impl SampleLine {
    /// The local time along `time_map`, in units of which there are `units` to a second.
    pub fn along(time_map: TimeMap, units: i64, rate: u32) -> Self {
        let second = Time::FLICKS_PER_SECOND;
        let sample = sample_at(time_map.clock(), rate);
        let lag = i128::from(sample) * i128::from(second)
            - i128::from(time_map.clock().flicks()) * i128::from(rate);
        let flicks =
            time_map.flicks_at(time_map.clock()) + time_map.speed() * lag as f64 / f64::from(rate);
        let value = flicks / (second as f64 / units as f64);
        Self { sample, value, step: time_map.speed() * units as f64 / f64::from(rate) }
    }

    /// From 0 at the start of `samples` to 1 at their end.
    pub fn across(samples: Range<i64>) -> Self {
        Self {
            sample: samples.start,
            value: 0.0,
            step: 1.0 / (samples.end - samples.start).max(1) as f64,
        }
    }

    #[inline]
    pub fn at(&self, sample: i64) -> f64 {
        self.value + self.step * (sample - self.sample) as f64
    }
}

/// How output samples are read from a source.
#[derive(Debug, Clone)]
pub(super) struct Reading {
    pub source: AudioSource,
    pub looping: bool,
    pub method: Method,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Method {
    /// Output sample `n` is source frame `offset + n`.
    Forward { offset: i64 },
    /// Output sample `n` is source frame `offset - n`.
    Backward { offset: i64 },
    /// Output sample `n` is interpolated at a position, in source frames.
    Resampled { head: ReadHead, kernel: &'static Kernel },
}

impl Reading {
    pub fn new(source: AudioSource, looping: bool, time_map: TimeMap, rate: u32) -> Self {
        /// A few flicks, so that a time rounded down still lands on its frame.
        const SLACK_FRAMES: f64 = 1e-3;
        let mut position = SampleLine::along(time_map, i64::from(source.rate()), rate);
        if position.step < 0.0 {
            // A frame lasts until the next one, so going backward it is entered from there.
            position.value -= 1.0;
        }
        let method = if (position.step - 1.0).abs() < 1e-12 {
            let frame = (position.value + SLACK_FRAMES).floor() as i64;
            Method::Forward { offset: frame - position.sample }
        } else if (position.step + 1.0).abs() < 1e-12 {
            let frame = (position.value - SLACK_FRAMES).ceil() as i64;
            Method::Backward { offset: frame + position.sample }
        } else {
            let head = ReadHead::new(position.sample, position.value, position.step);
            Method::Resampled { head, kernel: Kernel::for_step(position.step) }
        };
        Self { source, looping, method }
    }

    /// The source frames, not yet wrapped, that `samples` are made from.
    pub fn frames(&self, samples: Range<i64>) -> Range<i64> {
        match self.method {
            Method::Forward { offset } => offset + samples.start..offset + samples.end,
            Method::Backward { offset } => offset - samples.end + 1..offset - samples.start + 1,
            Method::Resampled { head, kernel } => {
                let first = kernel.first_tap(head, samples.start);
                let last = kernel.first_tap(head, samples.end - 1);
                first.min(last)..first.max(last) + kernel.taps() as i64
            }
        }
    }

    /// Appends the chunks that hold `frames`.
    pub fn collect_chunks(
        &self,
        frames: Range<i64>,
        chunks: &mut Vec<Arc<Chunk>>,
    ) -> Result<(), SourceError> {
        let known = chunks.len();
        self.source.for_each_run(frames.clone(), self.looping, |chunk, _| {
            if !chunks[known..].last().is_some_and(|last| Arc::ptr_eq(last, &chunk)) {
                chunks.push(chunk);
            }
        })?;
        if !self.looping && matches!(self.method, Method::Resampled { .. }) {
            self.source.collect_margins(frames, chunks)?;
        }
        Ok(())
    }

    pub fn is_reverse(&self) -> bool {
        match self.method {
            Method::Forward { .. } => false,
            Method::Backward { .. } => true,
            Method::Resampled { head, .. } => head.step() < 0.0,
        }
    }
}

/// One voice over a range of output samples.
#[derive(Debug)]
pub(super) struct Span {
    /// May reach past the end of its batch, to be played if the next batch is late.
    pub samples: Range<i64>,
    /// Without one, the span sets the level of its bus.
    pub reading: Option<Reading>,
    /// In [`Batch::factors`].
    pub factors: Range<usize>,
    /// In [`Batch::chunks`].
    pub chunks: Range<usize>,
}

/// All that one bus plays during one step. The audio thread sends it back to be cleared.
#[derive(Debug, Default)]
pub(super) struct Batch {
    pub rate: u32,
    pub samples: Range<i64>,
    /// In the order in which they are summed, which must not depend on the step.
    pub spans: Vec<Span>,
    pub factors: Vec<Factor>,
    pub chunks: Vec<Arc<Chunk>>,
}

impl Batch {
    /// Empties it, leaving room for so many spans, factors and chunks.
    pub fn reset(&mut self, [spans, factors, chunks]: [usize; 3]) {
        self.spans.clear();
        self.factors.clear();
        self.chunks.clear();
        self.spans.reserve(spans);
        self.factors.reserve(factors);
        self.chunks.reserve(chunks);
    }
}
