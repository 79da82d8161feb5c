//! One `move` clip: where its actor is on the path, and which way it is turned.

use std::cell::RefCell;
use std::f64::consts::{PI, TAU};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec3, Quat, Vec3};
use timeline_core::{Clip, Ease, Time};

use super::{FoldContext, Plan};
use crate::scene::humanoid::Stance;
use crate::scene::{Pose, Rig, Transform, rotation};
use crate::tracks::animation::moves::{Facing, MoveClip, Path, progress};

/// On a path shorter than this many metres the actor does not turn to follow it.
const SHUFFLE: f64 = 0.25;

pub(super) struct Walk {
    clip: MoveClip,
    start: Time,
    duration: Time,
    /// In seconds.
    eases: [f64; 2],
    /// In the actor's frame: the way that it faces, and the way that its gait goes.
    front: Vec3,
    stride: Vec3,
    faced: Option<Faced>,
}

/// Another actor that is faced.
pub(super) struct Faced {
    /// A place among the reference actors.
    pub reference: usize,
    /// How this timeline moves it, with a pose of its rig.
    pub plan: Option<Box<(Plan, Mutex<RefCell<Pose>>)>>,
}

impl Walk {
    pub(super) fn new(clip: &Clip, asset: &MoveClip, rig: &Arc<Rig>, faced: Option<Faced>) -> Self {
        let directions = &asset.0;
        let front = match directions.is_aimed {
            true => Vec3::NEG_Z,
            false => rotation::rotate(Stance::of(rig).facing(), Vec3::Z),
        };
        let gait = directions.gait.as_ref().map(|gait| gait.on(rig));
        Self {
            clip: asset.clone(),
            start: clip.start(),
            duration: clip.duration(),
            eases: directions.eases_of(clip),
            front,
            stride: gait.and_then(|gait| gait.direction).unwrap_or(front),
            faced,
        }
    }

    pub(super) fn apply(&self, time: Time, beneath: Transform, context: FoldContext) -> Transform {
        let (directions, frame, end) = (&self.clip.0, &context.frame, self.start + self.duration);
        // A clip that goes on beyond a leap is left to the next leg, so that it is not applied twice.
        if context.landing.is_some_and(|to| self.start < to && to < end) {
            return beneath;
        }
        let place =
            |position: Option<[f32; 3]>| position.map(|it| frame.transform_point(it.into()));
        let turn =
            |turn: crate::document::Rotation| rotation::multiply(frame.rotation, turn.quat());
        let given = Transform::new(
            place(directions.from.position).unwrap_or(beneath.position),
            directions.from.rotation.map_or(beneath.rotation, turn),
            beneath.scale,
        );
        let from = beneath.mix(&given, context.rise);
        let to = place(directions.to.position).unwrap_or(from.position);
        let last_turn = directions.to.rotation.map(turn);
        let path = Path::new(directions.via.len() + 2, |index| {
            let via = |index: usize| {
                directions.via.get(index).map_or(to, |it| frame.transform_point(*it))
            };
            index.checked_sub(1).map_or(from.position, via).as_dvec3()
        });

        let (elapsed, duration) =
            ((time.min(end) - self.start).as_secs_f64(), self.duration.as_secs_f64());
        let share = progress(elapsed, duration, self.eases);
        let (position, direction) = path.at(share * path.length());
        if let Some(covered) = context.covered.filter(|_| time <= end) {
            let before = directions.lead.before(path.length());
            let scale = f64::from((self.stride * beneath.scale).length()).max(1e-9);
            covered.note(self.clip.id(), (before + share * path.length()) / scale);
        }
        let heading = |time: Time, (position, direction): (DVec3, DVec3)| {
            let (way, own) = match self.target(time, context) {
                Some(target) => (target.as_dvec3() - position, self.front),
                None => (direction, self.stride),
            };
            Some(yaw_of(way)? - yaw_of((own * beneath.signs()).as_dvec3())?)
        };
        let is_turning = match directions.facing {
            Facing::Keep => false,
            Facing::Path => path.length() >= SHUFFLE,
            Facing::Point { .. } | Facing::Actor { .. } => true,
        };
        let headings = || {
            let first = heading(self.start, path.at(0.0))?;
            let last = last_turn.and_then(|_| heading(end, path.at(path.length())));
            let now = heading(time.min(end), (position, direction));
            Some([first, now.unwrap_or(first), last.unwrap_or(first)])
        };
        let rotation = match (is_turning.then(headings).flatten(), last_turn) {
            (_, Some(last)) if time >= end => last,
            (Some(headings), _) => turned(from.rotation, last_turn, headings, [elapsed, duration]),
            // A turn on the spot has no speed to ease, so it is smoothed.
            (None, Some(last)) if path.length() < SHUFFLE => {
                rotation::slerp(from.rotation, last, Ease::Smooth.apply(elapsed / duration) as f32)
            }
            (None, Some(last)) => rotation::slerp(from.rotation, last, share as f32),
            (None, None) => from.rotation,
        };
        Transform::new(if time >= end { to } else { position.as_vec3() }, rotation, beneath.scale)
    }

    /// The point that is faced at a time, unless that is the path.
    fn target(&self, time: Time, context: FoldContext) -> Option<Vec3> {
        match (&self.clip.0.facing, &self.faced) {
            (Facing::Point { position, is_mark: true }, _) => {
                Some(context.frame.transform_point(*position))
            }
            (Facing::Point { position, .. }, _) => Some(*position),
            (Facing::Actor { offset, .. }, Some(Faced { reference, plan })) => {
                let first = *context.references.get(*reference)?;
                let now = plan.as_deref().map_or(first, |(plan, spare)| {
                    let spare = &spare.lock().unwrap_or_else(PoisonError::into_inner);
                    plan.place_beside(time, first, FoldContext { spare, ..context })
                });
                Some(now.transform_point(*offset))
            }
            _ => None,
        }
    }
}

/// The rotation part of the way through a move. The actor turns from its own heading onto the one
/// that it follows, and at the end from that onto the `last` rotation. `headings` are those that it
/// follows at the start, now and at the end.
fn turned(
    first: Quat,
    last: Option<Quat>,
    headings: [f64; 3],
    [elapsed, duration]: [f64; 2],
) -> Quat {
    // The heading and the tilt to be left behind or arrived at, and how much of them shows.
    let apart = |rotation: Quat, heading: f64, time: f64| {
        let yaw = rotation::yaw(rotation);
        // Marks often face exactly opposite ways, so the way round does not change at half a turn.
        let angle = yaw - heading - TAU * ((yaw - heading + 0.01) / TAU).round();
        let length = (0.3 + 0.4 * angle.abs() / PI).min(duration / 2.0);
        let tilt = rotation::multiply(rotation::from_yaw(-yaw), rotation);
        (angle, tilt, 1.0 - Ease::Smooth.apply(time / length))
    };
    let (angle, tilt, share) = apart(first, headings[0], elapsed);
    let (last_angle, last_tilt, last_share) =
        last.map_or((0.0, tilt, 0.0), |it| apart(it, headings[2], duration - elapsed));
    let yaw = headings[1] + angle * share + last_angle * last_share;
    rotation::multiply(rotation::from_yaw(yaw), rotation::slerp(tilt, last_tilt, last_share as f32))
}

/// The turn about Y that takes +Z to a direction, unless that is straight up or down.
fn yaw_of(direction: DVec3) -> Option<f64> {
    (direction.with_y(0.0).length() > 1e-6).then(|| libm::atan2(direction.x, direction.z))
}
