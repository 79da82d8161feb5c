//! From a picture to pixels.
//!
//! Clusters of triangles outside the view are dropped, and the rest are projected. The image is then
//! drawn in tiles that fit a CPU's cache. A tile first finds the nearest triangle at each sample, and
//! only then shades, so a hidden surface costs little. No pixel depends on which thread drew it.

mod backdrop;
mod lighting;
mod scene;
mod shadow;
mod surface;
mod tile;
mod visibility;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub(crate) use scene::{Faces, Scene, TILE_HEIGHT, TILE_WIDTH};
pub(crate) use visibility::Visibility;

use crate::{Image, Picture};
use backdrop::Backdrop;
use lighting::Lighting;
use tile::Tile;

impl Picture {
    /// Draws it at a width and a height in pixels, without its captions, on the threads of the
    /// current rayon pool.
    pub fn draw(&self, size: [usize; 2]) -> Image {
        draw::<4>(Level::new(), self, size)
    }

    /// The same in about half the time, without smooth edges or shadows.
    pub fn draw_draft(&self, size: [usize; 2]) -> Image {
        draw::<1>(Level::new(), self, size)
    }
}

/// With one sample for each pixel there are no shadows either.
pub(crate) fn draw<const SAMPLES: usize>(
    level: Level,
    picture: &Picture,
    size: [usize; 2],
) -> Image {
    let mut image = Image::filled(size, [0; 4]);
    let [width, height] = size;
    if width == 0 || height == 0 {
        return image;
    }
    let scene = Scene::new(&picture.objects, &picture.viewpoint, size, Faces::Shown);
    let lighting = Lighting::new(picture, height, SAMPLES > 1);
    let backdrop = Backdrop::new(picture, size, &lighting);
    let bands = image.pixels_mut().par_chunks_mut(width * TILE_HEIGHT).enumerate();
    bands.for_each(|(band, pixels)| {
        let mut tile = Tile::<SAMPLES>::new(&lighting, &backdrop, picture.fade);
        for (column, bin) in scene.bins(band).iter_mut().enumerate() {
            dispatch!(level, simd => tile.draw(simd, bin));
            let left = column * TILE_WIDTH;
            for (row, drawn) in pixels.chunks_mut(width).zip(&tile.pixels) {
                for (pixel, drawn) in row[left..].iter_mut().zip(drawn) {
                    *pixel = drawn.to_le_bytes();
                }
            }
        }
    });
    image
}
