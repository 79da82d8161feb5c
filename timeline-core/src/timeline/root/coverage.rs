//! What a timeline's output covers at any moment, worked out from its clips without evaluating.

use super::TimelineRoot;
use crate::graph::{NodeRef, Playable, PlayableGraph};
use crate::timeline::Moment;

impl TimelineRoot {
    /// Each track that feeds a port: its place among the lanes, the place of its mixer for that port
    /// among its own, that mixer, and the mixer's weight in its stack.
    pub(in crate::timeline) fn lanes_at<'a>(
        &'a self,
        graph: &'a PlayableGraph,
        root: Playable,
        port: usize,
    ) -> impl Iterator<Item = (usize, usize, NodeRef<'a>, f32)> {
        let lanes = self.timeline.shared.lanes_by_port.get(port).into_iter().flatten();
        lanes.filter_map(move |&(lane, route)| {
            let mixer = graph.node(*self.lanes.get(lane)?.mixers.get(route)?).ok()?;
            let (reader, input) = mixer.reader(0)?;
            let weight = if reader == root { 1.0 } else { graph.input_weight(reader, input) };
            Some((lane, route, mixer, weight))
        })
    }

    /// The sum of the raw weights under one port, at most 1, without the timeline's own fades.
    pub(crate) fn coverage_at(
        &self,
        graph: &PlayableGraph,
        root: Playable,
        port: usize,
        moment: &Moment,
    ) -> f32 {
        let of_lane = |(lane, route, _, weight): (usize, usize, NodeRef, f32)| {
            let (plan, nodes) = (&self.timeline.shared.lanes[lane], &self.lanes[lane]);
            let mut sum = 0.0;
            for active in self.timeline.tracks()[plan.track].clips_at(moment) {
                let Some(clip) = nodes.clips[active.port()] else { continue };
                let Some(child) = graph.node(clip).ok().and_then(NodeRef::behaviour::<Self>) else {
                    sum += active.weight();
                    continue;
                };
                let inner = active.inner_moment();
                let lap = active.clip().is_looping().then_some(inner.lap);
                let fading = child.timeline.fades().at(inner.time, child.timeline.length(), lap);
                for port in plan.ports_of(active.port(), route) {
                    let covered = fading.weight() * child.coverage_at(graph, clip, port, &inner);
                    sum += active.weight() * covered.min(1.0);
                }
            }
            weight * f32::min(sum, 1.0)
        };
        self.lanes_at(graph, root, port).map(of_lane).sum::<f32>().min(1.0)
    }
}
