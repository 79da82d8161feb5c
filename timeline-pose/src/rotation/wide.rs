//! Turns between directions, in `f64`. glam's `f64` types are scalar and fuse nothing, so they give
//! the same bits on every CPU.

use glam::{DQuat, DVec3};

/// The shortest turn from one direction to another; none if either is zero. Opposite directions
/// turn about `fallback`.
pub fn arc(from: DVec3, to: DVec3, fallback: DVec3) -> DQuat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else {
        return DQuat::IDENTITY;
    };
    let (axis, w) = match 1.0 + from.dot(to) {
        w if w > 1e-12 => (from.cross(to), w),
        _ => {
            let axis = fallback.reject_from_normalized(from).try_normalize();
            (axis.unwrap_or_else(|| from.any_orthonormal_vector()), 0.0)
        }
    };
    DQuat::from_xyzw(axis.x, axis.y, axis.z, w).normalize()
}

/// The turn about a unit `axis` that brings `from` nearest to `to`, scaled by `amount`.
pub fn twist(axis: DVec3, from: DVec3, to: DVec3, amount: f64) -> DQuat {
    let (from, to) = (from.reject_from_normalized(axis), to.reject_from_normalized(axis));
    if from.length_squared() * to.length_squared() < 1e-20 {
        return DQuat::IDENTITY;
    }
    let (sine, cosine) =
        libm::sincos(libm::atan2(from.cross(to).dot(axis), from.dot(to)) * amount / 2.0);
    DQuat::from_xyzw(axis.x * sine, axis.y * sine, axis.z * sine, cosine)
}
