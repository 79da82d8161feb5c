//! A triangle's material at each pixel.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{Mat3, Vec2, Vec3, Vec4};
use timeline_model::appearance::{Alpha, MapKind};

use super::lighting::{Fragments, Lighting};
use super::shadow::PageCache;
use crate::object::Paint;
use crate::raster::{Edges, Triangle};
use crate::simd::{Block, Colours, Vec3s, saturate};

/// What a triangle has at each corner. Positions and directions are in the world, and normals face
/// the side that is seen.
pub(super) struct Surface<'a> {
    paint: &'a Paint,
    planes: [Vec3; 3],
    positions: [Vec3; 3],
    normals: [Vec3; 3],
    face_normal: Vec3,
    colours: Option<[Vec4; 3]>,
    /// By `MapKind`: the three corners' `u`, and their `v`.
    coordinates: [[Vec3; 2]; 5],
    /// The directions of a normal map's red and green.
    tangents: [Vec3; 2],
}

/// Each corner's weight at each pixel, and how the weights change from one pixel to the next.
#[derive(Clone, Copy)]
struct Weights<S: Simd> {
    corners: Vec3s<S>,
    across: Vec3,
    down: Vec3,
}

impl<'a> Surface<'a> {
    pub fn new(triangle: &Triangle<'a>, edges: &Edges) -> Self {
        let Triangle { object, is_back, .. } = *triangle;
        let (primitive, vertices) = (&object.geometry.primitive, object.vertices());
        let corners = primitive.triangles[triangle.index as usize].map(|vertex| vertex as usize);
        let positions = corners.map(|it| object.to_world.transform_point3(vertices.positions[it]));
        let sides = [positions[1] - positions[0], positions[2] - positions[0]];
        let sign = |is_negative: bool| if is_negative { -1.0 } else { 1.0 };
        let face_normal =
            sides[0].cross(sides[1]).normalize_or_zero() * sign(is_back != object.is_mirrored);
        let normals = if vertices.normals.is_empty() {
            [face_normal; 3]
        } else {
            // The cofactors: the inverse transpose, times the determinant.
            let Mat3 { x_axis: x, y_axis: y, z_axis: z } = object.to_world.matrix3;
            let turn = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
            let outward = sign(is_back != (x.dot(turn.x_axis) < 0.0));
            corners.map(|it| (turn * vertices.normals[it] * outward).normalize_or(face_normal))
        };
        let mut coordinates = [[Vec3::ZERO; 2]; 5];
        for (layer, coordinates) in object.paint.layers.iter().zip(&mut coordinates) {
            let Some(layer) = layer else { continue };
            let set = primitive.coordinates.get(layer.map.set);
            let [a, b, c] =
                corners.map(|it| layer.transform(set.map_or(Vec2::ZERO, |set| set[it])));
            *coordinates = [Vec3::new(a.x, b.x, c.x), Vec3::new(a.y, b.y, c.y)];
        }
        let mut tangents = [Vec3::ZERO; 2];
        if object.paint.layers[MapKind::Normal as usize].is_some() {
            let [u, v] =
                coordinates[MapKind::Normal as usize].map(|it| Vec2::new(it.y, it.z) - it.x);
            let scale = u.perp_dot(v).signum() * sign(is_back) * object.paint.material.normal_scale;
            // Green points up the image, which is toward lesser `v`.
            tangents = [sides[0] * v.y - sides[1] * v.x, sides[0] * u.y - sides[1] * u.x]
                .map(|it| it.normalize_or_zero() * scale);
        }
        let colours =
            (!primitive.colours.is_empty()).then(|| corners.map(|it| primitive.colours[it]));
        let (paint, planes) = (&*object.paint, edges.planes);
        Self { paint, planes, positions, normals, face_normal, colours, coordinates, tangents }
    }

    /// The pixels at which it has no hole, and is at least half opaque.
    #[inline(always)]
    pub fn is_solid<S: Simd>(&self, block: Block<S>) -> mask32x8<S> {
        let least = match self.paint.material.alpha {
            Alpha::Opaque => return mask32x8::splat(block.x.token(), true),
            Alpha::Mask => self.paint.material.alpha_cutoff,
            Alpha::Blend => 0.5,
        };
        self.base_colour(self.weights(block, 0)).alpha.simd_ge(least)
    }

