//! Turns polygons, whose corners each have their own normal and coordinates, into indexed triangles.

use std::collections::HashMap;

use glam::{DMat3, DMat4, DVec4, Vec2, Vec3, Vec4};

use crate::appearance::{Displacement, Influence, MAX_VERTICES, Material, Mesh, Primitive};
use crate::fbx::{Result, blend_channels, deformer, matrix, vector};

/// A vertex keeps this many of its heaviest joints.
const MOST_INFLUENCES: usize = 8;

/// A primitive for each material, in the order in which the faces first use them. `uv_sets` names
/// the set of coordinates that each of `materials` samples.
pub(super) fn read(
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    is_skinned: bool,
    materials: &[Material],
    uv_sets: &[String],
) -> Result<Mesh> {
    // A skin's matrices already hold the geometry's own transform.
    let to_node = if is_skinned { DMat4::IDENTITY } else { matrix(&node.geometry_to_node) };
    let mut primitives = Vec::new();
    for &part in &mesh.material_part_usage_order {
        let Some(faces) = mesh.material_parts.get(part as usize) else { continue };
        let own = node.materials.get(part as usize).map(|it| it.element.typed_id as usize);
        let material = own.unwrap_or(materials.len() - 1);
        let set = mesh.uv_sets.iter().find(|set| *set.name == uv_sets[material]);
        let corners = Corners {
            mesh,
            to_node,
            uv: set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv),
            // Beside a texture, vertex colours are nearly always masks for some shader.
            has_colours: materials[material].maps[0].is_none()
                && mesh.vertex_color.values.iter().any(|it| it.x + it.y + it.z > 0.0),
        };
        let (mut primitive, points) = corners.triangles(faces)?;
        if let Some(skin) = deformer(node).filter(|_| is_skinned) {
            primitive.influences = influences(skin, &points)?;
        }
        primitive.morph_targets = morph_targets(mesh, &points, to_node);
        primitives.extend((faces.num_triangles > 0).then_some(Primitive { material, ..primitive }));
    }
    Ok(Mesh { primitives })
}

struct Corners<'a> {
    mesh: &'a ufbx::Mesh,
    to_node: DMat4,
    uv: &'a ufbx::VertexVec2,
    has_colours: bool,
}

impl Corners<'_> {
    /// The triangles, and for each of their vertices the file's point that it lies at.
    fn triangles(&self, faces: &ufbx::MeshPart) -> Result<(Primitive, Vec<u32>)> {
        let (mesh, mut primitive, mut points) = (self.mesh, Primitive::default(), Vec::new());
        let for_normals = DMat3::from_mat4(self.to_node).inverse().transpose();
        let is_mirrored = self.to_node.determinant() < 0.0;
        let (mut known, mut coordinates) = (HashMap::new(), Vec::new());
        let mut corners = vec![0; 3 * mesh.max_face_triangles.max(1)];
        for &face in &faces.face_indices {
            let count = ufbx::triangulate_face(&mut corners, mesh, mesh.faces[face as usize]);
            for triangle in &corners.as_chunks::<3>().0[..count as usize] {
                let [a, b, c] = triangle.map(|corner| {
                    let corner = corner as usize;
                    let (point, (normal, uv, colour)) =
                        (mesh.vertex_indices[corner], self.at(corner));
                    let bits = |number: f32| number.to_bits();
                    let key = (
                        point,
                        normal.to_array().map(bits),
                        uv.to_array().map(bits),
                        colour.to_array().map(bits),
                    );
                    *known.entry(key).or_insert_with(|| {
                        let position = mesh.vertices.get(point as usize).copied();
                        let position = vector(position.unwrap_or_default());
                        primitive.positions.push(self.to_node.transform_point3(position).as_vec3());
                        let normal = (for_normals * normal.as_dvec3()).normalize_or_zero();
                        primitive.normals.push(normal.as_vec3());
                        primitive.colours.extend(self.has_colours.then_some(colour));
                        coordinates.push(uv);
                        points.push(point);
                        points.len() as u32 - 1
                    })
                });
                primitive.triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
            }
            if points.len() as u64 > MAX_VERTICES {
                return Err(format!("it is over the limit of {MAX_VERTICES} vertices"));
            }
        }
        if !primitive.positions.iter().all(|it| it.is_finite())
            || !coordinates.iter().all(|it| it.is_finite())
        {
            return Err("it has a number that is not finite".into());
        }
        if primitive.normals.iter().all(|it| *it == Vec3::ZERO) {
            primitive.normals.clear();
        }
        primitive.normals.iter_mut().filter(|it| **it == Vec3::ZERO).for_each(|it| *it = Vec3::Y);
        primitive.coordinates.extend(self.uv.exists.then_some(coordinates));
        Ok((primitive, points))
    }

    /// A corner's normal, coordinates and colour. FBX's coordinates run up the image.
    fn at(&self, corner: usize) -> (Vec3, Vec2, Vec4) {
        fn value<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
            values.get(*indices.get(corner)? as usize).copied()
        }
        let (normals, colours) = (&self.mesh.vertex_normal, &self.mesh.vertex_color);
        let normal = value(&normals.values, &normals.indices, corner).unwrap_or_default();
        let uv = value(&self.uv.values, &self.uv.indices, corner).unwrap_or_default();
        let colour = value(&colours.values, &colours.indices, corner).filter(|_| self.has_colours);
        let colour = colour.map_or(DVec4::ONE, |it| DVec4::new(it.x, it.y, it.z, 1.0));
        let colour = colour.max(DVec4::ZERO).min(DVec4::ONE).as_vec4();
        (vector(normal).as_vec3(), Vec2::new(uv.x as f32, 1.0 - uv.y as f32), colour)
    }
}

