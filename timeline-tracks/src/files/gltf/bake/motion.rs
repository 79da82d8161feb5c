//! Values sampled over a run, as a node's own values and channels of the animation.

use serde_json::{Value, json};
use timeline_core::Time;

use super::output::{Glb, UNSIGNED_BYTE, VISIBLE};
use crate::scene::Transform;

/// How far from each frame the run is also looked at, to tell a jump from a quick movement.
pub(super) const NEAR_FRAME: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 10_000);
/// A smaller change may be rounding, and is too small to see.
const LEAST_JUMP: f32 = 1e-3;

/// When a value is recorded.
#[derive(Clone, Copy)]
pub(super) enum SamplePoint {
    /// On a frame, this many seconds into the animation.
    Frame(f32),
    /// [`NEAR_FRAME`] after a frame.
    After,
    /// [`NEAR_FRAME`] before the next.
    Before,
}

fn just_before(time: f32) -> f32 {
    (time - NEAR_FRAME.as_secs_f32()).min(time.next_down())
}

/// The keys of one channel. A stretch of equal values keeps only its two ends.
#[derive(Default)]
pub(super) struct ChannelKeys {
    times: Vec<f32>,
    values: Vec<f32>,
    /// The values just after the last frame and just before the next, where they have been recorded.
    near_frames: [Vec<f32>; 2],
}

impl ChannelKeys {
    pub(super) fn record(&mut self, point: SamplePoint, value: &[f32]) {
        match point {
            SamplePoint::After => value.clone_into(&mut self.near_frames[0]),
            SamplePoint::Before => value.clone_into(&mut self.near_frames[1]),
            SamplePoint::Frame(time) => {
                self.keep_a_jump(time, value);
                self.near_frames.iter_mut().for_each(Vec::clear);
                self.push(time, value);
            }
        }
    }

    /// Adds the key that stops a jump since the last frame from being spread over the time between.
    /// One that is at neither end of that time is put off until the frame at `time`.
    fn keep_a_jump(&mut self, time: f32, value: &[f32]) {
        let distance =
            |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        let (Some(&since), false) = (self.times.last(), self.near_frames.iter().any(Vec::is_empty))
        else {
            return;
        };
        let ([after, before], near) = (&self.near_frames, NEAR_FRAME.as_secs_f32());
        let whole = distance(self.last(), value);
        let (early, late) = (distance(self.last(), after), distance(before, value));
        if whole < LEAST_JUMP {
            return;
        }
        if late > whole / 2.0 {
            self.push(just_before(time), &before.clone());
        } else if early > whole / 2.0 {
            self.push((since + near).max(since.next_up()), &after.clone());
        } else if whole > 8.0 * early.max(late) * (time - since) / near {
            self.hold_until(time);
        }
    }

    /// Keeps the last value until just before `time`, so that the next one is a cut.
    pub(super) fn hold_until(&mut self, time: f32) {
        self.near_frames.iter_mut().for_each(Vec::clear);
        let last = self.last().to_vec();
        self.push(just_before(time), &last);
    }

    fn push(&mut self, time: f32, value: &[f32]) {
        let before_last = self
            .values
            .len()
            .checked_sub(2 * value.len())
            .map(|start| &self.values[start..][..value.len()]);
        let is_flat =
            self.times.len() > 1 && self.values.ends_with(value) && before_last == Some(value);
        // Far into a run two frames may be one `f32`, and glTF wants times that rise.
        if is_flat || self.times.last().is_some_and(|last| *last >= time) {
            self.times.pop();
            self.values.truncate(self.values.len() - value.len());
        }
        self.times.push(time);
        self.values.extend(value);
    }

    fn last(&self) -> &[f32] {
        &self.values[self.values.len() - self.width()..]
    }

    fn width(&self) -> usize {
        self.values.len().checked_div(self.times.len()).unwrap_or(0)
    }

    pub(super) fn is_always(&self, value: &[f32]) -> bool {
        self.values.chunks(value.len().max(1)).all(|each| each == value)
    }

    /// Gives the node that is about to be added its first value, and a channel if that changes.
    pub(super) fn write(
        &self,
        node: &mut Value,
        path: &str,
        interpolation: &str,
        output: &mut Glb,
    ) {
        let first = &self.values[..self.width()];
        if first.is_empty() {
            return;
        }
        node[path] = first.into();
        // The first channel is kept in any case, so that there is an animation and it has the run's length.
        if !self.is_always(first) || !output.has_channels() {
            let width = if path == "weights" { 1 } else { first.len() };
            let target = json!({ "node": output.count("nodes"), "path": path });
            let values = output.add_floats(&self.values, width);
            output.add_channel(target, interpolation, &self.times, values);
        }
    }

    /// Gives a field of an entry its first value, and a channel through `KHR_animation_pointer` if that changes.
    pub(super) fn write_field(
        &self,
        table: &'static str,
        index: usize,
        path: &str,
        output: &mut Glb,
    ) {
        let (first, is_flag) = (&self.values[..self.width()], path == VISIBLE);
        let value = match first {
            [] => return,
            [flag, ..] if is_flag => Value::Bool(*flag != 0.0),
            [number] => (*number).into(),
            numbers => numbers.into(),
        };
        if !output.set_field(table, index, path, value) || self.is_always(first) {
            return;
        }
        let (interpolation, values) = match is_flag {
            true => {
                let flags = self.values.iter().step_by(first.len()).map(|&it| u8::from(it != 0.0));
                ("STEP", output.add_accessor(&Vec::from_iter(flags), UNSIGNED_BYTE, 1, None))
            }
            false => ("LINEAR", output.add_floats(&self.values, first.len())),
        };
        let pointer =
            json!({ "KHR_animation_pointer": { "pointer": format!("/{table}/{index}/{path}") } });
        output.extensions_used.insert("KHR_animation_pointer".into());
        let target = json!({ "path": "pointer", "extensions": pointer });
        output.add_channel(target, interpolation, &self.times, values);
    }
}

/// The keys of one node's position, rotation and scale.
#[derive(Default)]
pub(super) struct TransformKeys(pub(super) [ChannelKeys; 3]);

impl TransformKeys {
    pub(super) fn record(&mut self, point: SamplePoint, transform: Transform) {
        let [position, rotation, scale] = &mut self.0;
        let turn = glam::Vec4::from(transform.rotation).try_normalize().unwrap_or(glam::Vec4::W);
        let is_opposed =
            rotation.last().iter().zip(turn.to_array()).map(|(a, b)| a * b).sum::<f32>() < 0.0;
        position.record(point, &transform.position.to_array());
        rotation.record(point, &if is_opposed { -turn } else { turn }.to_array());
        scale.record(point, &transform.scale.to_array());
    }

    pub(super) fn write(&self, node: &mut Value, output: &mut Glb) {
        for (samples, path) in self.0.iter().zip(["translation", "rotation", "scale"]) {
            samples.write(node, path, "LINEAR", output);
        }
    }
}
