//! A model's meshes, materials and lights as Bevy's assets. They are made from what the engine has
//! decoded, so every format that it reads can be spawned, with the very nodes that it poses.

mod material;
mod mesh;
mod shown;

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::LoadContext;
use bevy::mesh::morph::MAX_MORPH_WEIGHTS;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
pub(crate) use material::Textures;
pub(crate) use shown::ShownFigure;
use timeline_tracks::document::Problem;
use timeline_tracks::files::appearance::{Appearance, Control, Light, Material};
use timeline_tracks::scene::Rig;
use timeline_tracks::tracks::animation::Model;

use crate::to_bevy;

/// Where new assets go.
pub(crate) enum Store<'a, 'b> {
    /// Under the sequence that is loading. `count` have been added for the model at `path`, so a
    /// label means the same after a reload that adds or drops other models.
    Labeled {
        context: &'a mut LoadContext<'b>,
        path: String,
        count: usize,
    },
    Server(&'a AssetServer),
}

impl Store<'_, '_> {
    fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        match self {
            Self::Labeled { context, path, count } => {
                *count += 1;
                context.add_labeled_asset(format!("{path}/{}{count}", A::short_type_path()), asset)
            }
            Self::Server(server) => server.add(asset),
        }
    }
}

pub(crate) struct Figure {
    pub model: Arc<Model>,
    pieces: Vec<Piece>,
    materials: Vec<(Material, Handle<StandardMaterial>)>,
    /// By the index of the model's skin.
    binds: Vec<Handle<SkinnedMeshInverseBindposes>>,
    pub lights: Vec<Light>,
    hidden: Vec<usize>,
    controls: Vec<(String, Control)>,
}

/// What one entity draws.
struct Piece {
    node: Option<usize>,
    transform: Transform,
    mesh: Handle<Mesh>,
    material: usize,
    skin: Option<usize>,
    has_morphs: bool,
}

impl Figure {
    /// What cannot be decoded is logged, and left out.
    pub fn new(
        model: &Arc<Model>,
        appearance: Result<Appearance, Problem>,
        store: &mut Store,
        textures: &mut Textures,
    ) -> Self {
        let file = model.file().map(|file| file.path().display().to_string()).unwrap_or_default();
        if let Store::Labeled { path, count, .. } = store {
            (*path, *count) = (file.clone(), 0);
        }
        let appearance = appearance.unwrap_or_else(|problem| {
            warn!("{problem}, so it is not drawn");
            Appearance::default()
        });
        let Appearance {
            meshes,
            instances,
            materials,
            bitmaps,
            lights,
            hidden,
            controls,
            mut warnings,
        } = appearance;

        let (mut pieces, mut made) = (Vec::new(), HashMap::new());
        for instance in instances {
            let targets = instance.node.map_or(0, |node| model.rig().nodes()[node].morph().len());
            if targets > MAX_MORPH_WEIGHTS {
                warnings.push(format!(
                    "Bevy shows only {MAX_MORPH_WEIGHTS} of a mesh's {targets} morph targets"
                ));
            }
            let primitives = meshes[instance.mesh].primitives.iter().enumerate();
            for (index, primitive) in primitives.filter(|(_, it)| !it.triangles.is_empty()) {
                let needed = primitive.influences.iter().filter(|it| it.weight > 0.0);
                let needed = needed.map(|it| usize::from(it.joint) + 1).max();
                let mut skin = instance.skin.filter(|_| needed.is_some());
                if skin.take_if(|skin| Some(model.skins()[*skin].joints().len()) < needed).is_some()
                {
                    warnings.push(
                        "a mesh uses more joints than its skin has, so it does not bend".into(),
                    );
                }
                let targets = if primitive.morph_targets.is_empty() {
                    0
                } else {
                    targets.min(MAX_MORPH_WEIGHTS)
                };
                let (material, is_skinned) = (primitive.material, skin.is_some());
                let mesh =
                    made.entry((instance.mesh, index, is_skinned, targets)).or_insert_with(|| {
                        store.add(mesh::convert(
                            primitive,
                            &materials[material],
                            is_skinned,
                            targets,
                        ))
                    });
                let copies = instance.copies.iter().map(|copy| to_bevy(*copy));
                for transform in
                    copies.chain(instance.copies.is_empty().then_some(Transform::IDENTITY))
                {
                    let (node, mesh, has_morphs) = (instance.node, mesh.clone(), targets > 0);
                    pieces.push(Piece { node, transform, mesh, material, skin, has_morphs });
                }
            }
        }
        warnings.dedup();
        warnings.iter().for_each(|warning| warn!("`{file}`: {warning}"));

        let materials = materials.into_iter().map(|material| {
            let converted = material::convert(&material, &bitmaps, store, textures);
            (material, store.add(converted))
        });
        let materials = materials.collect();
        let binds = model.skins().iter().map(|skin| {
            let matrices =
                skin.inverse_binds().iter().map(|it| Mat4::from_cols_array(&it.to_cols_array()));
            store.add(SkinnedMeshInverseBindposes::from(Vec::from_iter(matrices)))
        });
        Self {
            model: model.clone(),
            pieces,
            materials,
            binds: binds.collect(),
            lights,
            hidden,
            controls,
        }
    }

    /// Whether a rig has this model's very nodes.
    pub fn fits(&self, rig: &Rig) -> bool {
        self.model.rig().shares_nodes_with(rig)
    }
}