    /// Its colours as they are seen, premultiplied by their opacity. Only `lanes` need be right.
    #[inline(always)]
    pub fn colours<S: Simd>(
        &self,
        lighting: &Lighting,
        block: Block<S>,
        lanes: u8,
        pages: &mut PageCache,
    ) -> Colours<S> {
        let (simd, material) = (block.x.token(), &self.paint.material);
        let weights = self.weights(block, lanes.trailing_zeros() as usize % 8);
        let base = self.base_colour(weights);
        let mut rgb = base.rgb;
        if lighting.is_on && !material.is_unlit {
            let mut fragments = Fragments {
                position: weights.corners.weigh(&self.positions),
                normal: weights.corners.weigh(&self.normals).normalize(),
                face_normal: self.face_normal,
                base_colour: base.rgb,
                metallic: f32x8::splat(simd, material.metallic),
                roughness: f32x8::splat(simd, material.roughness),
                occlusion: f32x8::splat(simd, 1.0),
                emission: Vec3s::splat(simd, material.emission * material.emission_strength),
            };
            for kind in
                [MapKind::MetallicRoughness, MapKind::Emission, MapKind::Normal, MapKind::Occlusion]
            {
                if let Some(texels) = self.sample(kind, weights) {
                    self.apply(kind, texels.rgb, &mut fragments);
                }
            }
            rgb = lighting.shade(&fragments, lanes, pages);
        }
        let rgb = Vec3s { x: saturate(rgb.x), y: saturate(rgb.y), z: saturate(rgb.z) };
        let opaque = f32x8::splat(simd, 1.0);
        if !self.paint.is_blended() {
            return Colours { rgb, alpha: opaque };
        }
        let alpha = match material.alpha {
            Alpha::Opaque => opaque,
            Alpha::Mask => base.alpha.simd_ge(material.alpha_cutoff).select(opaque, opaque * 0.0),
            Alpha::Blend => base.alpha,
        };
        // Glass is not refracted, and keeps enough of itself to be seen.
        let alpha = saturate(alpha * (1.0 - 0.75 * material.transmission));
        Colours { rgb: rgb * alpha, alpha }
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, kind: MapKind, texels: Vec3s<S>, to: &mut Fragments<S>) {
        match kind {
            MapKind::BaseColour => {}
            MapKind::MetallicRoughness => {
                (to.roughness, to.metallic) = (to.roughness * texels.y, to.metallic * texels.z);
            }
            MapKind::Emission => to.emission = to.emission * texels,
            MapKind::Normal => {
                let slope = texels * Vec3::splat(2.0) - Vec3::ONE;
                let aside = Vec3s::scaled(self.tangents[0], slope.x)
                    + Vec3s::scaled(self.tangents[1], slope.y);
                to.normal = (aside + to.normal * (slope.z - aside.dot(to.normal))).normalize();
            }
            MapKind::Occlusion => {
                to.occlusion = (texels.x - 1.0) * self.paint.material.occlusion_strength + 1.0;
            }
        }
    }

    /// A pixel whose centre is outside the triangle gets a point on its edge, so that no texture
    /// is read beyond the triangle's own part. The steps are those at `lane`.
    #[inline(always)]
    fn weights<S: Simd>(&self, block: Block<S>, lane: usize) -> Weights<S> {
        let [a, b, c] = self.planes;
        let (x, y, z) = (block.on(a).max(1e-30), block.on(b).max(1e-30), block.on(c).max(1e-30));
        let share = (x + y + z).recip();
        let corners = Vec3s { x, y, z } * share;
        let here = Vec3::new(corners.x[lane], corners.y[lane], corners.z[lane]);
        let (across, down) = (Vec3::new(a.x, b.x, c.x), Vec3::new(a.y, b.y, c.y));
        Weights {
            corners,
            across: (across - here * across.element_sum()) * share[lane],
            down: (down - here * down.element_sum()) * share[lane],
        }
    }

    #[inline(always)]
    fn base_colour<S: Simd>(&self, weights: Weights<S>) -> Colours<S> {
        let (simd, factor) = (weights.corners.x.token(), self.paint.material.base_colour);
        let (mut rgb, mut alpha) =
            (Vec3s::splat(simd, factor.truncate()), f32x8::splat(simd, factor.w));
        if let Some([a, b, c]) = self.colours {
            rgb = rgb * weights.corners.weigh(&[a.truncate(), b.truncate(), c.truncate()]);
            alpha *= weights.corners.along(Vec3::new(a.w, b.w, c.w));
        }
        if let Some(texels) = self.sample(MapKind::BaseColour, weights) {
            (rgb, alpha) = (rgb * texels.rgb, alpha * texels.alpha);
        }
        Colours { rgb, alpha }
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, kind: MapKind, weights: Weights<S>) -> Option<Colours<S>> {
        let layer = self.paint.layers[kind as usize].as_ref()?;
        let ([u, v], Weights { corners, across, down }) =
            (self.coordinates[kind as usize], weights);
        let steps = [Vec2::new(u.dot(across), v.dot(across)), Vec2::new(u.dot(down), v.dot(down))];
        Some(layer.texture.sample(&layer.map, [corners.along(u), corners.along(v)], steps))
    }
}
