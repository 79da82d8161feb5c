//! Finds all that played during a step, for outputs that need more than its last instant.
//!
//! An evaluation leaves each node where the step ends. Sound also needs what lay in between: clips
//! that began and ended inside the step, loop seams, waits and jumps. A [`Sweep`] yields each leaf
//! with the stretch of the clock in which it played, and its local time there as a [`TimeMap`].
//!
//! It is apart from the plans that pose actors, which hold only the clips that are active at one
//! instant. Both take a clip's timing from [`Clip`](super::Clip).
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
//! Sweep::default().output(graph.output(output)?, Time::ZERO..Time::SECOND, &mut |span| {
//!     halfway = Some(span.line().time_at(Time::from_millis(500)));
//! });
//! assert_eq!(halfway, Some(Time::SECOND));
//! # Ok::<(), timeline_core::GraphError>(())
//! ```

mod active_span;
mod time_map;
mod tracks;
mod walk;

use std::ops::Range;

pub use active_span::{Above, ActiveSpan};
pub use time_map::TimeMap;
use tracks::RunThrough;
use walk::Walk;

use super::{Cause, Moment, PlayheadSegment, RunThroughOffset, TimelineRoot};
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
    pub fn output(
        &mut self,
        output: OutputRef,
        clock: Range<Time>,
        visit: &mut dyn FnMut(&ActiveSpan),
    ) {
        let Some((node, port)) = output.source().filter(|_| !clock.is_empty()) else { return };
        let rate = output.graph().last_delta().fraction_of(clock.end - clock.start);
        let mut walk = Walk::new(&mut self.moments, clock.clone(), visit);
        let time_map = TimeMap::new(clock.start, Time::ZERO, rate);
        walk.by_own_time(ActiveSpan::top(output.graph(), node, time_map, clock), port);
    }

    /// As [`output`](Self::output), going by the playhead's segments of a director's `step`, which is laid over `clock`.
    pub(crate) fn along_segments<'a>(
        &mut self,
        (step, seeks): (Range<Time>, u32),
        segments: impl Iterator<Item = PlayheadSegment<'a>>,
        output: OutputRef,
        clock: Range<Time>,
        visit: &mut dyn FnMut(&ActiveSpan),
    ) {
        let Some((node, port)) = output.source().filter(|_| !clock.is_empty()) else { return };
        let rate = (step.end - step.start).fraction_of(clock.end - clock.start);
        let to_clock = |time: Time| match time {
            _ if rate == 1.0 => time - step.start + clock.start,
            _ if time == step.end => clock.end,
            _ => TimeMap::new(step.start, clock.start, 1.0 / rate).time_at(time),
        };
        let mut moment = self.moments.pop().unwrap_or_default();
        let mut walk = Walk::new(&mut self.moments, clock.clone(), visit);
        for PlayheadSegment { clock, anchor, offsets } in segments {
            let (time, speed) = (anchor.time, anchor.speed.as_f64() * rate);
            let time_map = if anchor.waiting {
                TimeMap::new(to_clock(anchor.clock), time, 0.0)
            } else {
                TimeMap::new(to_clock(anchor.clock), time, speed).beyond(anchor.overshoot)
            };
            let clock = to_clock(clock.start)..to_clock(clock.end);
            let top = ActiveSpan {
                seeks: Some(seeks),
                ..ActiveSpan::top(output.graph(), node, time_map, clock)
            };
            if node.behaviour::<TimelineRoot>().is_none() {
                if time_map.speed() != 0.0 && !top.clock.is_empty() {
                    walk.node(&top, port, true);
                }
                continue;
            }
            (moment.time, moment.activation) = (time, time - Time::FLICK);
            moment.offsets.clear();
            moment.offsets.extend_from_slice(offsets);
            let is_this_wait = |offset: &RunThroughOffset| {
                offset.cause == Cause::Wait
                    && !offset.lapped
                    && [offset.first, offset.last] == [moment.activation; 2]
            };
            let growing = moment.offsets.iter().position(is_this_wait).filter(|_| anchor.waiting);
            let growing = growing.map(|place| (place, speed));
            walk.timeline(&top, port, RunThrough { moment: &moment, growing });
        }
        self.moments.push(moment);
    }

    /// Visits all that a timeline's root would play from start to end, with its time as the clock.
    pub fn whole_timeline(
        &mut self,
        graph: &PlayableGraph,
        root: Playable,
        visit: &mut dyn FnMut(&ActiveSpan),
    ) {
        let Ok(root) = graph.node(root) else { return };
        let Some(timeline) = root.behaviour::<TimelineRoot>().map(TimelineRoot::timeline) else {
            return;
        };
        let clock = Time::ZERO..timeline.length();
        let top =
            ActiveSpan::top(graph, root, TimeMap::new(Time::ZERO, Time::ZERO, 1.0), clock.clone());
        let mut walk = Walk::new(&mut self.moments, Time::ZERO..Time::ZERO, visit);
        for (port, binding) in timeline.shared.ports.iter().enumerate() {
            if binding.kind().is_swept() {
                walk.timeline(&top, port, RunThrough::plain(&Moment::default()));
            }
        }
    }
}
