//! Turns a level camera so that a point falls at a given place in its picture.

use glam::{Quat, Vec2, Vec3};

use crate::scene::rotation;

/// The tangent of half a field of view in degrees: the picture's half height at a distance of 1.
pub(super) fn spread(fov: f32) -> f32 {
    libm::tanf(fov.clamp(0.01, 179.9).to_radians() / 2.0)
}

/// A turn of so many degrees about the line of sight, after `turn`.
pub(super) fn rolled(turn: Quat, roll: f32) -> Quat {
    if roll == 0.0 {
        turn
    } else {
        rotation::multiply(turn, rotation::from_euler_degrees([0.0, 0.0, roll.into()]))
    }
}

/// The rotation that is level but for `roll` degrees, in which `direction` goes through the point
/// `offset` of a picture at a distance of 1. Straight up or down, it keeps the heading of `own`.
pub(super) fn facing(direction: Vec3, offset: Vec2, roll: f32, own: Quat) -> Option<Quat> {
    let [x, y, z] = direction.to_array().map(f64::from);
    let level = libm::hypot(x, z);
    let mut yaw = if level > 0.0 { libm::atan2(-x, -z) } else { rotation::yaw(own) };
    let mut pitch = libm::atan2(y, level);
    if offset != Vec2::ZERO {
        // The same ray as the camera sees it before it is tilted and panned.
        let ray = rotation::rotate(rolled(Quat::IDENTITY, roll), offset.extend(-1.0))
            .as_dvec3()
            .normalize();
        let upright = libm::hypot(ray.y, ray.z);
        let tilted = libm::asin((libm::sin(pitch) / upright).clamp(-1.0, 1.0));
        pitch = tilted - libm::atan2(ray.y, -ray.z);
        yaw -= libm::atan2(-ray.x, upright * libm::cos(tilted));
    }
    let angles = [pitch.to_degrees(), yaw.to_degrees(), roll.into()];
    (direction.is_finite() && direction != Vec3::ZERO).then(|| rotation::from_euler_degrees(angles))
}
