//! Turns the subgraph under an output into operations.

use std::sync::Arc;

use timeline_core::graph::NodeRef;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, Wrap};

use super::leftovers::Leftovers;
use super::port_cache::PortCache;
use super::program::{Action, Program, Stride};
use crate::kind::{Keeping, OnFinish};
use crate::scene::{Rig, Scene};
use crate::tracks::animation::track::{Settings, TrackMixer};
use crate::tracks::animation::{CapturedPose, ClipPlayable, JobPlayable, Layer, LayerMixer};

/// A node that several paths reach is walked once for each, so a graph of stacked diamonds has
/// exponentially many. Past this count the rest are left out.
const MAX_VISITS: u32 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Everything counts.
    Show,
    /// Only what lies under a track that keeps its values counts.
    Keep,
}

pub(super) struct Walk<'a> {
    program: &'a mut Program,
    leftovers: &'a mut PortCache<Leftovers>,
    rig: &'a Arc<Rig>,
    scene: &'a Scene,
    visits: u32,
    /// Whether the nodes here give a pose, for the walk's purpose.
    counts: bool,
    /// Whether a plan places the actor, so that tracks must leave its placement alone.
    is_planned: bool,
    /// Whether a clip's root motion or a job may move the actor.
    pub(super) moves: bool,
}

impl<'a> Walk<'a> {
    #[inline]
    pub(super) fn new(
        program: &'a mut Program,
        leftovers: &'a mut PortCache<Leftovers>,
        rig: &'a Arc<Rig>,
        scene: &'a Scene,
        purpose: Purpose,
        is_planned: bool,
    ) -> Self {
        Self {
            program,
            leftovers,
            rig,
            scene,
            visits: 0,
            counts: purpose == Purpose::Show,
            is_planned,
            moves: false,
        }
    }

