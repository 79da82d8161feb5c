//! The walk through nodes that no timeline places.

use std::ops::Range;

use super::{Above, ActiveSpan, RunThrough, TimeMap};
use crate::graph::{PlayState, Wrap};
use crate::time::Time;
use crate::timeline::{Moment, TimelineRoot};

/// The most spans that one walk follows. It bounds graphs whose paths multiply at every level,
/// and years of short loops in one step.
const MOST_SPANS: u32 = 1 << 20;

pub(super) struct Walk<'w> {
    pub moments: &'w mut Vec<Moment>,
    /// The clock range of the last evaluation.
    step: Range<Time>,
    pub visit: &'w mut dyn FnMut(&ActiveSpan),
    spans_left: u32,
}

impl<'w> Walk<'w> {
    pub fn new(
        moments: &'w mut Vec<Moment>,
        step: Range<Time>,
        visit: &'w mut dyn FnMut(&ActiveSpan),
    ) -> Self {
        Self { moments, step, visit, spans_left: MOST_SPANS }
    }

    /// Counts a span, and says whether it may be followed.
    pub fn may_go_on(&mut self) -> bool {
        self.spans_left = self.spans_left.saturating_sub(1);
        self.spans_left > 0
    }

    /// Walks a node that keeps its own time. `span` has its parent's time map.
    pub fn by_own_time(&mut self, span: ActiveSpan, port: usize) {
        let (node, step) = (span.node, self.step.clone());
        if !node.was_prepared() || node.play_state() != PlayState::Playing {
            return;
        }
        let speed = span.time_map.speed() * node.speed().as_f64();
        let (ran, time) = (node.local_delta(), node.unwrapped_time());
        if speed == 0.0 || ran == Time::ZERO {
            return;
        }
        // A clock that ran for less than the step came out of a delay inside it.
        let ran_for = Time::from_flicks(libm::round(ran.flicks() as f64 / speed) as i64);
        let rounding = Time::from_flicks((64.0 / speed.abs().min(1.0)) as i64);
        let is_late = ran_for + rounding < step.end - step.start;
        let start = if is_late { step.end - ran_for } else { step.start };
        // A time that ran into a held end no longer says where it came from.
        let is_held = node.wrap() == Wrap::Hold
            && !node.was_sought()
            && node.duration().is_some_and(|duration| time == duration || time == Time::ZERO);
        let from = if is_held { node.previous_unwrapped_time() } else { time - ran };
        let span = ActiveSpan { time_map: TimeMap::new(start, from, speed), ..span };
        let span = if is_late { span.between(&(start..Time::MAX)) } else { Some(span) };
        if let Some(span) = span {
            self.node(&span, port, false);
        }
    }

    /// Walks a node whose time map is known. If it `is_driven`, a timeline or a director sets its time.
    pub fn node(&mut self, span: &ActiveSpan, port: usize, is_driven: bool) {
        let node = span.node;
        if !self.may_go_on() {
            return;
        }
        if node.behaviour::<TimelineRoot>().is_some() {
            let is_looping = node.wrap() == Wrap::Loop;
            return self.timeline_laps(span, is_looping, &mut |walk, lap| {
                walk.timeline(lap, port, RunThrough::plain(&Moment::default()));
            });
        }
        if node.input_count() == 0 {
            return (self.visit)(span);
        }
        let above = Above { node, time_map: span.time_map, clip: None, next: span.above };
        for input in node.active_inputs(port) {
            let child = input.node();
            let below = ActiveSpan {
                node: child,
                weight: span.weight * input.weight(),
                route: span.route_through(input.port()),
                above: Some(&above),
                ..span.clone()
            };
            // Setting such a node's time sets its inputs', unless its behaviour has other plans.
            let follows = is_driven
                && child.play_state() == PlayState::Playing
                && (!child.was_prepared()
                    || [node.unwrapped_time(), node.time()].contains(&child.unwrapped_time()));
            if follows {
                self.node(&below, input.source_port(), true);
            } else {
                self.by_own_time(below, input.source_port());
            }
        }
    }

    /// Calls `each` for every lap of a timeline's root, with the time wrapped into that lap.
    pub fn timeline_laps(
        &mut self,
        span: &ActiveSpan,
        is_looping: bool,
        each: &mut dyn FnMut(&mut Self, &ActiveSpan),
    ) {
        let Some(root) = span.node.behaviour::<TimelineRoot>() else { return };
        if !is_looping {
            return each(self, span);
        }
        for (whole, time_map) in span.time_map.laps(span.clock(), root.timeline().length()) {
            if !self.may_go_on() {
                return;
            }
            if let Some(lap) = span.between(&whole) {
                each(self, &ActiveSpan { time_map, ..lap });
            }
        }
    }
}
