//! The playing nodes under an output.

use std::cell::Cell;

use timeline_core::PlayState;
use timeline_core::graph::{Input, NodeRef, OutputRef};

/// A node that several paths reach is visited once for each, so a graph of stacked diamonds has
/// exponentially many visits. Those past this many more than the graph has nodes are left out.
const SPARE_VISITS: usize = 1 << 20;

/// A playing node under an output, as one path reaches it. Idle clips cost a walk nothing.
#[derive(Clone, Copy, Debug)]
pub struct Branch<'a> {
    node: NodeRef<'a>,
    through: usize,
    weight: f32,
    input_port: usize,
    visits_left: &'a Cell<usize>,
}

impl<'a> Branch<'a> {
    /// Calls `walk` with the node that an output reads, if it reads one.
    pub fn of<R>(output: OutputRef, walk: impl FnOnce(Branch) -> R) -> Option<R> {
        let (node, through) = output.source()?;
        let visits_left = &Cell::new(output.graph().playable_count() + SPARE_VISITS);
        Some(walk(Branch { node, through, weight: 1.0, input_port: 0, visits_left }))
    }

    /// The node.
    #[inline]
    pub fn node(self) -> NodeRef<'a> {
        self.node
    }

    /// The output port that it is read through. A timeline has one for each of its outputs.
    #[inline]
    pub fn port(self) -> usize {
        self.through
    }

    /// The raw weight of the port that leads to it. A clip that begins to ease in plays at 0.
    #[inline]
    pub fn weight(self) -> f32 {
        self.weight
    }

    /// Its playing inputs, in port order. Those of a nested sequence are its tracks for this output.
    #[inline]
    pub fn inputs(self) -> impl Iterator<Item = Branch<'a>> {
        let inputs = self.node.active_inputs(self.through);
        self.through_each(inputs.filter(|input| input.node().play_state() == PlayState::Playing))
    }

    /// Its inputs that have weight, playing or not. A paused clip still gives its pose.
    pub(crate) fn weighted_inputs(self) -> impl Iterator<Item = Branch<'a>> {
        self.through_each(
            self.node.active_inputs(self.through).filter(|input| input.weight() > 0.0),
        )
    }

    /// Its active inputs, whatever their weight and play state.
    pub(crate) fn active_inputs(self) -> impl Iterator<Item = Branch<'a>> {
        self.through_each(self.node.active_inputs(self.through))
    }

    /// Every input that is connected.
    pub(crate) fn connected_inputs(self) -> impl Iterator<Item = Branch<'a>> {
        self.through_each(self.node.inputs())
    }

    /// The input port of the node above that leads to it.
    pub(crate) fn input_port(self) -> usize {
        self.input_port
    }

    #[inline]
    fn through_each(
        self,
        inputs: impl Iterator<Item = Input<'a>>,
    ) -> impl Iterator<Item = Branch<'a>> {
        let visits_left = self.visits_left;
        inputs.map_while(move |input| {
            visits_left.set(visits_left.get().checked_sub(1)?);
            let (node, through, weight) = (input.node(), input.source_port(), input.weight());
            Some(Branch { node, through, weight, input_port: input.port(), visits_left })
        })
    }

    /// Visits this node and then all that play below it, each with the product of the weights on
    /// the way to it.
    pub fn for_each(self, visit: &mut impl FnMut(Branch<'a>, f32)) {
        self.descend(1.0, visit);
    }

    fn descend(self, above: f32, visit: &mut impl FnMut(Branch<'a>, f32)) {
        let weight = above * self.weight;
        visit(self, weight);
        self.inputs().for_each(|input| input.descend(weight, visit));
    }
}
