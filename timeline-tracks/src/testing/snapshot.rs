//! What a run gave, kept as channels that change over time.

mod compare;
mod difference;
mod flatten;
mod read;
mod reading;
#[cfg(test)]
mod test;
mod update;
mod write;

use std::fmt;

pub use difference::Difference;
pub(super) use flatten::Channel;
use indexmap::IndexMap;
pub(super) use reading::Reading;
use serde_json::Value;
use timeline_core::Time;

/// The frames, events and loudness of one run. It displays as the YAML that is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    tolerance: Tolerance,
    /// When frames were taken, in order.
    frames: Vec<Instant>,
    /// Each event's keys but its clock, in order.
    events: Vec<(Instant, Value)>,
    channels: IndexMap<Channel, Series>,
    /// The start of each stretch of the sound, and its level in decibels, left and right.
    sound: Vec<(Instant, [f64; 2])>,
}

/// A channel's changes. It is absent before the first, and each value holds until the next.
type Series = Vec<(Instant, Reading)>;

impl Snapshot {
    /// The version of the format that is written, and the newest that is read.
    const VERSION: u32 = 1;
    /// How far a number may differ from the stored one, unless a test says otherwise.
    pub const DEFAULT_TOLERANCE: f64 = 1e-4;

    pub(super) fn new(tolerance: f64) -> Self {
        let (frames, events, channels, sound) = Default::default();
        Self { tolerance: Tolerance(tolerance), frames, events, channels, sound }
    }

    /// Adds a serialised frame, which must be no earlier than the last.
    pub(super) fn add_frame(&mut self, clock: Time, mut frame: Value) {
        let now = Instant::of(clock);
        if let Some(Value::Array(events)) = frame.get_mut("events").map(Value::take) {
            self.events.extend(events.into_iter().map(|mut event| {
                let clock = event.as_object_mut().and_then(|event| event.shift_remove("clock"));
                (clock.and_then(|clock| clock.as_f64()).map_or(now, Instant::from_secs), event)
            }));
        }
        if self.frames.last() == Some(&now) {
            return;
        }
        self.frames.push(now);
        let mut is_present = vec![false; self.channels.len()];
        flatten::each_channel(&frame, &mut |channel, reading| match self
            .channels
            .get_full_mut(channel)
        {
            Some((index, _, series)) => {
                is_present.get_mut(index).into_iter().for_each(|is| *is = true);
                extend(series, now, reading);
            }
            None => drop(self.channels.insert(channel.into(), vec![(now, reading)])),
        });
        let absent = self.channels.values_mut().zip(is_present).filter(|(_, is)| !is);
        absent.for_each(|(series, _)| extend(series, now, Reading::Absent));
    }

    pub(super) fn set_sound(&mut self, levels: impl IntoIterator<Item = (Time, [f64; 2])>) {
        self.sound = levels.into_iter().map(|(start, level)| (Instant::of(start), level)).collect();
    }

    fn reading(&self, channel: &Channel, at: Instant) -> &Reading {
        let series = self.channels.get(channel).map_or(&[][..], Vec::as_slice);
        reading_at(series, at)
    }
}

fn extend(series: &mut Series, at: Instant, reading: Reading) {
    if series.last().map_or(&Reading::Absent, |(_, last)| last) != &reading {
        series.push((at, reading));
    }
}

fn reading_at(series: &[(Instant, Reading)], at: Instant) -> &Reading {
    let begun = &series[..series.partition_point(|(start, _)| *start <= at)];
    begun.last().map_or(&Reading::Absent, |(_, reading)| reading)
}

/// A time on the run's clock in whole microseconds, which a decimal spells exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Instant(i64);

impl Instant {
    pub fn of(time: Time) -> Self {
        Self::from_secs(time.as_secs_f64())
    }

    fn from_secs(seconds: f64) -> Self {
        Self((seconds * 1e6).round() as i64)
    }

    fn as_secs(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_secs().fmt(f)
    }
}

/// How far a number of a frame may be off, and what follows from that for times and levels.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tolerance(f64);

impl Tolerance {
    /// Enough decimals for rounding to use up a twentieth of it at most.
    fn decimals(self) -> u8 {
        let mut unit = 1.0;
        let is_fine = |_: &u8| {
            unit /= 10.0;
            unit * 10.0 <= self.0 * 1.000_001
        };
        (1..16).find(is_fine).unwrap_or(u8::MAX)
    }

    /// In seconds. A tolerance that is loose enough for poses must not let a marker move by frames.
    fn of_times(self) -> f64 {
        self.0.clamp(1.5e-6, Snapshot::DEFAULT_TOLERANCE)
    }

    fn admits_time(self, a: Instant, b: Instant) -> bool {
        a.0.abs_diff(b.0) as f64 <= self.of_times() * 1e6
    }

    /// In decibels: the tolerance as a ratio, and no less than platforms' effects differ by.
    fn of_levels(self) -> f64 {
        (20.0 * libm::log10(1.0 + self.0)).max(0.01)
    }
}
