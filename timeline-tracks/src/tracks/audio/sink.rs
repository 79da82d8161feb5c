//! Where a stage's sound goes: into a kira track, or into memory.

mod device_clock;
#[cfg(feature = "threads")]
mod read_ahead;
mod recording;

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use kira::track::{TrackBuilder, TrackHandle};
use timeline_core::Time;

pub use device_clock::DeviceClock;
#[cfg(feature = "threads")]
use read_ahead::ReadAhead;
use recording::Recorder;
pub use recording::{Clipping, Recording};

use super::effect::BusEffect;
use super::envelope::{Factor, Role};
use super::error::AudioError;
use super::playback::{BusFeed, BusSound, Counters, CursorEffect, EXTENSION};
use super::sample_rate::sample_at;
use super::span::{Batch, RAMP, Reading, Span};

/// The most buses that can be directly under one bus, or under none, across a whole stage.
const MOST_CHILD_BUSES: usize = 512;

/// A destination for a stage's sound. Give it to [`AudioDriver::attach`](super::AudioDriver::attach).
pub struct AudioSink {
    counters: Arc<Counters>,
    /// The first is the master, which is always there.
    buses: Vec<Option<BusTrack>>,
    free: Vec<BusId>,
    faults: Arc<Faults>,
    #[cfg(feature = "threads")]
    read_ahead: ReadAhead,
    recorder: Option<Recorder>,
    /// The rate and the samples of the step that is being written.
    rate: u32,
    samples: Range<i64>,
}

/// A bus of one sink.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct BusId(usize);

impl BusId {
    pub const MASTER: Self = Self(0);
}

struct BusTrack {
    track: TrackHandle,
    feed: BusFeed,
    batch: Option<Box<Batch>>,
}

impl AudioSink {
    /// Enough for frames of up to 33 ms, on a device that asks for 10 ms at a time.
    pub const DEFAULT_LATENCY: Time = Time::from_millis(50);

    /// Plays into `track`, which may be any kira track of the host's, `latency` behind the steps.
    ///
    /// # Errors
    ///
    /// The track has no room for another sub-track, or the latency is not within 0 to 2 s.
    pub fn live(track: &mut TrackHandle, latency: Time) -> Result<(Self, DeviceClock), AudioError> {
        if !(Time::ZERO..=Time::from_secs(2)).contains(&latency) {
            return Err(AudioError::Latency(latency));
        }
        let sink = Self::new(Some(latency), |builder| track.add_sub_track(builder).ok())?;
        let clock = DeviceClock::new(Arc::clone(&sink.counters), Arc::clone(&sink.faults));
        Ok((sink, clock))
    }

    /// Renders each step as it is taken, at `rate` frames a second.
    ///
    /// # Errors
    ///
    /// The rate is not within 8 to 384 kHz.
    pub fn offline(rate: u32) -> Result<(Self, Recording), AudioError> {
        Self::offline_in_blocks(rate, 1024)
    }

    /// As [`offline`](Self::offline), with kira working on `block_frames` frames at a time. The
    /// size has no effect on the samples.
    ///
    /// # Errors
    ///
    /// The rate is not within 8 to 384 kHz.
    pub fn offline_in_blocks(
        rate: u32,
        block_frames: usize,
    ) -> Result<(Self, Recording), AudioError> {
        let mut recorder = Recorder::new(rate, block_frames.clamp(1, 1 << 16))?;
        let mut sink = Self::new(None, |builder| recorder.manager.add_sub_track(builder).ok())?;
        let recording = Recording::new(&recorder, sink.counters.clone(), sink.faults.clone());
        sink.recorder = Some(recorder);
        Ok((sink, recording))
    }

    fn new(
        latency: Option<Time>,
        add_track: impl FnOnce(TrackBuilder) -> Option<TrackHandle>,
    ) -> Result<Self, AudioError> {
        let counters = Arc::new(Counters::new(latency));
        let cursor = Box::new(CursorEffect::new(Arc::clone(&counters)));
        let track = add_track(track_builder().with_built_effect(cursor));
        let (sound, feed) = BusSound::new(Arc::clone(&counters));
        let master = BusTrack::new(track, sound, feed)?;
        Ok(Self {
            rate: counters.rate(),
            counters,
            buses: vec![Some(master)],
            free: Vec::new(),
            faults: Arc::default(),
            #[cfg(feature = "threads")]
            read_ahead: ReadAhead::default(),
            recorder: None,
            samples: 0..0,
        })
    }

    pub(super) fn is_live(&self) -> bool {
        self.recorder.is_none()
    }

    /// The rate of the step that is being written.
    pub(super) fn rate(&self) -> u32 {
        self.rate
    }

    /// Names a bus, which drops what it is given until it is opened.
    pub(super) fn reserve_bus(&mut self) -> BusId {
        self.free.pop().unwrap_or_else(|| {
            self.buses.push(None);
            BusId(self.buses.len() - 1)
        })
    }

