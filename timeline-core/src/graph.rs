//! The playable graph: nodes with behaviours, joined by weighted ports and read by outputs.
//!
//! ```
//! use timeline_core::{Context, FrameData, OutputKind, PlayableBehaviour, PlayableGraph, Time};
//!
//! /// Writes its node's time to whatever its output carries.
//! struct Stopwatch;
//!
//! impl PlayableBehaviour for Stopwatch {
//!     fn process_frame(&mut self, cx: &mut Context, _: &FrameData, player: &mut dyn std::any::Any) {
//!         if let Some(shown) = player.downcast_mut::<Time>() {
//!             *shown = cx.this().time();
//!         }
//!     }
//! }
//!
//! let mut graph = PlayableGraph::new();
//! let stopwatch = graph.add(Stopwatch)?;
//! graph.node_mut(stopwatch)?.set_speed(2);
//! let output = graph.add_output("display", OutputKind::SCRIPT);
//! graph.output_mut(output)?.set_source(stopwatch, 0)?.set_user_data(Time::ZERO);
//!
//! graph.evaluate(Time::SECOND)?;
//! assert_eq!(graph.output(output)?.user_data(), Some(&Time::from_secs(2)));
//! # Ok::<(), timeline_core::GraphError>(())
//! ```

mod arena;
mod behaviour;
mod diagram;
mod error;
mod evaluate;
mod feed;
mod frame_data;
mod lifecycle;
mod node;
mod notification;
mod output;
mod plan;
mod ports;
mod straight;
#[cfg(test)]
mod test;
mod update;
mod weight;

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::collections::VecDeque;
use std::fmt;

use arena::{Arena, Id};
pub use behaviour::{Blend, Context, LayerStack, Mixer, PlayableBehaviour, Relay};
pub use diagram::{Diagram, DiagramSheet};
pub use error::GraphError;
pub(crate) use evaluate::Evaluation;
#[doc(hidden)]
pub use feed::{FedTimes, Feed, TimeReader};
pub(crate) use frame_data::TimeFlags;
pub use frame_data::{EvaluationKind, FrameData};
pub use node::{ClockSave, Input, NodeMut, NodeRef, PlayState, Traversal, Wrap};
use node::{Node, PrepareWork};
pub use notification::{Notification, NotificationReceiver};
use output::Output;
pub use output::{OutputKind, OutputMut, OutputRef, Target};
use smallvec::SmallVec;
#[doc(hidden)]
pub use straight::StraightRun;
pub(crate) use straight::WeightEase;
pub use update::{Tick, UpdateMode};
use weight::LastWeight;
pub use weight::{OutputWeight, WeightContext, WeightProcessor};

use crate::time::Time;

/// A node of a [`PlayableGraph`]. Once the node is destroyed, or in another graph, it is only an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Playable(Id);

/// An output of a [`PlayableGraph`]. Once the output is destroyed, or in another graph, it is only an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayableOutput(Id);

/// Owns nodes and outputs, and evaluates them. Dropping it stops it and destroys every node.
#[derive(Default)]
pub struct PlayableGraph {
    nodes: Arena<Node>,
    outputs: Arena<Output>,
    /// Outputs in the order that they were made, which is the order of evaluation.
    output_order: SmallVec<[PlayableOutput; 2]>,
    outputs_revision: u64,
    mode: UpdateMode,
    playing: bool,
    /// Whether `on_graph_start` has been sent, with no `on_graph_stop` since.
    started: bool,
    evaluating: bool,
    /// Whether the graph is being dropped, so that its nodes need not give back their feeds.
    pub(crate) is_dropped: bool,
    /// Whether a behaviour is running, so that the callbacks which its edits trigger must wait.
    in_callback: bool,
    frame_id: u64,
    delta: Time,
    kind: EvaluationKind,
    /// A director's root and how far its clock ran, from the last [`Evaluation`].
    driven: Option<(Playable, Time)>,
    plan: plan::Plan,
    feeds: feed::Feeds,
    straight: StraightRun,
    /// The sequence's own value and fades, the part of those that fades out, and its host's weight,
    /// as a director last set them.
    director_weights: Option<[f32; 3]>,
    /// The type whose default `prepare_frame` has just run.
    passive_type: Option<TypeId>,
    /// Marks the nodes that one walk has reached.
    stamp: Cell<u32>,
    visited: usize,
    /// The nodes that have had `on_play` with no `on_pause` since, in no order.
    live: Vec<Playable>,
    /// Nodes that are owed `on_create`.
    to_create: VecDeque<Playable>,
    /// Playing nodes that an edit may have stopped.
    maybe_paused: VecDeque<Playable>,
    /// Nodes that have been destroyed, and are owed their last callbacks before they are freed.
    destroyed: VecDeque<Playable>,
    /// Spare memory for a list of every node, so that stopping and starting again allocate nothing.
    node_list: Vec<Playable>,
    notifications: Vec<Notification>,
}

impl PlayableGraph {
    /// The most nodes that a graph holds, and the most ports on one side of a node.
    pub const MAX_PLAYABLES: usize = 4_000_000;
    /// The most nodes on a path from an output to a leaf. It makes recursion over any graph safe.
    pub const MAX_DEPTH: usize = 512;

    /// An empty, stopped graph that follows game time.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a playing node with no inputs and one output port. Pass `T::default()`, or a clone of a template.
    ///
    /// # Errors
    /// The graph is full.
    pub fn add(&mut self, behaviour: impl PlayableBehaviour) -> Result<Playable, GraphError> {
        self.add_with_inputs(behaviour, 0)
    }

