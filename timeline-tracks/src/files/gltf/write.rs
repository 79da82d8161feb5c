//! Writes a model that is not in glTF, or that was put together in memory, as a GLB with no animations.

use std::collections::HashMap;

use bytemuck::{NoUninit, cast_slice};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use timeline_model::Skin;
use timeline_model::appearance::{
    Alpha, Appearance, Displacement, Influence, Map, Material, Primitive, Wrap,
};

use super::bake::output::{FLOAT, Glb, UNSIGNED_SHORT, VISIBLE, children, named};
use crate::scene::{Rig, Transform};

const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// Nodes, skins and materials keep their indices. A node shows at most one mesh, once, and
/// lights are left out. `None` if it is too large for a GLB.
pub(in crate::files) fn glb(rig: &Rig, skins: &[Skin], appearance: &Appearance) -> Option<Vec<u8>> {
    let mut writer = ModelWriter { appearance, output: Glb::default(), images: HashMap::new() };
    appearance.materials.iter().for_each(|material| writer.material(material));
    let mut children = children(rig, 0);
    for (node, children) in rig.nodes().iter().zip(&children) {
        let (mut written, rest) = (named(node.name(), children), node.rest());
        if rest != Transform::IDENTITY {
            written["translation"] = json!(rest.position.to_array());
            written["rotation"] = json!(rest.rotation.to_array());
            written["scale"] = json!(rest.scale.to_array());
        }
        writer.output.add("nodes", written);
    }
    for skin in skins {
        let numbers: Vec<f32> =
            skin.inverse_binds().iter().flat_map(|it| it.to_cols_array()).collect();
        let matrices = writer.output.add_floats(&numbers, 16);
        writer
            .output
            .add("skins", json!({ "joints": skin.joints(), "inverseBindMatrices": matrices }));
    }
    let mut meshes = HashMap::new();
    for instance in &appearance.instances {
        let primitives = &appearance.meshes[instance.mesh].primitives;
        let Some(index) = instance.node.filter(|_| !primitives.is_empty()) else { continue };
        let node = &rig.nodes()[index];
        let mesh = *meshes.entry(instance.mesh).or_insert_with(|| {
            let primitives: Value = primitives.iter().map(|it| writer.primitive(it)).collect();
            let mut mesh = json!({ "primitives": primitives });
            if !node.morph_names().is_empty() {
                mesh["extras"]["targetNames"] = node.morph_names().into();
            }
            writer.output.add("meshes", mesh)
        });
        let mut set = |path, value: Value| writer.output.set_field("nodes", index, path, value);
        set("mesh", mesh.into());
        instance.skin.into_iter().for_each(|skin| _ = set("skin", skin.into()));
        if !node.morph().is_empty() {
            set("weights", node.morph().into());
        }
    }
    for &node in &appearance.hidden {
        writer.output.set_field("nodes", node, VISIBLE, false.into());
    }
    writer.output.finish("", children.pop()?)
}

/// The lowest and the highest corner of the box around `points` and one more.
fn bounds(points: &[Vec3], also: Option<Vec3>) -> [[f32; 3]; 2] {
    [Vec3::min, Vec3::max]
        .map(|pick| points.iter().copied().chain(also).reduce(pick).unwrap_or_default().into())
}

struct ModelWriter<'a> {
    appearance: &'a Appearance,
    output: Glb,
    /// The image of each bitmap that has been written.
    images: HashMap<usize, usize>,
}

