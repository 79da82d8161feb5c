use glam::{Quat, Vec3};

use super::rotation;

/// How far root motion moved an actor in the last step, in world space: what a character
/// controller needs. A seek, a jump or a loop seam adds nothing to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootDelta {
    /// In metres.
    pub translation: Vec3,
    /// The new rotation is this one times the old.
    pub rotation: Quat,
    /// In metres a second; zero for a step of no length.
    pub velocity: Vec3,
    /// An axis times radians a second; zero for a step of no length.
    pub angular_velocity: Vec3,
}

impl RootDelta {
    /// No movement.
    pub const NONE: Self = Self {
        translation: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        velocity: Vec3::ZERO,
        angular_velocity: Vec3::ZERO,
    };

    /// A movement that took `seconds`.
    pub fn new(translation: Vec3, rotation: Quat, seconds: f32) -> Self {
        let rate = if seconds > 0.0 { 1.0 / seconds } else { 0.0 };
        let angular_velocity = rotation::to_scaled_axis(rotation) * rate;
        Self { translation, rotation, velocity: translation * rate, angular_velocity }
    }
}

impl Default for RootDelta {
    fn default() -> Self {
        Self::NONE
    }
}
