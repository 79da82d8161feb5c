//! An appearance made ready for drawing, which any number of actors may share.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{Affine3, Mat4, Vec3};
use rayon::prelude::*;
use timeline_model::appearance::{Appearance, Bitmap, Control, Light, MapKind, MeshInstance};
use timeline_model::{Expressions, Skin};
use timeline_tracks::scene::{Actor, ActorId, Rig};

use crate::Bounds;
use crate::geometry::Geometry;
use crate::object::{Deformation, Object, Paint};
use crate::texture::Texture;

#[derive(Debug)]
pub(super) struct Figure {
    /// Each mesh's primitives.
    meshes: Vec<Vec<Arc<Geometry>>>,
    instances: Vec<MeshInstance>,
    skins: Vec<Skin>,
    paints: Vec<Arc<Paint>>,
    lights: Vec<Light>,
    node_count: usize,
    pub controls: Vec<(String, Control)>,
    pub expressions: Option<Expressions>,
    /// Around it at rest, in the actor's frame.
    pub rest: Bounds,
}

/// A figure's materials and lights, as one actor's properties have them.
pub(super) struct ActorLook<'a> {
    paints: Cow<'a, [Arc<Paint>]>,
    lights: Cow<'a, [Light]>,
}

/// One primitive in the actor's frame.
pub(super) struct PosedPrimitive<'a> {
    pub geometry: &'a Arc<Geometry>,
    pub to_actor: Affine3,
    /// The skinning matrices, or none.
    pub joints: &'a Arc<[Affine3]>,
    weights: &'a [f32],
    is_mirrored: bool,
    /// In its own frame.
    bounds: Bounds,
}

/// The textures made so far. The pieces of a kit often each hold a copy of one image.
#[derive(Default)]
pub(super) struct Textures(Mutex<Vec<Arc<Texture>>>);

impl Textures {
    fn share(&self, bitmap: &Bitmap, is_srgb: bool) -> Arc<Texture> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().iter().find(|texture| texture.is_of(bitmap, is_srgb)).cloned();
        known.unwrap_or_else(|| {
            let texture = Arc::new(Texture::new(bitmap.clone(), is_srgb));
            all().push(texture.clone());
            texture
        })
    }
}

impl Figure {
    pub fn new(
        appearance: Appearance,
        rig: &Arc<Rig>,
        skins: &[Skin],
        textures: &Textures,
        warnings: &mut Vec<String>,
    ) -> Self {
        let Appearance { meshes, mut instances, materials, bitmaps, lights, controls, .. } =
            appearance;
        let prepare = |primitive| Arc::new(Geometry::new(primitive));
        let meshes: Vec<Vec<_>> = meshes
            .into_par_iter()
            .map(|it| it.primitives.into_iter().map(prepare).collect())
            .collect();
        for instance in &mut instances {
            let needed = meshes[instance.mesh].iter().map(|it| it.joint_count()).max().unwrap_or(0);
            if let Some(skin) =
                instance.skin.take_if(|&mut skin| skins[skin].joints().len() < needed)
            {
                let (found, node) = (skins[skin].joints().len(), instance.node.unwrap_or_default());
                warnings.push(format!(
                    "the mesh of node {node} uses {needed} joints, and its skin has {found}, so it does not bend"
                ));
            }
        }
        let mut made = HashMap::new();
        let paints = materials.into_iter().map(|material| {
            Arc::new(Paint::new(material, |kind, map| {
                let is_srgb =
                    [MapKind::BaseColour, MapKind::Emission].map(|it| it as usize).contains(&kind);
                let share = || textures.share(&bitmaps[map.bitmap], is_srgb);
                Some(made.entry((map.bitmap, is_srgb)).or_insert_with(share).clone())
            }))
        });
        let figure = Self {
            meshes,
            instances,
            skins: skins.to_vec(),
            paints: paints.collect(),
            lights,
            node_count: rig.nodes().len(),
            controls,
            expressions: None,
            rest: Bounds::EMPTY,
        };

        let (resting, mut rest) = (Actor::new("", rig.clone()), Bounds::EMPTY);
        figure.parts(&resting, |part| {
            rest = rest.union(part.bounds.transformed(&part.to_actor));
        });
        Self { rest, ..figure }
    }

    /// The expressions, unless the actor has another rig, as one that a host binds may.
    fn expressions_of(&self, actor: &Actor) -> Option<&Expressions> {
        self.expressions.as_ref().filter(|expressions| expressions.fits(actor.rig()))
    }

    /// Whether it has neither triangles nor lights.
    pub fn is_empty(&self) -> bool {
        self.lights.is_empty() && self.meshes.iter().flatten().all(|it| it.clusters.is_empty())
    }

    pub fn has_lights(&self) -> bool {
        !self.lights.is_empty()
    }

    pub fn is_skinned(&self) -> bool {
        !self.skins.is_empty()
    }

    /// Whether an actor has the nodes that it was made for. One that a host binds may not.
    pub fn fits(&self, actor: &Actor) -> bool {
        actor.rig().nodes().len() == self.node_count
    }

