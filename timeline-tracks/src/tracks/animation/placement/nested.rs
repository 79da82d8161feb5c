//! A nested timeline that puts the actor in given places. One that only has root motion is a
//! [`MotionSource`](super::travel::MotionSource) instead, so that its velocities can be blended.

use std::cell::RefCell;
use std::ops::Range;

use timeline_core::timeline::Moment;
use timeline_core::{Clip, Time, Track};

use super::{FoldContext, Plan};
use crate::scene::{Pose, Transform};

pub(super) struct Nested {
    pub(super) plan: Plan,
    place: usize,
    end: Time,
    first_lap: i64,
    /// Undoes the travel that comes before the clip's first instant, so that a trim adds no distance.
    untrim: Transform,
}

impl Nested {
    pub(super) fn new(
        clip: &Clip,
        place: usize,
        span: Range<Time>,
        plan: Plan,
        spare: &RefCell<Pose>,
    ) -> Self {
        let (first_lap, time) = lap_and_time(clip, clip.local_time_at(span.start));
        let untrim = undo_travel(&plan, time, spare);
        Self { plan, place, end: span.end, first_lap, untrim }
    }

    pub(super) fn apply(
        &self,
        track: &Track,
        moment: &Moment,
        beneath: Transform,
        context: FoldContext,
    ) -> Transform {
        let (clip, child) = (&track.clips()[self.place], &self.plan.timeline);
        let time = moment.time().min(self.end);
        let active = track.clips_at(moment).find(|active| active.port() == self.place);
        let (lap, inner) = match &active {
            Some(active) if time < self.end || !clip.is_looping() => {
                (lap_and_time(clip, active.local_time()).0, active.inner_moment())
            }
            _ => {
                let (lap, time) = lap_and_time(clip, clip.local_time_at(time));
                (lap, child.moment_at(time))
            }
        };
        let fading =
            child.fades().at(inner.time(), child.length(), clip.is_looping().then_some(lap));
        let rise = clip.ease_in().rising(time - clip.start()) as f32
            * fading.fade_in()
            * fading.value().min(1.0);
        let fall = active
            .as_ref()
            .map_or(0.0, |_| clip.ease_out().falling(clip.end() - time) as f32 * fading.fade_out());
        let context = FoldContext {
            rise: context.rise * rise,
            fall: context.fall * fall,
            route: None,
            ..context
        };
        let inner_at = |time: Time| lap_and_time(clip, clip.local_time_at(time));
        let landing =
            context.landing.filter(|to| clip.active_span().contains(to)).map(|to| inner_at(to).1);
        let mut within = FoldContext { since: Time::ZERO, landing, ..context };
        let (first_lap, entry) = inner_at(context.since);
        let begun = if context.since <= clip.active_span().start.max(Time::ZERO) {
            let untrimmed = beneath.compose(&self.untrim);
            self.plan.after_laps(lap - self.first_lap, untrimmed, context)
        } else if (lap, inner.time()) < (first_lap, entry) {
            // Played backward, it retraces what it would have done on the way to where it was entered.
            let untrim = undo_travel(&self.plan, entry, context.spare);
            self.plan.after_laps(lap - first_lap, beneath.compose(&untrim), context)
        } else if lap == first_lap {
            within.since = entry;
            beneath
        } else {
            let rest_of_lap = FoldContext { since: entry, landing: None, ..context };
            let lapped = self.plan.after_leg(child.length(), beneath, rest_of_lap);
            self.plan.after_laps(lap - first_lap - 1, lapped, context)
        };
        self.plan.fold(0..self.plan.moves.len(), &inner, begun, within)
    }
}

/// The step that undoes a plan's travel up to a time.
fn undo_travel(plan: &Plan, time: Time, spare: &RefCell<Pose>) -> Transform {
    let only_travel = FoldContext { only_travel: true, fall: 0.0, ..FoldContext::new(spare) };
    let moment = plan.timeline.moment_at(time);
    plan.fold(0..plan.moves.len(), &moment, Transform::IDENTITY, only_travel)
        .localize(&Transform::IDENTITY)
}

/// The lap of a clip's source that a local time is on, and the time within it.
pub(super) fn lap_and_time(clip: &Clip, local: Time) -> (i64, Time) {
    let length = clip.source_length().filter(|length| clip.is_looping() && *length > Time::ZERO);
    (length.map_or(0, |length| local.laps(length)), clip.source_time_of(local))
}
