//! Outputs: where a graph is read, and for whom.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::node::Link;
use super::{
    GraphError, LastWeight, NodeRef, NotificationReceiver, Playable, PlayableGraph, PlayableOutput,
    WeightProcessor,
};

/// Names what an output drives. The graph never looks inside it; a stage maps it to an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target(u64);

impl Target {
    /// A target with a number of the host's choosing.
    pub const fn new(id: u64) -> Self {
        Self(id)
    }

    /// The number that it was made with.
    pub const fn get(self) -> u64 {
        self.0
    }
}

/// What an output carries, which decides who pulls it. The graph itself pulls only [`OutputKind::SCRIPT`].
#[derive(Clone, Copy, Debug, Eq)]
pub struct OutputKind {
    faded: bool,
    swept: bool,
    name: &'static str,
}

impl OutputKind {
    /// Calls `process_frame` on every playing node, whatever its weight.
    pub const SCRIPT: Self = Self::new("script").faded();

    /// A kind that a sequence's output weight leaves alone.
    pub const fn new(name: &'static str) -> Self {
        Self { name, faded: false, swept: false }
    }

    /// Makes a sequence's output weight, with its fades and the host's weight, scale outputs of this kind.
    #[must_use]
    pub const fn faded(self) -> Self {
        Self { faded: true, ..self }
    }

    /// Says that this kind reads all the time that a step passed through, as sound does, so a director must record it.
    #[must_use]
    pub const fn swept(self) -> Self {
        Self { swept: true, ..self }
    }

    /// The kind's name.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Whether a sequence's output weight scales it.
    pub const fn is_faded(self) -> bool {
        self.faded
    }

    /// Whether it reads all the time that a step passed through.
    pub const fn is_swept(self) -> bool {
        self.swept
    }
}

/// Kinds are compared in every step, and equal ones nearly always share their name's address.
impl PartialEq for OutputKind {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (std::ptr::eq(self.name, other.name) || self.name == other.name)
            && (self.faded, self.swept) == (other.faded, other.swept)
    }
}

impl Hash for OutputKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

pub(super) struct Output {
    pub(super) source: Option<Link>,
    pub(super) kind: OutputKind,
    pub(super) target: Option<Target>,
    pub(super) weight: f32,
    pub(super) last_weight: LastWeight,
    /// Whether the next evaluation has to visit the nodes below the source.
    pub(super) needs_walk: bool,
    /// Whether it may be the first to reach its source, which is prepared in every evaluation.
    pub(super) prepares_source: bool,
    /// The graph's count of edits when one last changed the nodes that play under it.
    pub(super) revision: u64,
    /// Grows in the order that outputs are made.
    pub(super) serial: u64,
    pub(super) processors: Vec<Box<dyn WeightProcessor>>,
    pub(super) user_data: Option<Box<dyn Any + Send>>,
    pub(super) receivers: Vec<Box<dyn NotificationReceiver>>,
    name: Arc<str>,
}

impl PlayableGraph {
    /// Adds an output at weight 1, with no source and no target. Outputs are evaluated in the order that they are added.
    pub fn add_output(&mut self, name: impl Into<Arc<str>>, kind: OutputKind) -> PlayableOutput {
        self.outputs_revision += 1;
        let output = PlayableOutput(self.outputs.insert(Output {
            source: None,
            kind,
            target: None,
            weight: 1.0,
            last_weight: LastWeight::Never,
            needs_walk: true,
            prepares_source: true,
            revision: 0,
            serial: self.outputs_revision,
            processors: Vec::new(),
            user_data: None,
            receivers: Vec::new(),
            name: name.into(),
        }));
        self.output_order.push(output);
        self.invalidate_all();
        output
    }

    /// Makes room for just so many more outputs.
    pub(crate) fn reserve_outputs(&mut self, count: usize) {
        self.outputs.reserve_exact(count);
    }

    /// Destroys an output and leaves its nodes in the graph.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn destroy_output(&mut self, output: PlayableOutput) -> Result<(), GraphError> {
        self.outputs.remove(output.0).ok_or(GraphError::StaleOutput)?;
        self.output_order.retain(|other| *other != output);
        self.invalidate_all();
        self.outputs_revision += 1;
        Ok(())
    }

    /// Reads an output.
    ///
    /// # Errors
    /// The handle is stale.
    #[inline]
    pub fn output(&self, output: PlayableOutput) -> Result<OutputRef<'_>, GraphError> {
        let state = self.outputs.get(output.0).ok_or(GraphError::StaleOutput)?;
        Ok(OutputRef { graph: self, state, output })
    }

    /// Changes an output, also while the graph plays.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn output_mut(&mut self, output: PlayableOutput) -> Result<OutputMut<'_>, GraphError> {
        self.output(output)?;
        Ok(OutputMut { graph: self, output })
    }

    /// Every output, in the order of evaluation.
    #[inline]
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = OutputRef<'_>> + Clone {
        self.output_order.iter().map(|&output| OutputRef {
            graph: self,
            state: &self.outputs[output.0.index],
            output,
        })
    }

    /// A number that changes whenever an output is added, destroyed, or given another target or a processor.
    #[inline]
    pub fn outputs_revision(&self) -> u64 {
        self.outputs_revision
    }

    /// Hands a director's factors to the outputs that they scale.
    #[inline]
    pub(crate) fn set_director_weights(&mut self, fades: f32, fall: f32, host: f32) {
        if self.director_weights.replace([fades, fall, host]) != self.director_weights
            && let Some(steady) = &mut self.plan.steady
        {
            steady.since = self.frame_id + 1;
        }
    }
}

