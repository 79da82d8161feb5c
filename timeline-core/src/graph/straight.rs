//! Evaluations that call no `prepare_frame`, as everything in the graph follows from the time.
//!
//! When a graph has only one node to prepare, it asks that node how long all that it has fed will run
//! at the same rate as its own time. Until then an evaluation adds to two times, and works out the weights that ease.

use smallvec::SmallVec;

use super::{Playable, PlayableGraph, TimeFlags, Wrap};
use crate::curve::Ease;
use crate::time::{Speed, Time};

/// The run under way, which a behaviour reads and fills in [`straight_until`](super::PlayableBehaviour::straight_until).
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct StraightRun {
    /// The time of the behaviour's node, not wrapped.
    pub time: Time,
    /// The graph's count of edits.
    pub edits: u64,
    /// Whether a director moves the node.
    pub(crate) is_directed: bool,
    /// The node's time at which the run is over.
    until: Time,
    pub(crate) weight_eases: SmallVec<[WeightEase; 2]>,
}

impl StraightRun {
    #[inline]
    pub(super) fn is_under_way(&self) -> bool {
        self.until > self.time
    }

    /// The first node with an input that eases.
    #[inline]
    pub(super) fn eased_node(&self) -> Option<Playable> {
        self.weight_eases.first().filter(|_| self.is_under_way()).map(|ease| ease.node)
    }
}

/// The weight of an input while it eases between 0 and 1.
#[derive(Debug)]
pub(crate) struct WeightEase {
    pub(crate) node: Playable,
    pub(crate) port: u32,
    pub(crate) start: Time,
    pub(crate) duration: Time,
    /// Otherwise it is linear.
    pub(crate) is_smooth: bool,
    pub(crate) falls: bool,
}

impl WeightEase {
    #[inline(always)]
    fn weight_at(&self, time: Time) -> f32 {
        let share =
            Time::from_flicks(time.flicks() - self.start.flicks()).fraction_of(self.duration);
        let risen = if self.is_smooth { Ease::Smooth.apply(share) } else { share };
        (if self.falls { 1.0 - risen } else { risen }) as f32
    }
}

impl PlayableGraph {
    /// Evaluates the graph `delta` later, if that lies within a straight run. Otherwise it returns
    /// false, and the caller must evaluate it in full.
    #[inline(always)]
    pub(crate) fn run_straight(&mut self, delta: Time, is_directed: bool) -> bool {
        self.go_straight_on(delta)
            || (self.find_straight_run(is_directed) && self.go_straight_on(delta))
    }

    /// Whatever touches a node's clock or its behaviour calls this. An edit ends a run by itself.
    #[inline]
    pub(crate) fn end_straight_run(&mut self) {
        self.straight.until = Time::MIN;
    }

    #[inline(never)]
    fn go_straight_on(&mut self, delta: Time) -> bool {
        let Self { plan, nodes, straight, .. } = self;
        let Some(steady) = plan.steady.as_ref().filter(|_| plan.edits == straight.edits) else {
            return false;
        };
        let source = steady.source.0.index;
        let Some(node) = nodes.at(source) else { return false };
        let (mut ran, mut remainder) = (delta, node.clock.remainder);
        if node.clock.speed != Speed::ONE {
            std::hint::cold_path();
            ran = node.clock.speed.step(delta, &mut remainder);
        }
        let (before, time) = (node.clock.time, node.clock.time + ran);
        if time >= straight.until {
            return false;
        }
        for ease in &straight.weight_eases {
            let weight = ease.weight_at(time);
            let input = nodes
                .at_mut(ease.node.0.index)
                .and_then(|it| it.inputs.get_mut(ease.port as usize));
            // At 0 or 1 the output has to be compiled again.
            let Some(input) = input.filter(|_| 0.0 < weight && weight < 1.0) else { return false };
            (input.weight, plan.edits) = (weight, plan.edits + 1);
        }
        let Some(node) = nodes.at_mut(source) else { return false };
        (straight.edits, self.frame_id, self.delta, self.visited) =
            (plan.edits, self.frame_id + 1, delta, 1);
        self.feeds.run_on(ran, self.frame_id as u32);
        let clock = &mut node.clock;
        (clock.time, clock.settled, clock.previous) = (time, time, before);
        (clock.delta, clock.remainder, node.prepared) = (ran, remainder, self.frame_id as u32);
        if let Some(behaviour) = &mut node.behaviour {
            behaviour.run_straight_to(time);
        }
        true
    }

    /// Asks the one node that has to be prepared, if the last evaluation ran its clock plainly and
    /// nothing has been done to it since. Returns whether a run has begun.
    #[inline(never)]
    fn find_straight_run(&mut self, is_directed: bool) -> bool {
        let Some(steady) = self.plan.steady.filter(|_| self.refuse_reentry().is_ok()) else {
            return false;
        };
        let (node, run) = (&self.nodes[steady.source.0.index], &mut self.straight);
        let (clock, frame) = (&node.clock, self.frame_id as u32);
        let is_plain = node.prepared == frame
            && clock.pinned != frame.wrapping_add(1)
            && clock.flags == TimeFlags::default()
            && clock.wrap() == Wrap::None
            && !clock.speed.is_reverse()
            && !(clock.seek_due || clock.done || node.propagates_time)
            && self.notifications.is_empty();
        let Some(behaviour) = node.behaviour.as_deref().filter(|_| is_plain) else { return false };
        (run.time, run.edits, run.is_directed) = (clock.time, self.plan.edits, is_directed);
        run.weight_eases.clear();
        run.until = behaviour.straight_until(run).map_or(Time::MIN, |it| it.min(clock.duration));
        run.is_under_way()
    }
}
