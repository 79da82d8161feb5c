//! Motion over the ground: a turn about Y and a horizontal move.

use glam::Vec3;

use crate::{Transform, rotation};

/// A frame on the ground, or a step from one to another. Kept in `f64`, as thousands are chained.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Planar {
    pub x: f64,
    pub z: f64,
    /// In radians.
    pub yaw: f64,
}

impl Planar {
    /// `step`, taken from this frame.
    pub fn then(self, step: Self) -> Self {
        let (sine, cosine) = libm::sincos(self.yaw);
        Self {
            x: self.x + cosine * step.x + sine * step.z,
            z: self.z - sine * step.x + cosine * step.z,
            yaw: self.yaw + step.yaw,
        }
    }

    pub(super) fn inverse(self) -> Self {
        Self { yaw: -self.yaw, ..Self::default() }.then(Self { x: -self.x, z: -self.z, yaw: 0.0 })
    }

    /// The step that leads from this frame to `other`.
    pub fn to(self, other: Self) -> Self {
        let moved = Self { x: other.x - self.x, z: other.z - self.z, yaw: other.yaw };
        Self { yaw: -self.yaw, ..Self::default() }.then(moved)
    }

    /// The step taken `count` times, backward if that is negative.
    pub fn repeated(self, count: i64) -> Self {
        let mut step = if count < 0 { self.inverse() } else { self };
        let (mut total, mut left) = (Self::default(), count.unsigned_abs());
        while left > 0 {
            if left & 1 == 1 {
                total = total.then(step);
            }
            (step, left) = (step.then(step), left >> 1);
        }
        total
    }

    /// This short step plus `weight` times another. Turns count the short way round.
    pub fn plus(self, other: Self, weight: f64) -> Self {
        let turn = libm::remainder(other.yaw, std::f64::consts::TAU);
        Self {
            x: self.x + other.x * weight,
            z: self.z + other.z * weight,
            yaw: self.yaw + turn * weight,
        }
    }

    pub fn to_transform(self) -> Transform {
        let position = Vec3::new(self.x as f32, 0.0, self.z as f32);
        Transform::new(position, rotation::from_yaw(self.yaw), Vec3::ONE)
    }
}
