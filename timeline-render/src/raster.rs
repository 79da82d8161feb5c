//! Finds the samples that a triangle covers.
//!
//! Edges are worked out from homogeneous corners, so a triangle that crosses the near plane needs no
//! cutting up: samples that are too close just fail the depth test. Two triangles that share an edge
//! get exactly opposite numbers for it, so each sample on it belongs to one of them.

use std::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::geometry::CLUSTER;
use crate::object::Object;
use crate::projection::{Projection, Rect};
use crate::simd::{BLOCK_HEIGHT, BLOCK_WIDTH, Block};

/// A projected triangle.
#[derive(Clone, Copy)]
pub(crate) struct Triangle<'a> {
    pub corners: [Vec4; 3],
    pub rect: Rect,
    pub object: &'a Object,
    /// Among its primitive's triangles.
    pub index: u32,
    /// Whether it is seen from behind.
    pub is_back: bool,
}

/// Projects the triangles of one of an object's clusters. `projection` is from the object's frame.
#[inline]
pub(crate) fn project<'a>(
    object: &'a Object,
    cluster: usize,
    projection: &Projection,
    mut visit: impl FnMut(Triangle<'a>),
) {
    let (positions, triangles) =
        (object.vertices().positions, &object.geometry.primitive.triangles);
    for (index, &[a, b, c]) in triangles.iter().enumerate().skip(cluster * CLUSTER).take(CLUSTER) {
        let point = |vertex: u32| projection.point(positions[vertex as usize]);
        let corners @ [a, b, c] = [point(a), point(b), point(c)];
        let (rect, area) = if a.min(b).min(c).w >= projection.near {
            let (a, b, c) = (a.xy() / a.w, b.xy() / b.w, c.xy() / c.w);
            (
                Rect { min: a.min(b).min(c), max: a.max(b).max(c) },
                f64::from((b - a).perp_dot(c - a)),
            )
        } else {
            let [a, b, c] = corners.map(|corner| corner.xyw().as_dvec3());
            (projection.outline(&corners), a.dot(b.cross(c)))
        };
        if area != 0.0 && area.is_finite() {
            // With Y down, anticlockwise corners have a negative area.
            let is_back = (area > 0.0) != object.is_mirrored;
            visit(Triangle { corners, rect, object, index: index as u32, is_back });
        }
    }
}

/// A rectangle of pixels that triangles are drawn into.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// Its top left corner, in pixels.
    pub origin: DVec2,
    /// Pixels for each unit of the projection.
    pub scale: f64,
    /// In blocks, across and down.
    pub blocks: [usize; 2],
}

/// A triangle as planes over a window's pixels.
#[derive(Clone)]
pub(crate) struct Edges {
    /// Each is positive inside, and in proportion to the weight of the opposite corner.
    pub planes: [Vec3; 3],
    closeness: Vec3,
    columns: Range<usize>,
    rows: Range<usize>,
}

/// Where a pixel is sampled, from its centre.
const fn offsets<const SAMPLES: usize>() -> &'static [Vec2] {
    const ROTATED_GRID: [Vec2; 4] = [
        Vec2::new(-0.125, -0.375),
        Vec2::new(0.375, -0.125),
        Vec2::new(-0.375, 0.125),
        Vec2::new(0.125, 0.375),
    ];
    if SAMPLES == 1 { &[Vec2::ZERO] } else { &ROTATED_GRID }
}

impl Edges {
    #[inline(always)]
    pub fn new(triangle: &Triangle, window: &Window) -> Self {
        let point = |corner: Vec4| {
            let w = f64::from(corner.w);
            (corner.xy().as_dvec2() * window.scale - window.origin * w).extend(w)
        };
        let [first, second, third] = triangle.corners;
        let (a, b, c) = (point(first), point(second), point(third));
        let (bc, ca, ab) = (b.cross(c), c.cross(a), a.cross(b));
        let volume = a.dot(bc);
        let closeness: DVec3 =
            bc * f64::from(first.z) + ca * f64::from(second.z) + ab * f64::from(third.z);
        let plane = |edge: DVec3| (edge * volume.signum()).as_vec3();
        let block = |at: Vec2| {
            let size = DVec2::new(BLOCK_WIDTH as f64, BLOCK_HEIGHT as f64);
            ((at.as_dvec2() * window.scale - window.origin) / size).min(DVec2::splat(1e6))
        };
        let (min, max) = (block(triangle.rect.min), block(triangle.rect.max) + 1.0);
        let span = |from: f64, to: f64, count: usize| {
            from as u32 as usize..(to as u32 as usize).min(count)
        };
        Self {
            planes: [plane(bc), plane(ca), plane(ab)],
            closeness: (closeness * volume.recip()).as_vec3(),
            columns: span(min.x, max.x, window.blocks[0]),
            rows: span(min.y, max.y, window.blocks[1]),
        }
    }

    /// Visits each block that it may cover, with its column and row, which lanes of each sample
    /// are covered, and their closeness.
    #[inline(always)]
    pub fn cover<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        mut visit: impl FnMut([usize; 2], Block<S>, [(mask32x8<S>, f32x8<S>); SAMPLES]),
    ) {
        // The least value at a pixel's centre for which each sample is inside each edge.
        let (mut least, mut least_of_any) = ([[0.0; 3]; SAMPLES], [f32::INFINITY; 3]);
        for (edge, plane) in self.planes.iter().enumerate() {
            let owns_ties = plane.x > 0.0 || (plane.x == 0.0 && plane.y > 0.0);
            for (index, least) in least.iter_mut().enumerate() {
                let on_edge = -offsets::<SAMPLES>()[index].dot(plane.truncate());
                least[edge] = if owns_ties { on_edge } else { on_edge.next_up() };
                least_of_any[edge] = least_of_any[edge].min(least[edge]);
            }
        }
        for row in self.rows.clone() {
            for column in self.columns.clone() {
                let block = Block::at(simd, column, row);
                let values =
                    [block.on(self.planes[0]), block.on(self.planes[1]), block.on(self.planes[2])];
                if !inside(values, least_of_any).any_true() {
                    continue;
                }
                let centre = block.on(self.closeness);
                let mut samples = [(mask32x8::splat(simd, false), centre); SAMPLES];
                for (index, sample) in samples.iter_mut().enumerate() {
                    let step = offsets::<SAMPLES>()[index].dot(self.closeness.truncate());
                    *sample = (inside(values, least[index]), centre + step);
                }
                visit([column, row], block, samples);
            }
        }
    }
}

#[inline(always)]
fn inside<S: Simd>(values: [f32x8<S>; 3], least: [f32; 3]) -> mask32x8<S> {
    values[0].simd_ge(least[0]) & values[1].simd_ge(least[1]) & values[2].simd_ge(least[2])
}
