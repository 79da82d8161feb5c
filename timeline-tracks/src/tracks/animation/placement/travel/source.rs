//! How far one clip's source travels.

use std::ops::Range;
use std::sync::Arc;

use timeline_core::{Clip, Extrapolation, Time};

use super::Travel;
use crate::scene::Pose;
use crate::tracks::animation::BoundClip;
use crate::tracks::animation::placement::nested::lap_and_time;
use crate::tracks::animation::placement::{Move, Movement, Plan};
use timeline_pose::Planar;

pub(in crate::tracks::animation::placement) enum MotionSource {
    Clip(Arc<BoundClip>),
    /// A timeline that does nothing but travel, with the travel before each move and after the last.
    Nested(Box<Plan>, Vec<Planar>),
}

impl MotionSource {
    /// A nested timeline as a source of travel, or its plan back if that also puts the actor in given places.
    pub(in crate::tracks::animation::placement) fn of(
        plan: Plan,
        spare: &mut Pose,
    ) -> Result<Self, Plan> {
        let mut totals = vec![Planar::default()];
        for step in &plan.moves {
            let Some(travel) = plain_travel(step) else { return Err(plan) };
            let whole = travel.total_at(&plan.timeline, travel.end(), spare);
            totals.push(totals[totals.len() - 1].then(whole));
        }
        Ok(Self::Nested(Box::new(plan), totals))
    }

    /// The step that a clip takes over a span of its track. Where extrapolation starts the clip
    /// over, the laps add up.
    pub(super) fn step(&self, clip: &Clip, span: Range<Time>, spare: &mut Pose) -> Planar {
        let lap = |time: Time| {
            let (pre, post) = clip.extrapolation();
            let mode = if time < clip.start() { pre } else { post };
            if mode == Extrapolation::Loop {
                (time - clip.start()).laps(clip.duration())
            } else {
                0
            }
        };
        let (from, to) = (clip.local_time_at(span.start), clip.local_time_at(span.end));
        let laps = lap(span.end) - lap(span.start);
        if laps == 0 {
            return self.between(clip, from, to, spare);
        }
        let Range { start, end } = clip.source_span();
        let (first, last) = if clip.is_reversed() { (end, start) } else { (start, end) };
        let whole = self.between(clip, first, last, spare).repeated(laps - 1);
        self.between(clip, from, last, spare).then(whole).then(self.between(clip, first, to, spare))
    }

    /// How much it hides the travel of the tracks beneath: not at all in a nested timeline's gaps.
    pub(super) fn cover(&self, clip: &Clip, time: Time) -> f64 {
        let Self::Nested(plan, _) = self else { return 1.0 };
        let inner = clip.source_time_of(clip.local_time_at(time));
        let next = plan.moves.partition_point(|step| step.span.end <= inner);
        f64::from(plan.moves.get(next).is_some_and(|step| step.span.start <= inner))
    }

    /// The step between two local times.
    fn between(&self, clip: &Clip, from: Time, to: Time, spare: &mut Pose) -> Planar {
        match self {
            Self::Clip(bound) => bound.travel(from, to, clip.is_looping(), spare),
            Self::Nested(plan, totals) => {
                let [(first_lap, from), (last_lap, to)] = [from, to].map(|local| {
                    let (lap, time) = lap_and_time(clip, local);
                    let next = plan.moves.partition_point(|step| step.span.end <= time);
                    let travel = plan.moves.get(next).and_then(plain_travel);
                    let within = travel.map(|travel| travel.total_at(&plan.timeline, time, spare));
                    (lap, totals[next].then(within.unwrap_or_default()))
                });
                from.to(totals[totals.len() - 1].repeated(last_lap - first_lap).then(to))
            }
        }
    }
}

fn plain_travel(step: &Move) -> Option<&Travel> {
    match &step.kind {
        Movement::Travel(travel) if travel.placed.is_empty() && !travel.restores => Some(travel),
        _ => None,
    }
}
