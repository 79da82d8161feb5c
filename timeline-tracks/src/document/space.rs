//! Positions, rotations and scales, as written.

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{ListOr, Problem};
use crate::scene::{Transform, rotation};

/// A rotation, as written.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f64>")]
#[non_exhaustive]
pub enum Rotation {
    /// Degrees about X, Y and Z, applied about Z, then X, then Y.
    Angles([f64; 3]),
    /// `[x, y, z, w]`, scaled to unit length.
    Quaternion([f64; 4]),
}

impl Rotation {
    /// The same rotation as a unit quaternion.
    pub fn quat(self) -> Quat {
        match self {
            Self::Angles(angles) => rotation::from_euler_degrees(angles),
            Self::Quaternion(parts) => Quat::from_array(parts.map(|part| part as f32)),
        }
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::Quaternion([0.0, 0.0, 0.0, 1.0])
    }
}

impl TryFrom<Vec<f64>> for Rotation {
    type Error = Problem;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Problem> {
        match *numbers {
            [x, y, z] => Ok(Self::Angles([x, y, z])),
            [x, y, z, w] => match libm::hypot(libm::hypot(x, y), libm::hypot(z, w)) {
                length if length.is_normal() => {
                    Ok(Self::Quaternion([x, y, z, w].map(|part| part / length)))
                }
                _ => Err(Problem::new("a zero quaternion is no rotation")
                    .with_hint("write `[0, 0, 0, 1]`, or three angles in degrees")),
            },
            _ => Err(Problem::new(format!("a rotation has 3 or 4 numbers, not {}", numbers.len()))
                .with_hint(
                    "write angles in degrees as `[x, y, z]`, or a quaternion `[x, y, z, w]`",
                )),
        }
    }
}

impl JsonSchema for Rotation {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rotation".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "Angles in degrees, applied about Z, then X, then Y; or a quaternion [x, y, z, w].",
            "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 4,
        })
    }
}

/// One factor for all three axes, or one for each.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
pub struct Scale(ListOr<f32, [f32; 3]>);

impl Scale {
    /// The factor for each axis.
    pub fn vec3(&self) -> Vec3 {
        match self.0 {
            ListOr::Short(factor) => Vec3::splat(factor),
            ListOr::List(factors) => factors.into(),
        }
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self(ListOr::Short(1.0))
    }
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Offset {
    /// In metres. Default: `[0, 0, 0]`.
    pub position: Option<[f32; 3]>,
    /// Angles in degrees, or a quaternion. Default: no turn.
    pub rotation: Option<Rotation>,
}

impl Offset {
    /// The same, with a scale of one.
    pub fn transform(&self) -> Transform {
        let position = self.position.unwrap_or_default().into();
        Transform::new(position, self.rotation.unwrap_or_default().quat(), Vec3::ONE)
    }
}