    /// Makes a bus's kira track. It is silent except where a span sets its level.
    pub(super) fn open_bus(&mut self, bus: BusId, parent: BusId, effects: &[BusEffect]) {
        let (mut sound, feed) = BusSound::new(Arc::clone(&self.counters));
        let mut builder = track_builder();
        for effect in effects {
            effect.add_to(&mut builder, self.rate);
        }
        builder.add_built_effect(Box::new(sound.fader()));
        let track =
            self.buses[parent.0].as_mut().and_then(|bus| bus.track.add_sub_track(builder).ok());
        match BusTrack::new(track, sound, feed) {
            Ok(mut track) => {
                track.batch = track.feed.take();
                self.buses[bus.0] = Some(track);
            }
            Err(error) => self.faults.report(error),
        }
    }

    pub(super) fn remove_bus(&mut self, bus: BusId) {
        self.buses[bus.0] = None;
        self.free.push(bus);
    }

    /// Starts on the step that covers `clock`.
    pub(super) fn begin(&mut self, clock: Range<Time>) {
        self.rate = self.counters.rate();
        self.samples = sample_at(clock.start, self.rate)..sample_at(clock.end, self.rate);
        if self.is_live() {
            // The sound drops ahead after a long step, so only its end can be heard.
            let heard = self.counters.latency_samples() + 2 * sample_at(EXTENSION, self.rate);
            self.samples.start = self.samples.start.max(self.samples.end - heard);
        }
        if !self.samples.is_empty() {
            self.buses.iter_mut().flatten().for_each(|bus| bus.batch = bus.feed.take());
        }
    }

    /// Adds the part of `samples` that lies in this step. What lies beyond it is what the voice
    /// will do if nothing changes, and some of that is played if the next step is late.
    pub(super) fn push(
        &mut self,
        bus: BusId,
        samples: Range<i64>,
        reading: Option<Reading>,
        factors: impl Iterator<Item = Factor>,
    ) {
        let is_live = self.is_live();
        let reach = match (is_live, &reading) {
            (false, _) => self.samples.end,
            (true, Some(_)) => self.samples.end + sample_at(EXTENSION, self.rate),
            (true, None) => i64::MAX,
        };
        let is_guess_cut = is_live && samples.end > reach;
        let samples = samples.start.max(self.samples.start)..samples.end.min(reach);
        let Some(BusTrack { batch: Some(batch), .. }) = &mut self.buses[bus.0] else { return };
        if samples.is_empty() {
            return;
        }
        let (first_factor, first_chunk) = (batch.factors.len(), batch.chunks.len());
        if let Some(reading) = &reading {
            let frames = reading.frames(samples.clone());
            if let Err(error) = reading.collect_chunks(frames.clone(), &mut batch.chunks) {
                return self.faults.report(error.into());
            }
            if is_live && reading.source.is_streamed() {
                #[cfg(feature = "threads")]
                self.read_ahead.request(reading, frames);
            }
        }
        batch.factors.extend(factors);
        if is_guess_cut {
            let fade = reach - sample_at(RAMP, self.rate)..reach;
            batch.factors.push(Factor::ramp(Role::Gain, fade, 1.0, 0.0));
        }
        let (factors, chunks) =
            (first_factor..batch.factors.len(), first_chunk..batch.chunks.len());
        batch.spans.push(Span { samples, reading, factors, chunks });
    }

    /// Hands the step over to be played.
    pub(super) fn commit(&mut self) {
        for bus in self.buses.iter_mut().flatten() {
            if let Some(mut batch) = bus.batch.take() {
                batch.rate = self.rate;
                batch.samples = self.samples.clone();
                bus.feed.send(batch);
            }
        }
        self.counters.horizon.store(self.samples.end, Ordering::Release);
        if let Some(recorder) = &mut self.recorder {
            self.counters.cursor.store(self.samples.start, Ordering::Relaxed);
            recorder.render((self.samples.end - self.samples.start) as usize);
        }
    }
}

impl std::fmt::Debug for AudioSink {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AudioSink").field("counters", &self.counters).finish_non_exhaustive()
    }
}

impl BusTrack {
    fn new(track: Option<TrackHandle>, sound: BusSound, feed: BusFeed) -> Result<Self, AudioError> {
        let mut track = track.ok_or(AudioError::TooManyTracks)?;
        track.play(sound).map_err(|_| AudioError::TooManyTracks)?;
        Ok(Self { track, feed, batch: None })
    }
}

fn track_builder() -> TrackBuilder {
    TrackBuilder::new().sound_capacity(1).sub_track_capacity(MOST_CHILD_BUSES)
}

/// Errors met while playing, each kept once however often it recurs.
#[derive(Debug, Default)]
struct Faults(Mutex<FaultList>);

#[derive(Debug, Default)]
struct FaultList {
    errors: Vec<AudioError>,
    taken: usize,
}

impl Faults {
    const MOST: usize = 64;

    fn report(&self, error: AudioError) {
        let mut list = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if list.errors.len() < Self::MOST && !list.errors.contains(&error) {
            list.errors.push(error);
        }
    }

    fn take(&self) -> Option<AudioError> {
        let mut list = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let error = list.errors.get(list.taken)?.clone();
        list.taken += 1;
        Some(error)
    }
}
