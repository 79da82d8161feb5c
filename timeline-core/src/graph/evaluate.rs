//! One evaluation: prepare from the outputs down, weigh the outputs, pull the scripts, notify.

use std::any::Any;

use super::node::{Clock, InputPort, Link, PrepareWork};
use super::plan::Steady;
use super::{
    EvaluationKind, FrameData, GraphError, OutputKind, PlayState, Playable, PlayableGraph,
    PlayableOutput, TimeFlags, Traversal,
};
use crate::time::{Speed, Time};

/// The arguments of one evaluation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evaluation {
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

impl Evaluation {
    #[inline]
    pub(crate) fn plain(delta: Time, kind: EvaluationKind) -> Self {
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
        self.run(Evaluation::plain(delta, EvaluationKind::Evaluate))
    }

    #[inline(always)]
    pub(crate) fn run(&mut self, pass: Evaluation) -> Result<(), GraphError> {
        self.refuse_reentry()?;
        self.start();
        self.end_straight_run();
        self.evaluating = true;
        self.frame_id += 1;
        self.feeds.begin(self.frame_id as u32);
        self.driven = pass.driven;
        (self.delta, self.kind, self.visited) = (pass.delta, pass.kind, 0);
        self.plan.edits_before = self.plan.edits;
        let steady = self.plan.steady.filter(|_| !pass.paused);
        if let Some(Steady { output, weight, source, .. }) = steady {
            let top = self.top_frame(output, &pass);
            let frame = self.run_clock(source, weight, &top, pass.running);
            self.call(source, |behaviour, cx| behaviour.prepare_frame(cx, &frame));
            let clock = &mut self.nodes[source.0.index].clock;
            clock.settled = clock.time;
        }
        // The node's behaviour may have edited the graph.
        if steady.is_none() || self.plan.steady.is_none() {
            self.walk_agenda(pass);
        }
        self.evaluating = false;
        self.deliver_notifications();
        Ok(())
    }

    /// Visits every output on the agenda, and sends the callbacks that edits have made due.
    #[inline(never)]
    fn walk_agenda(&mut self, pass: Evaluation) {
        if pass.paused {
            self.pause_live(PlayState::Paused, |_| true);
        }
        self.run_due(true);

        let walks_all =
            !self.plan.is_compiled | pass.paused | std::mem::take(&mut self.plan.is_rewired);
        if walks_all {
            self.plan_to_walk_all();
        }
        let mut has_walked = false;
        self.for_each_output(|graph, output| has_walked |= graph.prepare_output(output, &pass));
        if walks_all || self.plan.is_rewired {
            // A node that follows a feed may be playing under an output that was not walked.
            let frame_bits = self.frame_id as u32;
            self.pause_live(PlayState::Paused, |node| {
                node.prepared != frame_bits && (walks_all || node.feed.is_none())
            });
            self.run_due(true);
        }
        if has_walked {
            self.for_each_output(Self::weigh_output);
            self.for_each_output(|graph, output| graph.pull_scripts(output, &pass));
            self.trim_agenda();
        }
        // Every node is owed `on_play` when a pause ends.
        self.plan.is_compiled &= !pass.paused;

        self.evaluating = false;
        self.flush_edits();
        self.find_steady_source();
    }

    /// Visits the outputs on the agenda in order, while callbacks add to it and edit the graph.
    #[inline]
    fn for_each_output(&mut self, mut visit: impl FnMut(&mut Self, PlayableOutput)) {
        let mut place = 0;
        while let Some(&(serial, output)) = self.plan.agenda.get(place) {
            let edits = self.plan.edits;
            if self.outputs.get(output.0).is_some() {
                visit(self, output);
            }
            place += 1;
            if edits != self.plan.edits {
                if !self.plan.is_compiled {
                    self.plan_to_walk_all();
                    self.plan.is_rewired = true;
                }
                place = self.plan.agenda.partition_point(|it| it.0 <= serial);
            }
        }
    }

    /// Prepares an output's source, and the nodes below unless the plan covers them. Returns whether
    /// the output has to be weighed and pulled.
    #[inline]
    fn prepare_output(&mut self, output: PlayableOutput, pass: &Evaluation) -> bool {
        let (mut below, mut is_first) = (None, false);
        if let Some((source, weight)) = self.source_of(output) {
            let node = &self.nodes[source.node.0.index];
            is_first = node.prepared != self.frame_id as u32
                || node.reached_by == Some(output)
                || node.readers().next().is_some();
            let top = self.top_frame(output, pass);
            below = self.prepare_node(source, weight, &top).map(|frame| (source, frame));
        }
        let Some(state) = self.outputs.get_mut(output.0) else { return false };
        if !(std::mem::take(&mut state.needs_walk) | !self.plan.is_compiled) {
            return false;
        }
        state.prepares_source = is_first;
        let is_planned =
            below.is_some_and(|(source, frame)| self.prepare_inputs(source, &frame, 1));
        if let Some(state) = self.outputs.get_mut(output.0) {
            let has_callbacks = state.kind == OutputKind::SCRIPT || !state.processors.is_empty();
            state.needs_walk |= has_callbacks || !is_planned;
        }
        true
    }

