//! The chain of post-processors that gives an output its weight.

use super::node::Link;
use super::{Blend, OutputKind, OutputRef, PlayableGraph, PlayableOutput, Traversal};
use crate::time::Time;

/// How much an output counts against what lies beneath it: its coverage times its gain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutputWeight {
    coverage: f32,
    gain: f32,
    unfaded_gain: f32,
}

impl OutputWeight {
    pub(super) const NOTHING: Self = Self { coverage: 0.0, gain: 0.0, unfaded_gain: 0.0 };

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

impl PlayableGraph {
    /// Runs each output's chain. Returns whether one of them is a script output.
    #[inline]
    pub(super) fn weigh_outputs(&mut self) -> bool {
        let (holds, mut has_scripts) = (std::mem::replace(&mut self.coverage_holds, true), false);
        for place in 0..self.output_order.len() {
            let output = self.output_order[place];
            if !holds {
                self.measure_coverage(output);
            }
            has_scripts |= self.outputs[output.0.index].kind == OutputKind::SCRIPT;
            self.weigh_output(output);
        }
        has_scripts
    }

    fn measure_coverage(&mut self, output: PlayableOutput) {
        let (index, walk) = (output.0.index, self.next_stamp());
        let source = self.outputs[index].source.filter(|source| self.contains(source.node));
        self.outputs[index].coverage = source.map_or(0.0, |source| self.coverage(source, walk));
    }

    #[inline]
    fn weigh_output(&mut self, output: PlayableOutput) {
        let index = output.0.index;
        let state = &mut self.outputs[index];
        let [fades, host] = state.director;
        let mut weight = OutputWeight { coverage: state.coverage, gain: fades, unfaded_gain: 1.0 };
        weight.multiply(host);
        weight.multiply(state.weight);

        if !state.processors.is_empty() {
            let mut processors = std::mem::take(&mut state.processors);
            if let Ok(output) = self.output(output) {
                processors.iter_mut().for_each(|processor| {
                    processor.process(&mut weight, &WeightContext { output })
                });
            }
            self.outputs[index].processors = processors;
        }
        self.outputs[index].result = weight;
    }

    /// How much a node covers: a leaf fully, and any other by the weights of what its inputs cover.
    fn coverage(&mut self, link: Link, walk: u32) -> f32 {
        let index = link.node.0.index;
        let node = &self.nodes[index];
        if node.inputs.is_empty() {
            return if node.blend == Blend::Forward { 1.0 } else { 0.0 };
        }
        let is_shared = node.outputs.len() > 1 && node.traversal == Traversal::Mix;
        if is_shared && node.stamp == walk {
            return node.memo;
        }
        let mut sum = 0.0;
        for place in 0..node.active_through(link.port as usize).len() {
            let node = &self.nodes[index];
            let input = node.inputs[node.active_through(link.port as usize)[place] as usize];
            if let Some(source) = input.source.filter(|_| input.weight > 0.0) {
                sum += input.weight * self.coverage(source, walk);
            }
        }
        let node = &mut self.nodes[index];
        (node.stamp, node.memo) = (walk, f32::min(sum, 1.0));
        node.memo
    }
}
