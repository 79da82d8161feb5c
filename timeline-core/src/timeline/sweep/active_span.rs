//! What a sweep says of each node that it reaches.

use std::ops::Range;

use super::TimeMap;
use crate::graph::{NodeRef, PlayableGraph};
use crate::time::Time;
use crate::timeline::Clips;

/// A node over a stretch of the clock in which its time moves at one speed.
#[derive(Clone, Debug)]
pub struct ActiveSpan<'a> {
    pub(super) graph: &'a PlayableGraph,
    pub(super) node: NodeRef<'a>,
    pub(super) time_map: TimeMap,
    pub(super) clock: Range<Time>,
    pub(super) edges: Range<Time>,
    pub(super) weight: f32,
    pub(super) route: u64,
    pub(super) seeks: Option<u32>,
    pub(super) above: Option<&'a Above<'a>>,
}

/// A node on the way from an output down to an [`ActiveSpan`].
#[derive(Clone, Copy, Debug)]
pub struct Above<'a> {
    pub(super) node: NodeRef<'a>,
    pub(super) time_map: TimeMap,
    pub(super) clip: Option<(&'a Clips, usize)>,
    pub(super) next: Option<&'a Above<'a>>,
}

impl<'a> ActiveSpan<'a> {
    pub(super) fn top(
        graph: &'a PlayableGraph,
        node: NodeRef<'a>,
        time_map: TimeMap,
        clock: Range<Time>,
    ) -> Self {
        Self {
            graph,
            node,
            time_map,
            clock,
            edges: Time::MIN..Time::MAX,
            weight: 1.0,
            route: 0,
            seeks: None,
            above: None,
        }
    }

    /// The part that lies in `whole`, if there is any.
    pub(super) fn during(&self, whole: &Range<Time>) -> Option<Self> {
        let clock = overlap(&self.clock, whole);
        (!clock.is_empty()).then(|| Self { clock, ..self.clone() })
    }

    /// The same, where the ends of `whole` are cuts that the author made.
    pub(super) fn between(&self, whole: &Range<Time>) -> Option<Self> {
        Some(Self { edges: overlap(&self.edges, whole), ..self.during(whole)? })
    }

    /// The route that goes on from here through a port or a clip.
    pub(super) fn route_through(&self, place: usize) -> u64 {
        let mixed = (self.route ^ (place as u64 + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 29)
    }

    /// The graph that the node is in.
    pub fn graph(&self) -> &'a PlayableGraph {
        self.graph
    }

    /// The node: one with no inputs, or the root of a timeline.
    pub fn node(&self) -> NodeRef<'a> {
        self.node
    }

    /// The node's local time. A leaf's is not wrapped or clamped.
    pub fn line(&self) -> TimeMap {
        self.time_map
    }

    /// When it played along that time map. This is never empty, and lies inside the step.
    pub fn clock(&self) -> Range<Time> {
        self.clock.clone()
    }

    /// When the clips and timelines around it would begin and end, had play kept to this time map.
    ///
    /// Where [`clock`](Self::clock) stops short of an edge, the cause is the step's end, a change of
    /// speed, or the host.
    pub fn edges(&self) -> Range<Time> {
        self.edges.clone()
    }

    /// The product of the weights above it that no timeline sets, as they stand after the step.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// A hash of the way down to it, which stays the same from step to step.
    pub fn route(&self) -> u64 {
        self.route
    }

    /// How often the host has moved the playhead, if a director plays it. While this stays the same,
    /// a leap in time is a jump, a choice or a loop's seam.
    pub fn seeks(&self) -> Option<u32> {
        self.seeks
    }

    /// The nodes above it, nearest first.
    pub fn above(&self) -> impl Iterator<Item = &'a Above<'a>> + use<'a> {
        std::iter::successors(self.above, |above| above.next)
    }
}

impl<'a> Above<'a> {
    /// The node.
    pub fn node(&self) -> NodeRef<'a> {
        self.node
    }

    /// Its time. For a track's mixer, that is the timeline's.
    pub fn line(&self) -> TimeMap {
        self.time_map
    }

    /// For a track's mixer: its clips, and the place of the one that the way leads through.
    pub fn clip(&self) -> Option<(&'a Clips, usize)> {
        self.clip
    }
}

fn overlap(a: &Range<Time>, b: &Range<Time>) -> Range<Time> {
    a.start.max(b.start)..a.end.min(b.end)
}
