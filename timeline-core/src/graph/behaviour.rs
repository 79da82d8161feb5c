//! What a node does, and what it can reach while it does it.

use std::any::{Any, TypeId};
use std::ops::{Deref, DerefMut};

use super::{FrameData, GraphError, NodeMut, NodeRef, Playable, PlayableGraph, StraightRun};
use crate::time::Time;

/// The code and state of one node. Every method has a default that does nothing.
///
/// A node's callbacks come in this order, with the inner ones repeating: `on_create`,
/// `on_graph_start`, (`prepare_data`), `on_play`, `prepare_frame` and `process_frame` on each
/// evaluation, `on_pause`, `on_graph_stop`, `on_destroy`.
///
/// To give the same result for any step size, and after a seek, compute from the node's time. A
/// behaviour that sums deltas in floats, or acts once a frame, depends on how time was cut up.
#[expect(unused_variables, reason = "the defaults name their arguments for the docs")]
pub trait PlayableBehaviour: Any + Send {
    /// The node has joined a graph.
    fn on_create(&mut self, cx: &mut Context) {}

    /// The node is about to leave its graph. Its inputs are still connected.
    fn on_destroy(&mut self, cx: &mut Context) {}

    /// The graph has started, or the node has joined one that had.
    fn on_graph_start(&mut self, cx: &mut Context) {}

    /// The graph has stopped, or the node is leaving one that has not.
    fn on_graph_stop(&mut self, cx: &mut Context) {}

    /// An output has reached the node while it and all above it are playing.
    fn on_play(&mut self, cx: &mut Context, frame: &FrameData) {}

    /// The node or one above it was paused or cut off, or it is paused as the graph starts.
    ///
    /// It also comes when the graph stops under a playing node, or the node is destroyed; the
    /// frame's effective play state is then still `Playing`.
    fn on_pause(&mut self, cx: &mut Context, frame: &FrameData) {}

    /// The node's delay has come within its lead time. It comes once for each delay.
    fn prepare_data(&mut self, cx: &mut Context, frame: &FrameData) {}

    /// The node's time has advanced and its inputs have not been visited, so it may set and rewire them.
    ///
    /// It must not allocate in steady play, if a step is to allocate nothing.
    fn prepare_frame(&mut self, cx: &mut Context, frame: &FrameData) {
        cx.prepares_nothing::<Self>();
    }

    /// The time of its node before which `prepare_frame` would only move each feed that it last wrote
    /// on by the time that has run, and ease the weights that it lists in `run`.
    #[doc(hidden)]
    fn straight_until(&self, run: &mut StraightRun) -> Option<Time> {
        None
    }

    /// Stands in for `prepare_frame` before that time.
    #[doc(hidden)]
    fn run_straight_to(&mut self, time: Time) {}

    /// A script output is pulling the node, after its inputs. `player` is that output's user data, or `()`.
    fn process_frame(&mut self, cx: &mut Context, frame: &FrameData, player: &mut dyn Any) {}

    /// How outputs combine the node's inputs. It is read once, when the node is added.
    fn blend(&self) -> Blend {
        Blend::Forward
    }

    /// The name that diagrams and errors show.
    fn type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// How outputs combine a node's inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// The weighted inputs pass through, so a behaviour can wrap clips and mixers.
    #[default]
    Forward,
    /// The inputs are normalised among themselves, and the result covers what lies beneath by their sum.
    Mix,
    /// Each input lies over those before it, by its weight.
    Layers,
}

/// A node that mixes its inputs by their weights, under any kind of output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mixer;

impl PlayableBehaviour for Mixer {
    fn blend(&self) -> Blend {
        Blend::Mix
    }
}

/// A node whose later inputs lie over its earlier ones, under any kind of output.
#[derive(Clone, Copy, Debug, Default)]
pub struct LayerStack;

impl PlayableBehaviour for LayerStack {
    fn blend(&self) -> Blend {
        Blend::Layers
    }
}

/// A node that only has a time, a speed and a play state, and forwards its inputs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Relay;

impl PlayableBehaviour for Relay {}

/// The graph as a running behaviour sees it: everything but the behaviour itself.
///
/// It dereferences to the [`PlayableGraph`]. Edits apply at once; the callbacks that they trigger run
/// after this one returns, and destroyed nodes are freed when the evaluation ends.
#[derive(Debug)]
pub struct Context<'a> {
    pub(super) graph: &'a mut PlayableGraph,
    pub(super) playable: Playable,
}

impl Context<'_> {
    /// The handle of the node whose callback this is.
    #[inline]
    pub fn playable(&self) -> Playable {
        self.playable
    }

    /// Tells the graph not to call `prepare_frame` again, if `T` is the node's behaviour and not one
    /// that it wraps.
    pub(crate) fn prepares_nothing<T: ?Sized + 'static>(&mut self) {
        self.graph.passive_type = Some(TypeId::of::<T>());
    }

    /// Reads this node.
    #[inline]
    pub fn this(&self) -> NodeRef<'_> {
        self.graph.linked(self.playable)
    }

    /// Changes this node's time, speed and states.
    #[inline]
    pub fn this_mut(&mut self) -> NodeMut<'_> {
        self.graph.end_straight_run();
        NodeMut { graph: self.graph, playable: self.playable }
    }

    /// The node connected to one of this node's inputs.
    ///
    /// # Errors
    /// There is no such port, or nothing is connected to it.
    pub fn input(&self, port: usize) -> Result<Playable, GraphError> {
        Ok(self.this().input(port)?.node().playable())
    }

    /// The behaviour of one of this node's inputs.
    ///
    /// # Errors
    /// There is no such input, or its behaviour has another type.
    pub fn input_behaviour<T: PlayableBehaviour>(&self, port: usize) -> Result<&T, GraphError> {
        self.graph.behaviour(self.input(port)?)
    }

    /// The behaviour of one of this node's inputs, to change.
    ///
    /// # Errors
    /// There is no such input, or its behaviour has another type.
    pub fn input_behaviour_mut<T: PlayableBehaviour>(
        &mut self,
        port: usize,
    ) -> Result<&mut T, GraphError> {
        self.graph.behaviour_mut(self.input(port)?)
    }

    /// Sets the weight of one of this node's inputs.
    ///
    /// # Errors
    /// There is no such port, or the weight is negative or not finite.
    pub fn set_weight(&mut self, port: usize, weight: f32) -> Result<(), GraphError> {
        self.graph.set_input_weight(self.playable, port, weight)
    }

    /// Sends a value to the receivers of the output that last reached this node, when the evaluation ends.
    ///
    /// # Errors
    /// No output has reached the node, or that output was destroyed.
    pub fn notify(&mut self, payload: impl Any + Send) -> Result<(), GraphError> {
        let output = self.this().node.reached_by.ok_or(GraphError::StaleOutput)?;
        self.graph.push_notification(output, self.playable, payload)
    }
}

impl Deref for Context<'_> {
    type Target = PlayableGraph;

    #[inline]
    fn deref(&self) -> &PlayableGraph {
        self.graph
    }
}

/// A behaviour must not swap the graph for another through this; the evaluation would then panic.
impl DerefMut for Context<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut PlayableGraph {
        self.graph
    }
}
