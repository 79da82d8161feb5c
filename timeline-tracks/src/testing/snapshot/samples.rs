//! Every value of a run at a few times: the snapshot of a test with `step` or `at`, and any of version 1.

mod compare;
mod read;
mod sound;
#[cfg(test)]
mod test;
mod update;
mod write;

use indexmap::IndexMap;
use serde_json::Value;
use timeline_core::Time;

use super::{Channel, Instant, Reading, Tolerance, events::Event, flatten::each_channel};
use crate::{kind::Registry, testing::loudness::is_heard};

/// The frames, events and loudness of one run.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::testing) struct Samples {
    tolerance: Tolerance,
    /// When frames were taken, in order.
    frames: Vec<Instant>,
    events: Vec<Event>,
    channels: IndexMap<Channel, Series>,
    /// The start of each stretch of the sound, and its level in decibels, left and right.
    sound: Vec<(Instant, [f64; 2])>,
    /// The kinds of track that are heard, by which a failure names a clip. They are not stored.
    sound_kinds: Vec<&'static str>,
}

/// A channel's changes. It is absent before the first, and each value holds until the next.
type Series = Vec<(Instant, Reading)>;

impl Samples {
    pub fn new(tolerance: f64) -> Self {
        let (frames, events, channels, sound, sound_kinds) = Default::default();
        Self { tolerance: Tolerance(tolerance), frames, events, channels, sound, sound_kinds }
    }

    /// Adds a serialised frame, which must be no earlier than the last.
    pub fn add_frame(&mut self, clock: Time, mut frame: Value) {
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
        each_channel(&frame, &mut |channel, reading| match self.channels.get_full_mut(channel) {
            Some((index, _, series)) => {
                is_present.get_mut(index).into_iter().for_each(|is| *is = true);
                extend(series, now, reading);
            }
            None => drop(self.channels.insert(channel.into(), vec![(now, reading)])),
        });
        let absent = self.channels.values_mut().zip(is_present).filter(|(_, is)| !is);
        absent.for_each(|(series, _)| extend(series, now, Reading::Absent));
    }

    pub fn set_sound(
        &mut self,
        levels: impl IntoIterator<Item = (Time, [f64; 2])>,
        registry: &Registry,
    ) {
        self.sound_kinds = registry.kind_names().filter(|kind| is_heard(registry, kind)).collect();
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
