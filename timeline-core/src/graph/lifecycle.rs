//! Starting, stopping and destroying, and the callbacks that go with them.

use std::cmp::Reverse;

use super::{
    Context, EvaluationKind, FrameData, GraphError, Node, PlayState, Playable, PlayableBehaviour,
    PlayableGraph, TimeFlags,
};
use crate::time::Time;

impl PlayableGraph {
    /// Lets [`update`](Self::update) evaluate the graph, and starts its nodes if they have not been.
    ///
    /// # Errors
    /// It was called from one of the graph's callbacks.
    pub fn play(&mut self) -> Result<(), GraphError> {
        self.refuse_reentry()?;
        self.playing = true;
        self.start();
        Ok(())
    }

    /// Stops the graph: playing nodes get `on_pause`, then all get `on_graph_stop`. Their times stay.
    ///
    /// # Errors
    /// It was called from one of the graph's callbacks.
    pub fn stop(&mut self) -> Result<(), GraphError> {
        self.refuse_reentry()?;
        self.playing = false;
        if std::mem::take(&mut self.started) {
            (self.plan.is_compiled, self.plan.steady) = (false, None);
            self.run_due(true);
            let all = self.list_nodes();
            self.pause_live(PlayState::Playing, |_| true);
            all.iter().for_each(|&playable| self.send_stop(playable));
            self.node_list = all;
            self.flush_edits();
            self.deliver_notifications();
        }
        Ok(())
    }

    /// Whether [`update`](Self::update) evaluates the graph.
    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// Whether the graph has been played or evaluated since it was last stopped.
    pub fn is_started(&self) -> bool {
        self.started
    }

