use glam::{EulerRot, Quat, Vec2, Vec3};

use super::{Bounds, Ray};

/// A perspective camera that looks down its −Z.
///
/// On its screen the origin is the middle, and Y runs from −1 at the bottom to 1 at the top.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoint {
    pub position: Vec3,
    pub rotation: Quat,
    pub near: f32,
    /// The tangent of half the vertical field of view.
    spread: f32,
}

impl Viewpoint {
    /// `fov` is vertical, in degrees.
    pub fn new(position: Vec3, rotation: Quat, fov: f32, near: f32) -> Self {
        let spread = (fov.clamp(0.1, 179.0).to_radians() / 2.0).tan();
        Self { position, rotation, near: near.max(1e-6), spread }
    }

    /// A view of all of `bounds`, from the front, a little to one side and above.
    pub fn framing(bounds: Bounds, aspect: f32) -> Self {
        const FOV: f32 = 30.0;
        const MARGIN: f32 = 1.12;
        let is_usable = bounds.size() > 0.0 && bounds.size().is_finite();
        let bounds = if is_usable {
            bounds
        } else {
            Bounds { min: Vec3::new(-1.0, 0.0, -1.0), max: Vec3::new(1.0, 2.0, 1.0) }
        };
        let rotation = Quat::from_euler(EulerRot::YXZ, 0.7, -0.17, 0.0);
        let centre = bounds.min.midpoint(bounds.max);
        let view = Self::new(centre, rotation, FOV, 0.0);
        let needs = |corner: Vec3| {
            let seen = view.local(corner);
            seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) * MARGIN / view.spread
        };
        let distance = bounds.corners().map(needs).into_iter().fold(0.0, f32::max);
        Self::new(centre + rotation * Vec3::Z * distance, rotation, FOV, distance / 100.0)
    }

    pub fn mix(&self, other: &Self, amount: f32) -> Self {
        if amount >= 1.0 {
            return *other;
        }
        let between = |from: f32, to: f32| from + (to - from) * amount;
        Self {
            position: self.position.lerp(other.position, amount),
            rotation: self.rotation.slerp(other.rotation, amount),
            near: between(self.near, other.near),
            spread: between(self.spread, other.spread),
        }
    }

    /// The ray through a point of the screen. A distance along it is a depth.
    pub fn ray(&self, screen: Vec2) -> Ray {
        Ray {
            origin: self.position,
            direction: self.rotation * (screen * self.spread).extend(-1.0),
        }
    }

    /// Where the part of a line that lies beyond the near plane appears.
    pub fn project(&self, line: [Vec3; 2]) -> Option<[Vec2; 2]> {
        let [a, b] = line.map(|end| self.local(end));
        let is_seen = |end: Vec3| -end.z >= self.near;
        let cut = || a.lerp(b, (-self.near - a.z) / (b.z - a.z)).with_z(-self.near);
        let ends = match (is_seen(a), is_seen(b)) {
            (true, true) => [a, b],
            (true, false) => [a, cut()],
            (false, true) => [cut(), b],
            (false, false) => return None,
        };
        Some(ends.map(|end| end.truncate() / (-end.z * self.spread)))
            .filter(|[a, b]| a.is_finite() && b.is_finite())
    }

    /// The lowest and highest corners of a rectangle of the screen that holds a box.
    pub fn cover(&self, corners: [Vec3; 8]) -> Option<[Vec2; 2]> {
        let ends = super::solid::edges(corners).filter_map(|edge| self.project(edge)).flatten();
        ends.map(|end| [end, end]).reduce(|[min, max], [end, _]| [min.min(end), max.max(end)])
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }
}
