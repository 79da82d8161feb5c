//! The entities that draw one actor's figure.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use timeline_tracks::files::appearance::{Control, Material};
use timeline_tracks::scene::{Actor, PropertyValue};

use super::{Figure, Piece, material};
use crate::light::Shining;

pub(crate) struct ShownFigure {
    figure: Arc<Figure>,
    /// By piece.
    pieces: Vec<Entity>,
    /// By light.
    lights: Vec<Shining>,
    /// The actor's own copies of the materials that it drives, by their index, with their last values.
    copies: BTreeMap<usize, (Material, Handle<StandardMaterial>)>,
    /// The nodes that the model, or its properties, last had hidden.
    hidden: Vec<usize>,
}

impl ShownFigure {
    /// `nodes` are the entities of the model's nodes, under `root`.
    pub fn spawn(
        world: &mut World,
        figure: &Arc<Figure>,
        root: Entity,
        nodes: &[Option<Entity>],
        brightness: f32,
        actor: &Actor,
    ) -> Self {
        let entity_of = |node: Option<usize>| node.and_then(|node| nodes[node]).unwrap_or(root);
        let pieces = figure.pieces.iter().map(|piece| {
            let mesh = facing_out(world, piece, actor);
            let material = MeshMaterial3d(figure.materials[piece.material].1.clone());
            let parent = entity_of(piece.node);
            let mut entity =
                world.spawn((ChildOf(parent), piece.transform, Mesh3d(mesh), material));
            if let Some(skin) = piece.skin {
                let joints = figure.model.skins()[skin].joints().iter();
                let joints = joints.map(|&joint| entity_of(Some(joint))).collect();
                entity
                    .insert(SkinnedMesh { inverse_bindposes: figure.binds[skin].clone(), joints });
            }
            if piece.has_morphs {
                entity.insert(MeshMorphWeights::Reference(parent));
            }
            // Its bounds are those of the mesh at rest, which a pose can leave far behind.
            if piece.skin.is_some() || piece.has_morphs {
                entity.insert(NoFrustumCulling);
            }
            entity.id()
        });
        let pieces = pieces.collect();
        let lights = figure.lights.iter();
        let lights =
            lights.map(|it| Shining::spawn(world, entity_of(it.node), it.kind, brightness));
        let (lights, copies, hidden) = (lights.collect(), BTreeMap::new(), Vec::new());
        Self { figure: figure.clone(), pieces, lights, copies, hidden }
    }

    pub fn is_of(&self, figure: &Arc<Figure>) -> bool {
        Arc::ptr_eq(&self.figure, figure)
    }

    pub fn despawn(self, world: &mut World) {
        let entities = self.pieces.into_iter().chain(self.lights.iter().map(|it| it.entity));
        entities.for_each(|entity| _ = world.try_despawn(entity));
    }

    /// Applies the properties that are named after the model's materials, lights and nodes.
    pub fn write(&mut self, world: &mut World, actor: &Actor) {
        let figure = self.figure.clone();
        let (mut lights, mut hidden) = (figure.lights.clone(), figure.hidden.clone());
        let mut materials = BTreeMap::new();
        let expressed = figure.model.expressions().map(|it| it.material_values(actor.pose()));
        let expressed = expressed.unwrap_or_default();
        let is_driven = !expressed.is_empty() || !actor.rig().properties().is_empty();
        for (name, control) in figure.controls.iter().filter(|_| is_driven) {
            let own = actor.rig().find_property(name);
            let numbers = own.map(|index| actor.pose().numbers(index));
            let numbers = numbers.or(expressed.iter().find(|it| it.0 == name).map(|it| &it.1[..]));
            match (*control, numbers) {
                (Control::Material(index, value), Some(numbers)) => {
                    materials.entry(index).or_insert(figure.materials[index].0).set(value, numbers);
                }
                (Control::Light(index, value), Some(numbers)) => lights[index].set(value, numbers),
                (Control::Visible(node), _) => {
                    match own.map(|index| actor.pose().property(index)) {
                        Some(PropertyValue::Bool(true)) => hidden.retain(|&it| it != node),
                        Some(PropertyValue::Bool(false)) => hidden.push(node),
                        _ => {}
                    }
                }
                (_, None) => {}
            }
        }
        self.lights.iter_mut().zip(lights).for_each(|(it, light)| it.write(world, light));
        materials.into_iter().for_each(|(index, values)| self.repaint(world, index, values));
        if hidden != self.hidden {
            self.hidden = hidden;
            self.hide(world, actor);
        }
    }

    fn repaint(&mut self, world: &mut World, index: usize, values: Material) {
        let (last, handle) = self.copies.get(&index).unwrap_or(&self.figure.materials[index]);
        let mut assets = world.resource_mut::<Assets<StandardMaterial>>();
        let Some(mut material) = assets.get(handle).filter(|_| *last != values).cloned() else {
            return;
        };
        material::set_values(&mut material, &values);
        if let Some((last, handle)) = self.copies.get_mut(&index) {
            *last = values;
            assets.get_mut(&*handle).into_iter().for_each(|mut it| *it = material.clone());
            return;
        }
        let handle = assets.add(material);
        for (_, &entity) in
            self.figure.pieces.iter().zip(&self.pieces).filter(|it| it.0.material == index)
        {
            if let Some(mut material) = world.get_mut::<MeshMaterial3d<StandardMaterial>>(entity) {
                material.0 = handle.clone();
            }
        }
        self.copies.insert(index, (values, handle));
    }

    /// The nodes' own `Visibility` belongs to the game and to activation tracks, so this hides what is on them.
    fn hide(&self, world: &mut World, actor: &Actor) {
        let pieces = self.figure.pieces.iter().map(|it| it.node).zip(self.pieces.iter().copied());
        let lights =
            self.figure.lights.iter().map(|it| it.node).zip(self.lights.iter().map(|it| it.entity));
        for (node, entity) in pieces.chain(lights) {
            let mut lineage =
                node.into_iter().flat_map(|it| [it].into_iter().chain(actor.rig().ancestors(it)));
            let is_hidden = lineage.any(|node| self.hidden.contains(&node));
            if let Some(mut visibility) = world.get_mut::<Visibility>(entity) {
                *visibility = if is_hidden { Visibility::Hidden } else { Visibility::Inherited };
            }
        }
    }
}

/// A piece's mesh, or if it is mirrored a copy that winds the other way. Bevy would show its inside.
fn facing_out(world: &mut World, piece: &Piece, actor: &Actor) -> Handle<Mesh> {
    let own =
        piece.node.into_iter().flat_map(|it| [it].into_iter().chain(actor.rig().ancestors(it)));
    let scales = own
        .map(|node| actor.rig().nodes()[node].rest().scale)
        .chain([actor.base_placement().scale]);
    let volume = scales.map(|scale| scale.element_product().signum()).product::<f32>();
    if volume * piece.transform.scale.element_product() >= 0.0 {
        return piece.mesh.clone();
    }
    let mut meshes = world.resource_mut::<Assets<Mesh>>();
    let inverted = meshes.get(&piece.mesh).and_then(|it| it.clone().with_inverted_winding().ok());
    inverted.map_or_else(|| piece.mesh.clone(), |mesh| meshes.add(mesh))
}
