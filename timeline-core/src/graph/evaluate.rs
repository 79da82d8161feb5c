//! One evaluation: prepare from the outputs down, weigh the outputs, pull the scripts, notify.

use std::any::Any;

use super::node::{Clock, InputPort, Link};
use super::{
    EvaluationKind, FrameData, GraphError, Output, OutputKind, PlayState, Playable, PlayableGraph,
    PlayableOutput, TimeFlags, Traversal,
};
use crate::time::Time;

/// What an evaluation is to do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub(crate) delta: Time,
    /// The part of `delta` in which the top nodes' clocks run.
    pub(crate) running: Time,
    /// A top node whose speed may have changed inside the step, and how far its clock ran in all.
    pub(crate) driven: Option<(Playable, Time)>,
    pub(crate) kind: EvaluationKind,
    /// Nodes are prepared, so that a seek shows, but are told that they are paused.
    pub(crate) paused: bool,
    pub(crate) flags: TimeFlags,
}

impl Pass {
    pub(super) fn plain(delta: Time, kind: EvaluationKind) -> Self {
        Self {
            delta,
            running: delta,
            driven: None,
            kind,
            paused: false,
            flags: TimeFlags::default(),
        }
    }
}

impl PlayableGraph {
    /// Evaluates the graph by hand, `delta` later, whether or not it is playing. It starts the nodes if need be.
    ///
    /// # Errors
    /// It was called from one of the graph's callbacks.
    pub fn evaluate(&mut self, delta: Time) -> Result<(), GraphError> {
        self.run(Pass::plain(delta, EvaluationKind::Evaluate))
    }

    pub(crate) fn run(&mut self, pass: Pass) -> Result<(), GraphError> {
        self.refuse_reentry()?;
        self.start();
        self.evaluating = true;
        self.frame_id += 1;
        self.driven = pass.driven;
        (self.delta, self.kind, self.visited, self.live_and_visited) =
            (pass.delta, pass.kind, 0, 0);
        if pass.paused {
            self.pause_live(PlayState::Paused, |_| true);
        }
        self.run_due(true);

        self.for_each_output(|graph, output| {
            if let Some((source, weight, top)) = graph.top_frame(output, &pass) {
                graph.prepare(source, weight, &top, 1);
            }
        });
        if self.live.len() > self.live_and_visited {
            let frame_bits = self.frame_id as u32;
            self.pause_live(PlayState::Paused, |node| node.prepared != frame_bits);
            self.run_due(true);
        }
        if self.weigh_outputs() {
            self.for_each_output(|graph, output| graph.pull_scripts(output, &pass));
        }

        self.evaluating = false;
        self.settle();
        self.deliver_notifications();
        Ok(())
    }

    /// Visits the outputs in order, while callbacks add and destroy them.
    #[inline]
    fn for_each_output(&mut self, mut visit: impl FnMut(&mut Self, PlayableOutput)) {
        let mut place = 0;
        while let Some(&output) = self.output_order.get(place) {
            let (revision, serial) = (self.outputs_revision, self.outputs[output.0.index].serial);
            visit(self, output);
            place = if revision == self.outputs_revision {
                place + 1
            } else {
                self.output_order
                    .partition_point(|output| self.outputs[output.0.index].serial <= serial)
            };
        }
    }

    /// What an output reads, its own weight, and the frame that stands in for a parent of the node that it reads.
    #[inline]
    fn top_frame(&self, output: PlayableOutput, pass: &Pass) -> Option<(Link, f32, FrameData)> {
        let state = &self.outputs[output.0.index];
        let source = state.source.filter(|source| self.contains(source.node))?;
        let frame = FrameData {
            frame_id: self.frame_id,
            delta: pass.delta,
            local_delta: pass.running,
            weight: 1.0,
            effective_weight: 1.0,
            effective_speed: 1.0,
            effective_parent_speed: 1.0,
            state: if pass.paused { PlayState::Paused } else { PlayState::Playing },
            kind: pass.kind,
            output: Some(output),
            flags: pass.flags,
        };
        Some((source, state.weight, frame))
    }

    #[inline]
    fn frame_below(&self, parent: &FrameData, playable: Playable, weight: f32) -> FrameData {
        frame_below(parent, &self.nodes[playable.0.index].clock, weight)
    }

