//! Turns the subgraph under an output into operations.

use std::sync::Arc;

use smallvec::SmallVec;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, Playable};

use super::gaits::GaitOps;
use super::kept::KeptTrack;
use super::program::{Action, Assumption, Program, Stride, Weight, WeightFeed};
use crate::kind::{Branch, KeepOnFinish, OnFinish};
use crate::scene::Rig;
use crate::tracks::animation::track::{Settings, TrackMixer};
use crate::tracks::animation::{
    CapturedPose, ClipPlayable, JobPlayable, Layer, LayerMixer, MoveClip,
};
use crate::tracks::past::is_leapt_over;
use crate::tracks::past::kept::KeptCache;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Everything counts.
    Show,
    /// Only what lies under a track that keeps its values counts.
    Keep,
}

pub(super) struct Compiler<'a> {
    pub(super) program: &'a mut Program,
    pub(super) kept: &'a mut KeptCache<KeptTrack>,
    /// The clips that are active though they have been leapt over. A track that keeps its values leaves them out.
    pub(super) leapt_over: SmallVec<[Playable; 8]>,
    pub(super) rig: &'a Arc<Rig>,
    /// Whether the timeline's placement is worked out apart, so that tracks must leave it alone.
    pub(super) is_placed: bool,
}

/// What a node takes over from the nodes above it.
#[derive(Clone, Copy)]
struct Inherited {
    /// Whether the nodes here give a pose, for the purpose at hand.
    counts: bool,
    /// Whether their values are kept.
    keeps: bool,
    /// Whether they belong to a clip that has been leapt over.
    is_leapt_over: bool,
    /// Whether their root motion is summed step by step.
    sums_motion: bool,
}

