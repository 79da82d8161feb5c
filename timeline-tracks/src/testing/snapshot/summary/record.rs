//! Sums up a run as it plays.

use std::mem;

use serde_json::Value;
use timeline_core::Time;

use super::{
    RunSummary, SOUND, Stretch, Summary, at_rest,
    sums::{ChannelSums, FrameWeights, SoundSums},
};
use crate::testing::{
    loudness::{Energy, SILENCE},
    snapshot::{Channel, Instant, Reading},
};

/// Adds one run to a summary. It is given the sound, the events and the frames in time order.
pub(in crate::testing) struct Recorder<'a> {
    summary: &'a mut Summary,
    run: RunSummary,
    /// The stretch that has begun, and when it did.
    stretch: Stretch,
    start: Time,
    is_first_frame: bool,
    frames: FrameWeights,
    /// By the channels' ids. One that changes in steps has none.
    moving: Vec<Option<ChannelSums>>,
    sound: SoundSums,
    energy: Energy,
}

impl<'a> Recorder<'a> {
    pub fn new(summary: &'a mut Summary) -> Self {
        let (run, stretch, frames, moving, energy) = Default::default();
        let (start, sound) = (Time::ZERO, SoundSums::new());
        Self { summary, run, stretch, start, is_first_frame: true, frames, moving, sound, energy }
    }

    pub fn add_sound(&mut self, samples: &[f32]) {
        self.sound.add(samples);
        self.energy.add(samples);
    }

    pub fn add_event(&mut self, clock: Time, keys: Value) {
        self.stretch.events.push((Instant::of(clock - self.start), keys));
    }

    /// Adds a frame, given as the channels that differ from the frame before, each with an id.
    pub fn add_frame<'b>(
        &mut self,
        clock: Time,
        changes: impl Iterator<Item = (usize, &'b Channel, &'b Reading)>,
    ) {
        let (at, first_step) = (Instant::of(clock - self.start), self.stretch.changes.len());
        for (id, channel, reading) in changes {
            if id >= self.moving.len() {
                self.moving.resize_with(id + 1, || None);
            }
            let moving = &mut self.moving[id];
            if moving.is_none() && moves(channel, reading) {
                *moving = Some(ChannelSums::new(channel));
            }
            if self.is_first_frame {
                moving.iter_mut().for_each(|moving| moving.start(reading));
                let decimals = self.summary.tolerance.decimals();
                if reading.rounded(decimals, channel.is_rotation()) != at_rest(channel) {
                    self.run.start.insert(channel.clone(), reading.clone());
                }
            } else if let Some(moving) = moving {
                moving.change(reading, &self.frames);
            } else {
                self.stretch.changes.push((at, channel.clone(), reading.clone()));
            }
        }
        self.stretch.changes[first_step..].sort_by(|a, b| a.1.cmp(&b.1));
        self.frames.advance();
        self.is_first_frame = false;
    }

    /// Ends the stretch at `clock`, and begins the next.
    pub fn cut(&mut self, clock: Time) {
        let (mut stretch, frames) = (mem::take(&mut self.stretch), mem::take(&mut self.frames));
        stretch.length = Instant::of(clock - mem::replace(&mut self.start, clock));
        for moving in self.moving.iter_mut().flatten() {
            let (sums, channel) = (moving.finish(&frames), &moving.channel);
            if sums.count == 0.0 && sums.values == [0.0; 3] {
                continue;
            }
            let is_timing = channel.is_bookkeeping();
            let owner = if is_timing { "tracks".into() } else { channel.owner() };
            stretch.sums.entry(owner).or_default().add(&sums);
            if !is_timing && !channel.is_derived() {
                *self.summary.totals.entry(channel.clone()).or_default() += sums.values[0];
            }
        }
        let energy = mem::take(&mut self.energy);
        stretch.sums.insert(SOUND.into(), self.sound.finish(energy.sums[0] + energy.sums[1]));
        stretch.level = Some(energy.levels(energy.frames)).filter(|it| *it != [SILENCE; 2]);
        self.run.stretches.push(stretch);
    }

    /// Ends the run at `clock`.
    pub fn finish(mut self, name: String, clock: Time) {
        self.cut(clock);
        self.summary.runs.insert(name, self.run);
    }
}

/// Whether a channel with this value can change on every frame, and so is summed.
fn moves(channel: &Channel, reading: &Reading) -> bool {
    let is_stepped = || match channel.steps().iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["lap" | "fps"] | ["camera", "shot"] => true,
        ["custom", _, _, key, ..] => !matches!(key, "weight" | "local_time"),
        _ => false,
    };
    matches!(reading, Reading::Number(_) | Reading::Numbers(_)) && !is_stepped()
}
