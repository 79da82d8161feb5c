//! One evaluation: prepare from the outputs down, weigh the outputs, pull the scripts, notify.

use std::any::Any;

use super::node::{InputPort, Link};
use super::{
    EvaluationKind, FrameData, GraphError, OutputKind, PlayState, Playable, PlayableGraph,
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
        self.for_each_output(Self::weigh_output);
        self.for_each_output(|graph, output| graph.pull_scripts(output, &pass));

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
        let clock = &self.nodes[playable.0.index].clock;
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

    /// The first active input from port `first` on. It is looked up afresh because callbacks may rewire.
    #[inline]
    fn next_input(&self, link: Link, first: u32) -> Option<(u32, Link, f32)> {
        let node = &self.nodes[link.node.0.index];
        let active = node.active_through(link.port as usize);
        let port = *active.get(active.partition_point(|&port| port < first))?;
        let InputPort { source, weight } = node.inputs[port as usize];
        Some((port, source?, weight))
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
        let mut first = 0;
        while let Some((port, source, weight)) = self.next_input(link, first) {
            let node = &self.nodes[playable.0.index];
            if node.paused || node.doomed {
                return;
            }
            self.prepare(source, weight, &frame, depth + 1);
            first = port + 1;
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
        let clock = &mut self.nodes[playable.0.index].clock;
        clock.settled = clock.time;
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
        if !node.clock.is_delayed() {
            return Some(parent.local_delta);
        }
        if std::mem::replace(&mut node.delayed_in, frame_bits) == frame_bits {
            return None;
        }
        node.reached_by = parent.output;
        let clock = &mut node.clock;
        let left = clock.wait(parent.local_delta);
        if clock.data_due && clock.lead_time > Time::ZERO && clock.delay <= clock.lead_time {
            clock.data_due = false;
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
        let mut first = 0;
        while let Some((port, source, weight)) = self.next_input(link, first) {
            self.process(source, weight, &frame, pull, depth + 1);
            first = port + 1;
        }
        if is_first && is_playing(self) {
            self.nodes[playable.0.index].reached_by = parent.output;
            self.call(playable, |behaviour, cx| behaviour.process_frame(cx, &frame, pull.player));
            self.run_due(true);
        }
    }
}

/// One script output's walk.
struct Pull<'a> {
    stamp: u32,
    player: &'a mut dyn Any,
}