    /// The next active input of a node that is playing. It is looked up afresh because callbacks may rewire.
    #[inline(always)]
    fn next_input(&self, link: Link, cursor: &mut Cursor) -> Option<(Link, f32)> {
        let node = &self.nodes[link.node.0.index];
        let active = node.active_through(link.port as usize);
        if cursor.passed > 0 && active.get(cursor.passed - 1) != Some(&cursor.port) {
            cursor.passed = active.partition_point(|&port| port <= cursor.port);
        }
        let port = *active.get(cursor.passed)?;
        *cursor = Cursor { passed: cursor.passed + 1, port };
        let InputPort { source, weight } = node.inputs[port as usize];
        Some((source?, weight))
    }

    fn prepare_inputs(&mut self, link: Link, frame: &FrameData, depth: usize) {
        let (frame_bits, mut cursor) = (self.frame_id as u32, Cursor::default());
        let is_plain = frame.state == PlayState::Playing && depth < Self::MAX_DEPTH;
        while let Some((source, weight)) = self.next_input(link, &mut cursor) {
            let node = &self.nodes[link.node.0.index];
            if node.paused || node.doomed {
                return;
            }
            let node = &mut self.nodes[source.node.0.index];
            self.course.visits.push((source.node.0.index, link.node.0.index));
            if !(is_plain && node.is_coasting(frame_bits)) {
                self.course.shape = None;
                self.prepare(source, weight, frame, depth + 1);
                continue;
            }
            node.run_passively(frame.local_delta, frame_bits, frame.output);
            self.visited += 1;
            self.live_and_visited += 1;
            if !node.inputs.active().is_empty() {
                let below = frame_below(frame, &node.clock, weight);
                self.prepare_inputs(source, &below, depth + 1);
            }
        }
    }

    fn prepare(&mut self, link: Link, weight: f32, parent: &FrameData, depth: usize) {
        let (playable, frame_bits) = (link.node, self.frame_id as u32);
        let node = &self.nodes[playable.0.index];
        // Callbacks that cut a path and lengthen it can lead deeper than any path that `connect` allows.
        if node.paused || node.doomed || depth > Self::MAX_DEPTH {
            return;
        }
        let frame = if node.prepared == frame_bits {
            if node.traversal == Traversal::Mix {
                return;
            }
            self.frame_below(parent, playable, weight)
        } else {
            let Some(running) = self.sit_out_delay(playable, weight, parent) else { return };
            let node = &mut self.nodes[playable.0.index];
            (node.prepared, node.reached_by) = (frame_bits, parent.output);
            node.clock.advance(running, frame_bits);
            if let Some((_, ran)) = self.driven.filter(|(driven, _)| *driven == playable) {
                node.clock.delta = ran;
            }
            self.visited += 1;
            let frame = self.frame_below(parent, playable, weight);
            self.prepare_behaviour(playable, &frame);
            frame
        };
        match parent.output.filter(|_| depth == 1) {
            Some(output) => self.prepare_below_top(output, link, &frame),
            None => self.prepare_inputs(link, &frame, depth),
        }
    }

    #[inline]
    fn prepare_below_top(&mut self, output: PlayableOutput, link: Link, frame: &FrameData) {
        if self.coast(output, frame) {
            return;
        }
        self.course.visits.clear();
        self.course.shape = Some(self.shape).filter(|_| frame.state == PlayState::Playing);
        self.prepare_inputs(link, frame, 1);
        if let Some(Output { course, .. }) = self.outputs.get_mut(output.0) {
            course.visits.clear();
            course.visits.extend_from_slice(&self.course.visits);
            course.shape = self.course.shape;
        }
    }

    #[inline]
    fn prepare_behaviour(&mut self, playable: Playable, frame: &FrameData) {
        let node = &mut self.nodes[playable.0.index];
        if frame.state == PlayState::Playing {
            self.live_and_visited += 1;
            if !std::mem::replace(&mut node.live, true) {
                node.live_at = self.live.len() as u32;
                self.live.push(playable);
                self.call(playable, |behaviour, cx| behaviour.on_play(cx, frame));
            }
        }
        if !self.nodes[playable.0.index].doomed {
            self.call(playable, |behaviour, cx| behaviour.prepare_frame(cx, frame));
        }
        let node = &mut self.nodes[playable.0.index];
        node.clock.settled = node.clock.time;
        if let Some((passive, behaviour)) = self.passive_type.take().zip(node.behaviour.as_deref())
        {
            node.passive = passive == (behaviour as &dyn Any).type_id()
                && self.driven.is_none_or(|(driven, _)| driven != playable);
        }
        self.run_due(true);
    }

