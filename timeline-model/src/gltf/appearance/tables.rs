//! The parts of glTF's JSON that only drawing needs. Nothing in them has been checked yet.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

/// Declares tables in which every key is optional and is written in camel case.
macro_rules! tables {
    ($($table:item)*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        $table
    )*};
}

tables! {
    pub struct SceneTables {
        pub scene: usize,
        pub scenes: Vec<Scene>,
        pub nodes: Vec<Node>,
        pub meshes: Vec<Mesh>,
        pub accessors: Vec<Extent>,
        pub materials: Vec<Material>,
        pub textures: Vec<Texture>,
        pub samplers: Vec<Sampler>,
        pub images: Vec<Image>,
        pub extensions: FileExtensions,
        pub extensions_required: Vec<String>,
    }

    pub struct Scene {
        pub nodes: Vec<usize>,
    }

    pub struct Node {
        pub extensions: NodeExtensions,
    }

    pub struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        pub light: Option<LightIndex>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        pub instancing: Option<Instancing>,
    }

    pub struct LightIndex {
        pub light: usize,
    }

    pub struct Instancing {
        pub attributes: HashMap<String, usize>,
    }

    pub struct Mesh {
        pub primitives: Vec<Primitive>,
    }

    pub struct Primitive {
        pub attributes: HashMap<String, usize>,
        pub indices: Option<usize>,
        pub material: Option<usize>,
        pub mode: Option<u32>,
        pub targets: Vec<HashMap<String, usize>>,
        pub extensions: PrimitiveExtensions,
    }

    pub struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        pub draco: Option<Draco>,
    }

    pub struct Draco {
        pub buffer_view: usize,
        pub attributes: HashMap<String, u32>,
    }

    /// An accessor's least and greatest values. Some exporters write `null` for one that is not finite.
    pub struct Extent {
        pub min: Vec<Option<f32>>,
        pub max: Vec<Option<f32>>,
    }

    pub struct Material {
        pub pbr_metallic_roughness: MetallicRoughness,
        pub normal_texture: Option<TextureUse>,
        pub occlusion_texture: Option<TextureUse>,
        pub emissive_texture: Option<TextureUse>,
        pub emissive_factor: [f32; 3],
        pub alpha_mode: Option<String>,
        pub alpha_cutoff: Option<f32>,
        pub double_sided: bool,
        pub extensions: MaterialExtensions,
    }

    pub struct MetallicRoughness {
        pub base_color_factor: Option<[f32; 4]>,
        pub base_color_texture: Option<TextureUse>,
        pub metallic_factor: Option<f32>,
        pub roughness_factor: Option<f32>,
        pub metallic_roughness_texture: Option<TextureUse>,
    }

    pub struct MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        pub unlit: Option<IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        pub emission: EmissiveStrength,
        #[serde(rename = "KHR_materials_transmission")]
        pub transmission: Transmission,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        pub specular_glossiness: Option<SpecularGlossiness>,
    }

    pub struct EmissiveStrength {
        pub emissive_strength: Option<f32>,
    }

    pub struct Transmission {
        pub transmission_factor: f32,
    }

    pub struct SpecularGlossiness {
        pub diffuse_factor: Option<[f32; 4]>,
        pub diffuse_texture: Option<TextureUse>,
        pub glossiness_factor: Option<f32>,
    }

    pub struct TextureUse {
        pub index: usize,
        pub tex_coord: usize,
        pub scale: Option<f32>,
        pub strength: Option<f32>,
        pub extensions: TextureUseExtensions,
    }

    pub struct TextureUseExtensions {
        #[serde(rename = "KHR_texture_transform")]
        pub transform: TextureTransform,
    }

    pub struct TextureTransform {
        pub offset: [f32; 2],
        pub rotation: f32,
        pub scale: Option<[f32; 2]>,
        pub tex_coord: Option<usize>,
    }

    pub struct Texture {
        pub source: Option<usize>,
        pub sampler: Option<usize>,
        pub extensions: TextureExtensions,
    }

    pub struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        pub webp: Source,
        #[serde(rename = "KHR_texture_basisu")]
        pub basis: Source,
    }

    pub struct Source {
        pub source: Option<usize>,
    }

    pub struct Sampler {
        pub mag_filter: u32,
        pub wrap_s: u32,
        pub wrap_t: u32,
    }

    pub struct Image {
        pub uri: Option<String>,
        pub buffer_view: Option<usize>,
    }

    pub struct FileExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        pub lights: Lights,
    }

    pub struct Lights {
        pub lights: Vec<Light>,
    }

    pub struct Light {
        #[serde(rename = "type")]
        pub kind: String,
        pub color: Option<[f32; 3]>,
        pub intensity: Option<f32>,
        pub range: Option<f32>,
        pub spot: Spot,
    }

    pub struct Spot {
        pub inner_cone_angle: f32,
        pub outer_cone_angle: Option<f32>,
    }
}
