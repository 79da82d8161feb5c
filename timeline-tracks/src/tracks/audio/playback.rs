//! What runs on the audio thread. Nothing here may allocate, free or lock.

mod block;
mod bus_sound;
mod cursor;
mod fader;

use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64, Ordering};

use timeline_core::Time;

pub(super) use bus_sound::{BusFeed, BusSound};
pub(super) use cursor::CursorEffect;
pub(super) use fader::Fader;

use super::sample_rate::sample_at;

/// How long the last spans are played on for, when no step follows them.
pub(super) const EXTENSION: Time = Time::from_millis(500);
/// Stands for a sample number before there is one. Differences from it do not overflow.
pub(super) const NO_SAMPLE: i64 = i64::MIN / 4;

/// The counters that the stepping thread and the audio thread share.
///
/// Sample numbers are on the stage's audio clock: sample `n` is at `n / rate` seconds.
#[derive(Debug)]
pub(super) struct Counters {
    /// How far behind the steps the sound is played. Offline there is none.
    pub latency: Option<Time>,
    pub rate: AtomicU32,
    /// The most frames that kira asks for at once.
    pub block_frames: AtomicU32,
    /// The end of the last step that every bus has been sent.
    pub horizon: AtomicI64,
    /// The sample that every bus renders next.
    pub cursor: AtomicI64,
    /// Frames rendered so far. Unlike the cursor, it never jumps.
    pub rendered: AtomicU64,
    /// The first sample beyond full scale.
    pub first_clipped: AtomicI64,
    /// The bits of the largest magnitude on each side, since they were last taken.
    pub peaks: [AtomicU32; 2],
}

impl Counters {
    pub fn new(latency: Option<Time>) -> Self {
        Self {
            latency,
            rate: AtomicU32::new(0),
            block_frames: AtomicU32::new(0),
            horizon: AtomicI64::new(NO_SAMPLE),
            cursor: AtomicI64::new(NO_SAMPLE),
            rendered: AtomicU64::new(0),
            first_clipped: AtomicI64::new(NO_SAMPLE),
            peaks: Default::default(),
        }
    }

    pub fn rate(&self) -> u32 {
        self.rate.load(Ordering::Relaxed)
    }

    pub fn take_peaks(&self) -> [f32; 2] {
        self.peaks.each_ref().map(|peak| f32::from_bits(peak.swap(0, Ordering::Relaxed)))
    }

    pub fn latency_samples(&self) -> i64 {
        self.latency.map_or(0, |latency| sample_at(latency, self.rate()))
    }
}
