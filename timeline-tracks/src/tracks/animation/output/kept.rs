//! The values that an animation track with `on_finish: keep` leaves.

use std::sync::Arc;

use timeline_core::timeline::Moment;
use timeline_core::{OutputKind, Time, Timeline, Track};

use super::OUTPUT;
use crate::kind::OnFinish;
use crate::tracks::animation::track::{Settings, animation_of, last_source_time};
use crate::tracks::animation::{AnimationClip, AnimationTrack};
use crate::tracks::past::kept::KeptValue;

/// A track as it stood when its timeline ended.
#[derive(Clone)]
pub(crate) struct KeptTrack {
    pub(super) settings: Arc<Settings>,
    weight: f32,
    /// How much of its channels it hid when its clip began to fade out.
    cover: f32,
    /// With their source times and weights.
    pub(super) clips: Vec<(AnimationClip, Time, f32)>,
}

impl KeptTrack {
    fn strength(&self) -> f32 {
        self.weight * self.clips.iter().map(|(_, _, weight)| weight).sum::<f32>().min(1.0)
    }

    /// The weight to lay it with. While the same track still plays above it, faded to `fall`, the
    /// two together stay as strong as the track was.
    pub(super) fn weight_under(&self, fall: Option<f32>) -> f32 {
        let fall = fall.unwrap_or(0.0);
        let hidden = if self.settings.layer.is_additive() { 0.0 } else { self.cover * fall };
        if fall >= 1.0 { 0.0 } else { self.weight * (1.0 - fall) / (1.0 - hidden) }
    }
}

impl KeptValue for KeptTrack {
    const OUTPUT: OutputKind = OUTPUT;

    fn of(track: &Track, moment: &Moment, keeps_all: bool, _: Option<&Self>) -> Option<Self> {
        let settings = track.asset_as::<AnimationTrack>()?.settings();
        (keeps_all || settings.on_finish == OnFinish::Keep).then_some(())?;
        let clips =
            track.clips_at(moment).filter(|active| active.weight() > 0.0).filter_map(|active| {
                let has_ended = moment.time() >= active.clip().active_span().end;
                let time =
                    if has_ended { last_source_time(active.clip()) } else { active.source_time() };
                Some((animation_of(active.clip())?.clone(), time, active.weight()))
            });
        let weight = settings.weight_at(moment.time());
        Some(Self { settings: settings.clone(), weight, cover: 0.0, clips: clips.collect() })
    }

    fn leave(&mut self, timeline: &Timeline) {
        self.weight *= timeline.fades().value().min(1.0);
    }

    fn fade_from<'a>(&mut self, before: impl Iterator<Item = &'a Self>) {
        let same = before.filter(|it| Arc::ptr_eq(&it.settings, &self.settings)).last();
        self.cover = same.map_or(0.0, Self::strength);
    }
}
