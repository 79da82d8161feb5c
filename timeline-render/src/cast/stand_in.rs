//! Blocks and bones, for an actor that has no meshes.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3, Vec3};
use timeline_model::Model;
use timeline_model::appearance::{Appearance, Material, Mesh, MeshInstance, Primitive};
use timeline_tracks::{kind::ActorAsset, scene::Actor};

use super::figure::{Figure, Textures};
use crate::Bounds;

/// The side of the block that stands for an actor or a node with no size of its own, in metres.
const BLOCK_SIDE: f32 = 0.2;

/// Joins each node to its parent with a bone. In a hierarchy that a sequence declares, a node without
/// children is a block, so that its turns show, and one with a scale is a block of that size.
pub(super) fn figure(asset: &ActorAsset, model: Option<&Model>) -> Figure {
    let (nodes, actor) = (asset.rig().nodes(), Actor::new("", asset.rig().clone()));
    let material = Material { roughness: 0.7, is_double_sided: true, ..Material::default() };
    let mut appearance = Appearance { materials: vec![material], ..Appearance::default() };
    let mut add = |node: Option<usize>, primitive: Primitive| {
        let mesh = appearance.meshes.len();
        appearance.instances.push(MeshInstance { node, mesh, ..MeshInstance::default() });
        appearance.meshes.push(Mesh { primitives: vec![primitive] });
    };
    let block = |side: f32| Primitive::cuboid(Vec3::splat(-side / 2.0), Vec3::splat(side / 2.0), 0);
    if nodes.is_empty() {
        add(None, block(if asset.placement().scale == Vec3::ONE { BLOCK_SIDE } else { 1.0 }));
    }

    let skeleton = model.map(Model::skeleton);
    let is_joint = |node: usize| skeleton.as_ref().is_none_or(|it| it[node]);
    let frame = |node: usize| Affine3::from_mat4(actor.matrices()[node]);
    let joints = (0..nodes.len()).filter(|&node| is_joint(node));
    let body = Bounds::around(joints.clone().map(|node| frame(node).translation));
    let size = body.size();
    // Motion capture often has its hips at the origin, and its legs below that.
    let stands_on_origin = nodes.len() >= 8 && body.min.y > -0.2 * size;
    let mut is_leaf = vec![true; nodes.len()];
    nodes.iter().filter_map(|node| node.parent()).for_each(|parent| is_leaf[parent] = false);
    let is_sized =
        |node: usize| model.is_none() && is_leaf[node] && nodes[node].rest().scale != Vec3::ONE;
    let (is_set, mut has_bones) = ((0..nodes.len()).any(is_sized), false);
    for node in joints.filter(|_| !is_set) {
        let Some(parent) = nodes[node].parent().filter(|&it| is_joint(it)) else { continue };
        let (carrier, end) = (frame(parent), frame(node).translation);
        let length = carrier.translation.distance(end);
        // A creature's root lies on the ground and is no part of its body.
        let is_root = stands_on_origin && carrier.translation.length() < size * 0.01;
        if length > 0.0 && !is_root && carrier.matrix3.determinant().is_normal() {
            let radius = (length * 0.14).clamp(size * 0.005, size * 0.025);
            add(Some(parent), bone([carrier.translation, end], radius, &carrier));
            has_bones = true;
        }
    }
    for node in (0..nodes.len()).filter(|&node| is_leaf[node]) {
        if is_sized(node) {
            add(Some(node), block(1.0));
        } else if !(model.is_some() && has_bones) {
            add(Some(node), block(BLOCK_SIDE.max(size * 0.05)));
        }
    }
    Figure::new(appearance, asset.rig(), &[], &Textures::default(), &mut Vec::new())
}

/// A rounded, tapering rod between two points of the actor's frame, given in the frame of `carrier`.
fn bone([from, to]: [Vec3; 2], radius: f32, carrier: &Affine3) -> Primitive {
    const SEGMENTS: u32 = 10;
    const RINGS_PER_END: u32 = 4;
    let along = (to - from).normalize();
    let (across, aside) = along.any_orthonormal_pair();
    let (mut bone, to_carrier) = (Primitive::default(), carrier.inverse());
    for ring in 0..2 * RINGS_PER_END {
        let is_first_end = ring < RINGS_PER_END;
        let (centre, radius) = if is_first_end { (from, radius) } else { (to, radius * 0.55) };
        let step = ring - u32::from(!is_first_end);
        let (width, height) = libm::sincosf(step as f32 / (RINGS_PER_END - 1) as f32 * FRAC_PI_2);
        for segment in 0..SEGMENTS {
            let (sine, cosine) = libm::sincosf(segment as f32 / SEGMENTS as f32 * TAU);
            let normal = (across * cosine + aside * sine) * width - along * height;
            bone.positions.push(to_carrier.transform_point3(centre + normal * radius));
            bone.normals.push(carrier.matrix3.transpose() * normal);
            if let Some(before) = ring.checked_sub(1) {
                let at = |ring: u32, step: u32| ring * SEGMENTS + (segment + step) % SEGMENTS;
                let [a, b, c, d] = [at(before, 0), at(before, 1), at(ring, 1), at(ring, 0)];
                bone.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }
    bone
}
