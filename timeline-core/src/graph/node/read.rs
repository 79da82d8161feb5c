//! Reading a node and its inputs.

use std::any::Any;
use std::fmt;

use super::{Clock, ClockSave, InputPort, Node, PlayState, Traversal, Wrap};
use crate::graph::{Blend, GraphError, Playable, PlayableBehaviour, PlayableGraph};
use crate::time::{Speed, Time};

/// A view of one node, from [`PlayableGraph::node`].
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    pub(in crate::graph) graph: &'a PlayableGraph,
    pub(in crate::graph) node: &'a Node,
    pub(in crate::graph) playable: Playable,
}

/// A connected input port.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    port: usize,
    weight: f32,
    node: NodeRef<'a>,
    source_port: usize,
}

impl<'a> Input<'a> {
    /// The input's number.
    #[inline]
    pub fn port(&self) -> usize {
        self.port
    }

    /// The weight as it was set, not normalised.
    #[inline]
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// The node that is connected.
    #[inline]
    pub fn node(&self) -> NodeRef<'a> {
        self.node
    }

    /// The output port of that node which the connection leaves from.
    #[inline]
    pub fn source_port(&self) -> usize {
        self.source_port
    }
}

impl PlayableGraph {
    /// Reads a node through a link, which is never stale.
    #[inline]
    pub(in crate::graph) fn linked(&self, playable: Playable) -> NodeRef<'_> {
        NodeRef { graph: self, node: &self.nodes[playable.0.index], playable }
    }

    #[inline]
    fn connected(&self, ports: &[InputPort], port: usize) -> Option<Input<'_>> {
        let InputPort { source, weight } = ports[port];
        let source = source?;
        let (node, source_port) = (self.linked(source.node), source.port as usize);
        Some(Input { port, weight, node, source_port })
    }
}

impl<'a> NodeRef<'a> {
    /// The node's handle.
    #[inline]
    pub fn playable(self) -> Playable {
        self.playable
    }

    /// The node's behaviour, if it has this type and is not the one now running.
    #[inline]
    pub fn behaviour<T: PlayableBehaviour>(self) -> Option<&'a T> {
        (self.node.behaviour.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The full name of the behaviour's type; empty while that behaviour runs.
    pub fn type_name(self) -> &'static str {
        self.node.behaviour.as_deref().map_or("", PlayableBehaviour::type_name)
    }

