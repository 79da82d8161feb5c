//! The view that the cameras come to, and how two of them blend.

use glam::{Quat, Vec3};

use super::Lens;
use super::aim::spread;
use super::blend::Viewpoint;
use crate::document::Value;
use crate::scene::{ActorId, Scene, Transform, rotation};
use crate::tracks::past::arcs::{Arcs, Site};

/// What the active cameras see together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraView {
    actor: ActorId,
    viewpoint: Viewpoint,
    lens: Lens,
    weight: f32,
    /// The part of `weight` that is `actor`'s.
    lead: f32,
    pub(super) shot: u64,
    /// Degrees about its own X, Y and Z, which are added once the blend has been aimed.
    pub(super) shake: Vec3,
}

impl CameraView {
    pub(super) fn new(actor: ActorId, viewpoint: Viewpoint, lens: Lens) -> Self {
        Self { actor, viewpoint, lens, weight: 1.0, lead: 1.0, shot: 0, shake: Vec3::ZERO }
    }

    /// The camera with the largest share. Of equal ones it is the later.
    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// Where the view is, in the world.
    pub fn position(&self) -> Vec3 {
        self.viewpoint.position
    }

    /// How it is turned, in the world. It looks down −Z.
    pub fn rotation(&self) -> Quat {
        self.viewpoint.rotation
    }

    /// The position and the rotation, at a scale of one.
    pub fn transform(&self) -> Transform {
        Transform::new(self.viewpoint.position, self.viewpoint.rotation, Vec3::ONE)
    }

    /// The actor that it looks at, if it looks at one, and the point of the world that it aims for.
    pub fn subject(&self) -> Option<(ActorId, Vec3)> {
        self.viewpoint.subject.and_then(|subject| Some((subject.actor?, subject.point)))
    }

    /// The lens.
    pub fn lens(&self) -> Lens {
        self.lens
    }

    /// How far to blend from the game's own camera to this view, from 0 to 1.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// A number that changes on a cut and stays through a blend, for resetting motion blur and the
    /// like. It follows from the playhead alone, so a seek gives what playing gives.
    pub fn shot(&self) -> u64 {
        self.shot
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { weight: self.weight * factor, lead: self.lead * factor, ..self }
    }

    /// The mean of two views by their weights, with the sum of those weights.
    pub(super) fn plus(self, later: Self, arcs: (&mut Arcs, Site)) -> Self {
        let weight = self.weight + later.weight;
        let amount = if weight > 0.0 { later.weight / weight } else { 1.0 };
        let leader = if later.lead >= self.lead { later } else { self };
        let lead = if self.actor == later.actor { self.lead + later.lead } else { leader.lead };
        let mixed = if amount >= 1.0 {
            later
        } else {
            let lens = self.lens.mix(later.lens, amount);
            Self {
                viewpoint: self.viewpoint.mix(&later.viewpoint, amount, spread(lens.fov), arcs),
                lens,
                shake: self.shake + (later.shake - self.shake) * amount,
                ..self
            }
        };
        Self { actor: leader.actor, shot: leader.shot, weight, lead, ..mixed }
    }

    /// This view beneath a later one, which hides it by its weight.
    pub(super) fn under(self, later: Self, arcs: (&mut Arcs, Site)) -> Self {
        let both = self.scaled(1.0 - later.weight).plus(later, arcs);
        // In this form it is exactly 1 when either side is.
        Self { weight: 1.0 - (1.0 - self.weight) * (1.0 - later.weight), ..both }
    }

    /// Turns the view by its own shake and by that of whichever camera is live.
    pub(super) fn shaken(mut self, live: Vec3) -> Self {
        let angles = std::mem::take(&mut self.shake) + live;
        if angles != Vec3::ZERO {
            let turn = rotation::from_euler_degrees(angles.as_dvec3().to_array());
            self.viewpoint.rotation = rotation::multiply(self.viewpoint.rotation, turn);
        }
        self
    }

    /// Holds the weight to 1.
    pub(super) fn saturated(self) -> Self {
        // The weights of a cross-fade can miss their sum of 1 by a rounding.
        if self.weight < 1.0 - 2.0 * f32::EPSILON {
            return self;
        }
        Self { weight: 1.0, lead: self.lead / self.weight, ..self }
    }

    /// The `camera` of a frame.
    pub(super) fn to_value(self, scene: &Scene) -> Value {
        // Widening to f64 would print digits that the number does not have.
        let number = |number: f32| Value::Number(format!("{:?}", number + 0.0).into());
        let head = [
            ("actor", scene.get(self.actor).map_or(Value::Null, |actor| actor.name().into())),
            ("position", self.viewpoint.position.to_array().map(number).into_iter().collect()),
            ("rotation", self.viewpoint.rotation.to_array().map(number).into_iter().collect()),
        ];
        let lens = Lens::NAMES.into_iter().zip(self.lens.to_array().map(number));
        let shot = Value::Number(self.shot.to_string().into());
        head.into_iter()
            .chain(lens)
            .chain([("weight", number(self.weight)), ("shot", shot)])
            .collect()
    }
}
