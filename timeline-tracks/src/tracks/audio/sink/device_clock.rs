//! Keeps the stage's clock in step with the sound device's.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use timeline_core::Time;

use super::Faults;
use crate::tracks::audio::error::AudioError;
use crate::tracks::audio::playback::{Counters, NO_SAMPLE};
use crate::tracks::audio::sample_rate::time_of;

/// The device's counter moves a buffer at a time, so the error is averaged over this many seconds.
const SMOOTHING_SECONDS: f64 = 0.25;
/// The time constant with which an error is worked off. Four times the smoothing, the loop is
/// critically damped.
const SETTLING_SECONDS: f64 = 1.0;
/// The largest share of a step that is added or taken away.
const MOST_CORRECTION: f64 = 0.05;
/// A device that has rendered nothing for this long has stopped, and is not followed.
const STALL: Time = Time::from_millis(250);

/// The clock of the device that a live [`AudioSink`](super::AudioSink) plays on.
#[derive(Debug)]
pub struct DeviceClock {
    counters: Arc<Counters>,
    faults: Arc<Faults>,
    /// By how many seconds the stage is ahead of where it should be.
    error: f64,
    last_rendered: u64,
    stalled_for: Time,
}

impl DeviceClock {
    pub(super) fn new(counters: Arc<Counters>, faults: Arc<Faults>) -> Self {
        Self { counters, faults, error: 0.0, last_rendered: 0, stalled_for: Time::ZERO }
    }

    /// How long after a step its end reaches kira. The device's own buffer comes on top.
    pub fn latency(&self) -> Time {
        self.counters.latency.unwrap_or(Time::ZERO)
    }

    /// The moment on the stage's audio clock that is being rendered, once there is one.
    pub fn position(&self) -> Option<Time> {
        let cursor = self.counters.cursor.load(Ordering::Relaxed);
        (cursor > NO_SAMPLE / 2).then(|| time_of(cursor, self.counters.rate()))
    }

    /// Turns the wall time since the last step into the next step, stretched by up to 5% so that
    /// the stage stays one latency ahead of the device. If the device has stopped, the wall time
    /// comes back unchanged.
    pub fn steer(&mut self, elapsed: Time) -> Time {
        let rendered = self.counters.rendered.load(Ordering::Relaxed);
        let has_moved = std::mem::replace(&mut self.last_rendered, rendered) != rendered;
        self.stalled_for =
            if has_moved { Time::ZERO } else { (self.stalled_for + elapsed).min(STALL) };
        let Some(position) =
            self.position().filter(|_| self.stalled_for < STALL && elapsed > Time::ZERO)
        else {
            self.error = 0.0;
            return elapsed;
        };
        let horizon = time_of(self.counters.horizon.load(Ordering::Relaxed), self.counters.rate());
        let error = (horizon + elapsed - position - self.latency()).as_secs_f64();
        let seconds = elapsed.as_secs_f64();
        // The sound jumps over a larger error by itself.
        self.error +=
            (error.clamp(-0.1, 0.1) - self.error) * (seconds / SMOOTHING_SECONDS).min(1.0);
        let correction = self.error * (seconds / SETTLING_SECONDS).min(1.0);
        let most = seconds * MOST_CORRECTION;
        elapsed - Time::from_secs_f64(correction.clamp(-most, most))
    }

    /// The largest magnitudes on the left and on the right since the last call, for a level meter.
    /// Full scale is 1.
    pub fn take_peaks(&mut self) -> [f32; 2] {
        self.counters.take_peaks()
    }

    /// Takes the next error met while playing, such as a corrupt part of a long file. What it
    /// concerns is silent, and the rest plays on.
    pub fn take_error(&mut self) -> Option<AudioError> {
        self.faults.take()
    }
}
