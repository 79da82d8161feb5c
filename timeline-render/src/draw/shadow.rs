//! Shadow maps that are drawn a page at a time, where a pixel asks for them.
//!
//! A map has no edge and no fixed resolution. Each block of pixels picks a texel size, a power of two
//! near its own size on the surface, and reads the page of that size. So a close-up and a wide shot
//! are equally sharp, what casts no shadow in view is never drawn, and the texels stay still in the
//! world as the camera moves.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fearless_simd::{f32x4, f32x8, i32x8, prelude::*};
use glam::{DVec2, Vec2, Vec3, Vec4};

use super::visibility::Visibility;
use crate::object::Object;
use crate::projection::{Projection, Rect};
use crate::raster::{self, Triangle, Window};
use crate::simd::{BLOCK_HEIGHT, BLOCK_WIDTH, Vec3s};

/// The side of a page, in texels.
const PAGE: usize = 64;
/// Pages overlap, so that each square of 4×4 texels is whole in one of them.
const STRIDE: f32 = (PAGE - 3) as f32;
/// The most pixels that a texel may span. The fewest is half of this.
const COARSEST: f32 = 2.8;
/// How many texels a point is lifted off its triangle, so that the next triangles of a curved surface do not shade it.
const LIFT: f32 = 0.75;
/// A surface that the light grazes is taken to face it by at least this cosine.
const LEAST_COSINE: f32 = 0.12;

/// The shadows of one light.
pub(super) struct Shadows<'a> {
    /// Tells its pages from those of other lights.
    id: usize,
    objects: &'a [Object],
    /// One for parallel rays, and otherwise one for each side of a cube.
    maps: Vec<(Projection, OnceLock<Map<'a>>)>,
    /// An object that holds the light and is smaller than this is its lamp, and casts no shadow.
    lamp_size: f32,
}

struct Map<'a> {
    casters: Index<(&'a Object, OnceLock<Clusters<'a>>)>,
    pages: Mutex<HashMap<PageKey, SharedPage>>,
}

type Clusters<'a> = Index<(usize, OnceLock<Vec<Triangle<'a>>>)>;
/// The closeness of the nearest caster at each texel; `None` where there are none.
type Page = Option<Box<[[f32; PAGE]; PAGE]>>;
type SharedPage = Arc<OnceLock<Page>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PageKey {
    map: u32,
    /// The bits of the texel's size.
    texel: u32,
    place: [i32; 2],
}

/// The pages that one tile has used, so that it seldom takes a lock.
#[derive(Default)]
pub(super) struct PageCache {
    pages: Vec<(PageKey, SharedPage)>,
    latest: usize,
    scratch: Visibility<1>,
}

impl PageCache {
    pub fn clear(&mut self) {
        self.pages.clear();
    }
}

impl<'a> Shadows<'a> {
    /// Of parallel rays from the direction `source`.
    pub fn along(id: usize, objects: &'a [Object], source: Vec3) -> Self {
        let maps = vec![(Projection::parallel(source.normalize()), OnceLock::new())];
        Self { id, objects, maps, lamp_size: 0.0 }
    }

    /// Of rays from a point. `unit` is about a metre.
    pub fn around(id: usize, objects: &'a [Object], source: Vec3, unit: f32) -> Self {
        let side = |side: usize| {
            let [ahead, x, y] = [0, 1, 2].map(|next| Vec3::AXES[(side + next) % 3]);
            let ahead = if side < 3 { ahead } else { -ahead };
            (Projection::perspective(source, [x, y, ahead], unit / 50.0), OnceLock::new())
        };
        Self { id, objects, maps: (0..6).map(side).collect(), lamp_size: 2.0 * unit }
    }

