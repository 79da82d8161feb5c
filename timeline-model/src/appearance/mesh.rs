use glam::{BVec3, Vec2, Vec3, Vec4};

/// A shape, in parts of one material each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Its parts.
    pub primitives: Vec<Primitive>,
}

/// Triangles of one material. Each list of vertex data is empty, or has an entry for every vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Primitive {
    /// An index into [`Appearance::materials`](super::Appearance::materials).
    pub material: usize,
    /// Indices of vertices, anticlockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// In the frame of the mesh.
    pub positions: Vec<Vec3>,
    /// Without them the triangles are flat.
    pub normals: Vec<Vec3>,
    /// Sets of texture coordinates.
    pub coordinates: Vec<Vec<Vec2>>,
    /// Linear factors on the base colour and its opacity.
    pub colours: Vec<Vec4>,
    /// The same number for each vertex, one vertex after another. A vertex's weights add up to 1.
    pub influences: Vec<Influence>,
    /// For each morph target, the vertices that it moves.
    pub morph_targets: Vec<Vec<Displacement>>,
}

/// How much one joint moves a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    /// An index into [`Skin::joints`](crate::Skin::joints). In a damaged file it may be out of range.
    pub joint: u16,
    /// From 0 to 1.
    pub weight: f32,
}

/// What a morph target adds to one vertex at a weight of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Displacement {
    /// The index of the vertex.
    pub vertex: u32,
    /// Added to its position.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
}

impl Primitive {
    /// The box between two corners.
    pub fn cuboid(min: Vec3, max: Vec3, material: usize) -> Self {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corner = |bits: u32| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min)
        };
        Self {
            material,
            triangles: FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
            positions: (0..8).map(corner).collect(),
            ..Self::default()
        }
    }

    /// Each vertex's influences, in turn. There are none if it has no skin weights.
    pub fn influences_by_vertex(&self) -> impl Iterator<Item = &[Influence]> {
        self.influences.chunks((self.influences.len() / self.positions.len().max(1)).max(1))
    }
}
