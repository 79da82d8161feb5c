//! Decodes what a glTF file looks like. A part that cannot be decoded becomes a warning and a plain
//! stand-in, so that the rest can still be drawn.

mod draco;
mod lights;
mod materials;
mod primitives;
mod tables;
#[cfg(test)]
mod test;
mod topology;

use std::collections::HashMap;
use std::fmt::Display;
use std::rc::Rc;

use glam::{Quat, Vec3};
use indexmap::IndexSet;
use timeline_document::Problem;
use timeline_pose::{Transform, rotation};

use super::accessor::Accessors;
use super::buffers::{Buffers, ReadFile};
use super::container;
use super::error::{GltfError, JsonPath, Result, bail, entry};
use super::tables::{Tables, parse};
use crate::Model;
use crate::appearance::{Appearance, Control, MAX_TRIANGLES, Mesh, MeshInstance, count_triangles};
use crate::model::visibility_property;
use tables::SceneTables;

/// The most numbers that a model's meshes may decode to.
const MAX_NUMBERS: u64 = 250_000_000;
/// The most that their packed data may unpack to, in MiB.
const MAX_UNPACKED: u64 = 1024;

/// The extensions that a file may require without looking wrong for it. Those for materials only
/// refine a surface, so they are not listed.
const UNDERSTOOD: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// An accessor's numbers, and how many make an element.
type Numbers = Rc<(Vec<f32>, usize)>;

struct Decoder<'a> {
    tables: &'a Tables,
    scene: &'a SceneTables,
    accessors: Accessors<'a>,
    /// The accessors of the mesh being decoded, whose primitives often share them.
    numbers: HashMap<usize, Numbers>,
    /// From the file's indices to those of `appearance`. Only what is shown is decoded.
    meshes: HashMap<usize, usize>,
    materials: HashMap<Option<usize>, usize>,
    bitmaps: HashMap<usize, Option<usize>>,
    pixels: u64,
    triangles: u64,
    warnings: IndexSet<String>,
    appearance: Appearance,
}

/// The appearance of `model`, which was read from the same `bytes`.
pub(crate) fn read(bytes: &[u8], read_file: ReadFile, model: &Model) -> Result<Appearance> {
    let container = container::split(bytes)?;
    let (tables, scene) = (&Tables::parse(container.json)?, &parse::<SceneTables>(container.json)?);
    if tables.nodes.len() != model.expressions().map_or(model.rig().nodes().len(), |it| it.node()) {
        bail!("nodes", "the file has changed since it was loaded");
    }
    let mut buffers = Buffers::new(tables, container.binary, read_file);
    buffers.max_unpacked = MAX_UNPACKED;
    let (numbers, meshes, materials, bitmaps, warnings, appearance) = Default::default();
    let mut decoder = Decoder {
        tables,
        scene,
        accessors: Accessors::new(tables, buffers, bytes.len()).with_limit(MAX_NUMBERS),
        numbers,
        meshes,
        materials,
        bitmaps,
        pixels: 0,
        triangles: 0,
        warnings,
        appearance,
    };
    let is_known = |name: &str| {
        UNDERSTOOD.contains(&name)
            || ["KHR_materials_", "VRM"].iter().any(|it| name.starts_with(it))
    };
    for name in scene.extensions_required.iter().filter(|name| !is_known(name)) {
        decoder.warn(format_args!("it requires the extension {name:?}"), "it is drawn without");
    }
    let skins = model.skins().iter().enumerate();
    let skins: HashMap<usize, usize> =
        skins.flat_map(|(index, skin)| skin.nodes().iter().map(move |&it| (it, index))).collect();
    for node in shown_nodes(scene, model)?.into_iter().filter(|&node| node < tables.nodes.len()) {
        decoder.node(node, skins.get(&node).copied());
    }
    Ok(Appearance { warnings: decoder.warnings.into_iter().collect(), ..decoder.appearance })
}

/// The nodes of the file's default scene, in index order. Without scenes, all of them.
fn shown_nodes(scene: &SceneTables, model: &Model) -> Result<Vec<usize>> {
    let nodes = model.rig().nodes();
    let mut is_shown = vec![scene.scenes.is_empty(); nodes.len()];
    if !scene.scenes.is_empty() {
        for &root in &entry(&scene.scenes, "scenes", scene.scene, "scene")?.nodes {
            entry(nodes, "nodes", root, format_args!("scenes[{}]", scene.scene))?;
            is_shown[root] = true;
        }
    }
    for node in model.rig().parents_first() {
        is_shown[node] |= nodes[node].parent().is_some_and(|parent| is_shown[parent]);
    }
    Ok((0..nodes.len()).filter(|&node| is_shown[node]).collect())
}

