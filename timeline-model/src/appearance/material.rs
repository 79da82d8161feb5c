use glam::{Vec2, Vec3, Vec4};

/// A surface, in the metallic-roughness model. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// With its opacity.
    pub base_colour: Vec4,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// The light that it gives off, before `emission_strength`.
    pub emission: Vec3,
    /// A factor on `emission`.
    pub emission_strength: f32,
    /// The share of light that passes through it, as through glass.
    pub transmission: f32,
    /// A factor on the slopes of the normal map.
    pub normal_scale: f32,
    /// How much the occlusion map counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// What its opacity means.
    pub alpha: Alpha,
    /// With [`Alpha::Mask`], the opacity below which nothing is drawn.
    pub alpha_cutoff: f32,
    /// Whether the backs of its triangles are drawn too.
    pub is_double_sided: bool,
    /// Whether it shows its base colour, whatever the light.
    pub is_unlit: bool,
    /// By [`MapKind`].
    pub maps: [Option<Map>; 5],
}

/// What a material's opacity means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface has holes where its opacity is below the cutoff.
    Mask,
    /// What lies behind shows through.
    Blend,
}

/// What a [`Map`] varies over a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    /// In sRGB, with the opacity in alpha.
    BaseColour,
    /// Roughness in green, and metalness in blue.
    MetallicRoughness,
    /// In sRGB.
    Emission,
    /// In tangent space, with green up the image.
    Normal,
    /// In red.
    Occlusion,
}

/// An image laid over a surface. Coordinates run from 0 at its top left to 1 at its bottom right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    /// An index into [`Appearance::bitmaps`](super::Appearance::bitmaps).
    pub bitmap: usize,
    /// Which of a primitive's sets of coordinates it uses.
    pub set: usize,
    /// Coordinates are scaled, then rotated, then offset.
    pub scale: Vec2,
    /// In radians, anticlockwise as the image is seen.
    pub rotation: f32,
    /// Added last.
    pub offset: Vec2,
    /// Across, and down.
    pub wrap: [Wrap; 2],
    /// Whether magnified pixels stay sharp squares.
    pub is_pixelated: bool,
}

impl Map {
    /// A bitmap that repeats, laid once over the first set of coordinates.
    pub fn of(bitmap: usize) -> Self {
        let (scale, offset, wrap) = (Vec2::ONE, Vec2::ZERO, [Wrap::Repeat; 2]);
        Self { bitmap, set: 0, scale, rotation: 0.0, offset, wrap, is_pixelated: false }
    }
}

/// What a map shows beyond the edge of its image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    Mirror,
    /// The pixels of the edge.
    Clamp,
}

/// One of the values of a [`Material`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its field")]
pub enum MaterialValue {
    BaseColour,
    Metallic,
    Roughness,
    Emission,
    EmissionStrength,
    Transmission,
    NormalScale,
    OcclusionStrength,
    AlphaCutoff,
    MapScale(MapKind),
    MapRotation(MapKind),
    MapOffset(MapKind),
}

impl Default for Material {
    /// White, matt and opaque.
    fn default() -> Self {
        Self {
            base_colour: Vec4::ONE,
            metallic: 0.0,
            roughness: 1.0,
            emission: Vec3::ZERO,
            emission_strength: 1.0,
            transmission: 0.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: Alpha::Opaque,
            alpha_cutoff: 0.5,
            is_double_sided: false,
            is_unlit: false,
            maps: [None; 5],
        }
    }
}

impl Material {
    /// Sets a value. Numbers of the wrong count are ignored, but a colour may leave out its opacity.
    pub fn set(&mut self, value: MaterialValue, numbers: &[f32]) {
        use MaterialValue::*;
        let mut map = |kind: MapKind, edit: &dyn Fn(&mut Map)| {
            self.maps[kind as usize].iter_mut().for_each(edit);
        };
        match (value, numbers) {
            (MapScale(kind), &[u, v]) => map(kind, &|map| map.scale = Vec2::new(u, v)),
            (MapRotation(kind), &[angle]) => map(kind, &|map| map.rotation = angle),
            (MapOffset(kind), &[u, v]) => map(kind, &|map| map.offset = Vec2::new(u, v)),
            (BaseColour, &[r, g, b, a]) => self.base_colour = Vec4::new(r, g, b, a),
            (BaseColour, &[r, g, b]) => self.base_colour = Vec4::new(r, g, b, self.base_colour.w),
            (Emission, &[r, g, b]) => self.emission = Vec3::new(r, g, b),
            (Metallic, &[number]) => self.metallic = number,
            (Roughness, &[number]) => self.roughness = number,
            (EmissionStrength, &[number]) => self.emission_strength = number,
            (Transmission, &[number]) => self.transmission = number,
            (NormalScale, &[number]) => self.normal_scale = number,
            (OcclusionStrength, &[number]) => self.occlusion_strength = number,
            (AlphaCutoff, &[number]) => self.alpha_cutoff = number,
            _ => {}
        }
    }
}
