//! Transforms between the stage and Bevy. Both use glTF's space, but each has its own version of glam.

use bevy::math::Affine3A;
use bevy::prelude::*;
use timeline_tracks::{glam, scene};

/// One of the stage's transforms as Bevy's.
pub fn to_bevy(transform: scene::Transform) -> Transform {
    Transform {
        translation: transform.position.to_array().into(),
        rotation: Quat::from_array(transform.rotation.to_array()),
        scale: transform.scale.to_array().into(),
    }
}

/// One of Bevy's transforms as the stage's.
pub fn to_stage(transform: Transform) -> scene::Transform {
    scene::Transform {
        position: transform.translation.to_array().into(),
        rotation: glam::Quat::from_array(transform.rotation.to_array()),
        scale: transform.scale.to_array().into(),
    }
}

/// The frame of an entity, worked out from `Transform`s, since a `GlobalTransform` is a frame old.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    /// For positions. It keeps the shear that uneven scales give.
    matrix: Affine3A,
    /// For rotations and scales.
    parts: scene::Transform,
}

impl Space {
    pub const WORLD: Self = Self { matrix: Affine3A::IDENTITY, parts: scene::Transform::IDENTITY };

    /// The frame that an entity's `Transform` is in.
    pub fn around(world: &World, entity: Entity) -> Self {
        parent(world, entity).map_or(Self::WORLD, |parent| Self::of(world, parent, None))
    }

    /// An entity's own frame, within that of an ancestor or else of the world.
    pub fn of(world: &World, entity: Entity, within: Option<Entity>) -> Self {
        let lineage = std::iter::successors(Some(entity), |&it| parent(world, it));
        let transforms =
            lineage.take_while(|&it| Some(it) != within).map_while(|it| world.get::<Transform>(it));
        transforms.fold(Self::WORLD, |inner, outer| Self {
            matrix: outer.compute_affine() * inner.matrix,
            parts: to_stage(*outer).compose(&inner.parts),
        })
    }

    /// As one transform, without shear.
    pub fn transform(&self) -> scene::Transform {
        scene::Transform { position: self.matrix.translation.to_array().into(), ..self.parts }
    }

    pub fn globalize(&self, local: scene::Transform) -> scene::Transform {
        let position = self.matrix.transform_point3(local.position.to_array().into());
        scene::Transform { position: position.to_array().into(), ..self.parts.compose(&local) }
    }

    /// `None` in a frame that is scaled to nothing.
    pub fn localize(&self, global: scene::Transform) -> Option<scene::Transform> {
        let position = self.matrix.inverse().transform_point3(global.position.to_array().into());
        let position = position.to_array().into();
        Some(scene::Transform { position, ..self.parts.localize(&global) })
            .filter(scene::Transform::is_finite)
    }
}

pub(crate) fn parent(world: &World, entity: Entity) -> Option<Entity> {
    world.get::<ChildOf>(entity).map(ChildOf::parent)
}

pub(crate) fn children(world: &World, entity: Entity) -> &[Entity] {
    world.get::<Children>(entity).map_or(&[], |children| children)
}

/// An entity and all its descendants, the nearest first.
pub(crate) fn family(world: &World, root: Entity) -> Vec<Entity> {
    let (mut all, mut next) = (vec![root], 0);
    while let Some(&entity) = all.get(next) {
        all.extend(children(world, entity));
        next += 1;
    }
    all
}
