//! Offline rendering: kira's own renderer, driven by the steps in place of a device.

use std::convert::Infallible;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};
use timeline_core::Time;

use super::Faults;
use crate::tracks::audio::error::AudioError;
use crate::tracks::audio::playback::{Counters, NO_SAMPLE};
use crate::tracks::audio::sample_rate::{sample_at, time_of};

/// The samples that an offline [`AudioSink`](super::AudioSink) has rendered: left and right in
/// turn, limited to ±1.
#[derive(Debug)]
pub struct Recording {
    samples: Arc<Mutex<Vec<f32>>>,
    counters: Arc<Counters>,
    faults: Arc<Faults>,
}

/// Where a mix went beyond full scale, and by how much.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Clipping {
    /// The first moment at which it did, on the stage's clock.
    pub first: Time,
    /// The largest magnitude before limiting, where full scale is 1.
    pub peak: f32,
}

impl Recording {
    pub(super) fn new(recorder: &Recorder, counters: Arc<Counters>, faults: Arc<Faults>) -> Self {
        Self { samples: Arc::clone(&recorder.samples), counters, faults }
    }

    /// Frames per second.
    pub fn rate(&self) -> u32 {
        self.counters.rate()
    }

    /// The number of the first frame at or after `clock`, and so how many come before it.
    pub fn frame_at(&self, clock: Time) -> i64 {
        sample_at(clock, self.rate())
    }

    /// Takes the samples rendered since the last call.
    pub fn take(&mut self) -> Vec<f32> {
        let mut samples = Vec::new();
        self.take_into(&mut samples);
        samples
    }

    /// Moves the samples rendered since the last call to the end of `samples`.
    pub fn take_into(&mut self, samples: &mut Vec<f32>) {
        samples.append(&mut self.samples.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Takes the record of clipping since the last call.
    pub fn take_clipping(&mut self) -> Option<Clipping> {
        let first = self.counters.first_clipped.swap(NO_SAMPLE, Ordering::Relaxed);
        let [left, right] = self.counters.take_peaks();
        let peak = left.max(right);
        (first != NO_SAMPLE).then(|| Clipping { first: time_of(first, self.rate()), peak })
    }

    /// Takes the next error met while rendering, such as a corrupt part of a long file. What it
    /// concerns is silent in the samples.
    pub fn take_error(&mut self) -> Option<AudioError> {
        self.faults.take()
    }
}

pub struct Recorder {
    pub manager: AudioManager<OfflineBackend>,
    samples: Arc<Mutex<Vec<f32>>>,
}

impl Recorder {
    pub fn new(rate: u32, block_frames: usize) -> Result<Self, AudioError> {
        if !(8_000..=384_000).contains(&rate) {
            return Err(AudioError::Rate(rate));
        }
        let Ok(manager) = AudioManager::new(AudioManagerSettings {
            internal_buffer_size: block_frames,
            backend_settings: rate,
            ..AudioManagerSettings::default()
        });
        Ok(Self { manager, samples: Arc::default() })
    }

    pub fn render(&mut self, frames: usize) {
        let Some(renderer) = &mut self.manager.backend_mut().0 else { return };
        let mut samples = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        let start = samples.len();
        samples.resize(start + 2 * frames, 0.0);
        renderer.on_start_processing();
        renderer.process(&mut samples[start..], 2);
    }
}

pub struct OfflineBackend(Option<Renderer>);

impl Backend for OfflineBackend {
    type Settings = u32;
    type Error = Infallible;

    fn setup(rate: u32, _internal_buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