    /// Destroys a node and leaves its inputs in the graph. From a callback, the node is cut off at
    /// once and gets its last callbacks when the evaluation ends.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn destroy(&mut self, playable: Playable) -> Result<(), GraphError> {
        self.cut_off(playable)?;
        self.flush_edits();
        Ok(())
    }

    /// Destroys a node and every node below it, parents first.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn destroy_subgraph(&mut self, playable: Playable) -> Result<(), GraphError> {
        let mut next = self.destroyed.len();
        self.cut_off(playable)?;
        while let Some(&parent) = self.destroyed.get(next) {
            let sources: Vec<Playable> = self.nodes[parent.0.index].sources().collect();
            sources.into_iter().for_each(|source| self.mark_destroyed(source));
            next += 1;
        }
        self.flush_edits();
        Ok(())
    }

    fn cut_off(&mut self, playable: Playable) -> Result<(), GraphError> {
        self.contains(playable).then_some(()).ok_or(GraphError::StalePlayable)?;
        self.cut_readers(playable, 0);
        self.mark_destroyed(playable);
        Ok(())
    }

    fn mark_destroyed(&mut self, playable: Playable) {
        if !std::mem::replace(&mut self.nodes[playable.0.index].destroyed, true) {
            self.destroyed.push_back(playable);
            self.invalidate_all();
        }
    }

    #[inline]
    pub(super) fn refuse_reentry(&self) -> Result<(), GraphError> {
        if self.in_callback || self.evaluating { Err(GraphError::Reentrant) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn start(&mut self) {
        if !std::mem::replace(&mut self.started, true) {
            self.start_nodes();
        }
    }

    #[cold]
    fn start_nodes(&mut self) {
        let all = self.list_nodes();
        all.iter().for_each(|&playable| self.send_start(playable));
        self.run_due(false);
        for &playable in &all {
            if self.contains(playable) && self.nodes[playable.0.index].paused {
                let frame = self.idle_frame(playable, PlayState::Paused);
                self.call(playable, |behaviour, cx| behaviour.on_pause(cx, &frame));
            }
        }
        self.node_list = all;
        self.flush_edits();
    }

    fn list_nodes(&mut self) -> Vec<Playable> {
        let mut all = std::mem::take(&mut self.node_list);
        all.clear();
        all.extend(self.playables());
        all
    }

    /// Runs one callback, with the behaviour out of its slot.
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        playable: Playable,
        callback: impl FnOnce(&mut dyn PlayableBehaviour, &mut Context),
    ) {
        let Some(mut behaviour) = self.nodes[playable.0.index].behaviour.take() else { return };
        self.in_callback = true;
        callback(&mut *behaviour, &mut Context { graph: self, playable });
        self.in_callback = false;
        // The slot is empty, and forgetting what it held spares the code to drop that.
        std::mem::forget(self.nodes[playable.0.index].behaviour.replace(behaviour));
    }

    /// Lets a running behaviour act for a node below it, as a timeline does for one that is nested.
    #[inline]
    pub(crate) fn delegate<T: PlayableBehaviour>(
        &mut self,
        playable: Playable,
        act: impl FnOnce(&mut T, &mut Context),
    ) {
        let node = self.nodes.get_mut(playable.0);
        let Some(mut behaviour) = node.and_then(|node| node.behaviour.take()) else { return };
        if let Some(behaviour) = (&mut *behaviour as &mut dyn std::any::Any).downcast_mut() {
            act(behaviour, &mut Context { graph: self, playable });
        }
        self.nodes[playable.0.index].behaviour = Some(behaviour);
    }

    /// Runs what edits have queued, unless a callback or an evaluation is under way.
    #[inline]
    pub(super) fn flush_edits(&mut self) {
        if !(self.in_callback || self.evaluating) {
            self.run_due(false);
            if !self.destroyed.is_empty() {
                self.free_destroyed();
            }
        }
    }

    fn free_destroyed(&mut self) {
        while let Some(&playable) = self.destroyed.front() {
            self.send_pause(playable, PlayState::Playing);
            self.send_stop(playable);
            self.call(playable, |behaviour, cx| behaviour.on_destroy(cx));
            self.cut_readers(playable, 0);
            for port in 0..self.nodes[playable.0.index].inputs.len() {
                self.cut(playable, port);
            }
            self.destroyed.pop_front();
            self.nodes.remove(playable.0);
            self.run_due(false);
        }
    }

    /// Sends the creations that are due. Pauses wait for an evaluation, or for `with_pauses`, so that
    /// moving a node from one port to another does not pause it.
    #[inline]
    pub(super) fn run_due(&mut self, with_pauses: bool) {
        if !self.to_create.is_empty() {
            self.run_creations();
        }
        if with_pauses && !self.maybe_paused.is_empty() {
            self.run_pauses();
        }
    }

    fn run_creations(&mut self) {
        while let Some(playable) = self.to_create.pop_front() {
            self.create(playable);
        }
    }

    pub(super) fn create(&mut self, playable: Playable) {
        self.call(playable, |behaviour, cx| behaviour.on_create(cx));
        if self.started {
            self.send_start(playable);
        }
    }

    fn run_pauses(&mut self) {
        while let Some(playable) = self.maybe_paused.pop_front() {
            let Some(node) = self.nodes.get_mut(playable.0) else { continue };
            node.pause_due = false;
            self.pause_if_cut_off(playable);
            self.run_due(false);
        }
    }

    pub(super) fn check_pause_later(&mut self, playable: Playable) {
        let node = &mut self.nodes[playable.0.index];
        if node.live && !std::mem::replace(&mut node.pause_due, true) {
            self.maybe_paused.push_back(playable);
            self.plan.steady = None;
        }
    }

    /// Pauses a node that is no longer playing under anything that is, and looks at its inputs next.
    fn pause_if_cut_off(&mut self, playable: Playable) {
        let node = &self.nodes[playable.0.index];
        let is_source =
            |output: &super::Output| output.source.is_some_and(|it| it.node == playable);
        let is_read = (!node.is_resting()
            && node.readers().any(|reader| self.nodes[reader.node.0.index].live))
            || (node.is_source && self.outputs.iter().any(|(_, output)| is_source(output)));
        if !node.live || node.destroyed || (is_read && node.state() == PlayState::Playing) {
            return;
        }
        self.send_pause(playable, PlayState::Paused);
        for place in 0..self.nodes[playable.0.index].inputs.active().len() {
            let node = &self.nodes[playable.0.index];
            if let Some(source) = node.inputs[node.inputs.active()[place] as usize].source {
                self.check_pause_later(source.node);
            }
        }
    }

    /// Pauses the live nodes that `is_chosen` picks, parents first. It looks at no idle node and allocates nothing.
    pub(super) fn pause_live(&mut self, state: PlayState, is_chosen: impl Fn(&Node) -> bool) {
        let Self { live, nodes, .. } = self;
        let is_chosen = |node: &Node| !node.destroyed && is_chosen(node);
        live.sort_unstable_by_key(|playable| {
            let node = &nodes[playable.0.index];
            (is_chosen(node), node.height, Reverse(playable.0.index))
        });
        let kept = live.partition_point(|playable| !is_chosen(&nodes[playable.0.index]));
        live.iter().zip(0..).for_each(|(playable, place)| nodes[playable.0.index].live_at = place);
        // Callbacks only queue pauses, so nothing else takes from the list meanwhile.
        for place in (kept..self.live.len()).rev() {
            self.send_pause(self.live[place], state);
        }
    }

    fn send_start(&mut self, playable: Playable) {
        if !std::mem::replace(&mut self.nodes[playable.0.index].started, true) {
            self.call(playable, |behaviour, cx| behaviour.on_graph_start(cx));
        }
    }

    fn send_stop(&mut self, playable: Playable) {
        if std::mem::take(&mut self.nodes[playable.0.index].started) {
            self.call(playable, |behaviour, cx| behaviour.on_graph_stop(cx));
        }
    }

    fn send_pause(&mut self, playable: Playable, state: PlayState) {
        if std::mem::take(&mut self.nodes[playable.0.index].live) {
            let place = self.nodes[playable.0.index].live_at;
            self.live.swap_remove(place as usize);
            if let Some(moved) = self.live.get(place as usize) {
                self.nodes[moved.0.index].live_at = place;
            }
            let frame = self.idle_frame(playable, state);
            self.call(playable, |behaviour, cx| behaviour.on_pause(cx, &frame));
        }
    }

    /// The frame for a callback that no path from an output leads to.
    fn idle_frame(&self, playable: Playable, state: PlayState) -> FrameData {
        let node = &self.nodes[playable.0.index];
        FrameData {
            frame_id: self.frame_id,
            delta: if self.evaluating { self.delta } else { Time::ZERO },
            local_delta: Time::ZERO,
            weight: 0.0,
            effective_weight: 0.0,
            effective_speed: 0.0,
            effective_parent_speed: 0.0,
            state,
            kind: if self.evaluating { self.kind } else { EvaluationKind::Evaluate },
            output: node.reached_by,
            flags: TimeFlags::default(),
        }
    }
}

impl Drop for PlayableGraph {
    fn drop(&mut self) {
        if std::thread::panicking() || self.stop().is_err() {
            return;
        }
        // A node may add others as it goes, and those are owed their callbacks too. Nothing is
        // disconnected, as everything goes.
        self.is_dropped = true;
        loop {
            let all = self.list_nodes();
            if all.is_empty() {
                break;
            }
            all.iter().for_each(|playable| self.nodes[playable.0.index].destroyed = true);
            self.invalidate_all();
            for &playable in &all {
                self.call(playable, |behaviour, cx| behaviour.on_destroy(cx));
                self.flush_edits();
            }
            self.node_list = all;
        }
        self.deliver_notifications();
    }
}
