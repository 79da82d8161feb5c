//! Values sampled over a run, as a node's own values and channels of the animation.

use serde_json::Value;

use super::output::Output;
use crate::scene::Transform;

/// The keys of one channel. A stretch of equal values keeps only its two ends.
#[derive(Default)]
pub(super) struct Samples {
    times: Vec<f32>,
    values: Vec<f32>,
}

impl Samples {
    pub(super) fn push(&mut self, time: f32, value: &[f32]) {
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
        output: &mut Output,
    ) {
        let first = &self.values[..self.width()];
        if first.is_empty() {
            return;
        }
        node[path] = first.into();
        // The first channel is kept in any case, so that there is an animation and it has the run's length.
        if !self.is_always(first) || !output.has_channels() {
            output.add_channel(path, interpolation, &self.times, &self.values);
        }
    }
}

/// The keys of one node's position, rotation and scale.
#[derive(Default)]
pub(super) struct Motion([Samples; 3]);

impl Motion {
    pub(super) fn push(&mut self, time: f32, transform: Transform) {
        let [position, rotation, scale] = &mut self.0;
        let turn = glam::Vec4::from(transform.rotation).try_normalize().unwrap_or(glam::Vec4::W);
        let is_opposed =
            rotation.last().iter().zip(turn.to_array()).map(|(a, b)| a * b).sum::<f32>() < 0.0;
        position.push(time, &transform.position.to_array());
        rotation.push(time, &if is_opposed { -turn } else { turn }.to_array());
        scale.push(time, &transform.scale.to_array());
    }

    /// Keeps the last values until just before `time`, so that the next ones are a cut.
    pub(super) fn hold_until(&mut self, time: f32) {
        for samples in &mut self.0 {
            let last = samples.last().to_vec();
            samples.push((time - 1e-4).min(time.next_down()), &last);
        }
    }

    pub(super) fn write(&self, node: &mut Value, output: &mut Output) {
        for (samples, path) in self.0.iter().zip(["translation", "rotation", "scale"]) {
            samples.write(node, path, "LINEAR", output);
        }
    }
}
