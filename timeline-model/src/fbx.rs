//! Reads binary and text FBX through ufbx, in metres with Y up.
//!
//! The scene's root is left out, so node `n` of the rig is node `n + 1` of ufbx's scene.

#[cfg(feature = "meshes")]
pub(crate) mod appearance;
mod takes;
mod textures;

use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3};
use timeline_document::AssetFile;
use timeline_pose::{Rig, Transform};
use ufbx::{CoordinateAxes, ErrorType, Node, Scene};

use crate::{FbxFacts, FbxNode, MeshExtent, Model, ModelCamera, Skin, assemble};

type Result<T> = std::result::Result<T, String>;

/// The most memory that ufbx may take for a file, and again for what it makes of it.
const MAX_MEMORY: usize = 2047 << 20;
const MAX_DEPTH: u32 = 1024;

pub(crate) fn read(file: &AssetFile, bytes: &[u8]) -> Result<Model> {
    let scene = load(bytes, Contents::Motion)?;
    let skeleton = rig(&scene)?;
    let skeleton = with_bind_pose(&skeleton, &scene).unwrap_or(skeleton);
    let (takes, properties) = takes::read(&scene)?;
    let (starts, takes) = takes.into_iter().unzip();
    let mut model = assemble::model(&skeleton, properties, hidden_nodes(&scene), takes)
        .map_err(|(_, cause)| cause)?;
    model.fbx_facts = Some(facts(&scene, starts));
    model.named_files = scene.textures.iter().filter_map(|it| textures::find(file, it)).collect();
    model.named_files.sort();
    model.named_files.dedup();
    model.skins = nodes(&scene).filter_map(|(index, node)| skin(index, node)).collect();
    model.extents = nodes(&scene).filter_map(|(index, node)| extent(index, node)).collect();
    Ok(model.with_cameras(nodes(&scene).filter_map(|(index, node)| camera(index, node)).collect()))
}

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    /// All but images, and normals that must be worked out.
    Motion,
    #[cfg(feature = "meshes")]
    All,
}

fn load(bytes: &[u8], contents: Contents) -> Result<ufbx::SceneRoot> {
    let options = ufbx::LoadOpts {
        temp_allocator: limited_allocator(),
        result_allocator: limited_allocator(),
        ignore_embedded: contents == Contents::Motion,
        // ufbx reads OBJ too, which names other files.
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_DEPTH,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        generate_missing_normals: contents != Contents::Motion,
        use_blender_pbr_material: true,
        ..Default::default()
    };
    let is_binary = bytes.starts_with(b"Kaydara FBX");
    if bytes.trim_ascii().is_empty() {
        return Err("the file is empty".into());
    } else if !is_binary && !bytes.windows(18).take(1 << 16).any(|it| it == b"FBXHeaderExtension") {
        return Err("it is not an FBX file".into());
    } else if !is_binary && !closes_its_braces(bytes) {
        return Err(TRUNCATED.into());
    }
    let is_cut = is_binary && !bytes.ends_with(&FOOTER);
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::Unknown | ErrorType::Io if is_cut => TRUNCATED.into(),
        _ => explain(&error),
    })
}

/// The last bytes of a binary file.
const FOOTER: [u8; 4] = [0x75, 0x8F, 0x29, 0x0B];
const TRUNCATED: &str = "the FBX file is truncated";

/// ufbx takes a text file that ends early for a smaller scene.
fn closes_its_braces(text: &[u8]) -> bool {
    let mut depth = 0_i64;
    for line in text.split(|&byte| byte == b'\n') {
        let unquoted = line.split(|&byte| byte == b'"').step_by(2).flatten();
        for &byte in unquoted.take_while(|&&byte| byte != b';') {
            depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        }
    }
    depth <= 0
}

fn limited_allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MAX_MEMORY, ..Default::default() }
}

fn explain(error: &ufbx::Error) -> String {
    match error.type_ {
        ErrorType::TruncatedFile => TRUNCATED.into(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            "reading it would take more than the limit of 2 GiB of memory".into()
        }
        ErrorType::NodeDepthLimit => format!("its nodes lie more than {MAX_DEPTH} deep"),
        ErrorType::UnsupportedVersion => {
            format!("FBX version {} is not supported: export it as FBX 2020", error.info())
        }
        ErrorType::Unknown => "the FBX file is damaged".into(),
        _ => format!("the FBX file is damaged: {}", error.description.to_lowercase()),
    }
}

/// The rig's nodes, with their indices.
fn nodes(scene: &Scene) -> impl Iterator<Item = (usize, &Node)> {
    (&scene.nodes).into_iter().skip(1).enumerate()
}

/// Hidden bones are usual and do not count, since what hangs from them is meant to be seen.
fn hidden_nodes(scene: &Scene) -> impl Iterator<Item = usize> {
    nodes(scene).filter(|(_, node)| !node.visible && node.bone.is_none()).map(|(index, _)| index)
}

