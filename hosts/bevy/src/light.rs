//! The lights of sequences and of their models, as Bevy's.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::camera::Exposure;
use bevy::prelude::*;
use timeline_tracks::files::appearance::{self, LightKind};
use timeline_tracks::scene::Actor;
use timeline_tracks::tracks::light::{Light, LightType};

/// Bevy gives a point or a spot in the lumens that it would shed over a whole sphere.
const LUMENS_PER_CANDELA: f32 = 4.0 * PI;
/// The share of white at which a light with no range is cut off, since Bevy needs one.
const FAINTEST: f32 = 0.000_5;

/// The factor on a sequence's lights that makes them look as in `timeline render`, to a camera with
/// Bevy's default exposure. As there, about 3 lux is white, unless `lux` on the scene would burn it out.
pub(crate) fn brightness(lux: f32) -> f32 {
    (1.5 * PI / lux.max(1e-9)).min(1.0) / Exposure::default().exposure()
}

/// An actor's `light` in a model's terms.
pub(crate) fn of_actor(light: Light, actor: &Actor) -> appearance::Light {
    let beam = light.beam(actor);
    let (colour, intensity, range, cone) = (beam.color, beam.intensity, beam.range, beam.cone);
    appearance::Light { node: None, kind: kind(light), colour, intensity, range, cone }
}

fn kind(light: Light) -> LightKind {
    match light.shape() {
        LightType::Point => LightKind::Point,
        LightType::Spot => LightKind::Spot,
        LightType::Directional => LightKind::Directional,
    }
}

/// One of Bevy's lights, and what it was last set to.
pub(crate) struct Shining {
    pub entity: Entity,
    brightness: f32,
    last: Option<appearance::Light>,
}

impl Shining {
    pub fn spawn(world: &mut World, parent: Entity, kind: LightKind, brightness: f32) -> Self {
        let mut entity = world.spawn(ChildOf(parent));
        // A point's shadows take six passes, and its own lamp would block it.
        match kind {
            LightKind::Point => entity.insert(PointLight::default()),
            LightKind::Spot => entity.insert(SpotLight { shadow_maps_enabled: true, ..default() }),
            LightKind::Directional => {
                entity.insert(DirectionalLight { shadow_maps_enabled: true, ..default() })
            }
        };
        Self { entity: entity.id(), brightness, last: None }
    }

    pub fn write(&mut self, world: &mut World, light: appearance::Light) {
        let last = self.last.replace(light);
        if last == Some(light) {
            return;
        }
        let color = Color::from(LinearRgba::from_f32_array_no_alpha(light.colour.to_array()));
        let intensity = light.intensity.max(0.0) * self.brightness;
        let seen = intensity * light.colour.max_element() * Exposure::default().exposure() / PI;
        let range =
            if light.range.is_finite() { light.range } else { (seen / FAINTEST).sqrt().max(1.0) };
        let lumens = intensity * LUMENS_PER_CANDELA;
        if let Some(mut it) = world.get_mut::<PointLight>(self.entity) {
            (it.color, it.intensity, it.range) = (color, lumens, range);
        } else if let Some(mut it) = world.get_mut::<SpotLight>(self.entity) {
            (it.color, it.intensity, it.range) = (color, lumens, range);
            if last.is_none_or(|last| last.cone != light.cone) {
                // A cone of a right angle has no projection for its shadows.
                [it.inner_angle, it.outer_angle] = light.cone.map(|it| it.min(FRAC_PI_2 - 0.01));
            }
        } else if let Some(mut it) = world.get_mut::<DirectionalLight>(self.entity) {
            (it.color, it.illuminance) = (color, intensity);
        }
    }
}

/// An actor's `light`.
pub(crate) struct Lamp {
    light: Light,
    shining: Shining,
    is_spawned: bool,
}

impl Lamp {
    pub fn spawn(world: &mut World, parent: Entity, light: Light, brightness: f32) -> Self {
        let kind = kind(light);
        Self { light, shining: Shining::spawn(world, parent, kind, brightness), is_spawned: true }
    }

    /// Drives the light that an entity has, if it has one. Its numbers become the actor's own.
    pub fn of_entity(
        world: &World,
        entity: Entity,
        light: Light,
        brightness: f32,
        actor: &mut Actor,
    ) -> Option<Self> {
        let (color, intensity, range, angle) = if let Some(it) = world.get::<PointLight>(entity) {
            (it.color, it.intensity / LUMENS_PER_CANDELA, it.range, 0.0)
        } else if let Some(it) = world.get::<SpotLight>(entity) {
            (it.color, it.intensity / LUMENS_PER_CANDELA, it.range, it.outer_angle.to_degrees())
        } else {
            world.get::<DirectionalLight>(entity).map(|it| (it.color, it.illuminance, 0.0, 0.0))?
        };
        // The part has only the properties that its own sort of light has.
        drop(actor.set_property("color", color.to_linear().to_f32_array_no_alpha()));
        drop(actor.set_property("intensity", intensity / brightness));
        for (name, value) in
            [("range", range), ("angle", angle)].into_iter().filter(|it| it.1 > 0.0)
        {
            drop(actor.set_property(name, value));
        }
        let shining = Shining { entity, brightness, last: Some(of_actor(light, actor)) };
        Some(Self { light, shining, is_spawned: false })
    }

    pub fn write(&mut self, world: &mut World, actor: &Actor) {
        self.shining.write(world, of_actor(self.light, actor));
    }

    /// Takes away the light, unless it is the game's.
    pub fn despawn(self, world: &mut World) {
        if self.is_spawned {
            _ = world.try_despawn(self.shining.entity);
        }
    }
}
