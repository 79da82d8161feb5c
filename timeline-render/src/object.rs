//! One primitive in the world at one moment, with what it is painted with.

use std::sync::{Arc, OnceLock};

use glam::{Affine3, Vec2, Vec3};
use timeline_model::appearance::{Alpha, Map, Material};
use timeline_tracks::scene::ActorId;

use crate::Bounds;
use crate::geometry::{Deformed, Geometry};
use crate::texture::Texture;

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub actor: ActorId,
    pub geometry: Arc<Geometry>,
    pub paint: Arc<Paint>,
    pub to_world: Affine3,
    /// In the world.
    pub bounds: Bounds,
    /// Whether its front faces wind clockwise.
    pub is_mirrored: bool,
    pub deformation: Option<Box<Deformation>>,
}

/// It is applied when the vertices are first needed, which for an unseen object is never.
#[derive(Clone, Debug)]
pub(crate) struct Deformation {
    pub weights: Vec<f32>,
    /// The skinning matrices, or none.
    pub joints: Arc<[Affine3]>,
    pub result: OnceLock<Deformed>,
}

/// An object's vertices and the bounds of its clusters, in its own frame.
#[derive(Clone, Copy)]
pub(crate) struct Vertices<'a> {
    pub positions: &'a [Vec3],
    pub normals: &'a [Vec3],
    pub clusters: &'a [Bounds],
}

impl Object {
    pub fn vertices(&self) -> Vertices<'_> {
        let Geometry { primitive, clusters, .. } = &*self.geometry;
        let Some(Deformation { weights, joints, result }) = self.deformation.as_deref() else {
            return Vertices {
                positions: &primitive.positions,
                normals: &primitive.normals,
                clusters,
            };
        };
        let Deformed { positions, normals, clusters } =
            result.get_or_init(|| self.geometry.deform(weights, joints));
        Vertices { positions, normals, clusters }
    }
}

/// A material with its textures.
#[derive(Clone, Debug)]
pub(crate) struct Paint {
    pub material: Material,
    /// By `MapKind`.
    pub layers: [Option<TextureMap>; 5],
}

/// A map with its texture.
#[derive(Clone, Debug)]
pub(crate) struct TextureMap {
    pub map: Map,
    pub texture: Arc<Texture>,
    /// The map's rotation and scale.
    matrix: [Vec2; 2],
}

impl Paint {
    /// `texture` gives that of the map at an index of the material's.
    pub fn new(
        material: Material,
        mut texture: impl FnMut(usize, &Map) -> Option<Arc<Texture>>,
    ) -> Self {
        let layers = std::array::from_fn(|kind| {
            let map = material.maps[kind]?;
            let (sine, cosine) = libm::sincosf(map.rotation);
            let matrix =
                [Vec2::new(cosine, -sine) * map.scale.x, Vec2::new(sine, cosine) * map.scale.y];
            Some(TextureMap { texture: texture(kind, &map)?, map, matrix })
        });
        Self { material, layers }
    }

    /// Whether what lies behind shows through.
    pub fn is_blended(&self) -> bool {
        self.material.alpha == Alpha::Blend || self.material.transmission > 0.0
    }

    pub fn has_holes(&self) -> bool {
        self.material.alpha == Alpha::Mask
    }

    /// Whether it hides more than it shows, as hair that is blended at its edges does.
    pub fn is_mostly_solid(&self) -> bool {
        let Material { alpha, base_colour, transmission, .. } = self.material;
        transmission < 0.5 && (alpha != Alpha::Blend || base_colour.w >= 0.5)
    }
}

impl TextureMap {
    pub fn transform(&self, at: Vec2) -> Vec2 {
        self.matrix[0] * at.x + self.matrix[1] * at.y + self.map.offset
    }
}