    /// Adds one operation with its descendants, or nothing if the node gives no pose.
    pub(super) fn node(&mut self, node: NodeRef, through: usize, weight: f32) {
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return;
        }
        match node.blend() {
            Blend::Layers => self.stack(node, through, weight),
            Blend::Mix => match node.behaviour::<TrackMixer>() {
                Some(TrackMixer(settings)) => self.track(node, settings, weight),
                None if !self.counts && node.behaviour::<Keeping>().is_some() => {
                    self.counts = true;
                    self.mix(node, through, weight);
                    self.counts = false;
                }
                None => self.mix(node, through, weight),
            },
            _ => {
                let counted = Some(node).filter(|_| self.counts);
                if let Some(clip) = counted.and_then(NodeRef::behaviour) {
                    self.clip(node, clip, weight);
                } else if let Some(root) = node.behaviour() {
                    self.timeline(node, root, through, weight);
                } else if let Some(job) = counted.and_then(NodeRef::behaviour) {
                    self.job(node, job, weight);
                } else if let Some(captured) = counted.and_then(NodeRef::behaviour) {
                    self.captured(captured, weight);
                } else {
                    self.mix(node, through, weight);
                }
            }
        }
    }

    /// A timeline's tracks, over what its nested timelines have left behind.
    #[inline]
    pub(super) fn timeline(
        &mut self,
        node: NodeRef,
        root: &TimelineRoot,
        port: usize,
        weight: f32,
    ) {
        let Some(left) =
            self.leftovers.get(root.timeline(), port, self.rig, Leftovers::new).cloned()
        else {
            return self.mix(node, port, weight);
        };
        let stack = self.program.open(Action::Stack, weight);
        for (track, fall) in left.at(root.timeline(), root.moment()) {
            let weight = track.weight_under(fall);
            let layer = self.open_layer(&track.settings.layer, self.is_planned, weight);
            let mix = self.program.open(Action::Mix, 1.0);
            for (clip, time, weight) in &track.clips {
                let clip = self.program.add_clip(clip);
                self.program.open(Action::Sample { clip, time: *time }, *weight);
            }
            self.program.close(mix);
            self.program.close(layer);
        }
        self.mix(node, port, 1.0);
        self.program.close(stack);
    }

    #[inline(always)]
    fn clip(&mut self, node: NodeRef, clip: &ClipPlayable, weight: f32) {
        let program = &mut *self.program;
        let (clip, travels) =
            clip.with_binding(self.rig, |bound| (program.add_clip(bound), bound.travels()));
        let op = program.open(Action::Sample { clip, time: node.time() }, weight) as u32;
        if travels {
            let (to, looping) = (node.unwrapped_time(), node.wrap() == Wrap::Loop);
            let from = if node.was_sought() || !node.was_prepared() {
                to - node.local_delta()
            } else {
                node.previous_unwrapped_time()
            };
            program.strides.push(Stride { op, from, to, looping });
            self.moves = true;
        }
    }

    #[inline(always)]
    fn mix(&mut self, node: NodeRef, through: usize, weight: f32) {
        let mut inputs = node.active_inputs(through);
        if inputs.size_hint().1 == Some(1)
            && let Some(only) = inputs.next().filter(|only| only.weight() >= 1.0)
        {
            return self.node(only.node(), only.source_port(), weight);
        }
        self.mix_several(node, through, weight);
    }

    fn mix_several(&mut self, node: NodeRef, through: usize, weight: f32) {
        let mix = self.program.open(Action::Mix, weight);
        for input in node.active_inputs(through).filter(|input| input.weight() > 0.0) {
            self.node(input.node(), input.source_port(), input.weight());
        }
        self.program.close(mix);
    }

    #[inline(always)]
    fn track(&mut self, node: NodeRef, settings: &Settings, weight: f32) {
        let (counted, moved) = (self.counts, self.moves);
        self.counts |= settings.on_finish == OnFinish::Keep;
        let own = settings.weight_at(node.time());
        if own == 1.0 && settings.layer.is_plain() && !self.is_planned {
            self.mix(node, 0, weight);
        } else if own > 0.0 {
            let layer = self.open_layer(&settings.layer, self.is_planned, weight);
            let strides = self.program.strides.len();
            self.mix(node, 0, own);
            self.program.close(layer);
            if self.is_planned {
                // The plan has this track's root motion already.
                self.program.strides.truncate(strides);
                self.moves = moved || !self.program.jobs.is_empty();
            }
        }
        self.counts = counted;
    }

    fn stack(&mut self, node: NodeRef, through: usize, weight: f32) {
        let mixer = node.behaviour::<LayerMixer>();
        let stack = self.program.open(Action::Stack, weight);
        for input in node.active_inputs(through).filter(|input| input.weight() > 0.0) {
            match mixer
                .and_then(|mixer| mixer.layer(input.port()))
                .filter(|layer| !layer.is_plain())
            {
                Some(layer) => {
                    let layer = self.open_layer(layer, false, input.weight());
                    self.node(input.node(), input.source_port(), 1.0);
                    self.program.close(layer);
                }
                None => self.node(input.node(), input.source_port(), input.weight()),
            }
        }
        self.program.close(stack);
    }

    #[inline]
    fn open_layer(&mut self, layer: &Layer, keeps_placement: bool, weight: f32) -> usize {
        let mask = layer.mask().map(|mask| {
            self.program.masks.push(mask.bind(self.rig));
            self.program.masks.len() as u32 - 1
        });
        self.program
            .open(Action::Layer { mask, additive: layer.is_additive(), keeps_placement }, weight)
    }

    fn captured(&mut self, captured: &CapturedPose, weight: f32) {
        if captured.pose.rig().shares_nodes_with(self.rig) {
            self.program.open(Action::Captured { pose: self.program.poses.len() as u32 }, weight);
            self.program.poses.push(captured.pose.clone());
        }
    }

    fn job(&mut self, node: NodeRef, job: &JobPlayable, weight: f32) {
        job.shared.prepare(self.rig, self.scene);
        self.moves = true;
        let place = self.program.open(Action::Job { job: self.program.jobs.len() as u32 }, weight);
        self.program.jobs.push((job.shared.clone(), node.local_delta()));
        for input in node.inputs() {
            let before = self.program.ops.len();
            self.node(input.node(), input.source_port(), input.weight());
            if self.program.ops.len() == before {
                // The job counts on one stream for each input, even one that gives nothing.
                self.program.open(Action::Stack, input.weight());
            }
        }
        self.program.ops[place].end = self.program.ops.len() as u32;
    }
}