    /// The part of the parent's step that is left after the node's delay, if the delay is over.
    #[inline]
    fn sit_out_delay(
        &mut self,
        playable: Playable,
        weight: f32,
        parent: &FrameData,
    ) -> Option<Time> {
        let frame_bits = self.frame_id as u32;
        let node = &mut self.nodes[playable.0.index];
        let Some(delay) = node.clock.delay.as_mut().filter(|delay| delay.left > Time::ZERO) else {
            return Some(parent.local_delta);
        };
        if delay.shortened_in.replace(frame_bits) == Some(frame_bits) {
            return None;
        }
        node.reached_by = parent.output;
        let left = delay.wait(parent.local_delta);
        if delay.data_due && delay.lead_time > Time::ZERO && delay.left <= delay.lead_time {
            delay.data_due = false;
            let below = self.frame_below(parent, playable, weight);
            let frame = FrameData {
                local_delta: Time::ZERO,
                state: PlayState::Delayed,
                flags: parent.flags,
                ..below
            };
            self.call(playable, |behaviour, cx| behaviour.prepare_data(cx, &frame));
            self.run_due(true);
        }
        let node = &self.nodes[playable.0.index];
        (node.state() == PlayState::Playing && !node.doomed).then_some(left)
    }

    #[inline]
    fn pull_scripts(&mut self, output: PlayableOutput, pass: &Pass) {
        if self.outputs[output.0.index].kind != OutputKind::SCRIPT {
            return;
        }
        let Some((source, _, top)) = self.top_frame(output, pass) else { return };
        let state = &mut self.outputs[output.0.index];
        let (gain, mut user_data) = (state.result.gain(), state.user_data.take());
        let player: &mut dyn Any = match &mut user_data {
            Some(user_data) => &mut **user_data,
            None => &mut (),
        };
        let pull = self.next_stamp();
        self.process(source, gain, &top, &mut Pull { stamp: pull, player }, 1);
        // A callback may have rebound the output, and then its choice stands.
        if let Some(state) =
            self.outputs.get_mut(output.0).filter(|state| state.user_data.is_none())
        {
            state.user_data = user_data;
        }
    }

    fn process(
        &mut self,
        link: Link,
        weight: f32,
        parent: &FrameData,
        pull: &mut Pull,
        depth: usize,
    ) {
        let playable = link.node;
        let is_playing = |graph: &Self| {
            let node = graph.linked(playable);
            node.was_prepared()
                && !node.node.paused
                && !node.node.doomed
                && (node.node.live || parent.state == PlayState::Paused)
        };
        if !is_playing(self) || depth > Self::MAX_DEPTH {
            return;
        }
        let node = &mut self.nodes[playable.0.index];
        let is_first = std::mem::replace(&mut node.processed, pull.stamp) != pull.stamp;
        if !is_first && node.traversal == Traversal::Mix {
            return;
        }
        let frame = self.frame_below(parent, playable, weight);
        let mut cursor = Cursor::default();
        while let Some((source, weight)) = self.next_input(link, &mut cursor) {
            self.process(source, weight, &frame, pull, depth + 1);
        }
        if is_first && is_playing(self) {
            self.nodes[playable.0.index].reached_by = parent.output;
            self.call(playable, |behaviour, cx| behaviour.process_frame(cx, &frame, pull.player));
            self.run_due(true);
        }
    }
}

#[inline(always)]
fn frame_below(parent: &FrameData, clock: &Clock, weight: f32) -> FrameData {
    let speed = if clock.speed.denominator() == 1 {
        clock.speed.numerator() as f64
    } else {
        clock.speed.as_f64()
    };
    FrameData {
        local_delta: clock.delta,
        weight,
        effective_weight: parent.effective_weight * weight,
        effective_speed: parent.effective_speed * speed,
        effective_parent_speed: parent.effective_speed,
        flags: parent.flags | clock.flags,
        ..*parent
    }
}

/// How many of a node's active inputs a walk has passed, and the port of the last.
#[derive(Default)]
struct Cursor {
    passed: usize,
    port: u32,
}

/// One script output's walk.
struct Pull<'a> {
    stamp: u32,
    player: &'a mut dyn Any,
}
