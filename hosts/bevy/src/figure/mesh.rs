//! One of a model's primitives as a mesh.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use timeline_tracks::files::appearance::{Influence, MapKind, Material, Primitive};

/// `targets` is the count of morph targets that it is to have.
pub(super) fn convert(
    primitive: &Primitive,
    material: &Material,
    is_skinned: bool,
    targets: usize,
) -> Mesh {
    let corners = primitive.triangles.as_flattened();
    // Flat triangles share no vertices.
    let is_flat = primitive.normals.is_empty();
    let (sources, indices): (Vec<u32>, Vec<u32>) = match is_flat {
        true => (corners.to_vec(), (0..corners.len() as u32).collect()),
        false => ((0..primitive.positions.len() as u32).collect(), corners.to_vec()),
    };

    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    mesh.insert_attribute(
        Mesh::ATTRIBUTE_POSITION,
        gather(&sources, &primitive.positions, |it| it.to_array()),
    );
    if is_flat {
        mesh.compute_flat_normals();
    } else {
        mesh.insert_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            gather(&sources, &primitive.normals, |it| it.to_array()),
        );
    }
    mesh.insert_indices(Indices::U32(indices));
    let sets = [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1].into_iter().zip(&primitive.coordinates);
    for (attribute, set) in sets.filter(|(_, set)| !set.is_empty()) {
        mesh.insert_attribute(attribute, gather(&sources, set, |it| it.to_array()));
    }
    if !primitive.colours.is_empty() {
        mesh.insert_attribute(
            Mesh::ATTRIBUTE_COLOR,
            gather(&sources, &primitive.colours, |it| it.to_array()),
        );
    }
    if material.maps[MapKind::Normal as usize].is_some() {
        // It fails without texture coordinates, and Bevy then leaves out the map.
        drop(mesh.generate_tangents());
    }
    if is_skinned {
        let all: Vec<_> = primitive.influences_by_vertex().map(strongest).collect();
        let joints = VertexAttributeValues::Uint16x4(gather(&sources, &all, |it| it.0));
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints);
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, gather(&sources, &all, |it| it.1));
    }
    if targets > 0 {
        let dense = (0..targets).flat_map(|target| {
            let mut all = vec![MorphAttributes::default(); primitive.positions.len()];
            for moved in primitive.morph_targets.get(target).into_iter().flatten() {
                let [position, normal] =
                    [moved.position, moved.normal].map(|it| it.to_array().into());
                all[moved.vertex as usize] = MorphAttributes::new(position, normal, Vec3::ZERO);
            }
            gather(&sources, &all, |it| *it)
        });
        mesh.set_morph_targets(dense.collect());
    }
    mesh
}

fn gather<T, U>(sources: &[u32], values: &[T], convert: impl Fn(&T) -> U) -> Vec<U> {
    sources.iter().map(|&source| convert(&values[source as usize])).collect()
}

/// Bevy has four joints for a vertex.
fn strongest(influences: &[Influence]) -> ([u16; 4], [f32; 4]) {
    let mut kept: Vec<_> = influences.iter().filter(|it| it.weight > 0.0).collect();
    kept.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    kept.truncate(4);
    let sum: f32 = kept.iter().map(|it| it.weight).sum();
    let (mut joints, mut weights) = ([0; 4], [1.0, 0.0, 0.0, 0.0]);
    for (place, influence) in kept.into_iter().enumerate() {
        (joints[place], weights[place]) = (influence.joint, influence.weight / sum);
    }
    (joints, weights)
}
