//! An actor's place. The stage has it in the world, and the entity within its parent.

use bevy::prelude::*;
use timeline_tracks::scene::{self, Actor, RootDelta};

use crate::space::Space;
use crate::{to_bevy, to_stage};

pub(super) struct Placement {
    /// Where the entity would be with no sequence, within its parent.
    base: Transform,
    /// The same in the world, as the actor has it.
    given: scene::Transform,
    /// What the entity was left with.
    written: Transform,
}

/// What lies between an entity's `Transform` and its actor's placement.
struct Mounting {
    around: Space,
    /// The model within the entity, as when it hangs under a collider.
    offset: Option<scene::Transform>,
}

impl Mounting {
    fn of(world: &World, entity: Entity, frame: Entity) -> Self {
        let offset = Space::of(world, frame, Some(entity)).transform();
        let offset = Some(offset).filter(|it| *it != scene::Transform::IDENTITY);
        Self { around: Space::around(world, entity), offset }
    }

    fn placement(&self, local: Transform) -> scene::Transform {
        let local = to_stage(local);
        let model = self.offset.map_or(local, |offset| local.compose(&offset));
        if self.around == Space::WORLD { model } else { self.around.globalize(model) }
    }

    fn local(&self, placement: scene::Transform) -> Option<Transform> {
        let is_at_top = self.around == Space::WORLD;
        let model = if is_at_top { placement } else { self.around.localize(placement)? };
        let inverse = self.offset.map(|offset| offset.localize(&scene::Transform::IDENTITY));
        Some(to_bevy(inverse.map_or(model, |inverse| model.compose(&inverse))))
    }
}

impl Placement {
    pub fn new(local: Transform, actor: &Actor) -> Self {
        Self { base: local, given: actor.base_placement(), written: local }
    }

    pub fn read(&mut self, world: &World, entity: Entity, frame: Entity, actor: &mut Actor) {
        let mounting = Mounting::of(world, entity, frame);
        self.follow_base(&mounting, actor);
        if let Some(&now) = world.get::<Transform>(entity).filter(|now| **now != self.written) {
            self.take_change(now, actor.root_delta() != RootDelta::NONE);
        }
        let placement = mounting.placement(self.base);
        if placement != self.given && placement.is_finite() {
            actor.set_placement(placement);
            self.given = actor.base_placement();
        }
    }

    /// While a sequence holds the entity away from its base, a game either sets it to its own idea
    /// of that base, or nudges it from where it is shown. The nearer of the two is what was meant.
    /// During root motion it is always a nudge, since a wall pushes the entity back to its base.
    fn take_change(&mut self, now: Transform, is_travelling: bool) {
        let (base, written) = (&mut self.base, std::mem::replace(&mut self.written, now));
        let is_set = |is_held_away: bool, from_base: f32, from_shown: f32| {
            !is_held_away || (!is_travelling && from_base < from_shown)
        };
        let (position, rotation) = (now.translation, now.rotation);
        if is_set(
            base.translation != written.translation,
            position.distance(base.translation),
            position.distance(written.translation),
        ) {
            base.translation = position;
        } else {
            base.translation += position - written.translation;
        }
        if is_set(
            base.rotation != written.rotation,
            rotation.angle_between(base.rotation),
            rotation.angle_between(written.rotation),
        ) {
            base.rotation = rotation;
        } else if rotation != written.rotation {
            base.rotation = (rotation * written.rotation.inverse() * base.rotation).normalize();
        }
        if now.scale != written.scale {
            base.scale = now.scale;
        }
    }

    /// A sequence moves the base when it leaves the actor somewhere.
    fn follow_base(&mut self, mounting: &Mounting, actor: &Actor) {
        if actor.base_placement() != self.given {
            self.given = actor.base_placement();
            self.base = mounting.local(self.given).unwrap_or(self.base);
        }
    }

    pub fn write(&mut self, world: &mut World, entity: Entity, frame: Entity, actor: &Actor) {
        let mounting = Mounting::of(world, entity, frame);
        self.follow_base(&mounting, actor);
        // An entity that no sequence moves keeps its own numbers, and so rides on its parent.
        let moved = Some(actor.placement()).filter(|placement| *placement != self.given);
        self.written = moved.and_then(|it| mounting.local(it)).unwrap_or(self.base);
        if let Some(mut transform) = world.get_mut::<Transform>(entity) {
            transform.set_if_neq(self.written);
        }
    }
}
