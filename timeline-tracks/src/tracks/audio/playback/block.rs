//! Sums spans into a short block of samples.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use crate::tracks::audio::envelope::{Role, combine};
use crate::tracks::audio::resampler::MOST_TAPS;
use crate::tracks::audio::source::Chunk;
use crate::tracks::audio::span::{Batch, Method, Reading, Span};

/// The most frames that are summed at once.
pub const BLOCK_FRAMES: usize = 1024;
/// The most source frames that are laid out side by side for the resampler.
const WINDOW_FRAMES: usize = 2 * MOST_TAPS;

type Lane = [f32; BLOCK_FRAMES];

pub struct Block {
    pub left: Lane,
    pub right: Lane,
    /// The level of the bus.
    pub level: Lane,
    first: i64,
    gains: Lane,
    pans: Lane,
    reader: SourceReader,
}

struct SourceReader {
    simd: Level,
    window: [Vec<f32>; 2],
    voice: [Lane; 2],
}

impl Block {
    pub fn new() -> Self {
        const SILENCE: Lane = [0.0; BLOCK_FRAMES];
        let reader = SourceReader {
            simd: Level::new(),
            window: [vec![0.0; WINDOW_FRAMES], vec![0.0; WINDOW_FRAMES]],
            voice: [SILENCE; 2],
        };
        Self {
            left: SILENCE,
            right: SILENCE,
            level: SILENCE,
            first: 0,
            gains: SILENCE,
            pans: SILENCE,
            reader,
        }
    }

    /// Makes it a block of `count` silent samples that begins at sample `first`.
    pub fn begin(&mut self, first: i64, count: usize) {
        self.first = first;
        for lane in [&mut self.left, &mut self.right, &mut self.level] {
            lane[..count].fill(0.0);
        }
    }

    /// Adds what `batch` holds for `samples`, which must lie inside the block.
    pub fn add(&mut self, batch: &Batch, samples: Range<i64>) {
        for span in &batch.spans {
            let samples = samples.start.max(span.samples.start)..samples.end.min(span.samples.end);
            if !samples.is_empty() {
                self.add_span(batch, span, samples);
            }
        }
    }

    fn add_span(&mut self, batch: &Batch, span: &Span, samples: Range<i64>) {
        let part = (samples.start - self.first) as usize..(samples.end - self.first) as usize;
        let factors = &batch.factors[span.factors.clone()];
        let (gains, pans) = (&mut self.gains[part.clone()], &mut self.pans[part.clone()]);
        let gain = combine(factors, Role::Gain, samples.start, gains);
        if gain == Some(0.0) {
            return;
        }
        let Some(reading) = &span.reading else {
            for (level, each) in self.level[part].iter_mut().zip(gains) {
                *level += gain.unwrap_or(*each);
            }
            return;
        };
        let pan = combine(factors, Role::Pan, samples.start, pans);
        let voice = self.reader.read(reading, &batch.chunks[span.chunks.clone()], samples);
        let outs = [&mut self.left[part.clone()], &mut self.right[part]];
        if let (Some(gain), None) = (gain, pan) {
            gains.fill(gain);
        }
        for ((out, voice), side) in outs.into_iter().zip(voice).zip([-1.0, 1.0]) {
            let samples = out.iter_mut().zip(voice);
            match (gain, pan.map(|pan| pan_gain(pan, side))) {
                (Some(gain), Some(pan)) => {
                    samples.for_each(|(out, sample)| *out += sample * (gain * pan))
                }
                (None, Some(pan)) => {
                    samples
                        .zip(&*gains)
                        .for_each(|((out, sample), gain)| *out += sample * (gain * pan));
                }
                (_, None) => {
                    for (((out, sample), gain), &pan) in samples.zip(&*gains).zip(&*pans) {
                        *out += sample * (gain * pan_gain(pan, side));
                    }
                }
            }
        }
    }
}

/// Kira's pan law: constant power, with both sides at 1 in the centre.
#[inline]
fn pan_gain(pan: f32, side: f32) -> f32 {
    (1.0 + side * pan.clamp(-1.0, 1.0)).sqrt()
}

impl SourceReader {
    /// The left and right channels of a voice over `samples`, before any gain.
    fn read(
        &mut self,
        reading: &Reading,
        chunks: &[Arc<Chunk>],
        samples: Range<i64>,
    ) -> [&[f32]; 2] {
        let count = (samples.end - samples.start) as usize;
        let channels = reading.source.channels();
        if let Method::Resampled { head, kernel } = reading.method {
            let room = (WINDOW_FRAMES - kernel.taps() - 2) as f64;
            let most = ((room / head.step().abs()) as usize).clamp(1, BLOCK_FRAMES);
            for done in (0..count).step_by(most) {
                let part = done..count.min(done + most);
                let samples = samples.start + part.start as i64..samples.start + part.end as i64;
                let frames = reading.frames(samples.clone());
                for (plane, window) in self.window.iter_mut().enumerate().take(channels) {
                    let window = &mut window[..(frames.end - frames.start) as usize];
                    gather(reading, chunks, plane, frames.start, window);
                }
                let along = (head, samples.start);
                let [left, right] = self.voice.each_mut().map(|voice| &mut voice[part.clone()]);
                let planes = self.window.each_ref().map(Vec::as_slice);
                if channels == 1 {
                    kernel.resample(self.simd, ([planes[0]], frames.start), along, [left]);
                } else {
                    kernel.resample(self.simd, (planes, frames.start), along, [left, right]);
                }
            }
        } else {
            let first = reading.frames(samples).start;
            for (plane, voice) in self.voice.iter_mut().enumerate().take(channels) {
                gather(reading, chunks, plane, first, &mut voice[..count]);
                if reading.is_reverse() {
                    voice[..count].reverse();
                }
            }
        }
        [&self.voice[0][..count], &self.voice[channels - 1][..count]]
    }
}

/// Copies frames from `first` on into `out`. They wrap if the source loops. Those that no chunk
/// holds are silent.
fn gather(
    reading: &Reading,
    chunks: &[Arc<Chunk>],
    plane: usize,
    mut first: i64,
    mut out: &mut [f32],
) {
    while !out.is_empty() {
        let (frame, run) =
            if reading.looping { reading.source.looped(first) } else { (first, i64::MAX) };
        let chunk = chunks.iter().find(|chunk| (chunk.start..chunk.end()).contains(&frame));
        let gaps = chunks.iter().map(|it| it.start - frame).filter(|&gap| gap > 0);
        let available = match chunk {
            Some(chunk) => chunk.end() - frame,
            None => gaps.min().unwrap_or(i64::MAX),
        };
        let count = available.min(run).min(out.len() as i64) as usize;
        let (now, rest) = out.split_at_mut(count);
        match chunk {
            Some(chunk) => {
                now.copy_from_slice(&chunk.planes[plane][(frame - chunk.start) as usize..][..count])
            }
            None => now.fill(0.0),
        }
        first += count as i64;
        out = rest;
    }
}
