//! Turns the table of nodes into a rig and its cameras.

use std::sync::Arc;

use glam::{DMat4, Quat, Vec3};
use serde::Deserialize;

use super::accessor::Accessors;
use super::error::{GltfError, Result, bail, entry};
use super::tables::{Mesh, Node, Tables};
use crate::matrix::decompose;
use crate::{MeshExtent, ModelCamera};
use timeline_pose::{Rig, Transform};

/// Every node of the file, in index order, whichever scene it is in.
pub fn rig(tables: &Tables, accessors: &mut Accessors) -> Result<Arc<Rig>> {
    let parents = parents(&tables.nodes)?;
    let morph_counts: Vec<usize> = tables.meshes.iter().map(morph_count).collect();
    let mut rig = Rig::builder();
    for (index, node) in tables.nodes.iter().enumerate() {
        rig.node(node.name.as_deref().unwrap_or_default(), parents[index], rest(node));
        if let Some(mesh) = node.mesh {
            let place = format!("nodes[{index}]");
            let count = *entry(&morph_counts, "meshes", mesh, &place)?;
            accessors.spend(count as u64, &place)?;
            let given =
                if node.weights.is_empty() { &tables.meshes[mesh].weights } else { &node.weights };
            let weights = given.iter().copied().chain(std::iter::repeat(0.0)).take(count);
            rig.morph(index, weights.collect::<Vec<_>>());
            // Many nodes may share a mesh, and each gets a copy of its names.
            let names = morph_names(&tables.meshes[mesh]).take(count);
            accessors.spend(names.clone().map(|name| name.len() as u64 / 4).sum(), &place)?;
            rig.morph_names(index, names);
        }
    }
    rig.build().map_err(|cause| GltfError::invalid("nodes", cause))
}

pub fn cameras(tables: &Tables) -> Result<Vec<ModelCamera>> {
    let mut cameras = Vec::new();
    for (index, node) in tables.nodes.iter().enumerate() {
        let Some(number) = node.camera else { continue };
        let camera = entry(&tables.cameras, "cameras", number, format_args!("nodes[{index}]"))?;
        let invalid = |cause| GltfError::invalid(format_args!("cameras[{number}]"), cause);
        let lens = (camera.perspective.as_ref().or(camera.orthographic.as_ref()))
            .ok_or_else(|| invalid("is neither `perspective` nor `orthographic`"))?;
        let fov = lens.yfov.map(|radians| radians.to_degrees() as f32);
        if ![fov, Some(lens.znear), lens.zfar].into_iter().flatten().all(f32::is_finite) {
            return Err(invalid("has a number that is not finite"));
        }
        // Many nodes may share a camera, and each gets a copy of its name.
        let name: String = camera.name.iter().flat_map(|name| name.chars()).take(256).collect();
        cameras.push(ModelCamera {
            properties: Some(ModelCamera::property_names(number)),
            ..ModelCamera::new(name, index, fov, lens.znear, lens.zfar)
        });
    }
    Ok(cameras)
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            entry(nodes, "nodes", child, format_args!("nodes[{index}].children"))?;
            if let Some(other) = parents[child].replace(index).filter(|&other| other != index) {
                bail!(
                    format_args!("nodes[{child}]"),
                    "is a child of both nodes[{other}] and nodes[{index}]"
                );
            }
        }
    }
    Ok(parents)
}

fn rest(node: &Node) -> Transform {
    let matrix = node.matrix.as_deref().map(DMat4::from_cols_array);
    // Some exporters write an identity matrix beside the three parts.
    match matrix.filter(|&matrix| matrix != DMat4::IDENTITY) {
        Some(matrix) => decompose(&matrix),
        None => Transform::new(
            node.translation.map_or(Vec3::ZERO, Vec3::from_array),
            node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            node.scale.map_or(Vec3::ONE, Vec3::from_array),
        ),
    }
}

/// glTF has no key for them, and exporters agree on `extras.targetNames`.
fn morph_names(mesh: &Mesh) -> impl Iterator<Item = &str> + Clone {
    let extras = [&mesh.extras].into_iter().chain(mesh.primitives.first().map(|it| &it.extras));
    let names = extras.filter_map(|extras| extras["targetNames"].as_array()).next();
    names.into_iter().flatten().map(|name| name.as_str().unwrap_or_default())
}

fn morph_count(mesh: &Mesh) -> usize {
    mesh.primitives
        .iter()
        .map(|primitive| primitive.targets.len())
        .fold(mesh.weights.len(), usize::max)
}

/// The box around each node's mesh, from the limits that its positions state.
pub fn extents(tables: &Tables) -> Vec<MeshExtent> {
    let of_primitive = |primitive: &super::tables::Primitive| {
        let accessor = tables
            .accessors
            .get(usize::try_from(primitive.attributes["POSITION"].as_u64()?).ok()?)?;
        let unit = match (accessor.normalized, accessor.component_type) {
            (true, 5120) => 127.0,
            (true, 5121) => 255.0,
            (true, 5122) => 32767.0,
            (true, 5123) => 65535.0,
            _ => 1.0,
        };
        let corner = |numbers| {
            Some(Vec3::from(<[f32; 3]>::deserialize(numbers).ok()?) / unit)
                .filter(|it| it.is_finite())
        };
        Some([corner(&accessor.min)?, corner(&accessor.max)?])
    };
    let of_mesh = |mesh: &Mesh| {
        mesh.primitives
            .iter()
            .filter_map(of_primitive)
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    };
    let meshes: Vec<_> = tables.meshes.iter().map(of_mesh).collect();
    let of_node = |(node, entry): (usize, &Node)| {
        let [min, max] = (*meshes.get(entry.mesh?)?)?;
        Some(MeshExtent { node, min, max })
    };
    tables.nodes.iter().enumerate().filter_map(of_node).collect()
}