/// `None` for the scene's root.
fn index_of(node: &Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

fn rig(scene: &Scene) -> Result<Arc<Rig>> {
    let mut rig = Rig::builder();
    for (index, node) in nodes(scene) {
        let parent = node.parent.as_deref();
        // ufbx adds a node to carry a scale that the children of its parent do not inherit.
        let name = match parent.filter(|_| node.is_scale_helper) {
            Some(parent) => format!("{} (scale)", parent.element.name),
            None => node.element.name.to_string(),
        };
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let rest = Transform::new(
            vector(translation).as_vec3(),
            DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).as_quat(),
            vector(scale).as_vec3(),
        );
        rig.node(name, parent.and_then(index_of), rest);
        let shapes: Vec<_> = node.mesh.iter().flat_map(|mesh| blend_channels(mesh)).collect();
        rig.morph(index, shapes.iter().map(|(_, it)| it.weight as f32).collect::<Vec<_>>());
        rig.morph_names(index, shapes.iter().map(|(name, _)| *name));
    }
    rig.build().map_err(|cause| cause.to_string())
}

/// A mesh's morph targets, each with its name. Maya puts the deformer's name before that.
fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = (&str, &ufbx::BlendChannel)> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| {
        (&deformer.channels).into_iter().map(|channel| {
            let name = &*channel.element.name;
            let own =
                name.strip_prefix(&*deformer.element.name).and_then(|it| it.strip_prefix('.'));
            (own.unwrap_or(name), channel)
        })
    })
}

fn deformer(node: &Node) -> Option<&ufbx::SkinDeformer> {
    node.mesh.as_ref()?.skin_deformers.iter().map(|it| &**it).find(|it| !it.clusters.is_empty())
}

fn extent(index: usize, node: &Node) -> Option<MeshExtent> {
    // A skin's matrices already hold the geometry's own transform.
    let to_node = deformer(node).map_or(matrix(&node.geometry_to_node), |_| DMat4::IDENTITY);
    let points = node.mesh.as_ref()?.vertices.iter();
    let (min, max) = points
        .map(|&it| to_node.transform_point3(vector(it)).as_vec3())
        .filter(|point| point.is_finite())
        .map(|point| (point, point))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(MeshExtent { node: index, min, max })
}

/// A joint for each cluster, and last the mesh's own node, for the vertices that no cluster holds.
fn skin(index: usize, node: &Node) -> Option<Skin> {
    let deformer = deformer(node)?;
    let own = (index, matrix(&node.geometry_to_node).as_mat4());
    let joint = |cluster: &ufbx::SkinCluster| {
        let bone = cluster.bone_node.as_deref().and_then(index_of);
        bone.map_or(own, |bone| (bone, matrix(&cluster.geometry_to_bone).as_mat4()))
    };
    let (joints, inverse_binds): (_, Vec<_>) =
        (&deformer.clusters).into_iter().map(joint).chain([own]).unzip();
    let is_finite = inverse_binds.iter().all(|matrix| matrix.is_finite());
    let name = deformer.element.name.to_string();
    is_finite.then(|| Skin { name, joints, inverse_binds, nodes: vec![index] })
}

/// Every cluster says where its bone was in the world, so all the skins contribute.
fn with_bind_pose(rig: &Rig, scene: &Scene) -> Option<Arc<Rig>> {
    let mut bound = vec![None; rig.nodes().len()];
    let mut skins: Vec<_> = scene.skin_deformers.iter().collect();
    skins.sort_by_key(|skin| skin.clusters.len());
    for cluster in skins.into_iter().flat_map(|skin| &skin.clusters) {
        if let Some(bone) = cluster.bone_node.as_deref().and_then(index_of) {
            bound[bone] = Some(matrix(&cluster.bind_to_world));
        }
    }
    assemble::with_bind_pose(rig, bound)
}

fn camera(index: usize, node: &Node) -> Option<ModelCamera> {
    let camera = node.camera.as_ref()?;
    let is_perspective = camera.projection_mode == ufbx::ProjectionMode::Perspective;
    let fov = Some(camera.field_of_view_deg.y as f32).filter(|fov| *fov > 0.0 && *fov < 180.0);
    let near = Some(camera.near_plane as f32).filter(|it| it.is_normal() && *it > 0.0);
    let near = near.unwrap_or(0.1);
    let far = Some(camera.far_plane as f32).filter(|far| far.is_finite() && *far > near);
    let name = node.element.name.to_string();
    Some(ModelCamera {
        properties: Some(ModelCamera::property_names(camera.element.typed_id as usize)),
        ..ModelCamera::new(name, index, fov.filter(|_| is_perspective), near, far)
    })
}

fn facts(scene: &Scene, take_starts: Vec<f64>) -> FbxFacts {
    let unit = Some(scene.metadata.geometry_scale).filter(|it| it.is_normal()).unwrap_or(1.0);
    let node = |(_, node): (usize, &Node)| {
        let pivot = ufbx::find_prop(&node.element.props, "RotationPivot").map(|it| it.value_vec4);
        let pivot = pivot.map(|it| (DVec3::new(it.x, it.y, it.z) * unit).as_vec3());
        FbxNode {
            is_bone: node.bone.is_some(),
            mesh: node.mesh.as_ref().map(|mesh| mesh.element.name.to_string()),
            pivot: pivot.filter(|it| it.is_finite()).unwrap_or_default(),
        }
    };
    FbxFacts {
        unit,
        frame_rate: frame_rate(scene),
        take_starts,
        materials: scene.materials.iter().map(|it| it.element.name.to_string()).collect(),
        nodes: nodes(scene).map(node).collect(),
    }
}

fn frame_rate(scene: &Scene) -> f64 {
    Some(scene.settings.frames_per_second).filter(|it| (1.0..1e4).contains(it)).unwrap_or(30.0)
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn matrix(m: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ])
}
