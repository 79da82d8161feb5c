//! The offsets of Unity's animation tracks and clips.

use glam::{DQuat, DVec3, EulerRot, Vec3};

use super::asset::Data;
use super::curve::{self, Key};
use super::space;
use crate::document::Value;
use crate::scene::Transform;

/// Moves the keys of an actor's own position and rotation. It is in Unity's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Offset {
    position: DVec3,
    rotation: DQuat,
}

fn from_angles(degrees: &[f64]) -> DQuat {
    let [x, y, z] = [0, 1, 2].map(|axis| degrees[axis].to_radians());
    DQuat::from_euler(EulerRot::YXZ, y, x, z)
}

impl Offset {
    /// Reads the fields `PREFIXPosition` and `PREFIXEulerAngles`, or in older files the quaternion `PREFIXRotation`.
    pub(super) fn read(object: &Value, prefix: &str) -> Self {
        let field = |name: &str| object.field(&format!("{prefix}{name}"));
        let vector = |value: &Value| {
            ["x", "y", "z", "w"].map(|axis| value.number(axis).unwrap_or(0.0).clamp(-1e9, 1e9))
        };
        let rotation = match field("EulerAngles") {
            Value::Null => glam::DVec4::from(vector(field("Rotation")))
                .try_normalize()
                .map(DQuat::from_vec4)
                .unwrap_or_default(),
            angles => from_angles(&vector(angles)),
        };
        Self { position: DVec3::from_slice(&vector(field("Position"))), rotation }
    }

    /// `inner` first, then this.
    pub(super) fn after(self, inner: Self) -> Self {
        Self {
            position: self.position + self.rotation * inner.position,
            rotation: self.rotation * inner.rotation,
        }
    }

    /// From a place in our space.
    pub(super) fn of(place: Transform) -> Self {
        let place = space::mirror(place);
        Self { position: place.position.as_dvec3(), rotation: place.rotation.as_dquat() }
    }

    /// As a place in our space.
    pub(super) fn transform(self) -> Transform {
        space::mirror(Transform::new(self.position.as_vec3(), self.rotation.as_quat(), Vec3::ONE))
    }

    /// Takes away where a clip's root starts, and which way it faces.
    pub(super) fn without_start(self, clip: &Value) -> Self {
        let first = |list: &str, width| {
            let own = clip.list(list).iter().find(|entry| entry.text("path").is_empty())?;
            curve::read(own.field("curve"), width).into_iter().next().map(|key| key.value)
        };
        let by_angles = first("m_EulerCurves", 3).map(|angles| from_angles(&angles));
        let turned =
            first("m_RotationCurves", 4).map(|parts| DQuat::from_slice(&parts)).or(by_angles);
        let forward = turned.unwrap_or_default() * DVec3::Z;
        let rotation = DQuat::from_rotation_y(-forward.x.atan2(forward.z));
        let position =
            first("m_PositionCurves", 3).map_or(DVec3::ZERO, |parts| DVec3::from_slice(&parts));
        self.after(Self { position: rotation * -position, rotation })
    }

    /// Angles that it tilts become quaternions.
    pub(super) fn apply(self, list: &str, keys: &mut Vec<Key>) {
        let is_yaw = self.rotation.x.abs() < 1e-9 && self.rotation.z.abs() < 1e-9;
        if list == "m_EulerCurves" && !is_yaw {
            let turned = |angles: &[f64]| (self.rotation * from_angles(angles)).to_array().into();
            *keys = curve::converted(keys, curve::TURN_TOLERANCE, turned);
            return;
        }
        for key in keys {
            match list {
                "m_PositionCurves" => key.transform(
                    |parts| (self.rotation * DVec3::from_slice(parts)).to_array().into(),
                    &self.position.to_array(),
                ),
                "m_RotationCurves" => key.transform(|parts| hamilton(self.rotation, parts), &[]),
                "m_EulerCurves" => {
                    key.value[1] += (2.0 * self.rotation.y.atan2(self.rotation.w)).to_degrees()
                }
                _ => {}
            }
        }
    }
}

/// A quaternion product that, unlike glam's, takes slopes too.
fn hamilton(turn: DQuat, parts: &[f64]) -> Vec<f64> {
    let (axis, other) = (turn.xyz(), DVec3::from_slice(parts));
    (other * turn.w + axis * parts[3] + axis.cross(other))
        .extend(turn.w * parts[3] - axis.dot(other))
        .to_array()
        .into()
}
