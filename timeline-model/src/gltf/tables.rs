//! The parts of glTF's JSON that animation needs. Nothing in them has been checked yet.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeOwned, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::error::{GltfError, Result};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tables {
    asset: Option<Asset>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub cameras: Vec<Camera>,
    pub animations: Vec<Animation>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    /// In any shape, since a fault in an image is no reason to refuse the animations.
    pub images: Value,
    pub extensions: Value,
}

#[derive(Deserialize)]
struct Asset {
    #[serde(default)]
    version: Value,
}

impl Tables {
    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            asset: Option<Asset>,
        }
        let tables = parse::<Self>(json);
        match &tables {
            Ok(tables) => check_version(tables.asset.as_ref())?,
            // Version 1 has other shapes throughout, and its version is then the fault to name.
            Err(_) => check_version(parse::<Header>(json)?.asset.as_ref())?,
        }
        tables
    }
}

fn check_version(asset: Option<&Asset>) -> Result<()> {
    let Some(Asset { version }) = asset else {
        return Err(GltfError::NotGltf { looks_like: Some("JSON with no `asset`") });
    };
    let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
    if version.split('.').next() == Some("2") { Ok(()) } else { Err(GltfError::version(&version)) }
}

pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    // Some exporters write names in a legacy encoding; a name is not worth refusing a file for.
    // Checking first is many times faster than the lossy reading is on good text.
    let text = str::from_utf8(json).map_or_else(|_| String::from_utf8_lossy(json), Cow::Borrowed);
    serde_json::from_str(&text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let cause = if error.is_eof() {
            "it ends early, so the file is probably truncated".to_owned()
        } else {
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            message.chars().take(200).collect()
        };
        GltfError::invalid(format_args!("bad glTF JSON at line {line}, column {column}"), cause)
    })
}

/// The items of an unchecked list. Anything else has none.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// An unchecked number, if it is finite as an `f32`.
pub fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|it| it as f32).filter(|it| it.is_finite())
}

/// Text that is nearly always one of glTF's keywords, and then takes no allocation.
pub struct Keyword(Cow<'static, str>);

impl Keyword {
    const USUAL: [&str; 8] =
        ["rotation", "translation", "scale", "LINEAR", "STEP", "VEC3", "VEC4", "SCALAR"];

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Keyword {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        struct Text;
        impl Visitor<'_> for Text {
            type Value = Keyword;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E>(self, text: &str) -> std::result::Result<Keyword, E> {
                let usual = Keyword::USUAL.into_iter().find(|&word| word == text);
                Ok(Keyword(usual.map_or_else(|| text.to_owned().into(), Cow::Borrowed)))
            }
        }
        from.deserialize_str(Text)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub camera: Option<usize>,
    pub weights: Vec<f32>,
    /// In any shape, since a fault in one is no reason to refuse the animations.
    extensions: Value,
}

impl Node {
    pub fn is_hidden(&self) -> bool {
        self.extensions["KHR_node_visibility"]["visible"] == false
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
    pub extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    /// In any shape, since a fault in a mesh is no reason to refuse the animations.
    pub attributes: Value,
    pub targets: Vec<IgnoredAny>,
    pub extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub name: Option<String>,
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
pub struct Camera {
    pub name: Option<String>,
    pub perspective: Option<Projection>,
    pub orthographic: Option<Projection>,
}

#[derive(Deserialize)]
pub struct Projection {
    pub yfov: Option<f64>,
    pub znear: f32,
    pub zfar: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Target {
    pub node: Option<usize>,
    pub path: Keyword,
    pub extensions: Option<Box<TargetExtensions>>,
}

#[derive(Deserialize)]
pub struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Pointer>,
}

#[derive(Deserialize)]
pub struct Pointer {
    pub pointer: String,
}

#[derive(Deserialize)]
pub struct Sampler {
    pub input: usize,
    pub output: usize,
    pub interpolation: Option<Keyword>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: u64,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: u64,
    #[serde(rename = "type")]
    pub shape: Keyword,
    pub sparse: Option<Box<Sparse>>,
    #[serde(default)]
    pub min: Value,
    #[serde(default)]
    pub max: Value,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: u64,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseIndices {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseValues {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    pub byte_stride: Option<u64>,
    pub extensions: Option<Box<ViewExtensions>>,
}

#[derive(Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression")]
    pub packing: Option<Packing>,
    #[serde(rename = "KHR_meshopt_compression")]
    pub newer_packing: Option<Packing>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Packing {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    pub byte_stride: u64,
    pub count: u64,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    #[serde(default)]
    pub byte_length: u64,
}