fn influences(skin: &ufbx::SkinDeformer, points: &[u32]) -> Result<Vec<Influence>> {
    let own = u16::try_from(skin.clusters.len()).map_err(|_| "it has more than 65,535 joints")?;
    let width = skin.max_weights_per_vertex.clamp(1, MOST_INFLUENCES);
    let mut influences = Vec::with_capacity(points.len() * width);
    for &point in points {
        let weights = skin.vertices.get(point as usize).and_then(|vertex| {
            skin.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
        });
        // ufbx has put the heaviest first.
        let weights = weights.unwrap_or_default().iter().take(width);
        let weights = weights.filter(|it| it.weight.is_normal() && it.weight > 0.0);
        let (total, end) =
            (weights.clone().map(|it| it.weight).sum::<f64>(), influences.len() + width);
        influences.extend(weights.map(|it| Influence {
            joint: it.cluster_index as u16,
            weight: (it.weight / total) as f32,
        }));
        influences.extend((total == 0.0).then_some(Influence { joint: own, weight: 1.0 }));
        influences.resize(end, Influence { joint: 0, weight: 0.0 });
    }
    Ok(influences)
}

/// Each channel's full shape. Shapes on the way to it are passed over.
fn morph_targets(mesh: &ufbx::Mesh, points: &[u32], to_node: DMat4) -> Vec<Vec<Displacement>> {
    let mut vertices = HashMap::<u32, Vec<u32>>::new();
    if !mesh.blend_deformers.is_empty() {
        (0..)
            .zip(points)
            .for_each(|(vertex, &point)| vertices.entry(point).or_default().push(vertex));
    }
    let target = |(_, channel): (&str, &ufbx::BlendChannel)| {
        let mut moved = Vec::new();
        let Some(shape) = &channel.target_shape else { return moved };
        for (at, (point, &by)) in
            shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate()
        {
            let position = to_node.transform_vector3(vector(by)).as_vec3();
            let normal = vector(shape.normal_offsets.get(at).copied().unwrap_or_default());
            let normal = to_node.transform_vector3(normal).normalize_or_zero() * normal.length();
            let (normal, here) = (normal.as_vec3(), vertices.get(point).into_iter().flatten());
            if position.is_finite() && normal.is_finite() {
                moved.extend(here.map(|&vertex| Displacement { vertex, position, normal }));
            }
        }
        moved
    };
    blend_channels(mesh).map(target).collect()
}
