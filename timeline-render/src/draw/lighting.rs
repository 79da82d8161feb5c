//! The light that reaches a surface, and what it sends to the eye.
//!
//! Light is measured so that 1, falling straight on a white matt surface, shows it as white.

use std::f32::consts::PI;

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3, vec3};
use timeline_model::appearance::LightKind;

use super::shadow::{PageCache, Shadows};
use crate::simd::{Vec3s, saturate};
use crate::{Picture, Shading};

/// The direction to the sun that lights a scene with no lights of its own.
const SUN: Vec3 = vec3(0.42, 0.72, 0.552);
const SUNLIGHT: Vec3 = vec3(0.92, 0.83, 0.68);
/// The light from above, and from below.
const SKYLIGHT: Vec3 = vec3(0.34, 0.40, 0.52);
const GROUND_LIGHT: Vec3 = vec3(0.25, 0.22, 0.19);
/// A light at the eye, which gives form to what lies in shadow.
const FILL: f32 = 0.2;
/// How many of a scene's lights shine, and how many of those cast shadows. The brightest do.
const MOST_LIGHTS: usize = 64;
const MOST_SHADOWS: usize = 4;
/// Light below this changes no pixel.
const FAINTEST: f32 = 0.000_5;

pub(super) struct Lighting<'a> {
    pub is_on: bool,
    /// A factor on the light of the sky, which is dimmed for a scene's own lights.
    daylight: f32,
    /// Whether the scene has lights of its own, and no sun among them.
    pub is_night: bool,
    eye: Vec3,
    /// The width of a pixel, for each unit of distance from the eye.
    pixel: f32,
    sources: Vec<LightSource<'a>>,
}

struct LightSource<'a> {
    colour: Vec3,
    /// `None` for parallel rays.
    position: Option<Vec3>,
    /// Where parallel rays, or a spot's axis, come from.
    direction: Vec3,
    /// One over the square of its range.
    falloff: f32,
    /// A scale and an offset that take the cosine from its axis to 1 inside its cone and 0 outside.
    cone: [f32; 2],
    shadows: Option<Shadows<'a>>,
}

/// A block of points on a surface.
pub(super) struct Fragments<S: Simd> {
    pub position: Vec3s<S>,
    pub normal: Vec3s<S>,
    pub face_normal: Vec3,
    pub base_colour: Vec3s<S>,
    pub metallic: f32x8<S>,
    pub roughness: f32x8<S>,
    pub occlusion: f32x8<S>,
    pub emission: Vec3s<S>,
}

impl<'a> Lighting<'a> {
    /// `height` is the picture's, in pixels.
    pub fn new(picture: &'a Picture, height: usize, has_shadows: bool) -> Self {
        let sun = LightSource {
            colour: SUNLIGHT,
            position: None,
            direction: SUN,
            falloff: 0.0,
            cone: [0.0, 1.0],
            shadows: None,
        };
        let (mut sources, mut daylight) = (Vec::new(), 1.0);
        if let Some(lights) = &picture.lights {
            daylight = if lights.has_sun { 0.7 } else { 0.3 };
            for (light, to_world) in &lights.shining {
                let [inner, outer] = light.cone.map(libm::cosf);
                let scale = 1.0 / (inner - outer).max(0.001);
                sources.push(LightSource {
                    colour: (light.colour * light.intensity * lights.exposure / PI).max(Vec3::ZERO),
                    position: (light.kind != LightKind::Directional)
                        .then_some(to_world.translation),
                    direction: to_world.matrix3.z_axis.normalize_or(Vec3::Z),
                    falloff: (light.range * light.range).max(1e-12).recip(),
                    cone: if light.kind == LightKind::Spot {
                        [scale, -outer * scale]
                    } else {
                        sun.cone
                    },
                    shadows: None,
                });
            }
        } else {
            sources.push(sun);
        }
        // The order does not depend on the viewpoint, so that no shadow comes or goes as a camera moves.
        let rank = |it: &LightSource| (it.position.is_none(), it.colour.max_element().to_bits());
        sources.retain(|it| it.colour.is_finite() && it.colour.max_element() > 0.0);
        sources.sort_by_key(|source| std::cmp::Reverse(rank(source)));
        sources.truncate(MOST_LIGHTS);
        for (id, source) in
            sources.iter_mut().enumerate().take(if has_shadows { MOST_SHADOWS } else { 0 })
        {
            source.shadows = Some(match source.position {
                Some(position) => Shadows::around(id, &picture.objects, position, picture.unit),
                None => Shadows::along(id, &picture.objects, source.direction),
            });
        }
        Self {
            is_on: picture.style.shading != Shading::Unlit,
            daylight,
            is_night: picture.lights.as_ref().is_some_and(|lights| !lights.has_sun),
            eye: picture.viewpoint.position,
            pixel: 2.0 * picture.viewpoint.spread() / height as f32,
            sources,
        }
    }

