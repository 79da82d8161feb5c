//! Turns each of glTF's modes into plain triangles.

use glam::Vec3;

use crate::appearance::{Displacement, Primitive};

/// What a list of indices draws.
pub enum Elements {
    Triangles(Vec<[u32; 3]>),
    /// A point is a line from a vertex to itself.
    Lines(Vec<[u32; 2]>),
}

/// `None` for a mode that glTF does not have.
pub fn elements(mode: u32, indices: &[u32]) -> Option<Elements> {
    let strip = || indices.windows(2).map(|it| [it[0], it[1]]);
    let triples = indices.windows(3);
    Some(match mode {
        0 => Elements::Lines(indices.iter().map(|&it| [it; 2]).collect()),
        1 => Elements::Lines(indices.as_chunks().0.to_vec()),
        2 => Elements::Lines(strip().chain([[*indices.last()?, indices[0]]]).collect()),
        3 => Elements::Lines(strip().collect()),
        4 => Elements::Triangles(indices.as_chunks().0.to_vec()),
        5 => Elements::Triangles(
            triples.enumerate().map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect(),
        ),
        6 => Elements::Triangles(triples.map(|it| [it[1], it[2], indices[0]]).collect()),
        _ => return None,
    })
}

/// How many vertices [`thicken`] makes of each line.
pub const VERTICES_PER_LINE: usize = 6;

/// Gives each line between two vertices of `source` the body of a thin three-sided rod.
pub fn thicken(source: &Primitive, lines: &[[u32; 2]]) -> Primitive {
    const ROD: [[u32; 3]; 8] =
        [[0, 2, 1], [3, 4, 5], [0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5]];
    let extent = |pick: fn(Vec3, Vec3) -> Vec3| source.positions.iter().copied().reduce(pick);
    let size =
        extent(Vec3::max).unwrap_or_default().distance(extent(Vec3::min).unwrap_or_default());
    let radius = if size > 0.0 { size / 400.0 } else { 0.01 };
    let copied: Vec<usize> = lines.as_flattened().iter().flat_map(|&it| [it as usize; 3]).collect();
    fn copy<T: Copy>(list: &[T], vertices: usize, copied: &[usize]) -> Vec<T> {
        let each = list.len() / vertices;
        copied.iter().flat_map(|vertex| &list[vertex * each..][..each]).copied().collect()
    }
    let count = source.positions.len();
    let mut rods = Primitive {
        material: source.material,
        positions: copy(&source.positions, count, &copied),
        coordinates: source.coordinates.iter().map(|set| copy(set, count, &copied)).collect(),
        colours: copy(&source.colours, count, &copied),
        influences: copy(&source.influences, count, &copied),
        ..Primitive::default()
    };
    for (first, rod) in
        (0..).step_by(VERTICES_PER_LINE).zip(rods.positions.chunks_mut(VERTICES_PER_LINE))
    {
        let along = (rod[3] - rod[0]).normalize_or(Vec3::Y);
        let across = along.any_orthonormal_vector();
        let aside = along.cross(across) * 0.866;
        let corners = [across, aside - across / 2.0, -aside - across / 2.0];
        for (place, position) in rod.iter_mut().enumerate() {
            *position += (corners[place % 3] + if place < 3 { -along } else { along }) * radius;
        }
        rods.triangles.extend(ROD.map(|triangle| triangle.map(|corner| first + corner)));
    }
    for target in &source.morph_targets {
        let moved = (0..).zip(&copied).filter_map(|(vertex, &from)| {
            let place = target.binary_search_by_key(&from, |it| it.vertex as usize).ok()?;
            Some(Displacement { vertex, ..target[place] })
        });
        rods.morph_targets.push(moved.collect());
    }
    rods
}
