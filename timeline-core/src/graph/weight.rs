//! The chain of post-processors that gives an output its weight.

use super::node::Link;
use super::{Blend, OutputRef, PlayableGraph, PlayableOutput, Traversal};
use crate::time::Time;

/// How much an output counts against what lies beneath it: its coverage times its gain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutputWeight {
    coverage: f32,
    gain: f32,
    unfaded_gain: f32,
    fall: f32,
}

impl OutputWeight {
    /// The sum of the raw weights under the output, at most 1. A lone clip easing in at 0.25 covers 0.25.
    #[inline]
    pub fn coverage(self) -> f32 {
        self.coverage
    }

    /// The product of the fades, the host's weight and every factor multiplied in.
    #[inline]
    pub fn gain(self) -> f32 {
        self.gain
    }

    /// The gain without the sequence's value and fades, and without the fade of a stop: for what a fade must not undo.
    #[inline]
    pub fn unfaded_gain(self) -> f32 {
        self.unfaded_gain
    }

    /// The factor of the gain that leads to the release: the sequence's fade-out, and the fade of a stop.
    #[inline]
    pub fn fall(self) -> f32 {
        self.fall
    }

    /// The output's weight: coverage times gain.
    #[inline]
    pub fn value(self) -> f32 {
        self.coverage * self.gain
    }

    /// Multiplies a factor into the gain. One that is negative or not a number counts as zero.
    #[inline]
    pub fn multiply(&mut self, factor: f32) {
        let factor = if factor > 0.0 { factor.min(f32::MAX) } else { 0.0 };
        self.gain = (self.gain * factor).min(f32::MAX);
        self.unfaded_gain = (self.unfaded_gain * factor).min(f32::MAX);
    }
}

/// What a [`WeightProcessor`] can read: the graph after its nodes have prepared.
#[derive(Clone, Copy, Debug)]
pub struct WeightContext<'a> {
    output: OutputRef<'a>,
}

impl<'a> WeightContext<'a> {
    /// The output being weighed.
    pub fn output(&self) -> OutputRef<'a> {
        self.output
    }

    /// The time of the node that the output reads. Under a director, that is the playhead.
    pub fn time(&self) -> Time {
        self.output.source().map_or(Time::ZERO, |(node, _)| node.time())
    }

    /// The time that this evaluation spans.
    pub fn delta(&self) -> Time {
        self.output.graph().last_delta()
    }
}

/// A step in the chain that works out an output's weight.
///
/// The chain starts afresh on every evaluation, so a factor never compounds. The built-in steps come
/// first: normalising, which gives the coverage; the sequence's fades; the host's weight. A closure will do.
pub trait WeightProcessor: Send + 'static {
    /// Changes the weight that the steps before gave.
    fn process(&mut self, weight: &mut OutputWeight, cx: &WeightContext);
}

impl<F: FnMut(&mut OutputWeight, &WeightContext) + Send + 'static> WeightProcessor for F {
    fn process(&mut self, weight: &mut OutputWeight, cx: &WeightContext) {
        self(weight, cx);
    }
}

/// What the last evaluation left of an output's chain. The built-in steps are worked out when read.
#[derive(Clone, Copy)]
pub(super) enum LastWeight {
    Never,
    /// The output's own weight at the time.
    Plain(f32),
    /// What its processors gave.
    Processed(OutputWeight),
}

impl OutputRef<'_> {
    /// What the chain of post-processors gave in the last evaluation.
    pub fn evaluated_weight(self) -> OutputWeight {
        match self.state.last_weight {
            LastWeight::Plain(own) => self.built_in_weight(self.coverage(), own),
            _ => self.evaluated_gains(),
        }
    }

    /// The same without the coverage, which takes a walk, for a driver that blends channel by channel.
    #[doc(hidden)]
    #[inline]
    pub fn evaluated_gains(self) -> OutputWeight {
        match self.state.last_weight {
            LastWeight::Never => {
                OutputWeight { coverage: 0.0, gain: 0.0, unfaded_gain: 0.0, fall: 1.0 }
            }
            LastWeight::Plain(own) => self.built_in_weight(1.0, own),
            LastWeight::Processed(weight) => weight,
        }
    }

    /// Whether a [`WeightProcessor`] has been appended to its chain.
    #[inline]
    pub fn has_weight_processors(self) -> bool {
        !self.state.processors.is_empty()
    }

    #[inline]
    fn built_in_weight(self, coverage: f32, own: f32) -> OutputWeight {
        let directed = self.graph().director_weights.filter(|_| self.kind().is_faded());
        let [fades, fall, host] = directed.unwrap_or([1.0; 3]);
        let mut weight = OutputWeight { coverage, gain: fades, unfaded_gain: 1.0, fall };
        weight.multiply(host);
        weight.multiply(own);
        weight
    }

    fn coverage(self) -> f32 {
        let graph = self.graph();
        let source = self.state.source.filter(|source| graph.contains(source.node));
        source.map_or(0.0, |source| graph.coverage(source, graph.next_stamp()))
    }
}

impl PlayableGraph {
    /// Runs an output's processors, if it has any.
    #[inline]
    pub(super) fn weigh_output(&mut self, output: PlayableOutput) {
        let state = &mut self.outputs[output.0.index];
        if state.processors.is_empty() {
            state.last_weight = LastWeight::Plain(state.weight);
        } else {
            self.run_processors(output);
        }
    }

    fn run_processors(&mut self, handle: PlayableOutput) {
        let mut processors = std::mem::take(&mut self.outputs[handle.0.index].processors);
        let Ok(output) = self.output(handle) else { return };
        let mut weight = output.built_in_weight(output.coverage(), output.weight());
        processors.iter_mut().for_each(|it| it.process(&mut weight, &WeightContext { output }));
        let state = &mut self.outputs[handle.0.index];
        (state.processors, state.last_weight) = (processors, LastWeight::Processed(weight));
    }

    /// How much a node covers: a leaf fully, and any other by the weights of what its inputs cover.
    fn coverage(&self, link: Link, walk: u32) -> f32 {
        let node = &self.nodes[link.node.0.index];
        if node.inputs.is_empty() {
            return if node.blend == Blend::Forward { 1.0 } else { 0.0 };
        }
        let is_shared = node.outputs.len() > 1 && node.traversal == Traversal::Mix;
        if is_shared && node.stamp.replace(walk) == walk {
            return node.memo.get();
        }
        let inputs = node.active_through(link.port as usize).iter();
        let inputs = inputs.map(|&port| node.inputs[port as usize]).filter(|it| it.weight > 0.0);
        let sum = inputs.fold(0.0, |sum, input| {
            sum + input.source.map_or(0.0, |source| input.weight * self.coverage(source, walk))
        });
        node.memo.set(f32::min(sum, 1.0));
        node.memo.get()
    }
}
