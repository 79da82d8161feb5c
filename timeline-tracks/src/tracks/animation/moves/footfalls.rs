//! When a move comes by the markers of its gait.

use timeline_core::{Clip, Time};

use super::{MoveClip, progress};
use crate::document::Problem;
use crate::kind::ActorAsset;
use crate::tracks::animation::AnimationMarker;
use crate::tracks::animation::spec::Budget;

/// The times at which a clip's gait passes a marker, on a path that is `distance` metres long.
pub(super) fn passes(
    (clip, distance): (&Clip, f64),
    actor: &ActorAsset,
    marker: &AnimationMarker,
    budget: &mut Budget,
) -> Result<Vec<Time>, Problem> {
    let Some(MoveClip(directions)) = clip.asset_as() else { return Ok(Vec::new()) };
    let Some(gait) = directions.gait.as_ref().map(|gait| gait.on(actor.rig())) else {
        return Ok(Vec::new());
    };
    let Some(((first, stride), direction)) = gait.distance_at(marker.time).zip(gait.direction)
    else {
        let laps = (clip.duration() - Time::FLICK - marker.time).laps(gait.period.max(Time::FLICK));
        let laps = budget.spend(0..=if gait.period > Time::ZERO { laps } else { 0 }, 1)?;
        return Ok(laps.map(|lap| clip.start() + marker.time + gait.period * lap).collect());
    };
    let scale = f64::from((direction * actor.placement().scale).length()).max(1e-9);
    let (start, stride) = (directions.lead.before(distance) - first * scale, stride * scale);
    // The path's end belongs to the move that walks on from it.
    let [begun, ended] =
        [start, start + distance].map(|it| (it / stride).ceil().clamp(-1e15, 1e15) as i64);
    let (duration, eases) = (clip.duration().as_secs_f64(), directions.eases_of(clip));
    let time_of = |lap: i64| {
        let share = (lap as f64 * stride - start) / distance;
        let (mut early, mut late) = (0.0, duration);
        while late - early > 1e-6 * duration.max(1.0) {
            let middle = f64::midpoint(early, late);
            if progress(middle, duration, eases) < share {
                early = middle;
            } else {
                late = middle;
            }
        }
        clip.start() + Time::from_secs_f64(early)
    };
    Ok(budget.spend(begun..=ended - 1, 1)?.map(time_of).collect())
}
