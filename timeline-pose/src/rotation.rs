//! Quaternion arithmetic that gives the same bits on every CPU.
//!
//! glam's products, `slerp` and `cross` may fuse a multiply and an add, depending on build flags.
//! Code that runs during a step uses these functions instead.
//!
//! ```
//! use glam::Vec3;
//! use timeline_pose::rotation;
//!
//! let quarter_turn = rotation::from_euler_degrees([0.0, 90.0, 0.0]);
//! assert!(rotation::rotate(quarter_turn, Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
//! ```

pub(crate) mod wide;

use glam::{Quat, Vec3};

/// The rotation `b` followed by `a`.
pub fn multiply(a: Quat, b: Quat) -> Quat {
    let ([ax, ay, az, aw], [bx, by, bz, bw]) = (a.to_array(), b.to_array());
    Quat::from_xyzw(
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )
}

/// The cross product.
pub fn cross(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

/// Turns a vector by a unit quaternion.
pub fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    let axis = Vec3::new(rotation.x, rotation.y, rotation.z);
    let twice = cross(axis, vector) * 2.0;
    vector + twice * rotation.w + cross(axis, twice)
}

/// Scales to unit length. Returns `None` for a zero or non-finite quaternion.
pub fn try_normalize(rotation: Quat) -> Option<Quat> {
    let parts = rotation.to_array().map(f64::from);
    let length = dot(parts, parts).sqrt();
    (length.is_finite() && length > 0.0)
        .then(|| Quat::from_array(parts.map(|part| (part / length) as f32)))
}

/// Scales to unit length. A zero or non-finite quaternion becomes the identity.
pub fn normalize(rotation: Quat) -> Quat {
    try_normalize(rotation).unwrap_or(Quat::IDENTITY)
}

/// Follows the shortest arc from `a` to `b`. An `amount` outside 0 to 1 overshoots along it.
pub fn slerp(a: Quat, b: Quat, amount: f32) -> Quat {
    if amount == 0.0 {
        return a;
    }
    if amount == 1.0 {
        return b;
    }
    let (from, to) = (a.to_array().map(f64::from), b.to_array().map(f64::from));
    let (cosine, t) = (dot(from, to), f64::from(amount));
    let (of_a, of_b) = if cosine.abs() > 1.0 - 1e-6 {
        (1.0 - t, t)
    } else {
        let angle = libm::acos(cosine.abs());
        (libm::sin((1.0 - t) * angle), libm::sin(t * angle))
    };
    let of_b = if cosine < 0.0 { -of_b } else { of_b };
    normalize(Quat::from_array(std::array::from_fn(|i| (of_a * from[i] + of_b * to[i]) as f32)))
}

/// The rotation for angles `[x, y, z]` in degrees, applied about Z, then X, then Y.
pub fn from_euler_degrees(angles: [f64; 3]) -> Quat {
    let [(sx, cx), (sy, cy), (sz, cz)] = angles.map(|angle| libm::sincos(angle.to_radians() / 2.0));
    Quat::from_xyzw(
        (cy * sx * cz + sy * cx * sz) as f32,
        (sy * cx * cz - cy * sx * sz) as f32,
        (cy * cx * sz - sy * sx * cz) as f32,
        (cy * cx * cz + sy * sx * sz) as f32,
    )
}

/// A turn about +Y, in radians.
pub fn from_yaw(radians: f64) -> Quat {
    let (sine, cosine) = libm::sincos(radians / 2.0);
    Quat::from_xyzw(0.0, sine as f32, 0.0, cosine as f32)
}

/// The part of a rotation that is a turn about +Y, in radians from −π to π.
pub fn yaw(rotation: Quat) -> f64 {
    let sign = if rotation.w < 0.0 { -1.0 } else { 1.0 };
    2.0 * libm::atan2(f64::from(rotation.y * sign), f64::from(rotation.w.abs()))
}

/// The axis of a rotation times its angle in radians, the short way round.
pub fn to_scaled_axis(rotation: Quat) -> Vec3 {
    let [x, y, z, w] = rotation.to_array().map(f64::from);
    let sine = (x * x + y * y + z * z).sqrt();
    if sine == 0.0 {
        return Vec3::ZERO;
    }
    let factor = 2.0 * libm::atan2(sine, w.abs()) / sine * if w < 0.0 { -1.0 } else { 1.0 };
    Vec3::new((x * factor) as f32, (y * factor) as f32, (z * factor) as f32)
}

/// The rotation about a vector by its length in radians.
pub fn from_scaled_axis(turn: Vec3) -> Quat {
    let [x, y, z] = turn.to_array().map(f64::from);
    let angle = (x * x + y * y + z * z).sqrt();
    if angle == 0.0 {
        return Quat::IDENTITY;
    }
    let (sine, cosine) = libm::sincos(angle / 2.0);
    let [x, y, z] = [x, y, z].map(|part| (part * sine / angle) as f32);
    Quat::from_xyzw(x, y, z, cosine as f32)
}

/// The shortest turn from one direction to another; none if either is zero.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    wide::arc(from.as_dvec3(), to.as_dvec3(), glam::DVec3::Z).as_quat()
}

/// The turn about a unit `axis` that brings `from` nearest to `to`.
pub(crate) fn twist(axis: Vec3, from: Vec3, to: Vec3) -> Quat {
    wide::twist(axis.as_dvec3(), from.as_dvec3(), to.as_dvec3(), 1.0).as_quat()
}

fn dot(a: [f64; 4], b: [f64; 4]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

#[cfg(test)]
mod test {
    use glam::EulerRot;

    use super::*;

    #[test]
    fn angles_apply_about_z_then_x_then_y() {
        let [x, y, z] = [20f32, 50.0, -70.0].map(f32::to_radians);
        let expected = Quat::from_euler(EulerRot::YXZ, y, x, z);
        assert!(from_euler_degrees([20.0, 50.0, -70.0]).abs_diff_eq(expected, 1e-6));
    }

    #[test]
    fn products_agree_with_glam() {
        let (a, b) =
            (from_euler_degrees([10.0, 80.0, 5.0]), from_euler_degrees([-60.0, 3.0, 99.0]));
        assert!(multiply(a, b).abs_diff_eq(a * b, 1e-6));
        assert!(
            rotate(a, Vec3::new(1.0, 2.0, 3.0)).abs_diff_eq(a * Vec3::new(1.0, 2.0, 3.0), 1e-5)
        );
        assert!(slerp(a, -b, 0.3).abs_diff_eq(a.slerp(b, 0.3), 1e-5));
    }

    #[test]
    fn yaw_is_the_same_for_both_signs_of_a_quaternion() {
        assert!((yaw(from_yaw(2.5)) - 2.5).abs() < 1e-6);
        assert!((yaw(-from_yaw(2.5)) - 2.5).abs() < 1e-6);
    }
}
