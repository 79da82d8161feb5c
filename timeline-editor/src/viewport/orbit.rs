//! The camera that the user moves.

use egui::Vec2;
use glam::{EulerRot, Quat, Vec3};

use super::canvas::Eye;

const FOV: f32 = 35.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Orbit {
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
}

impl Orbit {
    /// Sees all of a box, from above and from a little to the side of `yaw`, where 0 is the front.
    pub fn framing([min, max]: [Vec3; 2], yaw: f32, aspect: f32) -> Self {
        let mut orbit =
            Self { target: min.midpoint(max), distance: 0.0, yaw: yaw - 0.5, pitch: -0.46 };
        let eye = orbit.eye();
        for corner in 0..8 {
            let picks = glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0);
            let seen = eye.local(Vec3::select(picks, min, max));
            let reach = (seen.x.abs() / aspect).max(seen.y.abs()) * 1.15 / eye.spread;
            orbit.distance = orbit.distance.max(seen.z + reach);
        }
        orbit
    }

    pub fn eye(&self) -> Eye {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        let position = self.target + rotation * Vec3::Z * self.distance;
        Eye::new(position, rotation, FOV, self.distance / 100.0)
    }

    pub fn turn(&mut self, points: Vec2) {
        self.yaw -= points.x * 0.008;
        self.pitch = (self.pitch - points.y * 0.008).clamp(-1.55, 0.3);
    }

    /// Moves the scene across the view by this share of the view's height.
    pub fn slide(&mut self, share: Vec2) {
        let eye = self.eye();
        let across = Vec3::new(-share.x, share.y, 0.0) * 2.0 * eye.spread * self.distance;
        self.target += eye.rotation * across;
    }

    pub fn approach(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(1e-3, 1e6);
    }
}
