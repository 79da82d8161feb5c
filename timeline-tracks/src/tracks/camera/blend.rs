//! Where the view is and how it is turned, part of the way from one camera to another.

use glam::{Quat, Vec2, Vec3};

use super::aim::facing;
use crate::scene::{ActorId, rotation};
use crate::tracks::past::arcs::{Arcs, Site};

/// A camera that would pass closer to its subject than this share of its path swerves round it.
const CLEARANCE: f32 = 0.025;

/// A camera's place, and what it is aimed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Viewpoint {
    pub position: Vec3,
    pub rotation: Quat,
    /// The degrees of `rotation` that are a turn about the line of sight which was asked for.
    pub roll: f32,
    pub subject: Option<Subject>,
}

/// What a camera looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Subject {
    /// In the world.
    pub point: Vec3,
    /// The actor that the point is on.
    pub actor: Option<ActorId>,
    /// Where it falls in the picture, in halves of the picture's height.
    pub screen: Vec2,
}

impl Viewpoint {
    /// Goes `amount` of the way to `other`. The view stays level if both are, and stays on a
    /// subject that they share, where they have it in a picture of this `spread`.
    pub(super) fn mix(
        &self,
        other: &Self,
        amount: f32,
        spread: f32,
        arcs: (&mut Arcs, Site),
    ) -> Self {
        if amount <= 0.0 {
            return *self;
        }
        let position = self.position + (other.position - self.position) * amount;
        let panned = pan_and_tilt(self.rotation, other.rotation, amount, Some(arcs));
        let roll = self.roll + (other.roll - self.roll) * amount;
        let Some((from, to)) = self.subject.zip(other.subject) else {
            return Self { position, rotation: panned, roll, subject: None };
        };
        let actor = from.actor.filter(|_| from.actor == to.actor);
        let sights = [from.point - self.position, to.point - other.position];
        // Two points count as one subject by degrees, so that nothing jumps as they part.
        let apart = from.point.distance(to.point) / sights[0].length().min(sights[1].length());
        let shared = if actor.is_some() { 1.0 } else { fading((apart - 0.2) / 0.4) };
        let point = from.point + (to.point - from.point) * amount;
        let position = position - swerve(sights, amount) * shared;
        let screen = from.screen + (to.screen - from.screen) * amount;
        let aimed = facing(point - position, screen * spread, roll, panned).unwrap_or(panned);
        let subject = Some(Subject { point, actor, screen });
        Self { position, rotation: pan_and_tilt(panned, aimed, shared, None), roll, subject }
    }
}

/// Blends the turns about Y apart from the tilts, as a tripod's head does. One arc between two
/// level views would roll.
fn pan_and_tilt(from: Quat, to: Quat, amount: f32, arcs: Option<(&mut Arcs, Site)>) -> Quat {
    if amount == 0.0 || amount == 1.0 {
        return if amount == 1.0 { to } else { from };
    }
    let pans = [from, to].map(|turn| rotation::from_yaw(rotation::yaw(turn)));
    let tilts = [(pans[0], from), (pans[1], to)]
        .map(|(pan, turn)| rotation::multiply(pan.conjugate(), turn));
    let winding = arcs.map(|(arcs, site)| arcs.winding(site, pans, amount)).unwrap_or_default();
    let pan = winding.slerp(pans[0], pans[1], amount);
    let split = rotation::multiply(pan, rotation::slerp(tilts[0], tilts[1], amount));
    // A view that is upside down has no heading, and takes the one arc instead.
    let lowest_top = rotation::rotate(from, Vec3::Y).y.min(rotation::rotate(to, Vec3::Y).y);
    rotation::slerp(rotation::slerp(from, to, amount), split, fading((-lowest_top - 0.1) / 0.6))
}

/// What to add to the blend of two lines of sight so that it never passes straight over, under or
/// through the subject, where the view would flip. It is zero for all but a near miss.
fn swerve(sights: [Vec3; 2], amount: f32) -> Vec3 {
    let [from, to] = sights.map(|sight| sight.with_y(0.0));
    let Some(along) = (to - from).try_normalize() else { return Vec3::ZERO };
    let across = rotation::cross(Vec3::Y, along);
    // The swerve fades to nothing before either end of the path.
    let reach = (-from.dot(along)).min(to.dot(along)).min(4.0 * CLEARANCE * from.distance(to));
    let (miss, clearance) = (from.dot(across), reach / 4.0);
    if miss.abs() >= clearance {
        return Vec3::ZERO;
    }
    // Cameras are often put exactly opposite each other, so the sides do not change at zero.
    let side = if miss > -0.75 * clearance { clearance } else { -clearance };
    across * (side - miss) * fading((from + (to - from) * amount).dot(along).abs() / reach)
}

/// Goes smoothly from 1 at 0 to 0 at 1.
fn fading(progress: f32) -> f32 {
    let progress = if progress < 1.0 { progress.max(0.0) } else { 1.0 };
    1.0 - progress * progress * (3.0 - 2.0 * progress)
}
