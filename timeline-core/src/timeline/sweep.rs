//! Finds all that played during a step, for outputs that need more than its last instant.
//!
//! An evaluation leaves each node where the step ends. Sound also needs what lay in between: clips
//! that began and ended inside the step, loop seams, waits and jumps. A [`Sweep`] yields each leaf
//! with the stretch of the clock in which it played, and its local time there as a [`Line`].
//!
//! ```
//! use timeline_core::graph::Relay;
//! use timeline_core::timeline::sweep::Sweep;
//! use timeline_core::{OutputKind, PlayableGraph, Speed, Time};
//!
//! let mut graph = PlayableGraph::new();
//! let leaf = graph.add(Relay)?;
//! graph.node_mut(leaf)?.set_speed(Speed::whole(2));
//! let output = graph.add_output("sound", OutputKind::new("sound").swept());
//! graph.output_mut(output)?.set_source(leaf, 0)?;
//! graph.evaluate(Time::SECOND)?;
//!
//! let mut halfway = None;
//! Sweep::default().output(graph.output(output)?, Time::ZERO..Time::SECOND, &mut |reach| {
//!     halfway = Some(reach.line().time_at(Time::from_millis(500)));
//! });
//! assert_eq!(halfway, Some(Time::SECOND));
//! # Ok::<(), timeline_core::GraphError>(())
//! ```

mod line;
mod reach;
mod tracks;
mod walk;

use std::ops::Range;

pub use line::Line;
pub use reach::{Above, Reach};
use tracks::Playhead;
use walk::Walk;

use super::{Carry, Cause, Moment, Passage, TimelineRoot};
use crate::graph::{OutputRef, Playable, PlayableGraph};
use crate::time::Time;

/// The scratch space of a walk. Keep one, and walks stop allocating.
#[derive(Debug, Default)]
pub struct Sweep {
    moments: Vec<Moment>,
}

impl Sweep {
    /// Visits the leaves and timeline roots that an output played in its graph's last evaluation,
    /// going by the nodes' own times and speeds. That evaluation is laid over `clock`.
    pub fn output(&mut self, output: OutputRef, clock: Range<Time>, visit: &mut dyn FnMut(&Reach)) {
        let Some((node, port)) = output.source().filter(|_| !clock.is_empty()) else { return };
        let rate = output.graph().last_delta().fraction_of(clock.end - clock.start);
        let mut walk = Walk::new(&mut self.moments, clock.clone(), visit);
        let top = Reach::top(output.graph(), node, Line::new(clock.start, Time::ZERO, rate), clock);
        walk.by_own_time(top, port);
    }

    /// The same going by the passages of a director's `step`, which is laid over `clock`.
    pub(crate) fn along<'a>(
        &mut self,
        step: Range<Time>,
        passages: impl Iterator<Item = Passage<'a>>,
        output: OutputRef,
        clock: Range<Time>,
        visit: &mut dyn FnMut(&Reach),
    ) {
        let Some((node, port)) = output.source().filter(|_| !clock.is_empty()) else { return };
        let rate = (step.end - step.start).fraction_of(clock.end - clock.start);
        let to_clock = |time: Time| match time {
            _ if rate == 1.0 => time - step.start + clock.start,
            _ if time == step.end => clock.end,
            _ => Line::new(step.start, clock.start, 1.0 / rate).time_at(time),
        };
        let mut moment = self.moments.pop().unwrap_or_default();
        let mut walk = Walk::new(&mut self.moments, clock.clone(), visit);
        for passage in passages {
            let (time, speed) = (passage.anchor_time(), passage.speed().as_f64() * rate);
            let anchor = to_clock(passage.anchor_clock());
            let line = if passage.is_waiting() {
                Line::new(anchor, time, 0.0)
            } else {
                Line::new(anchor, time, speed).beyond(passage.overshoot())
            };
            let clock = to_clock(passage.clock().start)..to_clock(passage.clock().end);
            let top = Reach::top(output.graph(), node, line, clock);
            if node.behaviour::<TimelineRoot>().is_none() {
                if line.speed() != 0.0 && !top.clock.is_empty() {
                    walk.node(&top, port, true);
                }
                continue;
            }
            (moment.time, moment.probe) = (time, time - Time::FLICK);
            moment.carries.clear();
            moment.carries.extend_from_slice(passage.carries);
            let is_this_wait = |carry: &Carry| {
                carry.cause == Cause::Wait
                    && !carry.lapped
                    && [carry.first, carry.last] == [moment.probe; 2]
            };
            let growing =
                moment.carries.iter().position(is_this_wait).filter(|_| passage.is_waiting());
            let growing = growing.map(|place| (place, speed));
            walk.timeline(&top, port, Playhead { moment: &moment, growing });
        }
        self.moments.push(moment);
    }

    /// Visits all that a timeline's root would play from start to end, with its time as the clock.
    pub fn whole_timeline(
        &mut self,
        graph: &PlayableGraph,
        root: Playable,
        visit: &mut dyn FnMut(&Reach),
    ) {
        let Ok(root) = graph.node(root) else { return };
        let Some(timeline) = root.behaviour::<TimelineRoot>().map(TimelineRoot::timeline) else {
            return;
        };
        let clock = Time::ZERO..timeline.length();
        let top = Reach::top(graph, root, Line::new(Time::ZERO, Time::ZERO, 1.0), clock.clone());
        let mut walk = Walk::new(&mut self.moments, Time::ZERO..Time::ZERO, visit);
        for (port, binding) in timeline.shared.ports.iter().enumerate() {
            if binding.kind().is_swept() {
                walk.timeline(&top, port, Playhead::plain(&Moment::default()));
            }
        }
    }
}