impl Decoder<'_> {
    fn warn(&mut self, cause: impl Display, outcome: &str) {
        let cause = Problem::from(cause.to_string());
        let warning = Problem::new(format!("{}, so {outcome}", cause.message()));
        self.warnings
            .insert(cause.hint().into_iter().fold(warning, Problem::with_hint).to_string());
    }

    fn node(&mut self, index: usize, skin: Option<usize>) {
        let (node, place) = (&self.tables.nodes[index], &format_args!("nodes[{index}]"));
        let extensions = &self.scene.nodes[index].extensions;
        if node.is_hidden() {
            self.appearance.hidden.push(index);
        }
        self.appearance.controls.push((visibility_property(index), Control::Visible(index)));
        if let Some(light) = &extensions.light
            && let Err(cause) = self.light(index, light.light)
        {
            self.warn(cause, "that light is left out");
        }
        let Some(mesh) = node.mesh else { return };
        if let (Some(skin), None) = (node.skin, skin) {
            self.warn(format_args!("skins[{skin}] cannot be read"), "its mesh does not bend");
        }
        let copies = extensions.instancing.as_ref().map(|it| self.copies(&it.attributes, place));
        let copies = copies.transpose().unwrap_or_else(|cause| {
            self.warn(cause, "its mesh is drawn once");
            None
        });
        if copies.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let copies = copies.unwrap_or_default();
        let instance = self.mesh(mesh, place).and_then(|mesh| {
            let primitives = self.appearance.meshes[mesh].primitives.iter();
            // Each copy costs something, even of a mesh with few triangles.
            let each: u64 = primitives.map(|it| it.triangles.len().max(12) as u64).sum();
            count_triangles(each * copies.len().max(1) as u64, &mut self.triangles)
                .map_err(|cause| GltfError::invalid(place, cause))?;
            Ok(MeshInstance { node: Some(index), mesh, skin, copies })
        });
        match instance {
            Ok(instance) => self.appearance.instances.push(instance),
            Err(cause) => self.warn(cause, "its mesh is left out"),
        }
    }

    fn mesh(&mut self, index: usize, from: JsonPath) -> Result<usize> {
        if let Some(&mesh) = self.meshes.get(&index) {
            return Ok(mesh);
        }
        let mut mesh = Mesh::default();
        for (number, primitive) in
            entry(&self.scene.meshes, "meshes", index, from)?.primitives.iter().enumerate()
        {
            let place = &format_args!("meshes[{index}].primitives[{number}]");
            mesh.primitives.extend(self.primitive_or_box(primitive, place));
        }
        self.numbers.clear();
        self.appearance.meshes.push(mesh);
        Ok(*self.meshes.entry(index).or_insert(self.appearance.meshes.len() - 1))
    }

    /// The transforms of `EXT_mesh_gpu_instancing`.
    fn copies(
        &mut self,
        lists: &HashMap<String, usize>,
        place: JsonPath,
    ) -> Result<Vec<Transform>> {
        let mut copies: Option<Vec<Transform>> = None;
        for (name, width) in [("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3)] {
            let Some(&accessor) = lists.get(name) else { continue };
            let count = entry(&self.tables.accessors, "accessors", accessor, place)?.count;
            if count > MAX_TRIANGLES / 12 {
                bail!(place, "has {count} copies, over the limit of {}", MAX_TRIANGLES / 12);
            }
            let (numbers, found) = self.accessors.read(accessor, place)?;
            let copies = copies.get_or_insert_with(|| vec![Transform::IDENTITY; count as usize]);
            if found != width || numbers.len() != copies.len() * width {
                bail!(place, "its {name} does not have {width} numbers for each copy");
            }
            for (copy, numbers) in copies.iter_mut().zip(numbers.chunks_exact(width)) {
                match name {
                    "TRANSLATION" => copy.position = Vec3::from_slice(numbers),
                    "ROTATION" => copy.rotation = rotation::normalize(Quat::from_slice(numbers)),
                    _ => copy.scale = Vec3::from_slice(numbers),
                }
            }
        }
        Ok(copies.unwrap_or_else(|| vec![Transform::IDENTITY]))
    }
}
