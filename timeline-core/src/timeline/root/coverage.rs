//! What a timeline's output covers at any moment, worked out from its clips without evaluating.

use super::TimelineRoot;
use crate::graph::{NodeRef, PlayableGraph};
use crate::time::Time;
use crate::timeline::{Clip, Moment, Track};

type ClipShare<'a> = &'a dyn Fn(&Track, &Clip, Time) -> f32;

impl TimelineRoot {
    /// The sum of the raw weights under one port of its `node`, at most 1, without the timeline's own fades.
    /// Each clip counts by its `share`.
    pub(crate) fn coverage_at(
        &self,
        graph: &PlayableGraph,
        node: NodeRef,
        port: usize,
        moment: &Moment,
        share: ClipShare,
    ) -> f32 {
        let mut total = 0.0;
        for input in self.tracks_on_port(graph, node.playable(), port) {
            let mut sum = 0.0;
            for (place, node) in input.clips(moment.activation..moment.activation + Time::FLICK) {
                let active = input.track.clip_at(place, moment);
                let Some(child) = node.behaviour::<Self>() else {
                    sum += active.weight() * share(input.track, active.clip(), moment.time);
                    continue;
                };
                let inner = active.inner_moment();
                let lap = active.clip().is_looping().then_some(inner.lap);
                let fade =
                    child.timeline.fades().weight_at(inner.time, child.timeline.length(), lap);
                for port in input.ports_of(place) {
                    let covered = fade * child.coverage_at(graph, node, port, &inner, share);
                    sum += active.weight() * covered.min(1.0);
                }
            }
            total += input.weight * f32::min(sum, 1.0);
        }
        f32::min(total, 1.0)
    }
}
