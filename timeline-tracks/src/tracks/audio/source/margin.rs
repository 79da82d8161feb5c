//! Continues a sound a little way past each of its ends, for the resampler to read.
//!
//! An interpolated sample is made from the frames on both sides of it. If those beyond an end were
//! silent, a sound that is loud there would ring, and two that touch would tick at the join. The
//! continuation is a linear prediction, so it carries on a level or a tone and adds nothing to a
//! sound that ends in silence.

use std::ops::Range;
use std::sync::Arc;

use super::{AudioSource, Chunk, SourceError};

/// How many frames a prediction is fitted to, and how many are predicted.
const FRAMES: usize = 1024;
/// How many earlier frames each predicted one is made from, at most.
const ORDER: usize = 32;

impl AudioSource {
    /// Appends the chunks that continue the sound into the part of `frames` outside it.
    pub(in crate::tracks::audio) fn collect_margins(
        &self,
        frames: Range<i64>,
        chunks: &mut Vec<Arc<Chunk>>,
    ) -> Result<(), SourceError> {
        let is_needed = [frames.start < 0, frames.end > self.0.format.frames];
        for (side, margin) in self.0.margins.iter().enumerate().filter(|it| is_needed[it.0]) {
            if margin.get().is_none() {
                let _ = margin.set(Arc::new(self.margin(side == 1)?));
            }
            chunks.extend(margin.get().cloned());
        }
        Ok(())
    }

    fn margin(&self, is_after: bool) -> Result<Chunk, SourceError> {
        let (length, count) = (self.0.format.frames, FRAMES as i64);
        let known = if is_after { (length - count).max(0)..length } else { 0..count.min(length) };
        let mut runs = Vec::new();
        self.for_each_run(known, false, |chunk, run| runs.push((chunk, run)))?;
        let plane = |plane: usize| {
            let samples = runs.iter().flat_map(|(chunk, run)| &chunk.planes[plane][run.clone()]);
            let mut samples: Vec<f64> = samples.map(|&sample| sample.into()).collect();
            if is_after {
                return predict(samples);
            }
            samples.reverse();
            predict(samples).into_iter().rev().collect()
        };
        let start = if is_after { length } else { -count };
        Ok(Chunk { start, planes: (0..self.channels()).map(plane).collect() })
    }
}

/// The frames that follow `samples`. None is more than twice as loud as the loudest of those.
fn predict(mut samples: Vec<f64>) -> Vec<f32> {
    let (weights, known) = (fit(&samples), samples.len());
    let limit = 2.0 * samples.iter().fold(0.0, |peak: f64, sample| peak.max(sample.abs()));
    for _ in 0..FRAMES {
        let next: f64 =
            weights.iter().zip(samples.iter().rev()).map(|(weight, sample)| weight * sample).sum();
        samples.push(next.clamp(-limit, limit));
    }
    samples[known..].iter().map(|&sample| sample as f32).collect()
}

/// The weights that best give each sample from those before it, nearest first, by Burg's method.
fn fit(samples: &[f64]) -> Vec<f64> {
    // The errors of predicting forward and backward with the weights so far.
    let (mut forward, mut backward) =
        (samples[1..].to_vec(), samples[..samples.len() - 1].to_vec());
    let negligible = 1e-14 * samples.iter().map(|sample| sample * sample).sum::<f64>();
    let mut weights: Vec<f64> = Vec::new();
    for _ in 0..ORDER.min(samples.len() / 2) {
        let energy: f64 = forward.iter().zip(&backward).map(|(f, b)| f * f + b * b).sum();
        if energy <= negligible {
            break;
        }
        let reflection =
            2.0 * forward.iter().zip(&backward).map(|(f, b)| f * b).sum::<f64>() / energy;
        let mirrored =
            weights.iter().zip(weights.iter().rev()).map(|(own, other)| own - reflection * other);
        weights = mirrored.chain([reflection]).collect();
        for (f, b) in forward.iter_mut().zip(&mut backward) {
            (*f, *b) = (*f - reflection * *b, *b - reflection * *f);
        }
        forward.remove(0);
        backward.pop();
    }
    weights
}
