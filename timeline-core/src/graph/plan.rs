//! Which outputs an evaluation has to walk, and which have changed.
//!
//! Walking an output also compiles it. If every node below its source follows a feed and has nothing
//! to prepare, later evaluations prepare the source alone, until an edit reaches that output. Drivers
//! compile their own operations from an output, and keep them for as long as its revision stays.

use smallvec::SmallVec;

use super::node::PrepareWork;
use super::{OutputRef, PlayState, Playable, PlayableGraph, PlayableOutput, Traversal};
use crate::prefetch::prefetch;

#[derive(Default)]
pub(super) struct Plan {
    /// The outputs that an evaluation visits, in the order made, each with its serial number.
    pub agenda: SmallVec<[(u64, PlayableOutput); 1]>,
    /// Whether `agenda` and `sources` hold. If not, the next evaluation walks every output.
    pub is_compiled: bool,
    /// Whether a callback has rewired the graph, so that this evaluation and the next must look for
    /// the nodes that no output reaches any more.
    pub is_rewired: bool,
    /// The one output on the agenda, while all that an evaluation has to do is to prepare its source.
    pub steady: Option<Steady>,
    /// Grows with every edit that reaches an output, a change of weight included.
    pub edits: u64,
    /// The count of edits when an output last had a new revision.
    revision: u64,
    /// The count of edits when all of them did.
    pub revision_of_all: u64,
    /// The count of edits when the present evaluation began.
    pub edits_before: u64,
    /// The index of each output's source node, its port, and the output; in that order.
    sources: SmallVec<[(u32, u32, PlayableOutput); 1]>,
    /// Every output that was given a revision after `log_from`, with that revision.
    log: SmallVec<[(u64, PlayableOutput); 1]>,
    log_from: u64,
}

/// An output, its own weight, and the node that it reads, which is playing and follows no feed.
#[derive(Clone, Copy)]
pub(super) struct Steady {
    pub output: PlayableOutput,
    pub weight: f32,
    pub source: Playable,
    /// The evaluation from which the outputs have had their present revisions and gains.
    pub since: u64,
}

impl PlayableGraph {
    /// Grows with every change of a weight, a connection or a play state. Time passing is none.
    #[doc(hidden)]
    #[inline]
    pub fn edit_count(&self) -> u64 {
        self.plan.edits
    }

    /// The newest [revision](OutputRef::revision) of any output.
    #[doc(hidden)]
    #[inline]
    pub fn revision(&self) -> u64 {
        self.plan.revision
    }

    /// The first of the evaluations through which the outputs have kept their revisions and their gains,
    /// unless an edit has ended that. Only times, and weights between 0 and 1, change in such a span.
    #[doc(hidden)]
    #[inline]
    pub fn steady_since(&self) -> Option<u64> {
        self.plan.steady.as_ref().map(|steady| steady.since)
    }

