//! A primitive made ready for drawing, and its vertices under morph targets and a skin.

use glam::{Affine3, Mat3, UVec3, Vec3};
use timeline_model::appearance::Primitive;

use crate::Bounds;

/// How many triangles are kept or culled together.
pub(crate) const CLUSTER: usize = 64;

#[derive(Debug)]
pub(crate) struct Geometry {
    /// With its triangles sorted so that those of a cluster are near each other.
    pub primitive: Primitive,
    pub clusters: Vec<Bounds>,
    pub bounds: Bounds,
    /// By joint, around the vertices that it moves.
    joint_bounds: Vec<Bounds>,
    /// By morph target, the furthest that it moves a vertex.
    morph_reach: Vec<f32>,
}

/// A geometry's vertices in one pose.
#[derive(Clone, Debug)]
pub(crate) struct Deformed {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub clusters: Vec<Bounds>,
}

impl Geometry {
    pub fn new(mut primitive: Primitive) -> Self {
        let positions = &primitive.positions;
        let all = Bounds::around(positions.iter().copied());
        let scale = 1023.0 / (all.max - all.min).max_element() / 3.0;
        primitive.triangles.sort_by_cached_key(|triangle| {
            let sum: Vec3 = triangle.iter().map(|&it| positions[it as usize] - all.min).sum();
            morton((sum * scale).as_uvec3())
        });
        let clusters = clusters(&primitive.triangles, positions);
        let mut joint_bounds = Vec::new();
        for (&point, influences) in positions.iter().zip(primitive.influences_by_vertex()) {
            for joint in
                influences.iter().filter(|it| it.weight > 0.0).map(|it| usize::from(it.joint))
            {
                joint_bounds.resize(joint_bounds.len().max(joint + 1), Bounds::EMPTY);
                let bounds: &mut Bounds = &mut joint_bounds[joint];
                *bounds = bounds.union(Bounds { min: point, max: point });
            }
        }
        let morph_reach = (primitive.morph_targets.iter())
            .map(|target| target.iter().map(|it| it.position.length()).fold(0.0, f32::max))
            .collect();
        let bounds = clusters.iter().copied().collect();
        Self { primitive, clusters, bounds, joint_bounds, morph_reach }
    }

    /// How many joints its skin must have.
    pub fn joint_count(&self) -> usize {
        self.joint_bounds.len()
    }

    /// A box around what [`deform`](Self::deform) would give, found without visiting the vertices.
    pub fn posed_bounds(&self, weights: &[f32], joints: &[Affine3]) -> Bounds {
        let reach =
            self.morph_reach.iter().zip(weights).map(|(far, weight)| far * weight.abs()).sum();
        if joints.is_empty() {
            return self.bounds.grown(reach);
        }
        let boxes = self.joint_bounds.iter().zip(joints).filter(|(bounds, _)| !bounds.is_empty());
        boxes.map(|(bounds, joint)| bounds.grown(reach).transformed(joint)).collect()
    }

    /// Applies morph weights, and then the skinning matrices if there are any.
    pub fn deform(&self, weights: &[f32], joints: &[Affine3]) -> Deformed {
        let primitive = &self.primitive;
        let (mut positions, mut normals) = (primitive.positions.clone(), primitive.normals.clone());
        for (target, &weight) in primitive.morph_targets.iter().zip(weights) {
            for moved in target.iter().take_while(|_| weight != 0.0) {
                positions[moved.vertex as usize] += moved.position * weight;
                if let Some(normal) = normals.get_mut(moved.vertex as usize) {
                    *normal += moved.normal * weight;
                }
            }
        }
        let influences = primitive.influences_by_vertex().take_while(|_| !joints.is_empty());
        for (vertex, influences) in influences.enumerate() {
            let (mut matrix, mut offset) = (Mat3::ZERO, Vec3::ZERO);
            for influence in influences.iter().filter(|it| it.weight > 0.0) {
                let joint = &joints[usize::from(influence.joint)];
                matrix += joint.matrix3 * influence.weight;
                offset += joint.translation * influence.weight;
            }
            positions[vertex] = matrix * positions[vertex] + offset;
            if let Some(normal) = normals.get_mut(vertex) {
                *normal = matrix * *normal;
            }
        }
        Deformed { clusters: clusters(&primitive.triangles, &positions), positions, normals }
    }
}

fn clusters(triangles: &[[u32; 3]], positions: &[Vec3]) -> Vec<Bounds> {
    let around = |cluster: &[[u32; 3]]| {
        let points = cluster.as_flattened().iter().map(|&vertex| positions[vertex as usize]);
        points.map(|point| Bounds { min: point, max: point }).collect()
    };
    triangles.chunks(CLUSTER).map(around).collect()
}

/// Interleaves ten bits of each coordinate, so that points near in order are near in space.
fn morton(cell: UVec3) -> u32 {
    let spread = |bits: u32| {
        let steps = [(16, 0x0300_00FF), (8, 0x0300_F00F), (4, 0x030C_30C3), (2, 0x0924_9249)];
        steps.iter().fold(bits & 0x3FF, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}
