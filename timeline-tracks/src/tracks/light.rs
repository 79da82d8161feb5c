//! Actors that give light.
//!
//! ```
//! use timeline_tracks::{Sequence, Stage, tracks::light::{Light, LightType}};
//!
//! let sequence = Sequence::from_yaml("{ duration: 1, actors: { torch: { light: { intensity: 20 } } } }")?;
//! let mut stage = Stage::new();
//! stage.play(&sequence)?;
//!
//! let light = sequence.actor("torch").unwrap().attachment::<Light>().unwrap();
//! assert_eq!(light.shape(), LightType::Point);
//! assert_eq!(light.beam(stage.actor("torch")?).intensity, 20.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::{NoKeys, Problem, Value, property_value};
use crate::kind::{ActorAsset, Load, Outcome, Section};
use crate::scene::{Actor, PropertyKind, PropertyValue};

/// The [attachment](ActorAsset::attachment) of an actor that has a `light`. It shines from the
/// actor's place, down its −Z, while the actor is active.
#[derive(Clone, Copy, Debug)]
pub struct Light(LightType);

/// The shape of a light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LightType {
    /// Rays from a point, in every direction.
    #[default]
    Point,
    /// Rays from a point, within a cone.
    Spot,
    /// Parallel rays from far away.
    Directional,
}

impl LightType {
    /// As a sequence writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Spot => "spot",
            Self::Directional => "directional",
        }
    }
}

/// A light's numbers at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beam {
    /// Linear RGB.
    pub color: Vec3,
    /// In lux for a directional light, and otherwise in candela.
    pub intensity: f32,
    /// The distance at which it has faded to nothing. May be infinite.
    pub range: f32,
    /// For a spot: the angles from its axis at which it starts and ends fading, in radians.
    pub cone: [f32; 2],
}

const USUAL_ANGLE: f32 = 45.0;
/// The share of a spot's angle within which it is at full strength.
const CORE: f32 = 0.75;

impl Light {
    /// Its shape.
    pub fn shape(&self) -> LightType {
        self.0
    }

    /// Its numbers, as its actor's properties have them now.
    pub fn beam(&self, actor: &Actor) -> Beam {
        let color = actor.rig().find_property("color").map(|index| actor.pose().numbers(index));
        let angle = actor.number("angle").unwrap_or(USUAL_ANGLE).clamp(0.0, 90.0).to_radians();
        Beam {
            color: color
                .and_then(<[f32]>::first_chunk)
                .map_or(Vec3::ONE, |&rgb| rgb.into())
                .max(Vec3::ZERO),
            intensity: actor.number("intensity").unwrap_or(1.0).max(0.0),
            range: actor.number("range").filter(|&it| it > 0.0).unwrap_or(f32::INFINITY),
            cone: [angle * CORE, angle],
        }
    }
}

/// Reads an actor's `light`.
pub(crate) struct LightSection;

/// An actor's light.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct LightKeys {
    /// Makes it a light, which shines down its −Z. The light's numbers are properties of the actor.
    light: Option<LightSpec>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Light")]
struct LightSpec {
    /// Default: `point`.
    #[serde(default, rename = "type")]
    shape: LightType,
    /// Linear red, green and blue. Default: `[1, 1, 1]`.
    color: Option<Value>,
    /// In lux for a directional light, and otherwise in candela. Default: 1.
    intensity: Option<f32>,
    /// For a point or a spot: the metres at which it has faded to nothing. Default: 0, for no limit.
    range: Option<f32>,
    /// For a spot: the degrees from its axis to its edge, up to 90. Default: 45.
    angle: Option<f32>,
}

impl Section for LightSection {
    type File = NoKeys;
    type Actor = LightKeys;

    fn read_actor(&self, load: &mut Load, actor: &ActorAsset, spec: LightKeys) -> Outcome {
        let Some(LightSpec { shape, color, intensity, range, angle }) = spec.light else {
            return Ok(());
        };
        let at = actor.path().key("light");
        let actor = &load.actor(actor.name(), &at)?;
        let color = color.map(|color| {
            load.check(&at.key("color"), property_value(&color, Some(PropertyKind::Vector(3))))
        });
        let values = [
            ("color", color.transpose()?, PropertyValue::from([1.0; 3]), f32::MAX, true),
            ("intensity", intensity.map(Into::into), 1.0.into(), f32::MAX, true),
            ("range", range.map(Into::into), 0.0.into(), f32::MAX, shape != LightType::Directional),
            ("angle", angle.map(Into::into), USUAL_ANGLE.into(), 90.0, shape == LightType::Spot),
        ];
        let declared = values.map(|(name, written, usual, most, applies)| {
            let (at, own) = (at.key(name), load.property_kind(actor, name));
            let is_out_of_range = written
                .iter()
                .flat_map(PropertyValue::numbers)
                .any(|it| !(0.0..=most).contains(it));
            let problem = match (&written, own) {
                (None, _) if !applies => return Ok(()),
                (Some(_), _) if !applies && name == "angle" => {
                    Problem::new("only a spot has an `angle`").with_hint("add `type: spot`")
                }
                (Some(_), _) if !applies => "a directional light has no `range`".into(),
                (Some(_), Some(_)) => {
                    Problem::new(format!("`{name}` is also among the actor's `properties`"))
                        .with_hint("keep one of them")
                }
                (None, Some(own)) if own != usual.kind() => format!(
                    "a light's `{name}` is {}, and the actor's property is {own}",
                    usual.kind()
                )
                .into(),
                _ if is_out_of_range && name == "angle" => Problem::new(
                    "a spot's `angle` is from 0 to 90",
                )
                .with_hint("it is measured from the axis, so it is half the width of the cone"),
                _ if is_out_of_range => format!("a light's `{name}` cannot be negative").into(),
                _ => {
                    return load
                        .declare_property(actor, name, written.unwrap_or(usual), &at)
                        .map(drop);
                }
            };
            Err(load.error(&at, problem))
        });
        load.attach(actor, Arc::new(Light(shape)));
        declared.into_iter().collect()
    }
}
