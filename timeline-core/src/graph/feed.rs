//! Times that a timeline or an animator writes for the nodes below it, without visiting them.
//!
//! Each such node has a slot in one small table. A step writes the table, and the node's own clock
//! catches up only when the node is visited or let go. Reads go through the table meanwhile.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::node::Node;
use super::{NodeRef, Playable, PlayableGraph, Wrap};
use crate::time::Time;

/// A slot in a graph's table of times. The behaviour that added it writes it in every evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Feed(NonZeroU32);

impl Feed {
    #[inline]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy)]
pub(super) struct FedTime {
    /// Not wrapped.
    pub time: Time,
    pub previous: Time,
    pub delta: Time,
    /// The low bits of the id of the frame that wrote it.
    pub frame: u32,
}

impl FedTime {
    fn at(time: Time) -> Self {
        Self { time, previous: time, delta: Time::ZERO, frame: u32::MAX }
    }
}

#[derive(Default)]
pub(super) struct Feeds {
    slots: SmallVec<[FedTime; 3]>,
    free: Vec<Feed>,
    /// How far a straight run has taken the slots that the last full evaluation wrote, without
    /// writing them. The last of its evaluations ran for `delta`.
    ahead: Time,
    delta: Time,
    /// The low bits of the ids of that full evaluation, and of the last of all.
    written_in: u32,
    frame: u32,
}

impl Feeds {
    #[inline]
    pub(super) fn get(&self, feed: Feed) -> FedTime {
        self.run_ahead(self.slots[feed.index()])
    }

    #[inline]
    fn run_ahead(&self, slot: FedTime) -> FedTime {
        if slot.frame != self.written_in || self.frame == self.written_in {
            return slot;
        }
        let time = slot.time + self.ahead;
        FedTime { time, previous: time - self.delta, delta: self.delta, frame: self.frame }
    }

    /// Takes in an evaluation of a straight run.
    #[inline(always)]
    pub(super) fn run_on(&mut self, delta: Time, frame: u32) {
        (self.ahead, self.delta, self.frame) = (self.ahead + delta, delta, frame);
    }

    /// Brings the slots up to date for a full evaluation.
    #[inline(always)]
    pub(super) fn begin(&mut self, frame: u32) {
        if self.frame != self.written_in {
            self.end_run();
        }
        (self.written_in, self.frame) = (frame, frame);
    }

    #[inline(never)]
    fn end_run(&mut self) {
        for index in 0..self.slots.len() {
            self.slots[index] = self.run_ahead(self.slots[index]);
        }
        self.ahead = Time::ZERO;
    }
}

/// The times of a graph's feeds, for [`TimeReader`]s.
#[derive(Clone, Copy)]
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "it lives only for one loop")]
pub struct FedTimes<'a> {
    graph: &'a PlayableGraph,
    slots: &'a [FedTime],
}

#[doc(hidden)]
impl PlayableGraph {
    /// Adds a feed that no node follows yet.
    pub fn add_feed(&mut self) -> Feed {
        self.feeds.free.pop().unwrap_or_else(|| {
            self.feeds.slots.push(FedTime::at(Time::ZERO));
            Feed(NonZeroU32::MIN.saturating_add(self.feeds.slots.len() as u32 - 1))
        })
    }

    /// Gives back a feed that no node follows any more.
    pub fn remove_feed(&mut self, feed: Feed) {
        self.feeds.free.reserve(self.feeds.slots.len() - self.feeds.free.len());
        self.feeds.free.push(feed);
    }

    /// Has a node follow a feed, which starts from the time that the node has now.
    pub fn follow_feed(&mut self, playable: Playable, feed: Feed) {
        if let Some(node) = self.nodes.get_mut(playable.0) {
            node.feed = Some(feed);
            self.feeds.slots[feed.index()] = FedTime::at(node.clock.settled);
            self.invalidate(playable);
        }
    }

    /// Leaves a node with the last time that its feed gave.
    pub fn unfollow_feed(&mut self, playable: Playable) {
        if let Some(node) = self.nodes.get_mut(playable.0)
            && let Some(feed) = node.feed.take()
        {
            let fed = self.feeds.get(feed);
            (node.clock.time, node.clock.settled) = (fed.time, fed.time);
            (node.clock.previous, node.clock.delta) = (fed.previous, fed.delta);
            self.invalidate(playable);
        }
    }

    /// Gives the nodes that follow a feed their time in this evaluation, and how far it ran.
    #[inline(always)]
    pub fn write_feed(&mut self, feed: Feed, time: Time, delta: Time) {
        let slot = &mut self.feeds.slots.as_mut_slice()[feed.index()];
        *slot = FedTime { time, previous: slot.time, delta, frame: self.frame_id as u32 };
    }

    /// What [`TimeReader`]s read.
    #[inline(always)]
    pub fn fed_times(&self) -> FedTimes<'_> {
        FedTimes { graph: self, slots: &self.feeds.slots }
    }

    /// Brings the clock of a node that is about to be visited up to its feed.
    #[inline]
    pub(super) fn catch_up(&mut self, playable: Playable) {
        let (node, frame) = (&mut self.nodes[playable.0.index], self.frame_id as u32);
        let fed = node.feed.map(|feed| self.feeds.get(feed)).filter(|fed| fed.frame == frame);
        if let Some(FedTime { time, previous, .. }) = fed {
            node.clock.settled = previous;
            // A behaviour above may have set another time since the feed was written.
            if node.clock.pinned != frame {
                self.put_time(playable, time, false, frame, None);
            }
        }
    }

    /// The feed that stands for a node's clock: none if the node was visited or set in this frame.
    #[inline]
    pub(super) fn fed_time(&self, node: &Node) -> Option<FedTime> {
        let frame = self.frame_id as u32;
        let is_current = node.clock.pinned == frame || node.prepared == frame;
        node.feed.filter(|_| !is_current).map(|feed| self.feeds.get(feed))
    }
}

/// The quickest way to read one node's time again, until its output's [revision](super::OutputRef::revision) changes.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct TimeReader {
    node: Playable,
    feed: Option<Feed>,
    wrap: Wrap,
    duration: Time,
}

impl TimeReader {
    /// The node that it reads.
    pub fn node(&self) -> Playable {
        self.node
    }

    /// What [`NodeRef::time`] gives.
    #[inline(always)]
    pub fn read(&self, FedTimes { graph, slots }: FedTimes) -> Time {
        let Some(slot) = self.feed.and_then(|feed| slots.get(feed.index())) else {
            std::hint::cold_path();
            return self.read_node(graph);
        };
        let ahead =
            if slot.frame == graph.feeds.written_in { graph.feeds.ahead } else { Time::ZERO };
        self.wrap.apply(slot.time + ahead, self.duration)
    }

    #[inline(never)]
    fn read_node(&self, graph: &PlayableGraph) -> Time {
        graph.node(self.node).map_or(Time::ZERO, NodeRef::time)
    }
}

impl NodeRef<'_> {
    /// A way to read its time in later evaluations.
    #[doc(hidden)]
    pub fn time_reader(self) -> TimeReader {
        let (clock, feed) = (&self.node.clock, self.node.feed);
        TimeReader { node: self.playable, feed, wrap: clock.wrap(), duration: clock.duration }
    }
}
