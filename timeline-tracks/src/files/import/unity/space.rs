//! Between Unity's space and ours. Unity's is left-handed, and X is mirrored so that +Z stays forward.

use glam::{DQuat, EulerRot, Quat, Vec3};

use super::asset::Data;
use crate::document::Value;
use crate::files::import::draft::{Fields, single};
use crate::scene::Transform;

/// Half a turn about Y. Unity's cameras look down +Z, and ours down −Z.
pub(super) const HALF_TURN: Transform =
    Transform::from_rotation(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));

/// The same place in the other space.
pub(super) fn mirror(transform: Transform) -> Transform {
    let Transform { position, scale, .. } = transform;
    let [x, y, z, w] = transform.rotation.to_array();
    Transform::new(position.with_x(-position.x), Quat::from_xyzw(x, -y, -z, w), scale)
}

fn part(value: &Value, axis: &str, usual: f32) -> f32 {
    value.number(axis).map_or(usual, |number| number.clamp(-1e9, 1e9) as f32)
}

/// One of Unity's points or offsets, in our space.
pub(super) fn point(value: &Value) -> Vec3 {
    vector(value) * Vec3::new(-1.0, 1.0, 1.0)
}

/// The same, still in Unity's space.
pub(super) fn vector(value: &Value) -> Vec3 {
    Vec3::from(["x", "y", "z"].map(|axis| part(value, axis, 0.0)))
}

/// One of Unity's quaternions, still in Unity's space.
pub(super) fn turn(value: &Value) -> Quat {
    let parts = [("x", 0.0), ("y", 0.0), ("z", 0.0), ("w", 1.0)].map(|it| part(value, it.0, it.1));
    glam::Vec4::from(parts).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// What the fields of a transform say, in our space.
pub(super) fn local(fields: &Value) -> Transform {
    let (rotation, size) = (turn(fields.field("m_LocalRotation")), fields.field("m_LocalScale"));
    let scale = Vec3::from(["x", "y", "z"].map(|axis| part(size, axis, 1.0)));
    mirror(Transform::new(vector(fields.field("m_LocalPosition")), rotation, scale))
}

/// The fields of a transform that is at `local` in our space.
pub(super) fn local_fields(local: Transform) -> Fields {
    let Transform { position, rotation, scale, .. } = mirror(local);
    let map = |parts: &[f32]| -> Value {
        ["x", "y", "z", "w"].into_iter().zip(parts.iter().map(|&it| single(it.into()))).collect()
    };
    Fields::default()
        .with("m_LocalPosition", map(&position.to_array()))
        .with("m_LocalRotation", map(&rotation.to_array()))
        .with("m_LocalScale", map(&scale.to_array()))
}

/// Three numbers, without the rounding errors that turning leaves.
pub(super) fn list(parts: impl Into<[f32; 3]>) -> Value {
    let tidy =
        |part: f32| if part.is_finite() { (f64::from(part) * 1e5).round() / 1e5 } else { 0.0 };
    parts.into().into_iter().map(|part| single(tidy(part))).collect()
}

/// `position`, `rotation` and `scale`, each unless it is the default.
pub(super) fn written(transform: Transform) -> Fields {
    let (y, x, z) = DQuat::from_array(transform.rotation.to_array().map(f64::from))
        .normalize()
        .to_euler(EulerRot::YXZ);
    let angles = [x, y, z].map(|angle| ((angle.to_degrees() * 1e4).round() / 1e4) as f32);
    let scale = transform.scale;
    let is_even = scale.abs_diff_eq(Vec3::splat(scale.x), 1e-6 * scale.x.abs());
    let scale = if is_even {
        single(scale.x.into())
    } else {
        scale.to_array().map(|it| single(it.into())).into_iter().collect()
    };
    let unless_zero = |list: Value| Some(list).filter(|list| *list != self::list([0.0; 3]));
    Fields::default()
        .with_some("position", unless_zero(list(transform.position)))
        .with_some("rotation", unless_zero(list(angles)))
        .with_some("scale", (!transform.scale.abs_diff_eq(Vec3::ONE, 1e-5)).then_some(scale))
}

/// The same place, in units of so many metres.
pub(super) fn in_units(transform: Transform, unit: f32) -> Transform {
    Transform::new(transform.position / unit, transform.rotation, transform.scale)
}
