//! Puts an actor's meshes together from the scene's renderers, and writes them as one model.

mod materials;
mod shapes;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use glam::{Mat4, Vec3};
use timeline_model::Skin;
use timeline_model::appearance::{Appearance, Bitmap, Mesh, MeshInstance};

use super::actors::Actor;
use super::asset::Data;
use super::model_file::ModelFile;
use super::project::{Found, Project};
use super::scene::{Id, Scene};
use super::{Import, class};
use crate::document::Value;
use crate::files::gltf::write;
use crate::files::import::draft::Notes;
use crate::scene::{Rig, RigBuilder, Transform};

/// The GUID of the meshes that come with Unity.
const BUILT_IN: &str = "0000000000000000e000000000000000";

/// What has been decoded so far, by its file's GUID.
#[derive(Default)]
pub(super) struct Decoded {
    appearances: HashMap<String, Found<Rc<Appearance>>>,
    images: HashMap<String, Found<Bitmap>>,
}

struct ModelBuilder<'a> {
    scene: &'a Scene,
    project: &'a mut Project,
    notes: &'a mut Notes,
    decoded: &'a mut Decoded,
    actor: &'a Actor,
    rig: RigBuilder,
    skins: Vec<Skin>,
    appearance: Appearance,
    /// The node of each object.
    nodes: HashMap<Id, usize>,
    /// What has been added to `appearance`, by descriptions of where each came from.
    meshes: HashMap<String, usize>,
    materials: HashMap<String, usize>,
    bitmaps: HashMap<String, usize>,
}

impl Import {
    /// Makes an actor's model, and returns its path from the sequence.
    pub(super) fn write_model(&mut self, name: &str) -> Option<String> {
        let (actor, mut rig) = (&self.actors.all[name], Rig::builder());
        // The actor itself is a last node, above the others, so that theirs keep their numbers.
        let top = actor.nodes.len();
        let mut nodes: HashMap<Id, usize> = actor.object.map(|it| (it, top)).into_iter().collect();
        let mut appearance = Appearance::default();
        for (index, node) in actor.nodes.values().enumerate() {
            rig.node(&node.name, node.parent.or(Some(top)), node.rest);
            let Some(object) = node.object else { continue };
            nodes.insert(object, index);
            appearance.hidden.extend(
                (!self.scene.is_active(object) && node.object != actor.object).then_some(index),
            );
        }
        rig.node("", None, Transform::IDENTITY);
        let objects: Vec<Id> = self.shown(actor).collect();

        let (scene, (skins, meshes, materials, bitmaps)) = (&self.scene, Default::default());
        let (project, notes, decoded) = (&mut self.project, &mut self.notes, &mut self.decoded);
        let mut builder = ModelBuilder {
            scene,
            project,
            notes,
            decoded,
            actor,
            rig,
            skins,
            appearance,
            nodes,
            meshes,
            materials,
            bitmaps,
        };
        let distant = distant_renderers(scene, &objects);
        for (object, renderer) in objects.iter().filter_map(|&it| Some((it, scene.renderer(it)?))) {
            let only_casts_shadows = scene.fields(renderer).whole("m_CastShadows") == 3;
            if !only_casts_shadows
                && !distant.contains(&renderer)
                && let Err(cause) = builder.add(object, renderer)
            {
                builder.notes.add("actor", name, format_args!("a mesh is left out: {cause}"));
            }
        }
        let ModelBuilder { rig, skins, appearance, .. } = builder;
        let rig = rig.build().ok().filter(|_| !appearance.instances.is_empty())?;
        let Some(bytes) = write::glb(&rig, &skins, &appearance) else {
            self.notes.add(
                "actor",
                name,
                "its meshes are left out, being past the 4 GiB that a GLB can hold",
            );
            return None;
        };
        Some(self.add_model(name, "glb", bytes))
    }
}

/// The renderers that are shown only from afar.
fn distant_renderers(scene: &Scene, objects: &[Id]) -> HashSet<Id> {
    let mut distant = HashSet::new();
    for group in objects.iter().flat_map(|&it| scene.hierarchy.components(it, class::LOD_GROUP)) {
        for (level, detail) in scene.fields(group).list("m_LODs").iter().enumerate().rev() {
            for renderer in detail
                .list("renderers")
                .iter()
                .filter_map(|it| scene.follow(group, it.field("renderer")))
            {
                _ = if level == 0 { distant.remove(&renderer) } else { distant.insert(renderer) };
            }
        }
    }
    distant
}

/// The node of a model file whose mesh a reference names. Unity names a mesh after either.
fn node_of_mesh(file: &ModelFile, appearance: &Appearance, mesh: &Value) -> Option<usize> {
    let nodes: Vec<usize> = appearance.instances.iter().filter_map(|it| it.node).collect();
    let is_it = |&node: &usize| {
        let own = file.facts().and_then(|facts| facts.nodes[node].mesh.as_deref());
        let mut names = [file.model.rig().nodes()[node].name()].into_iter().chain(own);
        names.any(|name| file.is_named(mesh.id(), class::MESH, name))
    };
    let only = nodes.first().copied().filter(|_| nodes.len() == 1);
    mesh.text("node").parse().ok().or_else(|| nodes.iter().copied().find(is_it)).or(only)
}

