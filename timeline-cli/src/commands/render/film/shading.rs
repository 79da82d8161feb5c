//! Casts a ray through each point of a picture.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::Size;
use crate::picture::{Picture, Ray, Solid};

/// Samples along each side of a pixel.
const FINENESS: usize = 2;
/// The direction to the sun.
const SUN: Vec3 = vec3(0.2, 0.75, 0.63);
const SKY: Vec3 = vec3(0.55, 0.74, 0.90);
const HAZE: Vec3 = vec3(0.95, 0.93, 0.90);
const TILES: [Vec3; 2] = [vec3(0.86, 0.80, 0.70), vec3(0.81, 0.75, 0.65)];
const SHADOW: Vec3 = vec3(0.68, 0.71, 0.80);
/// Gradients go in this many steps. Flat areas are what keeps a GIF small.
const BANDS: f32 = 20.0;

#[derive(Clone, Copy)]
struct Sample {
    colour: Vec3,
    /// Of the nearest solid.
    depth: f32,
    /// The depth of the ground, while that is sunlit.
    ground: Option<f32>,
}

/// A solid, and the samples that it or its shadow may cover.
struct Patch<'a> {
    solid: &'a Solid,
    columns: Range<usize>,
    rows: Range<usize>,
}

/// The picture's pixels in sRGB, row by row from the top.
pub(super) fn shade(picture: &Picture, size: Size) -> Vec<[u8; 3]> {
    let (columns, rows) = (size.width() * FINENESS, size.height() * FINENESS);
    let (view, half) = (&picture.viewpoint, vec2(columns as f32, rows as f32) / 2.0);
    let patch = |solid, corners| {
        let [min, max] = view.cover(corners)?.map(|end| end * vec2(half.y, -half.y) + half);
        let span =
            |from: f32, to: f32, count: usize| from as usize..(to.ceil() as usize).min(count);
        Some(Patch { solid, columns: span(min.x, max.x, columns), rows: span(max.y, min.y, rows) })
    };
    let solids = || picture.bodies.iter().flat_map(|body| &body.solids);
    let seen: Vec<_> = solids().filter_map(|solid| patch(solid, solid.corners())).collect();
    let flatten = |corner: Vec3| corner - SUN * (corner.y / SUN.y);
    let above = solids().filter(|solid| solid.corners().iter().any(|corner| corner.y > 0.0));
    let shadows: Vec<_> =
        above.filter_map(|solid| patch(solid, solid.corners().map(flatten))).collect();

    let first = view.ray((Vec2::splat(0.5) - half) / vec2(half.y, -half.y));
    let [right, down] = [Vec2::X, Vec2::NEG_Y]
        .map(|axis| (view.ray(axis).direction - view.ray(Vec2::ZERO).direction) / half.y);
    let mut pixels = Vec::with_capacity(size.width() * size.height());
    let (mut line, mut sums) = (Vec::new(), vec![Vec3::ZERO; size.width()]);
    for row in 0..rows {
        let start = first.direction + down * row as f32;
        let ray = |column: usize| Ray { direction: start + right * column as f32, ..first };
        line.clear();
        line.extend((0..columns).map(|column| backdrop(ray(column), picture.tile)));
        for patch in shadows.iter().filter(|patch| patch.rows.contains(&row)) {
            patch
                .columns
                .clone()
                .for_each(|column| darken(&mut line[column], ray(column), patch.solid));
        }
        for patch in seen.iter().filter(|patch| patch.rows.contains(&row)) {
            for column in patch.columns.clone() {
                let (ray, sample) = (ray(column), &mut line[column]);
                if let Some((depth, normal)) = patch.solid.entry(ray)
                    && (view.near..sample.depth).contains(&depth)
                {
                    sample.depth = depth;
                    sample.colour =
                        light(patch.solid.colour, normal.normalize(), ray.direction.normalize());
                }
            }
        }
        for (sum, samples) in sums.iter_mut().zip(line.chunks(FINENESS)) {
            *sum += samples.iter().map(|sample| sample.colour).sum::<Vec3>();
        }
        if (row + 1) % FINENESS == 0 {
            let scale = 255.0 * (1.0 - picture.fade) / (FINENESS * FINENESS) as f32;
            pixels.extend(
                sums.iter_mut().map(|sum| {
                    (std::mem::take(sum) * scale + 0.5).to_array().map(|part| part as u8)
                }),
            );
        }
    }
    pixels
}

/// The sky, or the ground. The ground hides nothing, since a model may well be centred on its origin.
fn backdrop(ray: Ray, tile: f32) -> Sample {
    let banded =
        |amount: f32, bands: f32| (amount.clamp(0.0, 1.0) * bands + 0.5) as u32 as f32 / bands;
    let rise = ray.direction.y / ray.direction.length();
    let depth = -ray.origin.y / ray.direction.y;
    if rise >= 0.0 || depth <= 0.0 {
        let colour = HAZE.lerp(SKY, banded(rise * 3.0, BANDS * 2.0));
        return Sample { colour, depth: f32::INFINITY, ground: None };
    }
    let place = (ray.origin + ray.direction * depth).xz() / tile;
    // Casts, since `floor` is a call on some processors and this runs for every sample.
    let is_odd = |along: f32| (along as i64 & 1 == 1) != (along < 0.0);
    let is_dark = is_odd(place.x) != is_odd(place.y);
    // The squares melt together before they are small enough to shimmer.
    let contrast = banded((-rise - 0.06) * 7.0, 4.0) * banded(3.0 - depth / (tile * 20.0), 4.0);
    let ground = TILES[0].midpoint(TILES[1]).lerp(TILES[usize::from(is_dark)], contrast);
    let colour = HAZE.lerp(ground, banded(-rise * 12.0, BANDS));
    Sample { colour, depth: f32::INFINITY, ground: Some(depth) }
}

fn darken(sample: &mut Sample, ray: Ray, solid: &Solid) {
    let Some(depth) = sample.ground else { return };
    let from_sun = Ray { origin: ray.origin + ray.direction * depth, direction: -SUN };
    if solid.entry(from_sun).is_some_and(|(distance, _)| distance < 0.0) {
        (sample.colour, sample.ground) = (sample.colour * SHADOW, None);
    }
}

/// A warm sun that wraps around, cool light from the sky, and a pale rim.
fn light(colour: Vec3, normal: Vec3, sight: Vec3) -> Vec3 {
    let sun = ((normal.dot(SUN) + 0.35) / 1.35).max(0.0);
    let sky = vec3(0.56, 0.58, 0.66) + normal.y * 0.06;
    let rim = (1.0 + normal.dot(sight)).powi(3) * 0.16;
    (colour * (sky + vec3(0.52, 0.48, 0.38) * sun) + HAZE * rim).min(Vec3::ONE)
}
