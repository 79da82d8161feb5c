//! What holds for a whole run: its scale, its exposure, and whether it has a floor. All are judged
//! with the actors at rest where the sequence places them, so they cannot flicker.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3, Vec3};
use timeline_model::{
    Model,
    appearance::{Light, LightKind},
};
use timeline_tracks::kind::ActorAsset;

use super::figure::{Figure, placement};
use crate::{Bounds, geometry::CLUSTER};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Environment {
    /// About a metre, since not every model is in metres. It is a power of ten.
    pub unit: f32,
    /// A factor on the intensity of the scene's lights; `None` if it has none.
    pub exposure: Option<f32>,
    /// Whether one of its lights is directional.
    pub has_sun: bool,
    /// No floor is higher than this.
    floor_level: f32,
}

/// The ground that some actors stand on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    bounds: Bounds,
    /// Of the surfaces that face up, at about the level of the ground.
    floor_area: f32,
}

impl Environment {
    /// `lights` are those that are not part of any figure, each with its transform to the world.
    pub fn of(actors: &[(Arc<Figure>, &ActorAsset)], mut lights: Vec<(Light, Affine3)>) -> Self {
        let bounds = |(figure, actor): &(Arc<Figure>, &ActorAsset)| {
            figure.rest.transformed(&Affine3::from_mat4(actor.placement().to_matrix()))
        };
        // Characters tell the scale best, and blocks that an author typed are in metres.
        let has_characters = actors.iter().any(|(figure, _)| figure.is_skinned());
        let measured = actors.iter().filter(|(figure, actor)| {
            if has_characters { figure.is_skinned() } else { actor.attachment::<Model>().is_some() }
        });
        let mut sizes: Vec<f32> =
            measured.map(|it| bounds(it).size()).filter(|it| it.is_normal()).collect();
        sizes.sort_by(f32::total_cmp);
        let unit = sizes.get(sizes.len().saturating_sub(1) / 2).map_or(1.0, |&size| {
            libm::exp10f((libm::log10f(size) - if has_characters { 0.3 } else { 0.5 }).round())
        });

        let all: Bounds = actors.iter().map(bounds).collect();
        let middle = if all.is_empty() { Vec3::ZERO } else { all.centre() };
        for (figure, actor) in actors.iter().filter(|(figure, _)| figure.has_lights()) {
            lights.extend(figure.all_lights(&actor.instantiate()));
        }
        let is_sun = |light: &Light| light.kind == LightKind::Directional;
        let has_sun = lights.iter().any(|(light, _)| is_sun(light));
        let mut lux = 0.0;
        for (light, to_world) in &lights {
            let distance = to_world.translation.distance(middle).max(all.size() / 4.0).max(1e-3);
            let spread = if is_sun(light) { 1.0 } else { distance * distance };
            lux += light.colour.max_element() * light.intensity / spread;
        }
        // Lights in physical units, with a sun of 100,000 lux, are stopped down as a camera would.
        let exposure = (!lights.is_empty()).then(|| (1.5 * PI / lux.max(1e-9)).min(1.0));
        let lowest = if all.is_empty() { 0.0 } else { all.min.y };
        Self { unit, exposure, has_sun, floor_level: lowest.max(0.0) + 0.3 * unit }
    }

    pub fn footprint(&self, figure: &Figure, asset: &ActorAsset) -> Footprint {
        let actor = asset.instantiate();
        let (placement, mut floor_area) = (placement(&actor), 0.0);
        figure.parts(&actor, |part| {
            let (to_world, geometry) = (placement * part.to_actor, &part.geometry);
            let is_low = |bounds: Bounds| bounds.transformed(&to_world).min.y <= self.floor_level;
            if !part.joints.is_empty()
                || geometry.bounds.transformed(&to_world).size() < self.unit / 2.0
            {
                return;
            }
            let outward = to_world.matrix3.determinant().signum();
            let clusters = geometry.primitive.triangles.chunks(CLUSTER).zip(&geometry.clusters);
            for triangle in clusters.filter(|(_, bounds)| is_low(**bounds)).flat_map(|it| it.0) {
                let [a, b, c] = triangle
                    .map(|it| to_world.transform_point3(geometry.primitive.positions[it as usize]));
                if a.min(b).min(c).y <= self.floor_level {
                    floor_area += ((b - a).cross(c - a).y * outward / 2.0).max(0.0);
                }
            }
        });
        Footprint { bounds: figure.rest.transformed(&placement), floor_area }
    }
}

impl Footprint {
    pub fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            floor_area: self.floor_area + other.floor_area,
        }
    }

    /// Whether floors lie under a good part of it, and are more than a rug.
    pub fn is_floored(self, unit: f32) -> bool {
        let size = self.bounds.max - self.bounds.min;
        self.floor_area >= (size.x * size.z / 4.0).max(6.0 * unit * unit)
    }
}

impl Default for Footprint {
    fn default() -> Self {
        Self { bounds: Bounds::EMPTY, floor_area: 0.0 }
    }
}