impl ModelBuilder<'_> {
    fn add(&mut self, object: Id, renderer: Id) -> Found<()> {
        let (scene, node) = (self.scene, self.nodes[&object]);
        let filter = scene.hierarchy.components(object, class::MESH_FILTER).next();
        let holder = filter
            .filter(|_| scene.objects[renderer].class == class::MESH_RENDERER)
            .unwrap_or(renderer);
        let (source, assigned) =
            (scene.fields(holder).field("m_Mesh"), scene.fields(renderer).list("m_Materials"));
        let mut instance = MeshInstance { node: Some(node), ..MeshInstance::default() };
        match source.guid() {
            None if source.id() == 0 => return Ok(()),
            None => return Err("it is stored in the scene, and not in a model file".into()),
            Some(BUILT_IN) => {
                let mut shape = shapes::built_in(source.id())
                    .ok_or("it is one of Unity's that is not known")?;
                shape.material = self.material(assigned.first().unwrap_or(&Value::Null), None);
                let key = format!("{} {}", source.id(), shape.material);
                instance.mesh =
                    self.mesh(key, || Mesh { primitives: vec![shape] }, Vec3::ZERO, 1.0);
            }
            Some(_) => {
                let (file, appearance) = self.model(source)?;
                let from = node_of_mesh(&file, &appearance, source);
                let from =
                    from.ok_or_else(|| format!("`{}` no longer holds it", file.path.display()))?;
                let Some(shown) = appearance.instances.iter().find(|it| it.node == Some(from))
                else {
                    return Ok(());
                };
                let mesh = &appearance.meshes[shown.mesh];
                let materials = mesh.primitives.iter().enumerate().map(|(slot, primitive)| {
                    self.material(
                        assigned.get(slot).unwrap_or(&Value::Null),
                        Some((&file, &appearance, primitive.material)),
                    )
                });
                let materials: Vec<usize> = materials.collect();
                let key = format!("{} {from} {materials:?}", file.guid);
                let painted = || {
                    let mut mesh = mesh.clone();
                    mesh.primitives
                        .iter_mut()
                        .zip(&materials)
                        .for_each(|(it, &material)| it.material = material);
                    mesh
                };
                instance.mesh = self.mesh(key, painted, file.pivot(from), file.scale);
                instance.skin = shown
                    .skin
                    .map(|skin| self.skin(&file, &file.model.skins()[skin], renderer, node));

                let (named, set) = (
                    &file.model.rig().nodes()[from],
                    scene.fields(renderer).list("m_BlendShapeWeights"),
                );
                let weight = |(target, &usual): (usize, &f32)| {
                    set.get(target)
                        .and_then(Value::as_f64)
                        .map_or(usual, |it| (it / 100.0).clamp(-1e3, 1e3) as f32)
                };
                self.rig
                    .morph(node, named.morph().iter().enumerate().map(weight).collect::<Vec<_>>());
                self.rig.morph_names(node, named.morph_names());
            }
        }
        self.appearance.instances.push(instance);
        Ok(())
    }

    fn model(&mut self, reference: &Value) -> Found<(Rc<ModelFile>, Rc<Appearance>)> {
        let file = self.project.model(reference)?;
        let decode = || file.model.appearance().map(Rc::new).map_err(|it| it.message().to_owned());
        let appearance =
            self.decoded.appearances.entry(file.guid.clone()).or_insert_with(decode).clone()?;
        Ok((file, appearance))
    }

    /// The mesh's index, with its origin moved to `pivot`, at `scale` in the actor's units.
    fn mesh(&mut self, key: String, make: impl FnOnce() -> Mesh, pivot: Vec3, scale: f32) -> usize {
        *self.meshes.entry(key).or_insert_with(|| {
            let (mut mesh, scale) = (make(), scale / self.actor.unit);
            for primitive in &mut mesh.primitives {
                primitive.positions.iter_mut().for_each(|it| *it = (*it - pivot) * scale);
                primitive.morph_targets.iter_mut().flatten().for_each(|it| it.position *= scale);
                // Unity's usual shaders take no notice of them.
                primitive.colours.clear();
            }
            self.appearance.meshes.push(mesh);
            self.appearance.meshes.len() - 1
        })
    }

    /// The file's skin on the renderer's bones. Unity may have those in another order, so they go by name.
    fn skin(&mut self, file: &ModelFile, skin: &Skin, renderer: Id, node: usize) -> usize {
        let (scene, scale) = (self.scene, file.scale / self.actor.unit);
        let listed = scene.fields(renderer).list("m_Bones").iter();
        let bones: Vec<Option<Id>> = listed.map(|bone| scene.game_object(renderer, bone)).collect();
        let here = scene.hierarchy.place(scene.owner(renderer));
        let (mut joints, mut inverse_binds) = (Vec::new(), Vec::new());
        for (place, (&joint, inverse)) in skin.joints().iter().zip(skin.inverse_binds()).enumerate()
        {
            let name = file.model.rig().nodes()[joint].name();
            let bone = bones.iter().flatten().copied().find(|&bone| scene.name(bone) == name);
            let bone = bone.or(bones.get(place).copied().flatten());
            let inverse =
                Mat4 { w_axis: (inverse.w_axis.truncate() * scale).extend(1.0), ..*inverse };
            let (joint, inverse) = match bone.map(|bone| self.nodes.get(&bone).ok_or(bone)) {
                Some(Ok(&joint)) => (joint, inverse),
                Some(Err(bone)) => {
                    let owner = scene.owner(renderer).map_or("", |it| scene.name(it));
                    self.notes.add(
                        "mesh",
                        owner,
                        "its bones are in another actor, so it does not bend",
                    );
                    let fixed = super::space::in_units(
                        here.localize(&scene.hierarchy.place(Some(bone))),
                        self.actor.unit,
                    );
                    (node, fixed.to_matrix() * inverse)
                }
                None => (node, inverse),
            };
            joints.push(joint);
            inverse_binds.push(inverse);
        }
        self.skins.push(Skin::new(joints, inverse_binds, node));
        self.skins.len() - 1
    }
}
