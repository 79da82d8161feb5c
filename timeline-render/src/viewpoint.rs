use glam::{Quat, Vec2, Vec3};
use timeline_tracks::{scene::rotation, tracks::camera::CameraView};

use crate::Bounds;

/// A perspective camera that looks down its −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// In the world.
    pub position: Vec3,
    /// In the world.
    pub rotation: Quat,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Nothing nearer than this is drawn.
    pub near: f32,
    /// Nothing further than this is drawn. May be infinite.
    pub far: f32,
}

impl Viewpoint {
    /// A view from `position` toward `target`, with +Y up.
    pub fn looking_at(position: Vec3, target: Vec3, fov: f32) -> Self {
        let ahead = (target - position).as_dvec3();
        let pitch = libm::atan2(ahead.y, ahead.with_y(0.0).length()).to_degrees();
        let yaw = libm::atan2(-ahead.x, -ahead.z).to_degrees();
        let rotation = rotation::from_euler_degrees([pitch, yaw, 0.0]);
        Self { position, rotation, fov, near: ahead.length() as f32 / 100.0, far: f32::INFINITY }
    }

    /// A view of all of `bounds`, from the front, a little to one side and above. `aspect` is the
    /// picture's width over its height.
    pub fn framing(bounds: Bounds, aspect: f32) -> Self {
        const MARGIN: f32 = 1.12;
        let is_usable = bounds.size() > 0.0 && bounds.size().is_finite();
        let bounds = if is_usable {
            bounds
        } else {
            Bounds { min: Vec3::new(-1.0, 0.0, -1.0), max: Vec3::new(1.0, 2.0, 1.0) }
        };
        let rotation = rotation::from_euler_degrees([-10.0, 40.0, 0.0]);
        let view =
            Self { position: bounds.centre(), rotation, fov: 30.0, near: 0.0, far: f32::INFINITY };
        let needs = |corner: Vec3| {
            let seen = view.local(corner);
            seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) * MARGIN / view.spread()
        };
        let distance = bounds.corners().map(needs).into_iter().fold(0.0, f32::max);
        Self { position: view.position + view.axes()[2] * distance, near: distance / 100.0, ..view }
    }

    /// Where a point appears, if it is beyond the near plane. The middle of the picture is the
    /// origin, and Y runs from −1 at the bottom to 1 at the top.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.local(point);
        (-seen.z >= self.near).then(|| seen.truncate() / (-seen.z * self.spread()))
    }

    /// Goes `amount` of the way to another.
    pub(crate) fn mix(&self, other: &Self, amount: f32) -> Self {
        if amount >= 1.0 {
            return *other;
        }
        let between = |from: f32, to: f32| from + (to - from) * amount;
        Self {
            position: self.position + (other.position - self.position) * amount,
            rotation: rotation::slerp(self.rotation, other.rotation, amount),
            fov: between(self.fov, other.fov),
            near: between(self.near, other.near),
            far: self.far.max(other.far),
        }
    }

    /// The tangent of half the vertical field of view.
    pub(crate) fn spread(&self) -> f32 {
        libm::tanf(self.fov.clamp(0.1, 179.0).to_radians() / 2.0)
    }

    /// Right, up and back.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        Vec3::AXES.map(|axis| rotation::rotate(self.rotation, axis))
    }

    fn local(&self, point: Vec3) -> Vec3 {
        rotation::rotate(self.rotation.conjugate(), point - self.position)
    }
}

impl From<&CameraView> for Viewpoint {
    fn from(view: &CameraView) -> Self {
        let lens = view.lens();
        let (position, rotation) = (view.position(), view.rotation());
        Self { position, rotation, fov: lens.fov, near: lens.near, far: lens.far }
    }
}
