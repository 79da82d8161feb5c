//! What a job reads and writes.

use glam::{Quat, Vec3};
use timeline_core::Time;

use crate::scene::{Pose, Transform, rotation};

/// How an actor moves in one step, in its own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RootMotion {
    delta: Time,
    translation: Vec3,
    /// An axis times an angle in radians.
    turn: Vec3,
}

impl RootMotion {
    pub(crate) fn new(delta: Time, translation: Vec3, turn: Vec3) -> Self {
        Self { delta, translation, turn }
    }

    pub(crate) fn none(delta: Time) -> Self {
        Self::new(delta, Vec3::ZERO, Vec3::ZERO)
    }

    /// This motion plus `weight` times another.
    pub(crate) fn plus(self, other: Self, weight: f32) -> Self {
        Self::new(
            self.delta,
            self.translation + other.translation * weight,
            self.turn + other.turn * weight,
        )
    }

    pub(crate) fn to_transform(self) -> Transform {
        Transform::new(self.translation, self.rotation(), Vec3::ONE)
    }

    pub(crate) fn lasting(self, delta: Time) -> Self {
        Self { delta, ..self }
    }

    /// The time that the step spans.
    pub fn delta_time(&self) -> Time {
        self.delta
    }

    /// How far the actor moves, in metres.
    pub fn translation(&self) -> Vec3 {
        self.translation
    }

    /// How it turns.
    pub fn rotation(&self) -> Quat {
        rotation::from_scaled_axis(self.turn)
    }

    /// In metres a second; zero in a step of no length.
    pub fn velocity(&self) -> Vec3 {
        self.translation * self.rate()
    }

    /// An axis times radians a second; zero in a step of no length.
    pub fn angular_velocity(&self) -> Vec3 {
        self.turn * self.rate()
    }

    /// Moves the actor at this velocity for the step. One that is not finite is ignored.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        if velocity.is_finite() {
            self.translation = velocity * self.delta.as_secs_f32();
        }
    }

    /// Turns the actor at this rate for the step. One that is not finite is ignored.
    pub fn set_angular_velocity(&mut self, angular_velocity: Vec3) {
        if angular_velocity.is_finite() {
            self.turn = angular_velocity * self.delta.as_secs_f32();
        }
    }

    fn rate(&self) -> f32 {
        if self.delta == Time::ZERO { 0.0 } else { 1.0 / self.delta.as_secs_f32() }
    }
}

/// The pose that a job is to change, and its inputs' poses.
#[derive(Debug)]
pub struct PoseStream<'a> {
    pub(crate) pose: &'a mut Pose,
    pub(crate) inputs: &'a [InputStream],
    pub(crate) motion: RootMotion,
}

impl<'a> PoseStream<'a> {
    /// The pose so far.
    pub fn pose(&self) -> &Pose {
        self.pose
    }

    /// The pose, to change. If it is replaced by one of another rig, the job's work is dropped.
    pub fn pose_mut(&mut self) -> &mut Pose {
        self.pose
    }

    /// One stream for each connected input, in port order, whatever its weight.
    pub fn inputs(&self) -> &'a [InputStream] {
        self.inputs
    }

    /// The time that the step spans.
    pub fn delta_time(&self) -> Time {
        self.motion.delta
    }

    /// How the actor moves in this step, as the job left it.
    pub fn root_motion(&self) -> RootMotion {
        self.motion
    }
}

/// What one of a job's inputs gives.
#[derive(Debug)]
pub struct InputStream {
    pub(crate) pose: Pose,
    pub(crate) weight: f32,
    pub(crate) motion: RootMotion,
}

impl InputStream {
    /// The input at full weight, over what lies beneath.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The weight of its port.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// How the input alone would move the actor.
    pub fn root_motion(&self) -> RootMotion {
        self.motion
    }
}
