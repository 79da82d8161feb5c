//! The names of the properties that drive a material. They are glTF's pointers, whatever the file.

use super::{Appearance, Control, MapKind, Material, MaterialValue};

/// Each value's pointer, from its material.
const VALUE_POINTERS: [(&str, MaterialValue); 9] = [
    ("pbrMetallicRoughness/baseColorFactor", MaterialValue::BaseColour),
    ("pbrMetallicRoughness/metallicFactor", MaterialValue::Metallic),
    ("pbrMetallicRoughness/roughnessFactor", MaterialValue::Roughness),
    ("emissiveFactor", MaterialValue::Emission),
    (
        "extensions/KHR_materials_emissive_strength/emissiveStrength",
        MaterialValue::EmissionStrength,
    ),
    ("extensions/KHR_materials_transmission/transmissionFactor", MaterialValue::Transmission),
    ("normalTexture/scale", MaterialValue::NormalScale),
    ("occlusionTexture/strength", MaterialValue::OcclusionStrength),
    ("alphaCutoff", MaterialValue::AlphaCutoff),
];

/// Each map's pointer, from its material, in the order of [`Material::maps`].
const MAP_POINTERS: [(&str, MapKind); 5] = [
    ("pbrMetallicRoughness/baseColorTexture", MapKind::BaseColour),
    ("pbrMetallicRoughness/metallicRoughnessTexture", MapKind::MetallicRoughness),
    ("emissiveTexture", MapKind::Emission),
    ("normalTexture", MapKind::Normal),
    ("occlusionTexture", MapKind::Occlusion),
];

impl Appearance {
    /// Adds a material and returns its index. One that has an index in its file can be driven by it.
    pub(crate) fn add_material(&mut self, material: Material, in_file: Option<usize>) -> usize {
        let added = self.materials.len();
        self.materials.push(material);
        let Some(index) = in_file else { return added };
        let mut add = |pointer: &str, value| {
            let control = Control::Material(added, value);
            self.controls.push((format!("materials/{index}/{pointer}"), control));
        };
        VALUE_POINTERS.into_iter().for_each(|(pointer, value)| add(pointer, value));
        for (map, kind) in
            MAP_POINTERS.into_iter().filter(|it| material.maps[it.1 as usize].is_some())
        {
            let transform = format!("{map}/extensions/KHR_texture_transform");
            add(&format!("{transform}/scale"), MaterialValue::MapScale(kind));
            add(&format!("{transform}/rotation"), MaterialValue::MapRotation(kind));
            add(&format!("{transform}/offset"), MaterialValue::MapOffset(kind));
        }
        added
    }
}
