//! The meshes that come with Unity.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3};
use timeline_model::appearance::Primitive;

const SEGMENTS: u32 = 24;
const RINGS: u32 = 8;

/// By Unity's id for it.
pub(super) fn built_in(id: i64) -> Option<Primitive> {
    let mut shape = Primitive { coordinates: vec![Vec::new()], ..Primitive::default() };
    let dome = |from: f32, height: f32| {
        (0..=RINGS).map(move |ring| {
            let (up, out) = libm::sincosf(from + FRAC_PI_2 * ring as f32 / RINGS as f32);
            (Vec2::new(out, up) / 2.0 + Vec2::Y * height, Vec2::new(out, up))
        })
    };
    match id {
        10202 => {
            for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
                square(&mut shape, normal / 2.0, normal, up, 1.0);
            }
        }
        10206 => {
            let (bottom, top) = (Vec2::new(0.5, -1.0), Vec2::new(0.5, 1.0));
            let base = [(Vec2::NEG_Y, Vec2::NEG_Y), (bottom, Vec2::NEG_Y), (bottom, Vec2::X)];
            lathe(
                &mut shape,
                base.into_iter().chain([(top, Vec2::X), (top, Vec2::Y), (Vec2::Y, Vec2::Y)]),
            );
        }
        10207 => lathe(&mut shape, dome(-PI / 2.0, 0.0).chain(dome(0.0, 0.0).skip(1))),
        10208 => lathe(&mut shape, dome(-PI / 2.0, -0.5).chain(dome(0.0, 0.5))),
        10209 => square(&mut shape, Vec3::ZERO, Vec3::Y, Vec3::NEG_Z, 10.0),
        10210 => square(&mut shape, Vec3::ZERO, Vec3::NEG_Z, Vec3::Y, 1.0),
        _ => return None,
    }
    Some(shape)
}

fn square(shape: &mut Primitive, centre: Vec3, normal: Vec3, up: Vec3, side: f32) {
    let (first, right) = (shape.positions.len() as u32, up.cross(normal));
    for [u, v] in [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]] {
        shape.positions.push(centre + (right * (u - 0.5) + up * (0.5 - v)) * side);
        shape.normals.push(normal);
        shape.coordinates[0].push(Vec2::new(u, v));
    }
    shape.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|it| first + it)));
}

/// Turns an outline about Y. Its points run upward, each a radius and a height with its normal.
fn lathe(shape: &mut Primitive, outline: impl Iterator<Item = (Vec2, Vec2)>) {
    let outline: Vec<_> = outline.collect();
    for (ring, (point, normal)) in (0..).zip(&outline) {
        for segment in 0..=SEGMENTS {
            let share = segment as f32 / SEGMENTS as f32;
            let (x, z) = libm::sincosf(TAU * share);
            shape.positions.push(Vec3::new(x * point.x, point.y, z * point.x));
            shape.normals.push(Vec3::new(x * normal.x, normal.y, z * normal.x));
            shape.coordinates[0]
                .push(Vec2::new(share, 1.0 - ring as f32 / (outline.len() - 1) as f32));
            let (here, below) = (ring * (SEGMENTS + 1) + segment, SEGMENTS + 1);
            if ring > 0 && segment > 0 {
                shape.triangles.extend([
                    [here - below - 1, here - below, here],
                    [here - below - 1, here, here - 1],
                ]);
            }
        }
    }
}