    /// The colours of some fragments, of which only `lanes` need be right.
    #[inline(always)]
    pub fn shade<S: Simd>(&self, it: &Fragments<S>, lanes: u8, pages: &mut PageCache) -> Vec3s<S> {
        let simd = it.metallic.token();
        let (view, footprint) = self.view(it.position, it.face_normal, lanes);
        let (metallic, roughness) = (saturate(it.metallic), saturate(it.roughness).max(0.12));
        let diffuse = it.base_colour * (-metallic + 1.0);
        let specular = Vec3s::splat(simd, Vec3::splat(0.04)).mix(it.base_colour, metallic);
        let facing = it.normal.dot(view).max(0.0);

        // The surroundings are mirrored as a gradient, which a rough surface blurs.
        let mirrored = (it.normal.y * facing * 2.0 - view.y) * 3.0;
        let mirrored = mirrored + (it.normal.y - mirrored) * roughness;
        let (grazing, fill) = ((-facing + 1.0) * (-facing + 1.0), facing * (FILL * self.daylight));
        let sheen = grazing * grazing * (-roughness + 1.0) * 0.4;
        let ambient = diffuse * (self.ambient(it.normal.y) + fill)
            + (specular + sheen) * (self.ambient(mirrored) + fill);
        let mut sum = ambient * it.occlusion + it.emission;

        let alpha = roughness * roughness;
        for source in &self.sources {
            let Some((toward, cosine, strength)) =
                source.reach(it.position, it.normal, it.face_normal, footprint, lanes, pages)
            else {
                continue;
            };
            // GGX, with its shadowing and Fresnel terms folded into one function of the half angle.
            let half_squared = (toward.dot(view) * 0.5 + 0.5).max(1e-4);
            let aligned = ((cosine + facing) * (cosine + facing) / (half_squared * 4.0)).min(1.0);
            let spread = aligned * (alpha * alpha - 1.0) + 1.000_01;
            let lobe =
                alpha * alpha / (spread * spread * half_squared.max(0.1) * (alpha * 4.0 + 2.0));
            sum = sum + (diffuse + specular * lobe) * Vec3s::scaled(source.colour, strength);
        }
        compress(sum)
    }

    /// The colours of a level, matt ground.
    #[inline(always)]
    pub fn shade_ground<S: Simd>(
        &self,
        position: Vec3s<S>,
        colour: Vec3s<S>,
        lanes: u8,
        pages: &mut PageCache,
    ) -> Vec3s<S> {
        let (simd, lane) = (position.x.token(), lanes.trailing_zeros() as usize % 8);
        let distance = self.eye.distance(vec3(position.x[lane], 0.0, position.z[lane]));
        let footprint = self.footprint(distance, self.eye.y / distance);
        let (up, mut sum) =
            (Vec3s::splat(simd, Vec3::Y), Vec3s::splat(simd, SKYLIGHT * self.daylight));
        for source in &self.sources {
            if let Some((_, _, strength)) =
                source.reach(position, up, Vec3::Y, footprint, lanes, pages)
            {
                sum = sum + Vec3s::scaled(source.colour, strength);
            }
        }
        compress(sum * colour)
    }

    /// The directions to the eye, and the size of a pixel on the surface.
    #[inline(always)]
    fn view<S: Simd>(&self, position: Vec3s<S>, face_normal: Vec3, lanes: u8) -> (Vec3s<S>, f32) {
        let to_eye = Vec3s::splat(position.x.token(), self.eye) - position;
        let (distance, lane) =
            ((to_eye.dot(to_eye) + 1e-30).sqrt(), lanes.trailing_zeros() as usize % 8);
        let view = to_eye * distance.recip();
        (view, self.footprint(distance[lane], view.along(face_normal)[lane]))
    }

    /// A surface that is seen edge on has more of itself in each pixel.
    #[inline(always)]
    fn footprint(&self, distance: f32, facing: f32) -> f32 {
        distance * self.pixel / (facing * 6.0).clamp(0.004, 1.0).sqrt()
    }

    #[inline(always)]
    fn ambient<S: Simd>(&self, upward: f32x8<S>) -> Vec3s<S> {
        Vec3s::scaled((SKYLIGHT - GROUND_LIGHT) * self.daylight, saturate(upward * 0.5 + 0.5))
            + GROUND_LIGHT * self.daylight
    }
}

impl LightSource<'_> {
    /// The directions to it, their cosines with the normals, and the shares of its colour that land.
    /// `None` if none of it does.
    #[inline(always)]
    fn reach<S: Simd>(
        &self,
        position: Vec3s<S>,
        normal: Vec3s<S>,
        face_normal: Vec3,
        footprint: f32,
        lanes: u8,
        pages: &mut PageCache,
    ) -> Option<(Vec3s<S>, f32x8<S>, f32x8<S>)> {
        let simd = position.x.token();
        let (toward, strength) = match self.position {
            None => (Vec3s::splat(simd, self.direction), f32x8::splat(simd, 1.0)),
            Some(source) => {
                let offset = Vec3s::splat(simd, source) - position;
                let square = offset.dot(offset).max(1e-8);
                let (toward, ranged) = (offset * square.sqrt().recip(), square * self.falloff);
                let cone = saturate(toward.along(self.direction) * self.cone[0] + self.cone[1]);
                (toward, saturate(-ranged * ranged + 1.0) * cone * cone / square)
            }
        };
        let cosine = saturate(toward.dot(normal));
        let mut strength = strength * cosine;
        let lanes =
            lanes & (strength * self.colour.max_element()).simd_gt(FAINTEST).to_bitmask() as u8;
        if lanes == 0 {
            return None;
        }
        if let Some(shadows) = &self.shadows {
            strength *= shadows.light_at(position, face_normal, toward, footprint, lanes, pages);
        }
        Some((toward, cosine, strength))
    }
}

/// Bends bright colours toward white instead of clipping them, and leaves the others as they are.
#[inline(always)]
fn compress<S: Simd>(colour: Vec3s<S>) -> Vec3s<S> {
    const KNEE: f32 = 0.8;
    let peak = colour.x.max(colour.y).max(colour.z);
    if !peak.simd_gt(KNEE).any_true() {
        return colour;
    }
    let peak = peak.max(KNEE);
    let lowered = -((peak + (1.0 - 2.0 * KNEE)).recip() * ((1.0 - KNEE) * (1.0 - KNEE))) + 1.0;
    let kept = ((peak - lowered) * 0.15 + 1.0).recip();
    colour * (lowered / peak * kept) + lowered * (-kept + 1.0)
}
