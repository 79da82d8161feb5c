//! What a timeline does to the scene's objects, which must be known before any one track is converted.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::asset::{Asset, Data};
use super::scene::{Id, SceneDirector};
use super::script::Script;
use super::{Import, Result, clips};
use crate::document::Value;

/// Spans of time in seconds, in order and apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Spans(pub Vec<Range<f64>>);

impl Spans {
    pub(super) fn over(span: Range<f64>) -> Self {
        Self(Vec::from_iter(Some(span).filter(|span| !span.is_empty())))
    }

    pub(super) fn add(&mut self, spans: impl IntoIterator<Item = Range<f64>>) {
        self.0.extend(spans.into_iter().filter(|span| !span.is_empty()));
        self.0.sort_by(|a, b| a.start.total_cmp(&b.start));
        self.0.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end + 1e-6;
            earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
            touches
        });
    }

    /// The times that are in both.
    pub(super) fn within(&self, other: &Self) -> Self {
        let pairs = self
            .0
            .iter()
            .flat_map(|a| other.0.iter().map(|b| a.start.max(b.start)..a.end.min(b.end)));
        Self(pairs.filter(|span| span.end - span.start > 1e-6).collect())
    }
}

/// Of the tracks that are not muted.
#[derive(Default)]
pub(super) struct Survey {
    /// When activation tracks have each object on.
    pub active: HashMap<Id, Spans>,
    /// When a Cinemachine shot has the whole view.
    pub shots: Spans,
}

impl Import {
    /// It also tells the actors which objects are animated.
    pub(super) fn survey(
        &mut self,
        asset: &Asset,
        timeline: &Value,
        director: SceneDirector,
    ) -> Result<Survey> {
        let (mut survey, mut seen) = (Survey::default(), HashSet::new());
        let mut pending: Vec<_> =
            timeline.list("m_Tracks").iter().map(|it| (it.clone(), None)).collect();
        while let Some((reference, outer)) = pending.pop() {
            let track = asset
                .follow(&reference)?
                .filter(|it| !it.is_on("m_Muted") && seen.insert(reference.id()));
            let Some(track) = track else { continue };
            let (script, stored) = (Script::of_track(asset, &track)?, track.list("m_Clips"));
            let bound = director.bound_to(&self.scene, reference.id()).or(outer);
            let inner = bound.filter(|_| script == Script::AnimationTrack);
            pending.extend(track.list("m_Children").iter().map(|it| (it.clone(), inner)));
            match (script, bound) {
                (Script::ActivationTrack, Some(object)) => {
                    survey
                        .active
                        .entry(object)
                        .or_default()
                        .add(stored.iter().filter_map(clips::span));
                }
                (Script::CinemachineTrack, _) => {
                    survey.shots.add(stored.iter().filter_map(clips::span_at_full_weight))
                }
                (Script::AnimationTrack, Some(object)) => {
                    let mut has_takes = false;
                    for clip in stored {
                        let source = asset.follow(clip.field("m_Asset"))?.unwrap_or_default();
                        has_takes |= self.project.is_imported(source.field("m_Clip"));
                    }
                    if !stored.is_empty() || track.reference(&clips::RECORDED).is_some() {
                        *self.actors.animated.entry(object).or_default() |= has_takes;
                    }
                }
                _ => {}
            }
        }
        Ok(survey)
    }
}
