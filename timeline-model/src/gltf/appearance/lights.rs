//! The lights of `KHR_lights_punctual`.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use super::Decoder;
use crate::appearance::{Control, Light, LightKind, LightValue};
use crate::gltf::error::{Result, bail, entry};

/// Each value's pointer, from its light.
const POINTERS: [(&str, LightValue); 5] = [
    ("color", LightValue::Colour),
    ("intensity", LightValue::Intensity),
    ("range", LightValue::Range),
    ("spot/innerConeAngle", LightValue::InnerCone),
    ("spot/outerConeAngle", LightValue::OuterCone),
];

impl Decoder<'_> {
    /// Puts light `index` of the file on a node.
    pub(super) fn light(&mut self, node: usize, index: usize) -> Result<()> {
        let lights = &self.scene.extensions.lights.lights;
        let light = entry(lights, "lights", index, format_args!("nodes[{node}]"))?;
        let kind = match light.kind.as_str() {
            "directional" => LightKind::Directional,
            "point" => LightKind::Point,
            "spot" => LightKind::Spot,
            other => bail!(
                format_args!("lights[{index}]"),
                "{other:?} is not directional, point or spot"
            ),
        };
        let added = self.appearance.lights.len();
        self.appearance.controls.extend(POINTERS.map(|(pointer, value)| {
            let name = format!("extensions/KHR_lights_punctual/lights/{index}/{pointer}");
            (name, Control::Light(added, value))
        }));
        self.appearance.lights.push(Light {
            node: Some(node),
            kind,
            colour: light.color.map_or(Vec3::ONE, Vec3::from),
            intensity: light.intensity.unwrap_or(1.0),
            range: light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
            cone: [light.spot.inner_cone_angle, light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4)],
        });
        Ok(())
    }
}