    /// The outputs whose revision is newer than this one. One may come more than once.
    #[doc(hidden)]
    pub fn outputs_changed_since(&self, revision: u64) -> impl Iterator<Item = OutputRef<'_>> {
        let Plan { log, log_from, revision_of_all, .. } = &self.plan;
        let is_logged = revision >= *log_from.max(revision_of_all);
        let logged =
            if is_logged { &log[log.partition_point(|it| it.0 <= revision)..] } else { &[] };
        let scanned = self.outputs().take(if is_logged { 0 } else { usize::MAX });
        (logged.iter().filter_map(|(_, output)| self.output(*output).ok()))
            .chain(scanned.filter(move |output| output.revision() > revision))
    }

    /// Prefetches the nodes that the next evaluation begins with. Call it a few graphs ahead.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch_nodes(&self) {
        let Some(&(node, _, output)) = self.plan.sources.first() else { return };
        self.nodes.prefetch(node);
        match self.straight.eased_node() {
            Some(eased) => self.nodes.prefetch(eased.0.index),
            None if !self.straight.is_under_way() => self.outputs.prefetch(output.0.index),
            None => {}
        }
    }

    /// Prefetches what those nodes point to, once they have arrived.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch_behind_nodes(&self) {
        if let Some(eased) = self.straight.eased_node().and_then(|it| self.nodes.at(it.0.index)) {
            eased.inputs.prefetch();
        } else if let Some(&(node, ..)) =
            self.plan.sources.first().filter(|_| !self.straight.is_under_way())
        {
            self.nodes
                .at(node)
                .and_then(|node| node.behaviour.as_deref())
                .inspect(|it| prefetch(*it));
        }
    }

    /// Has every output walked and compiled again.
    #[inline]
    pub(super) fn invalidate_all(&mut self) {
        let plan = &mut self.plan;
        plan.edits += 1;
        (plan.revision, plan.revision_of_all, plan.is_compiled) = (plan.edits, plan.edits, false);
        plan.steady = None;
    }

    /// Has the outputs that a node lies under walked and compiled again.
    pub(crate) fn invalidate(&mut self, playable: Playable) {
        self.invalidate_input(playable, None);
    }

    /// The same for the outputs that read one of a node's inputs, or any of them.
    pub(super) fn invalidate_input(&mut self, playable: Playable, input: Option<u32>) {
        if self.plan.is_compiled {
            self.plan.edits += 1;
            self.invalidate_above(playable, input, self.next_stamp());
        } else {
            self.invalidate_all();
        }
    }

    fn invalidate_above(&mut self, playable: Playable, input: Option<u32>, stamp: u32) {
        let Some(node) = self.nodes.get(playable.0) else { return };
        let ports = match input.filter(|_| node.traversal == Traversal::Passthrough) {
            Some(port) => port..port + 1,
            None if node.stamp.replace(stamp) == stamp => return,
            None => 0..u32::MAX,
        };
        let (index, count) = (playable.0.index, node.outputs.len() as u32);
        if node.is_source {
            let place = |port| self.plan.sources.partition_point(|it| (it.0, it.1) < (index, port));
            for place in place(ports.start)..place(ports.end) {
                self.invalidate_output(self.plan.sources[place].2);
            }
        }
        for port in ports.start..ports.end.min(count) {
            if let Some(reader) = self.nodes[index].outputs[port as usize] {
                self.invalidate_above(reader.node, Some(reader.port), stamp);
            }
        }
    }

    /// Gives an output the newest revision, and puts it on the agenda.
    pub(super) fn invalidate_output(&mut self, output: PlayableOutput) {
        let (plan, count) = (&mut self.plan, self.output_order.len());
        let Some(state) = self.outputs.get_mut(output.0) else { return };
        plan.steady = None;
        // Nothing can read the log in the middle of an evaluation, so one entry serves for all of it.
        let is_logged = self.evaluating && state.revision > plan.edits_before;
        if !is_logged {
            if plan.log.len() >= count {
                plan.log_from = plan.edits;
                plan.log.clear();
            }
            plan.log.push((plan.edits, output));
        }
        (state.revision, plan.revision, state.needs_walk) = (plan.edits, plan.edits, true);
        if let Err(place) = plan.agenda.binary_search_by_key(&state.serial, |it| it.0) {
            plan.agenda.insert(place, (state.serial, output));
        }
    }

    /// Puts every output on the agenda, to be walked.
    pub(super) fn plan_to_walk_all(&mut self) {
        let Self { plan, outputs, output_order, .. } = self;
        plan.agenda.clear();
        plan.sources.clear();
        plan.log.reserve_exact(output_order.len().saturating_sub(plan.log.len()));
        for &output in &*output_order {
            let state = &mut outputs[output.0.index];
            state.needs_walk = true;
            plan.agenda.push((state.serial, output));
            plan.sources.extend(state.source.map(|it| (it.node.0.index, it.port, output)));
        }
        plan.sources.sort_unstable_by_key(|&(node, port, _)| (node, port));
        plan.is_compiled = true;
    }

    /// Notes whether the evaluation that has just ended left nothing to do but to prepare one node.
    pub(super) fn find_steady_source(&mut self) {
        let Plan { agenda, is_compiled, is_rewired, .. } = &self.plan;
        let is_settled =
            *is_compiled && !is_rewired && self.started && self.maybe_paused.is_empty();
        let only = agenda.first().filter(|_| is_settled && agenda.len() == 1);
        self.plan.steady = only.and_then(|&(_, output)| {
            let state = self.outputs.get(output.0).filter(|state| !state.needs_walk)?;
            let (source, node) = (state.source?.node, self.nodes.get(state.source?.node.0)?);
            let is_playing = node.live && node.state() == PlayState::Playing && !node.destroyed;
            (is_playing && node.feed.is_none() && node.work == PrepareWork::Prepares)
                .then_some(Steady { output, weight: state.weight, source, since: self.frame_id })
        });
    }

    /// Takes the outputs that the next evaluation has nothing to do for off the agenda.
    pub(super) fn trim_agenda(&mut self) {
        let Self { plan, outputs, .. } = self;
        plan.agenda.retain(|(_, output)| {
            outputs.get(output.0).is_some_and(|it| it.needs_walk || it.prepares_source)
        });
    }
}

impl OutputRef<'_> {
    /// Changes whenever the nodes that play under the output do, a weight there comes to or leaves
    /// 0 or 1, or the playhead passes an edge of one of its clips.
    #[doc(hidden)]
    #[inline]
    pub fn revision(self) -> u64 {
        self.state.revision.max(self.graph().plan.revision_of_all)
    }
}
