//! The triangles that a viewpoint sees, sorted into tiles.

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use crate::Viewpoint;
use crate::object::Object;
use crate::projection::{Projection, Rect};
use crate::raster::{self, Triangle, Window};
use crate::simd::{BLOCK_HEIGHT, BLOCK_WIDTH};

pub(crate) const TILE_WIDTH: usize = 64;
pub(crate) const TILE_HEIGHT: usize = 32;
/// How many clusters one task projects.
const BATCH: usize = 16;

/// Which sides of triangles are seen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Faces {
    /// The front, and the back too if the material is double-sided.
    Shown,
    Both,
}

pub(crate) struct Scene<'a> {
    /// In the order of the objects, each with a rectangle around its triangles.
    batches: Vec<(Rect, Vec<Triangle<'a>>)>,
    size: [usize; 2],
    closeness: [f32; 2],
}

/// The triangles that may touch one tile.
pub(crate) struct Bin<'a> {
    pub window: Window,
    /// Of the far plane, and of the near one.
    pub closeness: [f32; 2],
    pub triangles: Vec<&'a Triangle<'a>>,
}

impl<'a> Scene<'a> {
    pub fn new(objects: &'a [Object], view: &Viewpoint, size: [usize; 2], faces: Faces) -> Self {
        let screen = Rect { min: Vec2::ZERO, max: Vec2::new(size[0] as f32, size[1] as f32) };
        let projection = Projection::of_view(view, screen.max);
        let back = view.axes()[2];
        let is_in_view = |object: &&Object| {
            let ahead = (view.position - object.bounds.centre()).dot(back);
            ahead - object.bounds.size() / 2.0 <= view.far
                && projection.cover(object.bounds).overlaps(&screen)
        };
        let tasks = objects.par_iter().with_min_len(4).filter(is_in_view).flat_map_iter(|object| {
            let count = object.vertices().clusters.len();
            (0..count).step_by(BATCH).map(move |first| (object, first..count.min(first + BATCH)))
        });
        let tasks: Vec<_> = tasks.collect();
        let batches = tasks.into_par_iter().with_min_len(4).filter_map(|(object, clusters)| {
            let projection = projection.of_frame(&object.to_world);
            let shows_backs = faces == Faces::Both || object.paint.material.is_double_sided;
            let (mut rect, mut kept) = (Rect::EMPTY, Vec::new());
            let bounds = object.vertices().clusters;
            for cluster in clusters.filter(|&it| projection.cover(bounds[it]).overlaps(&screen)) {
                raster::project(object, cluster, &projection, |triangle| {
                    if (shows_backs || !triangle.is_back)
                        && triangle.rect.overlaps(&screen)
                        && may_hold_a_sample(&triangle.rect)
                    {
                        rect = rect.union(triangle.rect);
                        kept.push(triangle);
                    }
                });
            }
            (!kept.is_empty()).then_some((rect, kept))
        });
        let closeness = [view.far.max(projection.near).recip(), projection.near.recip()];
        Self { batches: batches.collect(), size, closeness }
    }

    /// The tiles of one row, from the left.
    pub fn bins(&self, band: usize) -> Vec<Bin<'_>> {
        let ([width, height], top) = (self.size, band * TILE_HEIGHT);
        let bin = |left: usize| Bin {
            window: Window {
                origin: DVec2::new(left as f64, top as f64),
                scale: 1.0,
                blocks: [
                    (width - left).min(TILE_WIDTH).div_ceil(BLOCK_WIDTH),
                    (height - top).min(TILE_HEIGHT).div_ceil(BLOCK_HEIGHT),
                ],
            },
            closeness: self.closeness,
            triangles: Vec::new(),
        };
        let mut bins: Vec<_> = (0..width).step_by(TILE_WIDTH).map(bin).collect();
        let is_near =
            |rect: &Rect| rect.max.y >= top as f32 && rect.min.y < (top + TILE_HEIGHT) as f32;
        let batches = self.batches.iter().filter(|(rect, _)| is_near(rect));
        for triangle in batches.flat_map(|(_, batch)| batch).filter(|it| is_near(&it.rect)) {
            let column = |x: f32| (x as u32 as usize).min(width - 1) / TILE_WIDTH;
            for bin in &mut bins[column(triangle.rect.min.x)..=column(triangle.rect.max.x)] {
                bin.triangles.push(triangle);
            }
        }
        bins
    }
}

/// Samples lie on whole eighths of a pixel. Most triangles of a dense, distant mesh fall between them.
fn may_hold_a_sample(rect: &Rect) -> bool {
    let (min, max) = (rect.min * 8.0, rect.max * 8.0);
    let spans = |from: f32, to: f32| to - from >= 1.0 || (from - 0.01) as i32 != (to + 0.01) as i32;
    spans(min.x, max.x) && spans(min.y, max.y)
}
