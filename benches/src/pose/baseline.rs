//! What a competent person writes first with glam: a times array and a binary search for each
//! channel, `Quat::slerp`, and a `Mat4` walk of the hierarchy, with no allocation in a frame.

use std::sync::Arc;

use timeline_core::Time;
use timeline_tracks::glam::{Mat4, Quat, Vec3};
use timeline_tracks::scene::{Pose, Rig, Transform};
use timeline_tracks::tracks::animation::AnimationClip;

use crate::Error;

struct Channel<T> {
    node: usize,
    times: Vec<f32>,
    values: Vec<T>,
}

impl<T: Copy + PartialEq> Channel<T> {
    /// A channel that never changes gets two keys, as exporters give it.
    fn new(node: usize, times: &[f32], values: Vec<T>) -> Self {
        if values.iter().all(|value| *value == values[0]) {
            return Self {
                node,
                times: vec![times[0], times[times.len() - 1]],
                values: vec![values[0]; 2],
            };
        }
        Self { node, times: times.to_vec(), values }
    }

    fn sample(&self, time: f32, mix: impl Fn(T, T, f32) -> T) -> T {
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() {
            return self.values[next.saturating_sub(1)];
        }
        let share = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        mix(self.values[next - 1], self.values[next], share)
    }
}

pub(super) struct Clip {
    duration: Time,
    positions: Vec<Channel<Vec3>>,
    rotations: Vec<Channel<Quat>>,
    scales: Vec<Channel<Vec3>>,
}

impl Clip {
    /// Copies a clip's keys.
    pub(super) fn new(source: &AnimationClip, rig: &Arc<Rig>) -> Result<Self, Error> {
        let (bound, key_times) = (source.bind(rig)?, source.key_times());
        let pose_at = |&time: &Time| {
            let mut pose = Pose::rest(rig);
            bound.sample(time, &mut pose);
            pose
        };
        let poses: Vec<Pose> = key_times.iter().map(pose_at).collect();
        let times: Vec<f32> = key_times.iter().map(|time| time.as_secs_f32()).collect();
        let mut clip = Self {
            duration: source.duration(),
            positions: Vec::new(),
            rotations: Vec::new(),
            scales: Vec::new(),
        };
        for node in 0..rig.nodes().len() {
            let keys = || poses.iter().map(|pose| pose.local(node));
            let [position, rotation, scale] = bound.drives(rig, node);
            clip.positions.extend(
                position
                    .then(|| Channel::new(node, &times, keys().map(|key| key.position).collect())),
            );
            clip.rotations.extend(
                rotation
                    .then(|| Channel::new(node, &times, keys().map(|key| key.rotation).collect())),
            );
            clip.scales.extend(
                scale.then(|| Channel::new(node, &times, keys().map(|key| key.scale).collect())),
            );
        }
        Ok(clip)
    }

    pub(super) fn sample(&self, time: Time, pose: &mut [Transform]) {
        let time = time.wrapped(self.duration).as_secs_f32();
        for channel in &self.positions {
            pose[channel.node].position = channel.sample(time, Vec3::lerp);
        }
        for channel in &self.rotations {
            pose[channel.node].rotation = channel.sample(time, Quat::slerp);
        }
        for channel in &self.scales {
            pose[channel.node].scale = channel.sample(time, Vec3::lerp);
        }
    }
}

pub(super) fn blend(pose: &mut [Transform], other: &[Transform], weight: f32) {
    for (own, other) in pose.iter_mut().zip(other) {
        own.position = own.position.lerp(other.position, weight);
        own.rotation = own.rotation.slerp(other.rotation, weight);
        own.scale = own.scale.lerp(other.scale, weight);
    }
}

/// `order` lists each node with its parent, parents first.
pub(super) fn local_to_model(
    order: &[(usize, Option<usize>)],
    pose: &[Transform],
    matrices: &mut [Mat4],
) {
    for &(node, parent) in order {
        let Transform { position, rotation, scale } = pose[node];
        let local = Mat4::from_scale_rotation_translation(scale, rotation, position);
        matrices[node] = parent.map_or(local, |parent| matrices[parent] * local);
    }
}