    /// Adds a playing node with `inputs` free input ports and one output port.
    ///
    /// # Errors
    /// The graph is full, or there are too many ports.
    pub fn add_with_inputs(
        &mut self,
        behaviour: impl PlayableBehaviour,
        inputs: usize,
    ) -> Result<Playable, GraphError> {
        if self.nodes.len() >= Self::MAX_PLAYABLES || inputs > Self::MAX_PLAYABLES {
            return Err(GraphError::TooLarge);
        }
        let playable = Playable(self.nodes.insert(Node::new(Box::new(behaviour), inputs)));
        self.plan.steady = None;
        if self.refuse_reentry().is_ok() && self.to_create.is_empty() {
            self.create(playable);
        } else {
            self.to_create.push_back(playable);
        }
        self.flush_edits();
        Ok(playable)
    }

    /// Makes room for `nodes` more nodes at once.
    pub fn reserve(&mut self, nodes: usize) {
        self.nodes.reserve(nodes.min(Self::MAX_PLAYABLES));
        // So that the first few clips to end allocate nothing.
        self.maybe_paused.reserve(nodes.min(4));
    }

    /// Whether the handle names a node of this graph that has not been destroyed.
    #[inline]
    pub fn contains(&self, playable: Playable) -> bool {
        self.nodes.get(playable.0).is_some_and(|node| !node.destroyed)
    }

    /// Reads a node.
    ///
    /// # Errors
    /// The handle is stale.
    #[inline]
    pub fn node(&self, playable: Playable) -> Result<NodeRef<'_>, GraphError> {
        let node = self.nodes.get(playable.0).ok_or(GraphError::StalePlayable)?;
        Ok(NodeRef { graph: self, node, playable })
    }

    /// Changes a node's time, speed and states.
    ///
    /// # Errors
    /// The handle is stale.
    #[inline]
    pub fn node_mut(&mut self, playable: Playable) -> Result<NodeMut<'_>, GraphError> {
        self.node(playable)?;
        self.end_straight_run();
        Ok(NodeMut { graph: self, playable })
    }

    /// A node's behaviour, as the type that it was added with.
    ///
    /// # Errors
    /// The handle is stale, the type is another, or that behaviour is the one now running.
    pub fn behaviour<T: PlayableBehaviour>(&self, playable: Playable) -> Result<&T, GraphError> {
        let behaviour =
            self.node(playable)?.node.behaviour.as_deref().ok_or(GraphError::BehaviourRunning)?;
        let wrong = || GraphError::wrong_type::<T>(behaviour.type_name());
        (behaviour as &dyn Any).downcast_ref().ok_or_else(wrong)
    }

    /// A node's behaviour, to change.
    ///
    /// # Errors
    /// The handle is stale, the type is another, or that behaviour is the one now running.
    pub fn behaviour_mut<T: PlayableBehaviour>(
        &mut self,
        playable: Playable,
    ) -> Result<&mut T, GraphError> {
        // Drivers compile what they find in a passive node, such as its clip.
        if self.node(playable)?.node.work != PrepareWork::Prepares {
            self.invalidate(playable);
        }
        self.end_straight_run();
        let node = &mut self.nodes[playable.0.index];
        let behaviour = node.behaviour.as_deref_mut().ok_or(GraphError::BehaviourRunning)?;
        let found = behaviour.type_name();
        (behaviour as &mut dyn Any).downcast_mut().ok_or_else(|| GraphError::wrong_type::<T>(found))
    }

    /// As [`behaviour_mut`](Self::behaviour_mut), for a caller that has no use for the cause.
    #[inline]
    pub(crate) fn downcast_mut<T: PlayableBehaviour>(
        &mut self,
        playable: Playable,
    ) -> Option<&mut T> {
        (self.nodes.get_mut(playable.0)?.behaviour.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// Every node.
    pub fn playables(&self) -> impl Iterator<Item = Playable> {
        self.nodes.iter().filter(|(_, node)| !node.destroyed).map(|(id, _)| Playable(id))
    }

    /// The nodes that are no other node's input.
    pub fn roots(&self) -> impl Iterator<Item = Playable> {
        self.playables().filter(|playable| self.nodes[playable.0.index].readers().next().is_none())
    }

    /// How many nodes there are.
    pub fn playable_count(&self) -> usize {
        self.nodes.len() - self.destroyed.len()
    }

    /// Whether the last evaluation left every root done. A graph with no nodes is.
    pub fn is_done(&self) -> bool {
        self.roots().all(|root| self.linked(root).is_done())
    }

    /// How many evaluations there have been.
    #[inline]
    pub fn frame_id(&self) -> u64 {
        self.frame_id
    }

    /// The time that the last evaluation spanned.
    #[inline]
    pub fn last_delta(&self) -> Time {
        self.delta
    }

    /// How many nodes the last evaluation visited. Between the edges of a timeline's clips, that is
    /// its root and the nodes under outputs that run a behaviour of yours.
    pub fn nodes_visited(&self) -> usize {
        self.visited
    }
}

impl fmt::Debug for PlayableGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlayableGraph")
            .field("playables", &self.playable_count())
            .field("outputs", &self.output_order.len())
            .field("playing", &self.playing)
            .finish_non_exhaustive()
    }
}