    /// The share of the light that reaches each point of `lanes`. `toward` is the direction to the
    /// light, and `footprint` the size of a pixel there.
    #[inline(always)]
    pub fn light_at<S: Simd>(
        &self,
        position: Vec3s<S>,
        face_normal: Vec3,
        toward: Vec3s<S>,
        footprint: f32,
        lanes: u8,
        cache: &mut PageCache,
    ) -> f32x8<S> {
        let (simd, first) = (position.x.token(), lanes.trailing_zeros() as usize % 8);
        let (mut side, mut distance) = (0, 1.0);
        let offset = position - self.maps[0].0.origin;
        if self.maps.len() > 1 {
            let offset = Vec3::new(offset.x[first], offset.y[first], offset.z[first]);
            let ahead = offset.abs().max_position();
            (side, distance) =
                (ahead + if offset[ahead] < 0.0 { 3 } else { 0 }, offset[ahead].abs().max(1e-9));
        }
        let (projection, map) = &self.maps[side];
        let map = map.get_or_init(|| self.map(projection));
        let texel =
            f32::from_bits((footprint * COARSEST / distance).max(1e-9).to_bits() & 0x7F80_0000);
        let width = texel * distance;
        let lifted = offset + face_normal * (LIFT * width) + toward * Vec3::splat(width);
        let w = row(projection, 3, lifted).max(projection.near).recip();
        let (x, y) = (row(projection, 0, lifted) * w, row(projection, 1, lifted) * w);
        let (near, margin) = (map.casters.all, 2.0 * texel);
        let is_near = x.simd_ge(near.min.x - margin) & x.simd_le(near.max.x + margin);
        let is_near = is_near & y.simd_ge(near.min.y - margin) & y.simd_le(near.max.y + margin);
        // Where the first of the 4×4 texels begins, plus how far the point is beyond the middle of the second.
        let (x, y) = (x * texel.recip() - 1.5, y * texel.recip() - 1.5);
        let is_precise = x.abs().simd_lt(4e6) & y.abs().simd_lt(4e6);
        let mut pending = lanes & (is_near & is_precise).to_bitmask() as u8;
        let mut light = [1.0; 8];
        if pending == 0 {
            return f32x8::simd_from(simd, light);
        }

        let closeness: [f32; 8] = (row(projection, 2, lifted) * w).into();
        let cosine = toward.along(face_normal)[first].max(LEAST_COSINE);
        let slope =
            Vec2::new(face_normal.dot(axis(projection, 0)), face_normal.dot(axis(projection, 1)))
                * -texel
                / cosine;
        // Closeness from a point is one over the distance, so it changes more slowly further away.
        let reach =
            if self.maps.len() > 1 { offset.dot(offset)[first].sqrt().max(1e-9) } else { 1.0 };
        let margins = margins(simd, slope / reach);
        let (left, top) = (x.floor(), y.floor());
        let (across, down): ([f32; 8], [f32; 8]) = ((x - left).into(), (y - top).into());
        let (column, line) = ((left / STRIDE).floor(), (top / STRIDE).floor());
        let starts = (top - line * STRIDE) * PAGE as f32 + (left - column * STRIDE);
        let starts: [i32; 8] = starts.to_int::<i32x8<S>>().into();
        while pending != 0 {
            let lane = pending.trailing_zeros() as usize % 8;
            let mut same = pending
                & (column.simd_eq(column[lane]) & line.simd_eq(line[lane])).to_bitmask() as u8;
            pending &= !same;
            let place = [column[lane] as i32, line[lane] as i32];
            let key = PageKey { map: (self.id * 6 + side) as u32, texel: texel.to_bits(), place };
            if cache.pages.get(cache.latest).is_none_or(|(latest, _)| *latest != key) {
                map.fetch(simd, key, projection, cache);
            }
            let Some(Some(page)) = cache.pages[cache.latest].1.get() else { continue };
            while same != 0 {
                let lane = same.trailing_zeros() as usize % 8;
                same &= same - 1;
                let texels = &page.as_flattened()[starts[lane] as usize..][..3 * PAGE + 4];
                light[lane] =
                    filter(simd, texels, &margins, closeness[lane], [across[lane], down[lane]]);
            }
        }
        f32x8::simd_from(simd, light)
    }

    fn map(&self, projection: &Projection) -> Map<'a> {
        let is_lamp = |it: &Object| {
            it.bounds.size() < self.lamp_size && it.bounds.contains(projection.origin)
        };
        let casters = self.objects.iter().filter(|it| it.paint.is_mostly_solid() && !is_lamp(it));
        let casters = casters.map(|it| (projection.cover(it.bounds), (it, OnceLock::new())));
        Map { casters: Index::new(casters), pages: Mutex::default() }
    }
}

/// One coordinate of projected points, which are given from the projection's origin.
#[inline(always)]
fn row<S: Simd>(projection: &Projection, index: usize, offset: Vec3s<S>) -> f32x8<S> {
    offset.along(axis(projection, index)) + projection.constant[index]
}

/// The direction in the world along which one coordinate of projected points grows.
#[inline(always)]
fn axis(projection: &Projection, index: usize) -> Vec3 {
    let [x, y, z] = projection.columns;
    Vec3::new(x[index], y[index], z[index])
}

/// How much closer than a point each of the 4×4 texels around it may be, and still be its own
/// surface. `slope` is how the surface's closeness changes from one texel to the next.
#[inline(always)]
fn margins<S: Simd>(simd: S, slope: Vec2) -> [f32x4<S>; 4] {
    const STEPS: [f32; 4] = [-1.5, -0.5, 0.5, 1.5];
    let mut margins = [f32x4::simd_from(simd, STEPS) * slope.x; 4];
    for (line, margin) in margins.iter_mut().enumerate() {
        *margin = (*margin + STEPS[line] * slope.y).max(0.0) + slope.abs().element_sum() / 2.0;
    }
    margins
}

