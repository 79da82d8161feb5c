//! What a model looks like: its meshes, materials, images and lights, in no file format's terms.
//!
//! ```
//! use std::sync::Arc;
//! use timeline_document::{AssetFile, MemorySource};
//!
//! let bytes = std::fs::read(timeline_fixtures::path("assets/character.glb"))?;
//! let file = AssetFile::new(Arc::new(MemorySource::new().with("hero.glb", bytes)), "hero.glb");
//! let appearance = timeline_model::model(&file)?.appearance()?;
//! assert!(appearance.warnings.is_empty() && !appearance.meshes[0].primitives.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bitmap;
mod controls;
mod light;
mod material;
mod mesh;

pub use bitmap::Bitmap;
pub use light::{Light, LightKind, LightValue};
pub use material::{Alpha, Map, MapKind, Material, MaterialValue, Wrap};
pub use mesh::{Displacement, Influence, Mesh, Primitive};
use timeline_pose::Transform;

/// The most triangles that a model may show, counting each copy of a mesh.
pub(crate) const MAX_TRIANGLES: u64 = 50_000_000;
/// The most vertices that one primitive may have.
pub(crate) const MAX_VERTICES: u64 = 16_000_000;
/// The most pixels along either side of an image.
pub(crate) const MAX_IMAGE_SIDE: usize = 16_384;
/// The most pixels in all of a model's images.
pub(crate) const MAX_PIXELS: u64 = 512 << 20;

/// Adds to `shown`, which counts a model's triangles, unless that would pass the limit.
pub(crate) fn count_triangles(more: u64, shown: &mut u64) -> Result<(), String> {
    let total = *shown + more;
    if total > MAX_TRIANGLES {
        return Err(format!(
            "would take the model to {total} triangles, over the limit of {MAX_TRIANGLES}"
        ));
    }
    *shown = total;
    Ok(())
}

/// Everything that is needed to draw a model. Each index in it is in range.
#[derive(Clone, Debug, Default)]
pub struct Appearance {
    /// Each is stored once, however many nodes show it.
    pub meshes: Vec<Mesh>,
    /// Which node shows which mesh.
    pub instances: Vec<MeshInstance>,
    /// What primitives are made of.
    pub materials: Vec<Material>,
    /// What the materials' maps sample.
    pub bitmaps: Vec<Bitmap>,
    /// One for each node that carries a light.
    pub lights: Vec<Light>,
    /// The nodes that are hidden, with their descendants, until a [`Control`] shows them.
    pub hidden: Vec<usize>,
    /// Names of properties. An actor that has one of them drives this value with it.
    pub controls: Vec<(String, Control)>,
    /// One line for each thing that could not be decoded, and what is shown in its place.
    pub warnings: Vec<String>,
}

/// A mesh on a node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshInstance {
    /// The node that places it and holds its morph weights. `None` is the actor itself.
    pub node: Option<usize>,
    /// An index into [`Appearance::meshes`].
    pub mesh: usize,
    /// An index into [`Model::skins`](crate::Model::skins). The joints then place the mesh, and its node does not.
    pub skin: Option<usize>,
    /// If there are any, the mesh is drawn once for each, in the node's frame.
    pub copies: Vec<Transform>,
}

/// A value of an appearance that can be animated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    /// A value of the material with this index.
    Material(usize, MaterialValue),
    /// A value of the light with this index.
    Light(usize, LightValue),
    /// Whether this node and its descendants are shown.
    Visible(usize),
}