impl Compiler<'_> {
    /// Adds the tree for an output's source, and returns its place if it gives a pose.
    pub(super) fn tree(&mut self, source: Branch, purpose: Purpose) -> Option<u32> {
        let (first, counts) = (self.program.ops.len(), purpose == Purpose::Show);
        let above = Inherited { counts, keeps: false, is_leapt_over: false, sums_motion: counts };
        self.node(source, Weight::WHOLE, above);
        (self.program.ops.len() > first).then_some(first as u32)
    }

    /// Adds one operation with its descendants, or nothing if the node gives no pose.
    fn node(&mut self, branch: Branch, weight: Weight, mut above: Inherited) {
        let node = branch.node();
        let counted = Some(node).filter(|_| above.counts);
        above.is_leapt_over |= self.leapt_over.contains(&node.playable());
        if above.keeps && above.is_leapt_over {
            return;
        }
        if node.blend() == Blend::Layers {
            self.stack(branch, weight, above);
        } else if let Some(clip) = counted.and_then(|node| node.behaviour()) {
            self.clip(branch, clip, weight, above);
        } else if let Some(TrackMixer(settings)) = node.behaviour() {
            self.track(branch, settings, weight, above);
        } else if let Some(root) = node.behaviour() {
            self.timeline(branch, root, weight, above);
        } else if let Some(job) = counted.and_then(|node| node.behaviour()) {
            self.job(branch, job, weight, above);
        } else if let Some(captured) = counted.and_then(|node| node.behaviour()) {
            self.captured(captured, weight);
        } else if let Some(clip) = counted.and_then(|node| node.behaviour()) {
            self.gait(branch, clip, weight);
        } else {
            let keeps = above.keeps || node.behaviour::<KeepOnFinish>().is_some();
            self.mix(branch, weight, Inherited { counts: above.counts || keeps, keeps, ..above });
        }
    }

    /// A timeline's tracks, over what its nested timelines have left behind.
    fn timeline(&mut self, branch: Branch, root: &TimelineRoot, weight: Weight, above: Inherited) {
        let (moment, port) = (root.moment(), branch.port());
        if moment.route().last_landing() > moment.activation_time() {
            for (index, track) in root.timeline().tracks().iter().enumerate() {
                let leapt =
                    track.clips_at(moment).filter(|active| is_leapt_over(active.clip(), moment));
                self.leapt_over.extend(leapt.filter_map(|active| root.clip(index, active.port())));
            }
        }
        let kept = self.kept.get(root.timeline());
        let Some(kept) = kept.filter(|kept| kept.has_any(port) && !above.is_leapt_over) else {
            return self.mix(branch, weight, above);
        };
        let fixed = |weight| Weight(weight, WeightFeed::Fixed);
        let stack = self.program.open(Action::Stack, weight);
        for (track, fall) in kept.at(port, moment) {
            let weight = fixed(track.weight_under(fall));
            let layer = self.open_layer(&track.settings.layer, self.is_placed, weight);
            let mix = self.program.open(Action::Mix, Weight::WHOLE);
            for (clip, time, weight) in &track.clips {
                let clip = clip.bind_leniently(self.rig);
                self.program
                    .open(Action::Sample { clip, time: *time, reader: None }, fixed(*weight));
            }
            self.program.close(mix);
            self.program.close(layer);
        }
        self.mix(branch, Weight::WHOLE, above);
        self.program.close(stack);
        let (root, leg) = ((branch.node().playable(), port), kept.settled_leg(port, moment));
        self.program.extras().assumptions.push(Assumption::KeptValues { root, kept, leg });
    }

    fn clip(&mut self, branch: Branch, clip: &ClipPlayable, weight: Weight, above: Inherited) {
        let (node, clip) = (branch.node(), clip.binding(self.rig));
        let sums_motion = above.sums_motion && clip.travels();
        let sample = Action::Sample { clip, time: node.time(), reader: Some(node.time_reader()) };
        let op = self.program.open(sample, weight) as u32;
        if sums_motion {
            self.program.extras().strides.push(Stride::of(op, node));
        }
    }

    /// The gait of a `move` clip. Its time is set once the actor's place is known.
    fn gait(&mut self, branch: Branch, clip: &MoveClip, weight: Weight) {
        let Some(gait) = clip.0.gait.as_ref().map(|gait| gait.on(self.rig)) else { return };
        let sample = |clip: &Arc<_>| Action::Sample {
            clip: Arc::clone(clip),
            time: branch.node().time(),
            reader: Some(branch.node().time_reader()),
        };
        let (op, counter) = match &gait.counter {
            None => (self.program.open(sample(&gait.clip), weight), None),
            Some(counter) => {
                let stack = self.program.open(Action::Stack, weight);
                let op = self.program.open(sample(&gait.clip), Weight::WHOLE);
                let additive = Action::Layer { mask: None, additive: true, keeps_placement: false };
                let layer = self.program.open(additive, Weight::WHOLE);
                let counter = self.program.open(sample(counter), Weight::WHOLE);
                self.program.close(layer);
                self.program.close(stack);
                (op, Some(counter))
            }
        };
        self.program.extras().gaits.push(GaitOps { clip: clip.id(), gait, op, counter });
    }

    fn mix(&mut self, branch: Branch, weight: Weight, above: Inherited) {
        let mut inputs = branch.weighted_inputs();
        match (inputs.next(), inputs.next()) {
            (None, _) => {}
            (Some(only), None) if only.weight() >= 1.0 => self.node(only, weight, above),
            (Some(first), second) => {
                let mix = self.program.open(Action::Mix, weight);
                for input in [first].into_iter().chain(second).chain(inputs) {
                    self.node(input, port_weight(branch, input), above);
                }
                self.program.close(mix);
            }
        }
    }

    fn track(&mut self, branch: Branch, settings: &Settings, weight: Weight, above: Inherited) {
        let (mixer, own) = (branch.node().playable(), settings.weight_at(branch.node().time()));
        let keeps = above.keeps || settings.on_finish == OnFinish::Keep;
        let above = Inherited {
            counts: above.counts || keeps,
            keeps,
            // A placed timeline has this track's root motion already.
            sums_motion: above.sums_motion && !self.is_placed,
            ..above
        };
        let is_keyed = settings.weight.as_ref().is_some_and(|curve| curve.keys().len() > 1);
        if is_keyed {
            self.program.extras().assumptions.push(Assumption::TrackWeight(mixer, own));
        }
        if own == 1.0 && settings.layer.is_plain() && !self.is_placed {
            self.mix(branch, weight, above);
        } else if own > 0.0 {
            let feed = if is_keyed { WeightFeed::Track(mixer) } else { WeightFeed::Fixed };
            let layer = self.open_layer(&settings.layer, self.is_placed, weight);
            self.mix(branch, Weight(own, feed), above);
            self.program.close(layer);
        }
    }

    fn stack(&mut self, branch: Branch, weight: Weight, above: Inherited) {
        let mixer = branch.node().behaviour::<LayerMixer>();
        let stack = self.program.open(Action::Stack, weight);
        for input in branch.weighted_inputs() {
            let layer = mixer.and_then(|mixer| mixer.layer(input.input_port()));
            match layer.filter(|layer| !layer.is_plain()) {
                Some(layer) => {
                    let layer = self.open_layer(layer, false, port_weight(branch, input));
                    self.node(input, Weight::WHOLE, above);
                    self.program.close(layer);
                }
                None => self.node(input, port_weight(branch, input), above),
            }
        }
        self.program.close(stack);
    }

    fn open_layer(&mut self, layer: &Layer, keeps_placement: bool, weight: Weight) -> usize {
        let (mask, additive) = (layer.mask().map(|mask| mask.bind(self.rig)), layer.is_additive());
        self.program.open(Action::Layer { mask, additive, keeps_placement }, weight)
    }

    fn captured(&mut self, captured: &CapturedPose, weight: Weight) {
        if captured.pose().rig().shares_nodes_with(self.rig) {
            let extras = self.program.extras();
            match extras.poses.get_mut(extras.captured) {
                Some(pose) => pose.copy_from(captured.pose()),
                None => extras.poses.push(captured.pose().clone()),
            }
            extras.captured += 1;
            let place = extras.captured - 1;
            self.program.open(Action::Captured(place), weight);
        }
    }

    fn job(&mut self, branch: Branch, job: &JobPlayable, weight: Weight, above: Inherited) {
        let (job, node) = (job.shared.clone(), branch.node().playable());
        self.program.extras().has_job = true;
        let place = self.program.open(Action::Job { job, node, delta: Default::default() }, weight);
        for input in branch.connected_inputs() {
            let (before, weight) = (self.program.ops.len(), port_weight(branch, input));
            self.node(input, weight, above);
            if self.program.ops.len() == before {
                // The job counts on one stream for each input, even one that gives nothing.
                self.program.open(Action::Stack, weight);
            }
        }
        self.program.ops[place].end = self.program.ops.len() as u32;
    }
}

fn port_weight(parent: Branch, input: Branch) -> Weight {
    Weight(input.weight(), WeightFeed::Port(parent.node().playable(), input.input_port() as u32))
}