    /// What an output reads, and its own weight.
    #[inline]
    fn source_of(&self, output: PlayableOutput) -> Option<(Link, f32)> {
        let state = &self.outputs[output.0.index];
        Some((state.source.filter(|source| self.contains(source.node))?, state.weight))
    }

    /// The frame that stands in for a parent of the node that an output reads.
    #[inline(always)]
    fn top_frame(&self, output: PlayableOutput, pass: &Evaluation) -> FrameData {
        FrameData {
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
        }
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

    /// Prepares all that plays below a node. Returns whether all of it is passive and follows a feed,
    /// and so needs no visit until something changes.
    fn prepare_inputs(&mut self, link: Link, frame: &FrameData, depth: usize) -> bool {
        let (mut cursor, mut is_planned) = (Cursor::default(), true);
        // Callbacks that cut a path and lengthen it can lead deeper than any path that `connect` allows.
        while depth < Self::MAX_DEPTH
            && let Some((source, weight)) = self.next_input(link, &mut cursor)
        {
            let node = &self.nodes[link.node.0.index];
            if node.paused || node.destroyed {
                return false;
            }
            let below = self.prepare_node(source, weight, frame);
            let is_planned_below =
                below.is_some_and(|below| self.prepare_inputs(source, &below, depth + 1));
            let node = &self.nodes[source.node.0.index];
            is_planned &=
                node.paused || (is_planned_below && node.is_passive() && node.feed.is_some());
        }
        is_planned
    }

    /// Runs a node's clock and its behaviour, once a frame. Returns its frame if a walk goes on below it.
    #[inline]
    fn prepare_node(&mut self, link: Link, weight: f32, parent: &FrameData) -> Option<FrameData> {
        let (playable, frame_bits) = (link.node, self.frame_id as u32);
        let node = &self.nodes[playable.0.index];
        if node.paused || node.destroyed {
            return None;
        } else if node.prepared == frame_bits {
            let goes_on = node.traversal == Traversal::Passthrough;
            return goes_on.then(|| frame_below(parent, &node.clock, weight));
        }
        let (is_fed, is_delayed) = (node.feed.is_some(), node.clock.is_delayed());
        let running = if is_delayed {
            self.spend_delay(playable, weight, parent)?
        } else {
            parent.local_delta
        };
        if is_fed {
            self.catch_up(playable);
        }
        let frame = self.run_clock(playable, weight, parent, running);
        let node = &mut self.nodes[playable.0.index];
        if frame.state == PlayState::Playing && !node.live {
            (node.live, node.live_at) = (true, self.live.len() as u32);
            self.live.push(playable);
            self.call(playable, |behaviour, cx| behaviour.on_play(cx, &frame));
        }
        self.prepare_behaviour(playable, &frame);
        Some(frame)
    }

    /// Begins a node's visit, `running` of its parent's time after the last, and gives its frame.
    #[inline(always)]
    fn run_clock(
        &mut self,
        playable: Playable,
        weight: f32,
        parent: &FrameData,
        running: Time,
    ) -> FrameData {
        let (node, frame_bits) = (&mut self.nodes[playable.0.index], self.frame_id as u32);
        (node.prepared, node.reached_by) = (frame_bits, parent.output);
        node.clock.advance(running, frame_bits);
        if let Some((_, ran)) = self.driven.filter(|(driven, _)| *driven == playable) {
            node.clock.delta = ran;
        }
        self.visited += 1;
        frame_below(parent, &node.clock, weight)
    }

    #[inline]
    fn prepare_behaviour(&mut self, playable: Playable, frame: &FrameData) {
        let node = &self.nodes[playable.0.index];
        if !node.destroyed && !node.is_passive() {
            self.call(playable, |behaviour, cx| behaviour.prepare_frame(cx, frame));
        }
        let node = &mut self.nodes[playable.0.index];
        node.clock.settled = node.clock.time;
        let passive_type = self.passive_type.take();
        if node.work == PrepareWork::Unknown {
            let own_type = node.behaviour.as_deref().map(|it| (it as &dyn Any).type_id());
            node.work =
                if passive_type == own_type { PrepareWork::Nothing } else { PrepareWork::Prepares };
        }
        self.run_due(true);
    }

    /// The part of the parent's step that is left after the node's delay, if the delay is over.
    fn spend_delay(&mut self, playable: Playable, weight: f32, parent: &FrameData) -> Option<Time> {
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
            let below = frame_below(parent, &self.nodes[playable.0.index].clock, weight);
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
        (node.state() == PlayState::Playing && !node.destroyed).then_some(left)
    }

    #[inline]
    fn pull_scripts(&mut self, output: PlayableOutput, pass: &Evaluation) {
        if self.outputs[output.0.index].kind != OutputKind::SCRIPT {
            return;
        }
        let Some((source, _)) = self.source_of(output) else { return };
        let top = self.top_frame(output, pass);
        let gain = self.output(output).map_or(0.0, |output| output.evaluated_gains().gain());
        let mut user_data = self.outputs[output.0.index].user_data.take();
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
                && !node.node.destroyed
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
        let frame = frame_below(parent, &node.clock, weight);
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
    let speed = if clock.speed == Speed::ONE {
        1.0
    } else {
        // Without the hints, the division is done whether it is needed or not.
        std::hint::cold_path();
        std::hint::black_box(clock.speed).as_f64()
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
