//! A nested timeline that puts the actor in given places. One that only has root motion is a
//! [`Gait`](super::travel::Gait) instead, so that its velocities can be blended.

use std::ops::Range;

use timeline_core::timeline::Moment;
use timeline_core::{Clip, Time, Track};

use super::{Plan, Setting};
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
        spare: &mut Pose,
    ) -> Self {
        let (first_lap, time) = lap_and_time(clip, clip.local_time_at(span.start));
        let only_travel =
            Setting { only_travel: true, ..Setting::new(Transform::IDENTITY, &[], 1.0, 0.0) };
        let trimmed = plan.fold(
            0..plan.moves.len(),
            &plan.timeline.moment_at(time),
            Transform::IDENTITY,
            only_travel,
            spare,
        );
        Self {
            plan,
            place,
            end: span.end,
            first_lap,
            untrim: trimmed.localize(&Transform::IDENTITY),
        }
    }

    pub(super) fn apply(
        &self,
        track: &Track,
        moment: &Moment,
        beneath: Transform,
        setting: Setting,
        spare: &mut Pose,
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
        let (fades, looping) = (child.fades(), clip.is_looping());
        let fade_in = if lap == 0 { fades.fade_in().rising(inner.time()) } else { 1.0 };
        let fade_out =
            if looping { 1.0 } else { fades.fade_out().falling(child.length() - inner.time()) };
        let rise = clip.ease_in().rising(time - clip.start())
            * fade_in
            * f64::from(fades.value().min(1.0));
        let fall = if active.is_some() {
            clip.ease_out().falling(clip.end() - time) * fade_out
        } else {
            0.0
        };
        let setting = Setting {
            rise: setting.rise * rise as f32,
            fall: setting.fall * fall as f32,
            ..setting
        };
        let begun = self.plan.after_laps(
            lap - self.first_lap,
            beneath.compose(&self.untrim),
            setting,
            spare,
        );
        self.plan.fold(0..self.plan.moves.len(), &inner, begun, setting, spare)
    }
}

/// The lap of a clip's source that a local time is on, and the time within it.
pub(super) fn lap_and_time(clip: &Clip, local: Time) -> (i64, Time) {
    let length = clip.source_length().filter(|length| clip.is_looping() && *length > Time::ZERO);
    (length.map_or(0, |length| local.laps(length)), clip.source_time_of(local))
}