/// The lit share of a square three texels wide, which begins partway into the first of `texels`.
#[inline(always)]
fn filter<S: Simd>(
    simd: S,
    texels: &[f32],
    margins: &[f32x4<S>; 4],
    closeness: f32,
    [across, down]: [f32; 2],
) -> f32 {
    let mut is_lit = [f32x4::splat(simd, 0.0).simd_le(0.0); 4];
    for (line, is_lit) in is_lit.iter_mut().enumerate() {
        *is_lit =
            f32x4::from_slice(simd, &texels[line * PAGE..][..4]).simd_le(margins[line] + closeness);
    }
    if (is_lit[0] & is_lit[1] & is_lit[2] & is_lit[3]).all_true() {
        return 1.0;
    }
    let (zero, mut sum) = (f32x4::splat(simd, 0.0), f32x4::splat(simd, 0.0));
    for (line, weight) in [1.0 - down, 1.0, 1.0, down].iter().enumerate() {
        sum += is_lit[line].select(f32x4::splat(simd, *weight), zero);
    }
    (sum[0] * (1.0 - across) + sum[1] + sum[2] + sum[3] * across) * (1.0 / 9.0)
}

impl<'a> Map<'a> {
    /// Makes a page the cache's latest, and draws it if no thread has yet.
    #[inline(never)]
    fn fetch<S: Simd>(
        &self,
        simd: S,
        key: PageKey,
        projection: &Projection,
        cache: &mut PageCache,
    ) {
        cache.latest =
            cache.pages.iter().rposition(|(it, _)| *it == key).unwrap_or(cache.pages.len());
        if cache.latest == cache.pages.len() {
            let page = self
                .pages
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(key)
                .or_default()
                .clone();
            page.get_or_init(|| {
                simd.vectorize(
                    #[inline(always)]
                    || self.draw(simd, key, projection, &mut cache.scratch),
                )
            });
            cache.pages.push((key, page));
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        key: PageKey,
        projection: &Projection,
        scratch: &mut Visibility<1>,
    ) -> Page {
        let texel = f32::from_bits(key.texel);
        let origin = DVec2::from(key.place.map(f64::from)) * f64::from(STRIDE);
        let min = origin.as_vec2() * texel;
        let rect = Rect { min, max: min + Vec2::splat(PAGE as f32 * texel) };
        let blocks = [PAGE / BLOCK_WIDTH, PAGE / BLOCK_HEIGHT];
        let (window, mut is_empty) =
            (Window { origin, scale: f64::from(texel).recip(), blocks }, true);
        // A triangle between the centres of texels covers none. The page's edges are whole texels.
        let holds_a_centre = |it: &Rect| {
            let ends = Vec4::from((it.min, it.max)) * texel.recip() + 0.5;
            let ends = f32x4::simd_from(simd, ends.to_array()).floor();
            ends[0] != ends[2] && ends[1] != ends[3]
        };
        for (object, clusters) in self.casters.overlapping(&rect) {
            let own = projection.of_frame(&object.to_world);
            let clusters = clusters.get_or_init(|| {
                let clusters = object.vertices().clusters.iter().enumerate();
                Index::new(clusters.map(|(index, it)| (own.cover(*it), (index, OnceLock::new()))))
            });
            for (cluster, triangles) in clusters.overlapping(&rect) {
                let triangles = triangles.get_or_init(|| {
                    let mut triangles = Vec::with_capacity(crate::geometry::CLUSTER);
                    raster::project(object, *cluster, &own, |triangle| triangles.push(triangle));
                    triangles
                });
                for triangle in triangles {
                    if triangle.rect.overlaps(&rect) && holds_a_centre(&triangle.rect) {
                        if std::mem::take(&mut is_empty) {
                            scratch.clear(&window, [f32::NEG_INFINITY, projection.near.recip()]);
                        }
                        scratch.add(simd, triangle, &window, 0);
                    }
                }
            }
        }
        if is_empty {
            return None;
        }
        let mut page = Box::new([[0.0; PAGE]; PAGE]);
        for (y, line) in page.iter_mut().enumerate() {
            for (column, texels) in line.chunks_exact_mut(BLOCK_WIDTH).enumerate() {
                let closeness = &scratch.block([column, y / BLOCK_HEIGHT])[0].closeness;
                texels.copy_from_slice(&closeness[y % BLOCK_HEIGHT * BLOCK_WIDTH..][..BLOCK_WIDTH]);
            }
        }
        Some(page)
    }
}

/// Things with rectangles, which can be searched a group at a time.
struct Index<T> {
    items: Vec<(Rect, T)>,
    groups: Vec<Rect>,
    all: Rect,
}

impl<T> Index<T> {
    const GROUP: usize = 32;

    fn new(items: impl Iterator<Item = (Rect, T)>) -> Self {
        let items: Vec<_> = items.collect();
        let around =
            |group: &[(Rect, T)]| group.iter().map(|it| it.0).fold(Rect::EMPTY, Rect::union);
        Self { groups: items.chunks(Self::GROUP).map(around).collect(), all: around(&items), items }
    }

    fn overlapping(&self, rect: &Rect) -> impl Iterator<Item = &T> {
        let groups = self.items.chunks(Self::GROUP).zip(&self.groups);
        let items = groups.filter(|(_, group)| group.overlaps(rect)).flat_map(|(items, _)| items);
        items.filter(|(own, _)| own.overlaps(rect)).map(|(_, item)| item)
    }
}
