//! The tracks and clips under one port of a root, for walks that evaluate nothing.

use std::ops::Range;

use super::{Lane, TimelineRoot};
use crate::graph::{NodeRef, Playable, PlayableGraph};
use crate::time::Time;
use crate::timeline::{LanePlan, Track};

/// A track, with its mixer for one of the root's ports.
pub(in crate::timeline) struct TrackInput<'a> {
    pub track: &'a Track,
    pub lane: &'a Lane,
    pub mixer: NodeRef<'a>,
    /// The mixer's weight in the port's layer stack.
    pub weight: f32,
    graph: &'a PlayableGraph,
    plan: &'a LanePlan,
    /// The mixer's place among the track's.
    mixer_place: usize,
}

impl TimelineRoot {
    /// The tracks that feed one port of `root`, which is its node, from the lowest to the highest.
    pub(in crate::timeline) fn tracks_on_port<'a>(
        &'a self,
        graph: &'a PlayableGraph,
        root: Playable,
        port: usize,
    ) -> impl Iterator<Item = TrackInput<'a>> {
        let shared = &self.timeline.shared;
        let lanes = shared.lanes_by_port.get(port).into_iter().flatten();
        lanes.filter_map(move |&(lane, mixer_place)| {
            let (plan, lane) = (&shared.lanes[lane], self.lanes.get(lane)?);
            let mixer = graph.node(*lane.mixers.get(mixer_place)?).ok()?;
            let (reader, input) = mixer.reader(0)?;
            let weight = if reader == root { 1.0 } else { graph.input_weight(reader, input) };
            let track = &shared.tracks[lane.track];
            Some(TrackInput { track, lane, mixer, weight, graph, plan, mixer_place })
        })
    }
}

impl<'a> TrackInput<'a> {
    /// The place and the node of each clip that is active at some time in `span`.
    pub fn clips(&self, span: Range<Time>) -> impl Iterator<Item = (usize, NodeRef<'a>)> {
        let clips = self.track.clips().overlapping(span);
        clips.filter_map(|(place, _)| Some((place, self.graph.node(self.lane.clips[place]?).ok()?)))
    }

    /// The output ports of a clip's node that lead to the mixer.
    pub fn ports_of(&self, clip: usize) -> impl Iterator<Item = usize> {
        let mixers = self.plan.mixers_of(clip);
        (0..mixers.len()).filter(move |&port| mixers[port] == self.mixer_place)
    }
}
