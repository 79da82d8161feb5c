//! A model file with its import settings, and the ids that Unity gives to what is in it.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::Vec3;
use timeline_model::FbxFacts;
use twox_hash::XxHash64;

use super::asset::Data;
use super::class;
use crate::document::Value;
use crate::scene::Transform;
use crate::tracks::animation::{Model, Skin};

/// What older `.meta` files call a model's root.
const ROOT: &str = "//RootNode";

pub(super) struct ModelFile {
    pub path: PathBuf,
    pub guid: String,
    pub model: Model,
    /// The importer's fields in the `.meta` file.
    pub settings: Value,
    /// The length in Unity of one of the model's metres.
    pub scale: f32,
    /// The node that Unity makes the root, as it does where only one is topmost.
    pub top: Option<usize>,
    /// The ids that the `.meta` file lists, by class and name.
    listed: HashMap<(u32, String), i64>,
}

fn class_name(class: u32) -> &'static str {
    match class {
        class::GAME_OBJECT => "GameObject",
        class::TRANSFORM => "Transform",
        class::MATERIAL => "Material",
        class::MESH_RENDERER => "MeshRenderer",
        class::MESH_FILTER => "MeshFilter",
        class::MESH => "Mesh",
        class::ANIMATION_CLIP => "AnimationClip",
        class::SKINNED_RENDERER => "SkinnedMeshRenderer",
        _ => "Animator",
    }
}

/// The id that Unity 2019 and later derive from a name, where the `.meta` file lists none.
fn hashed(class: u32, name: &str) -> i64 {
    XxHash64::oneshot(0, format!("Type:{}->{name}0", class_name(class)).as_bytes()) as i64
}

impl ModelFile {
    /// The `animationType` of a humanoid.
    pub const HUMANOID: i64 = 3;

    pub fn new(path: PathBuf, guid: &str, model: Model, meta: &Value) -> Self {
        let settings = meta.field("ModelImporter").clone();
        let mut listed = HashMap::new();
        for (id, name) in settings.field("fileIDToRecycleName").as_map().into_iter().flatten() {
            let Some((id, name)) = id.parse::<i64>().ok().zip(name.spelling()) else { continue };
            listed.insert(((id / 100_000) as u32, name.to_owned()), id);
        }
        for entry in settings.list("internalIDToNameTable") {
            let first = entry.field("first");
            for class in first.as_map().into_iter().flat_map(|map| map.keys()) {
                let key = (class.parse().unwrap_or(0), entry.text("second").to_owned());
                listed.insert(key, first.whole(class));
            }
        }

        let meshes = settings.field("meshes");
        let factor = meshes.number("globalScale").filter(|it| (1e-6..1e6).contains(it));
        let in_file_units = factor.is_some() && !meshes.is_on("useFileScale");
        let unit = model.fbx_facts().filter(|_| in_file_units).map_or(1.0, |facts| facts.unit);
        let nodes = model.rig().nodes();
        let tops: Vec<_> =
            (0..nodes.len()).filter(|&node| nodes[node].parent().is_none()).collect();
        let top = model.fbx_facts().zip(tops.first().copied()).filter(|&(facts, top)| {
            tops.len() == 1
                && !facts.nodes[top].is_bone
                && !meshes.is_on("preserveHierarchy")
                && !listed.contains_key(&(class::GAME_OBJECT, nodes[top].name().to_owned()))
        });
        let (scale, top) = ((factor.unwrap_or(1.0) / unit) as f32, top.map(|(_, top)| top));
        Self { path, guid: guid.to_owned(), model, settings, scale, top, listed }
    }

    pub fn facts(&self) -> Option<&FbxFacts> {
        self.model.fbx_facts()
    }

    pub fn is_humanoid(&self) -> bool {
        self.settings.whole("animationType") == Self::HUMANOID
    }

    /// Where in a node's own frame Unity puts its origin, in the model's metres. Keys and skins go by
    /// the file's frames, so in a model that has any the frames stay as they are.
    pub fn pivot(&self, node: usize) -> Vec3 {
        let is_still = self.model.skins().is_empty() && self.model.animations().is_empty();
        self.facts().filter(|_| is_still).map_or(Vec3::ZERO, |facts| facts.nodes[node].pivot)
    }

    /// A node's transform in its parent's frame, at Unity's scale.
    pub fn rest(&self, index: usize) -> Transform {
        let node = &self.model.rig().nodes()[index];
        let outer = node.parent().map_or(Vec3::ZERO, |parent| self.pivot(parent));
        let position = (node.rest().transform_point(self.pivot(index)) - outer) * self.scale;
        Transform::new(position, node.rest().rotation, node.rest().scale)
    }

    pub fn skin(&self, node: usize) -> Option<&Skin> {
        self.model.skins().iter().find(|skin| skin.nodes().contains(&node))
    }

    /// For a format whose meshes are not known until they are decoded, whether it may have one.
    pub fn has_mesh(&self, node: usize) -> bool {
        self.facts().is_none_or(|facts| facts.nodes[node].mesh.is_some())
    }

    /// The ids that a node's game object or one of its components may have. `None` is the root.
    pub fn ids_of_part(&self, node: Option<usize>, class: u32) -> Vec<i64> {
        let (rig, node) = (self.model.rig(), node.filter(|&node| Some(node) != self.top));
        let name = |node: usize| rig.nodes()[node].name();
        let lineage =
            node.into_iter().flat_map(|node| [node].into_iter().chain(rig.ancestors(node)));
        let mut path: Vec<&str> = lineage.filter(|&it| Some(it) != self.top).map(name).collect();
        path.extend(["root", ROOT]);
        path.reverse();
        path.extend((class != class::GAME_OBJECT).then(|| class_name(class)));
        // Unity 2019's first versions went by the name alone, and later ones by the path.
        let name = node.map_or(ROOT, name);
        let listed = self.listed.get(&(class, name.to_owned())).copied();
        listed.into_iter().chain([&path.join("/"), name].map(|it| hashed(class, it))).collect()
    }

    /// Whether the mesh, material or clip of this name has this id.
    pub fn is_named(&self, id: i64, class: u32, name: &str) -> bool {
        self.listed.get(&(class, name.to_owned())) == Some(&id) || hashed(class, name) == id
    }

    /// The name that the `.meta` file lists for an id.
    pub fn listed_name(&self, id: i64) -> Option<&str> {
        self.listed.iter().filter(|(_, other)| **other == id).map(|((_, name), _)| &**name).min()
    }
}