    /// The name that the node was given for diagrams.
    pub fn label(self) -> Option<&'a str> {
        self.node.label.as_deref()
    }

    /// How outputs combine the node's inputs.
    #[inline]
    pub fn blend(self) -> Blend {
        self.node.blend
    }

    /// The node's time, held or looped within its duration as its wrap mode says. For a clip, the source time.
    #[inline]
    pub fn time(self) -> Time {
        self.node.clock.wrapped(self.unwrapped_time())
    }

    /// The node's time with every lap counted. For a clip, the local time.
    #[inline]
    pub fn unwrapped_time(self) -> Time {
        self.graph.fed_time(self.node).map_or(self.node.clock.time, |fed| fed.time)
    }

    /// What [`time`](Self::time) was after the visit before the last.
    pub fn previous_time(self) -> Time {
        self.node.clock.wrapped(self.previous_unwrapped_time())
    }

    /// What [`unwrapped_time`](Self::unwrapped_time) was after the visit before the last.
    #[inline]
    pub fn previous_unwrapped_time(self) -> Time {
        self.graph.fed_time(self.node).map_or(self.node.clock.previous, |fed| fed.previous)
    }

    /// Whether the last evaluation prepared the node.
    #[inline]
    pub fn was_prepared(self) -> bool {
        let (node, frame) = (self.node, self.graph.frame_id as u32);
        let is_fed = |feed| self.graph.feeds.get(feed).frame == frame && !node.paused;
        node.prepared == frame || node.feed.is_some_and(is_fed)
    }

    /// How far the node's clock ran in the last evaluation, whatever its time was set to.
    #[inline]
    pub fn local_delta(self) -> Time {
        let delta = self.graph.fed_time(self.node).map_or(self.node.clock.delta, |fed| fed.delta);
        if self.was_prepared() { delta } else { Time::ZERO }
    }

    /// Whether the last evaluation found that the node's own time had been set.
    #[inline]
    pub fn was_sought(self) -> bool {
        self.node.prepared == self.graph.frame_id as u32 && self.node.clock.flags.sought
    }

    /// The node's own speed, relative to the node above.
    #[inline]
    pub fn speed(self) -> Speed {
        self.node.clock.speed
    }

    /// How long ago, on the clock of the node above, the node's time came to this earlier one, if it
    /// has run forward at its present speed since.
    #[doc(hidden)]
    pub fn time_since(self, time: Time) -> Time {
        let Clock { speed, remainder, .. } = self.node.clock;
        let run = i128::from((self.unwrapped_time() - time).flicks());
        let parts = run * i128::from(speed.denominator()) + i128::from(remainder);
        Time::from_wide(parts.checked_div(speed.numerator().into()).unwrap_or(0))
    }

    /// The node's time and speed, for [`restore_clock`](super::NodeMut::restore_clock).
    pub fn save_clock(self) -> ClockSave {
        let clock = &self.node.clock;
        ClockSave { time: self.unwrapped_time(), speed: clock.speed, remainder: clock.remainder }
    }

    /// Where the node's time ends, if it does.
    #[inline]
    pub fn duration(self) -> Option<Time> {
        Some(self.node.clock.duration).filter(|duration| *duration != Time::MAX)
    }

    /// What the node's time does at its duration.
    #[inline]
    pub fn wrap(self) -> Wrap {
        self.node.clock.wrap
    }

    /// Whether the node is at or past its duration without looping, or was marked done.
    pub fn is_done(self) -> bool {
        let clock = &self.node.clock;
        self.graph.fed_time(self.node).map_or(clock.done, |fed| clock.is_end(fed.time))
    }

    /// The node's own play state, whatever those above it are doing.
    #[inline]
    pub fn play_state(self) -> PlayState {
        self.node.state()
    }

    /// How much of its delay is left.
    pub fn delay(self) -> Time {
        self.node.clock.delay.as_ref().map_or(Time::ZERO, |delay| delay.left)
    }

    /// How long before its delay ends the node gets `prepare_data`.
    pub fn lead_time(self) -> Time {
        self.node.clock.delay.as_ref().map_or(Time::ZERO, |delay| delay.lead_time)
    }

    /// Whether setting the node's time sets that of every node below it.
    #[inline]
    pub fn propagates_set_time(self) -> bool {
        self.node.propagates_time
    }

    /// Which inputs a visit goes on to.
    #[inline]
    pub fn traversal(self) -> Traversal {
        self.node.traversal
    }

    /// How many input ports there are, connected or not.
    #[inline]
    pub fn input_count(self) -> usize {
        self.node.inputs.len()
    }

    /// How many output ports there are, connected or not.
    pub fn output_count(self) -> usize {
        self.node.outputs.len()
    }

    /// The weight of an input port, connected or not.
    ///
    /// # Errors
    /// There is no such port.
    pub fn input_weight(self, port: usize) -> Result<f32, GraphError> {
        GraphError::check_port(port, self.input_count())?;
        Ok(self.node.inputs[port].weight)
    }

    /// An input's share of the weights of all connected inputs; zero when they have none.
    ///
    /// # Errors
    /// There is no such port, or nothing is connected to it.
    pub fn normalised_weight(self, port: usize) -> Result<f32, GraphError> {
        let weight = self.input(port)?.weight;
        let inputs = &self.node.inputs;
        let total: f32 = inputs.active().iter().map(|&port| inputs[port as usize].weight).sum();
        Ok(if total > 0.0 { weight / total } else { 0.0 })
    }

    /// What is connected to an input port.
    ///
    /// # Errors
    /// There is no such port, or nothing is connected to it.
    #[inline]
    pub fn input(self, port: usize) -> Result<Input<'a>, GraphError> {
        GraphError::check_port(port, self.input_count())?;
        self.graph.connected(&self.node.inputs, port).ok_or(GraphError::PortEmpty(port))
    }

    /// Every connected input, in port order.
    pub fn inputs(self) -> impl Iterator<Item = Input<'a>> + Clone {
        (0..self.input_count())
            .filter_map(move |port| self.graph.connected(&self.node.inputs, port))
    }

    /// The inputs that are playing or have weight, in port order, without a look at the idle ones.
    ///
    /// `through` is the output port that the node is being read through: 0, or an [`Input::source_port`].
    /// In passthrough traversal it picks the one input that counts.
    #[inline]
    pub fn active_inputs(self, through: usize) -> impl Iterator<Item = Input<'a>> + Clone {
        let (graph, ports) = (self.graph, &*self.node.inputs);
        let active = self.node.active_through(through).iter();
        active.filter_map(move |&port| graph.connected(ports, port as usize))
    }

    /// The node and the input port that one of this node's output ports is connected to.
    pub fn reader(self, output_port: usize) -> Option<(Playable, usize)> {
        let link = (*self.node.outputs.get(output_port)?)?;
        Some((link.node, link.port as usize))
    }
}

impl fmt::Debug for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeRef")
            .field("playable", &self.playable)
            .field("type", &self.type_name())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