    /// `driven` pairs the actor's properties with the figure's controls. `colour` replaces every base colour.
    pub fn look(
        &self,
        actor: &Actor,
        driven: &[(usize, usize)],
        colour: Option<Vec3>,
    ) -> ActorLook<'_> {
        let mut look =
            ActorLook { paints: Cow::Borrowed(&self.paints), lights: Cow::Borrowed(&self.lights) };
        let mut materials = HashMap::new();
        let expressed = self.expressions_of(actor).map(|it| it.material_values(actor.pose()));
        for (name, numbers) in expressed.into_iter().flatten() {
            if let Some(&(_, Control::Material(index, value))) =
                self.controls.iter().find(|control| control.0 == name)
            {
                materials.entry(index).or_insert(self.paints[index].material).set(value, &numbers);
            }
        }
        for &(property, control) in driven.iter().filter(|it| it.0 < actor.rig().properties().len())
        {
            let numbers = actor.pose().numbers(property);
            match self.controls[control].1 {
                Control::Material(index, value) => {
                    let material = materials.entry(index).or_insert(self.paints[index].material);
                    material.set(value, numbers);
                }
                Control::Light(index, value) => look.lights.to_mut()[index].set(value, numbers),
                // The actor itself knows which of its nodes these hide.
                Control::Visible(_) => {}
            }
        }
        for (index, paint) in self.paints.iter().enumerate() {
            let Some(colour) = colour else { break };
            materials.entry(index).or_insert(paint.material).base_colour = colour.extend(1.0);
        }
        for (index, material) in materials {
            let texture = |kind: usize, _: &_| {
                Some(self.paints[index].layers[kind].as_ref()?.texture.clone())
            };
            look.paints.to_mut()[index] = Arc::new(Paint::new(material, texture));
        }
        look
    }

    /// Every light, shining or not, with its transform to the world.
    pub fn all_lights<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = (Light, Affine3)> {
        self.lights.iter().map(|light| (*light, placement(actor) * frame(actor, light.node)))
    }

    /// Visits each primitive that is shown.
    pub fn parts(&self, actor: &Actor, mut visit: impl FnMut(PosedPrimitive)) {
        let (mut skins, no_joints) = (vec![None; self.skins.len()], Arc::default());
        for instance in self.instances.iter().filter(|instance| shows(actor, instance.node)) {
            let node = frame(actor, instance.node);
            let weights = instance.node.map_or(&[][..], |node| actor.pose().morph(node));
            let expressed = self.expressions_of(actor).zip(instance.node);
            let expressed = expressed.map(|(all, node)| all.morph(actor.pose(), node));
            let weights = expressed.as_deref().unwrap_or(weights);
            let joints = instance.skin.map_or(&no_joints, |skin| {
                let matrices =
                    || self.skins[skin].matrices(actor.matrices()).map(Affine3::from_mat4);
                skins[skin].get_or_insert_with(|| matrices().collect::<Arc<[Affine3]>>())
            });
            for geometry in &self.meshes[instance.mesh] {
                let is_skinned = !joints.is_empty() && geometry.joint_count() > 0;
                let joints = if is_skinned { joints } else { &no_joints };
                let bounds = geometry.posed_bounds(weights, joints);
                let copies =
                    instance.copies.iter().map(|it| node * Affine3::from_mat4(it.to_matrix()));
                for placed in copies.chain(instance.copies.is_empty().then_some(node)) {
                    let to_actor = if is_skinned { Affine3::IDENTITY } else { placed };
                    let is_mirrored = placed.matrix3.determinant() < 0.0;
                    visit(PosedPrimitive {
                        geometry,
                        to_actor,
                        joints,
                        weights,
                        is_mirrored,
                        bounds,
                    });
                }
            }
        }
    }

    /// Adds an actor's objects, and returns the part of the world to keep in view for it. A pose counts
    /// only when it strays well beyond the rest pose, so that a view that frames it does not bob with each step.
    pub fn pose(
        &self,
        id: ActorId,
        actor: &Actor,
        look: &ActorLook,
        objects: &mut Vec<Object>,
    ) -> Bounds {
        let (placement, mut posed) = (placement(actor), Bounds::EMPTY);
        let is_mirrored = placement.matrix3.determinant() < 0.0;
        self.parts(actor, |part| {
            let to_world = placement * part.to_actor;
            let bounds = part.bounds.transformed(&to_world);
            if bounds.size() == 0.0 {
                return;
            }
            posed = posed.union(part.bounds.transformed(&part.to_actor));
            let is_deformed = !part.joints.is_empty() || part.weights.iter().any(|&it| it != 0.0);
            let deformation = is_deformed.then(|| {
                let (weights, joints) = (part.weights.to_vec(), part.joints.clone());
                Box::new(Deformation { weights, joints, result: OnceLock::new() })
            });
            objects.push(Object {
                actor: id,
                geometry: part.geometry.clone(),
                paint: look.paints[part.geometry.primitive.material].clone(),
                to_world,
                bounds,
                is_mirrored: is_mirrored != part.is_mirrored,
                deformation,
            });
        });
        if self.rest.is_empty() || posed.is_empty() {
            return posed.transformed(&placement);
        }
        let slack = self.rest.size() * 0.15;
        let drift = posed.centre() - self.rest.centre();
        let drift = drift - drift.clamp(Vec3::splat(-slack), Vec3::splat(slack));
        let room = Bounds { min: self.rest.min + drift, max: self.rest.max + drift };
        room.union(posed.grown(-slack / 2.0)).transformed(&placement)
    }
}

impl ActorLook<'_> {
    /// The lights that shine, each with its transform to the world.
    pub fn lights<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = (Light, Affine3)> {
        let lights = self.lights.iter().filter(|light| shows(actor, light.node));
        lights.map(|light| (*light, placement(actor) * frame(actor, light.node)))
    }
}

fn shows(actor: &Actor, node: Option<usize>) -> bool {
    node.is_none_or(|node| actor.is_visible(node))
}

pub(super) fn placement(actor: &Actor) -> Affine3 {
    Affine3::from_mat4(actor.placement().to_matrix())
}

/// From a node's frame to the actor's.
fn frame(actor: &Actor, node: Option<usize>) -> Affine3 {
    Affine3::from_mat4(node.map_or(Mat4::IDENTITY, |node| actor.matrices()[node]))
}
