//! Splits a matrix into a transform, in plain `f64` arithmetic that is the same on every CPU.

use glam::{DMat4, DQuat, DVec3};

use timeline_pose::{Transform, rotation};

/// Shear is dropped, and a mirroring becomes a negative scale on X.
pub fn decompose(matrix: &DMat4) -> Transform {
    let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.truncate());
    let mut scale = DVec3::from_array(columns.map(DVec3::length));
    if columns[0].cross(columns[1]).dot(columns[2]) < 0.0 {
        scale.x = -scale.x;
    }
    // An axis scaled to zero has lost its direction, and any that completes the others will do.
    let known = [0, 1, 2].map(|axis| (columns[axis] / scale[axis]).try_normalize());
    let mut axes = DVec3::AXES;
    if let Some((first, a)) = (0..3).find_map(|axis| Some((axis, known[axis]?))) {
        let (second, third) = ((first + 1) % 3, (first + 2) % 3);
        let b = (known[second].or(known[third].map(|c| c.cross(a))))
            .and_then(|b| b.reject_from_normalized(a).try_normalize())
            .unwrap_or_else(|| a.any_orthonormal_vector());
        (axes[first], axes[second], axes[third]) = (a, b, a.cross(b));
    }
    let turn = DQuat::from_rotation_axes(axes[0], axes[1], axes[2]).as_quat();
    Transform::new(matrix.w_axis.truncate().as_vec3(), rotation::normalize(turn), scale.as_vec3())
}