impl ModelWriter<'_> {
    /// Adds the accessor of a vertex attribute, which has `width` floats for each vertex.
    fn floats(&mut self, floats: &[impl NoUninit], width: usize) -> usize {
        self.output.add_accessor(cast_slice(floats), FLOAT, width, Some(VERTICES))
    }

    fn primitive(&mut self, primitive: &Primitive) -> Value {
        let positions = self.floats(&primitive.positions, 3);
        for (key, bound) in ["min", "max"].into_iter().zip(bounds(&primitive.positions, None)) {
            self.output.set_field("accessors", positions, key, json!(bound));
        }
        let mut attributes = json!({ "POSITION": positions });
        if !primitive.normals.is_empty() {
            attributes["NORMAL"] = self.floats(&primitive.normals, 3).into();
        }
        if !primitive.colours.is_empty() {
            attributes["COLOR_0"] = self.floats(&primitive.colours, 4).into();
        }
        // glTF wants coordinates wherever the material has a map.
        let has_maps =
            self.appearance.materials[primitive.material].maps.iter().any(Option::is_some);
        let blank = (has_maps && primitive.coordinates.is_empty())
            .then(|| vec![Vec2::ZERO; primitive.positions.len()]);
        for (set, coordinates) in primitive.coordinates.iter().chain(&blank).enumerate() {
            attributes[format!("TEXCOORD_{set}")] = self.floats(coordinates, 2).into();
        }
        let width = primitive.influences_by_vertex().next().map_or(0, <[_]>::len);
        for set in 0..width.div_ceil(4) {
            let four = |all: &[Influence]| {
                [0, 1, 2, 3]
                    .map(|at| all.get(4 * set + at).map_or((0, 0.0), |it| (it.joint, it.weight)))
            };
            let (joints, weights): (Vec<u16>, Vec<f32>) =
                primitive.influences_by_vertex().flat_map(four).unzip();
            let joints =
                self.output.add_accessor(cast_slice(&joints), UNSIGNED_SHORT, 4, Some(VERTICES));
            attributes[format!("JOINTS_{set}")] = joints.into();
            attributes[format!("WEIGHTS_{set}")] = self.floats(&weights, 4).into();
        }
        let indices = cast_slice(&primitive.triangles);
        let indices = self.output.add_accessor(indices, UNSIGNED_INT, 1, Some(INDICES));
        let mut written =
            json!({ "attributes": attributes, "indices": indices, "material": primitive.material });
        if !primitive.morph_targets.is_empty() {
            let count = primitive.positions.len();
            written["targets"] = primitive
                .morph_targets
                .iter()
                .map(|moved| self.morph_target(moved, count))
                .collect();
        }
        written
    }

    /// Sparse, as a face has many targets that each move few of a body's vertices.
    fn morph_target(&mut self, moved: &[Displacement], count: usize) -> Value {
        let mut moved = moved.to_vec();
        moved.sort_by_key(|it| it.vertex);
        moved.dedup_by_key(|it| it.vertex);
        let vertices: Vec<u32> = moved.iter().map(|it| it.vertex).collect();
        let mut add = |values: Vec<Vec3>| {
            let [min, max] = bounds(&values, (values.len() < count).then_some(Vec3::ZERO));
            let mut accessor = json!({ "type": "VEC3", "componentType": FLOAT, "count": count, "min": min, "max": max });
            if !values.is_empty() {
                let [indices, numbers] = [cast_slice(&vertices), cast_slice(&values)]
                    .map(|bytes| self.output.add_view(bytes, json!({})));
                accessor["sparse"] = json!({
                    "count": values.len(),
                    "indices": { "bufferView": indices, "componentType": UNSIGNED_INT },
                    "values": { "bufferView": numbers },
                });
            }
            self.output.add("accessors", accessor)
        };
        let mut target = json!({ "POSITION": add(moved.iter().map(|it| it.position).collect()) });
        if moved.iter().any(|it| it.normal != Vec3::ZERO) {
            target["NORMAL"] = add(moved.iter().map(|it| it.normal).collect()).into();
        }
        target
    }

    fn material(&mut self, material: &Material) {
        let mut written = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": material.base_colour.to_array(),
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            },
            "emissiveFactor": (material.emission * material.emission_strength.min(1.0)).to_array(),
            "doubleSided": material.is_double_sided,
        });
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Blend => written["alphaMode"] = "BLEND".into(),
            Alpha::Mask => {
                (written["alphaMode"], written["alphaCutoff"]) =
                    ("MASK".into(), material.alpha_cutoff.into());
            }
        }
        let paths = [
            "pbrMetallicRoughness/baseColorTexture",
            "pbrMetallicRoughness/metallicRoughnessTexture",
            "emissiveTexture",
            "normalTexture",
            "occlusionTexture",
        ];
        for (path, map) in paths.into_iter().zip(&material.maps) {
            let Some(map) = map else { continue };
            *path.split('/').fold(&mut written, |parent, key| &mut parent[key]) = self.map(map);
        }
        let index = self.output.add("materials", written);
        let mut set = |path, value| self.output.set_field("materials", index, path, value);
        // These two are set only if the material has the map.
        set("normalTexture/scale", material.normal_scale.into());
        set("occlusionTexture/strength", material.occlusion_strength.into());
        if material.transmission > 0.0 {
            let path = "extensions/KHR_materials_transmission/transmissionFactor";
            set(path, material.transmission.into());
        }
        if material.is_unlit {
            set("extensions/KHR_materials_unlit", json!({}));
        } else if material.emission_strength > 1.0 && material.emission != Vec3::ZERO {
            let path = "extensions/KHR_materials_emissive_strength/emissiveStrength";
            set(path, material.emission_strength.into());
        }
    }

    fn map(&mut self, map: &Map) -> Value {
        let source = *self.images.entry(map.bitmap).or_insert_with(|| {
            let view =
                self.output.add_view(&self.appearance.bitmaps[map.bitmap].to_png(), json!({}));
            self.output.add("images", json!({ "bufferView": view, "mimeType": "image/png" }))
        });
        let [across, down] = map.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        });
        let filter = if map.is_pixelated { 9728 } else { 9729 };
        let sampler = json!({ "wrapS": across, "wrapT": down, "magFilter": filter });
        let sampler = self.output.add("samplers", sampler);
        let texture = self.output.add("textures", json!({ "source": source, "sampler": sampler }));
        let mut written = json!({ "index": texture, "texCoord": map.set });
        if (map.scale, map.rotation, map.offset) != (Vec2::ONE, 0.0, Vec2::ZERO) {
            self.output.extensions_used.insert("KHR_texture_transform".into());
            written["extensions"]["KHR_texture_transform"] = json!({
                "scale": map.scale.to_array(),
                "rotation": map.rotation,
                "offset": map.offset.to_array(),
            });
        }
        written
    }
}

#[cfg(test)]
mod test {
    use crate::kind::AssetFile;

    #[test]
    fn a_material_is_read_back_as_it_was_written() {
        let read = |name: &str, bytes: Vec<u8>| {
            let source = crate::kind::MemorySource::new().with(name, bytes);
            timeline_model::model(&AssetFile::new(std::sync::Arc::new(source), name)).unwrap()
        };
        let model = read(
            "a.gltf",
            std::fs::read(timeline_fixtures::path("../fuzz/seeds/every_look.gltf")).unwrap(),
        );
        let mut appearance = model.appearance().unwrap();
        let material = &mut appearance.materials[0];
        (material.transmission, material.normal_scale, material.occlusion_strength) =
            (0.25, 0.5, 0.75);
        material.maps = [material.maps[0]; 5];
        let written = super::glb(model.rig(), model.skins(), &appearance).unwrap();
        let found = &read("b.glb", written).appearance().unwrap().materials[0];
        assert_eq!(
            [found.transmission, found.normal_scale, found.occlusion_strength],
            [0.25, 0.5, 0.75]
        );
    }
}
