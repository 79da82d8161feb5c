//! Decodes what an FBX file looks like. A part that cannot be decoded becomes a warning.

mod materials;
mod meshes;

use std::collections::HashMap;

use timeline_document::AssetFile;

use super::{Contents, Result, hidden_nodes, load, matrix, nodes};
use crate::Model;
use crate::appearance::{Appearance, Control, MeshInstance, count_triangles};
use crate::model::visibility_property;

/// The appearance of `model`, which was read from the same `bytes`. Its materials are in the file's
/// order, with a plain one after them.
pub(crate) fn read(file: &AssetFile, bytes: &[u8], model: &Model) -> Result<Appearance> {
    let scene = load(bytes, Contents::All)?;
    if nodes(&scene).count() != model.rig().nodes().len() {
        return Err("the file has changed since it was loaded".into());
    }
    let mut appearance =
        Appearance { hidden: hidden_nodes(&scene).collect(), ..Appearance::default() };
    let uv_sets = materials::read(file, &scene, &mut appearance);
    let skins = model.skins().iter().enumerate();
    let skins: HashMap<usize, usize> = skins.map(|(index, it)| (it.nodes()[0], index)).collect();
    let (mut decoded, mut triangles) = (HashMap::new(), 0);
    for (index, node) in nodes(&scene) {
        appearance.controls.push((visibility_property(index), Control::Visible(index)));
        let Some(mesh) = node.mesh.as_deref() else { continue };
        let name = &*node.element.name;
        if let Err(cause) = count_triangles(mesh.num_triangles as u64, &mut triangles) {
            appearance.warnings.push(format!("node {name:?} {cause}, so its mesh is left out"));
            continue;
        }
        let skin = skins.get(&index).copied();
        // Nodes share a mesh unless they differ in what is built into it.
        let key = (
            mesh.element.typed_id,
            matrix(&node.geometry_to_node).to_cols_array().map(f64::to_bits),
            node.materials.iter().map(|it| it.element.typed_id).collect::<Vec<_>>(),
        );
        let mesh = *decoded.entry(key).or_insert_with(|| {
            let made = meshes::read(node, mesh, skin.is_some(), &appearance.materials, &uv_sets);
            appearance.meshes.push(made.unwrap_or_else(|cause| {
                appearance
                    .warnings
                    .push(format!("node {name:?}: {cause}, so its mesh is left out"));
                Default::default()
            }));
            appearance.meshes.len() - 1
        });
        let copies = Vec::new();
        appearance.instances.push(MeshInstance { node: Some(index), mesh, skin, copies });
    }
    Ok(appearance)
}