/// A view of one output, from [`PlayableGraph::output`].
#[derive(Clone, Copy)]
pub struct OutputRef<'a> {
    graph: &'a PlayableGraph,
    pub(super) state: &'a Output,
    output: PlayableOutput,
}

impl<'a> OutputRef<'a> {
    /// The output's handle.
    #[inline]
    pub fn handle(self) -> PlayableOutput {
        self.output
    }

    /// The graph that it belongs to.
    #[inline]
    pub fn graph(self) -> &'a PlayableGraph {
        self.graph
    }

    /// The name that it was added with.
    pub fn name(self) -> &'a str {
        &self.state.name
    }

    /// Grows in the order that outputs are added.
    #[doc(hidden)]
    #[inline]
    pub fn serial(self) -> u64 {
        self.state.serial
    }

    /// What it carries.
    #[inline]
    pub fn kind(self) -> OutputKind {
        self.state.kind
    }

    /// The node that it reads and the output port that it reads through, unless that node is gone.
    #[inline]
    pub fn source(self) -> Option<(NodeRef<'a>, usize)> {
        let source = self.state.source?;
        Some((self.graph.node(source.node).ok()?, source.port as usize))
    }

    /// What it drives.
    #[inline]
    pub fn target(self) -> Option<Target> {
        self.state.target
    }

    /// The weight that was set on it, which no evaluation changes.
    pub fn weight(self) -> f32 {
        self.state.weight
    }

    /// Its user data, if that has this type and is not lent to `process_frame` now.
    pub fn user_data<T: Any>(self) -> Option<&'a T> {
        self.state.user_data.as_deref()?.downcast_ref()
    }
}

impl fmt::Debug for OutputRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OutputRef")
            .field("name", &self.name())
            .field("kind", &self.kind().name)
            .finish_non_exhaustive()
    }
}

/// Changes one output, from [`PlayableGraph::output_mut`]. Its methods chain.
#[derive(Debug)]
pub struct OutputMut<'a> {
    graph: &'a mut PlayableGraph,
    output: PlayableOutput,
}

impl<'a> OutputMut<'a> {
    fn edit(&mut self, edit: impl FnOnce(&mut Output)) -> &mut Self {
        edit(&mut self.graph.outputs[self.output.0.index]);
        self
    }

    /// Edits what an evaluation or a driver must take note of.
    fn edit_plan(&mut self, edit: impl FnOnce(&mut Output)) -> &mut Self {
        self.graph.plan.edits += 1;
        self.graph.invalidate_output(self.output);
        self.edit(edit)
    }

    /// Reads `source` through one of its output ports. Any number of outputs may read one port.
    ///
    /// # Errors
    /// The handle is stale, or there is no such port.
    pub fn set_source(&mut self, source: Playable, port: usize) -> Result<&mut Self, GraphError> {
        GraphError::check_port(port, self.graph.node(source)?.output_count())?;
        self.graph.invalidate_all();
        self.graph.nodes[source.0.index].is_source = true;
        Ok(self.edit(|output| output.source = Some(Link { node: source, port: port as u32 })))
    }

    /// Reads nothing.
    pub fn clear_source(&mut self) -> &mut Self {
        self.graph.invalidate_all();
        self.edit(|output| output.source = None)
    }

    /// Sets what the output drives.
    pub fn set_target(&mut self, target: impl Into<Target>) -> &mut Self {
        self.graph.outputs_revision += 1;
        self.edit(|output| output.target = Some(target.into()))
    }

    /// Drives nothing.
    pub fn clear_target(&mut self) -> &mut Self {
        self.graph.outputs_revision += 1;
        self.edit(|output| output.target = None)
    }

    /// Sets the output's own weight.
    ///
    /// # Errors
    /// The weight is negative or not finite.
    pub fn set_weight(&mut self, weight: f32) -> Result<&mut Self, GraphError> {
        GraphError::check_weight(weight)?;
        let is_same = self.graph.outputs[self.output.0.index].weight == weight;
        Ok(if is_same { self } else { self.edit_plan(|output| output.weight = weight) })
    }

    /// Sets the value that a script output passes to `process_frame`.
    pub fn set_user_data(&mut self, user_data: impl Any + Send) -> &mut Self {
        self.edit(|output| output.user_data = Some(Box::new(user_data)))
    }

    /// Takes the user data back.
    pub fn take_user_data(&mut self) -> Option<Box<dyn Any + Send>> {
        self.graph.outputs[self.output.0.index].user_data.take()
    }

    /// Sets user data that was [taken](Self::take_user_data) from an output.
    pub fn put_user_data(&mut self, user_data: Box<dyn Any + Send>) -> &mut Self {
        self.edit(|output| output.user_data = Some(user_data))
    }

    /// The user data, to change, if it has this type.
    pub fn into_user_data<T: Any>(self) -> Option<&'a mut T> {
        self.graph.outputs[self.output.0.index].user_data.as_deref_mut()?.downcast_mut()
    }

    /// Appends a post-processor to the chain that works out the output's weight.
    pub fn add_weight_processor(&mut self, processor: impl WeightProcessor) -> &mut Self {
        self.graph.outputs_revision += 1;
        self.edit_plan(|output| output.processors.push(Box::new(processor)))
    }

    /// Removes every post-processor that was appended.
    pub fn clear_weight_processors(&mut self) -> &mut Self {
        self.edit_plan(|output| output.processors.clear())
    }

    /// Adds a receiver for the notifications that nodes push to this output.
    pub fn add_receiver(&mut self, receiver: impl NotificationReceiver) -> &mut Self {
        self.edit(|output| output.receivers.push(Box::new(receiver)))
    }

    /// Removes every receiver.
    pub fn clear_receivers(&mut self) -> &mut Self {
        self.edit(|output| output.receivers.clear())
    }
}
