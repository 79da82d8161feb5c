//! The nodes below an animator: a mixer a layer, with a clip node for every voice of every clip.
//! They are all made at the start and paused while idle, so a transition allocates nothing.

use smallvec::SmallVec;
use timeline_core::graph::{Feed, Mixer};
use timeline_core::{GraphError, Playable, PlayableGraph, Time, Wrap};

use super::Controller;
use super::controller::Weight;
use super::machine::{Cycle, Machine};
use crate::tracks::animation::{ClipPlayable, Layer, LayerMixer, Mask};

#[derive(Debug, Default)]
pub struct Nodes {
    /// The clips that play, as the machine was last shown.
    fed: SmallVec<[FedClip; 1]>,
    /// The graph's count of edits then.
    edits: u64,
    /// The stack of layers, and the time that it and their mixers follow. `None` for one plain
    /// layer, whose clips are the animator's own inputs.
    stack: Option<(Playable, Feed)>,
    layers: Vec<LayerNodes>,
}

#[derive(Debug)]
struct FedClip {
    cycle: Cycle,
    length: Time,
    feed: Feed,
    looping: bool,
}

#[derive(Debug)]
struct LayerNodes {
    mixer: Playable,
    /// By port: the clip's node, its feed, and whether the machine being shown uses it.
    clips: Vec<(Playable, Feed, bool)>,
    playing: Vec<usize>,
}

impl Nodes {
    pub fn new(
        graph: &mut PlayableGraph,
        animator: Playable,
        controller: &Controller,
    ) -> Result<Self, GraphError> {
        let is_plain = match &controller.layers[..] {
            [base] => {
                base.mask.is_none() && !base.additive && matches!(base.weight, Weight::Fixed(1.0))
            }
            _ => false,
        };
        let mut nodes = Self::default();
        if !is_plain {
            let layers = controller.layers.iter().map(|chart| {
                Layer::new()
                    .with_mask(chart.mask.as_ref().map(Mask::new))
                    .with_additive(chart.additive)
            });
            let stack = graph.add(LayerMixer::new(layers))?;
            graph.add_input(animator, stack, 1.0)?;
            let feed = graph.add_feed();
            graph.follow_feed(stack, feed);
            nodes.stack = Some((stack, feed));
        }
        for chart in &controller.layers {
            let mut layer = LayerNodes { mixer: animator, clips: Vec::new(), playing: Vec::new() };
            if let Some((stack, feed)) = nodes.stack {
                layer.mixer = graph.add(Mixer)?;
                graph.follow_feed(layer.mixer, feed);
                graph.node_mut(layer.mixer)?.set_label(&*chart.name);
                graph.add_input(stack, layer.mixer, 0.0)?;
            }
            for clip in chart.states.iter().flat_map(|it| (0..it.voices).flat_map(|_| &it.clips)) {
                let node = ClipPlayable::add(graph, clip)?;
                graph.node_mut(node)?.set_wrap(Wrap::None).pause();
                graph.add_input(layer.mixer, node, 0.0)?;
                let feed = graph.add_feed();
                graph.follow_feed(node, feed);
                layer.clips.push((node, feed, false));
            }
            layer.playing.reserve(layer.clips.len());
            nodes.layers.push(layer);
        }
        nodes.fed.reserve_exact(nodes.layers.iter().map(|layer| layer.clips.len()).sum());
        Ok(nodes)
    }

    /// Whether nothing has changed a weight or a play state since [`show`](Self::show), by the graph's count of edits.
    #[inline]
    pub fn are_up_to_date(&self, edits: u64) -> bool {
        self.edits == edits
    }

    /// The time before which every clip that plays goes on flick for flick.
    pub fn straight_until(&self, now: Time) -> Option<Time> {
        self.fed.iter().try_fold(Time::MAX, |until, FedClip { cycle, length, looping, .. }| {
            let left = *length - cycle.source_time(now, *length, *looping);
            cycle.is_at_own_rate(*length).then(|| until.min(now + left))
        })
    }

    /// Gives the nodes that play their times.
    #[inline(always)]
    pub fn feed(&self, graph: &mut PlayableGraph, now: Time, delta: Time) {
        if let Some((_, feed)) = self.stack {
            graph.write_feed(feed, now, delta);
        }
        for FedClip { cycle, length, feed, looping } in &self.fed {
            graph.write_feed(*feed, cycle.source_time(now, *length, *looping), delta);
        }
    }

    /// Gives back the feeds, as the animator leaves its graph.
    pub fn release(&self, graph: &mut PlayableGraph) {
        self.layers.iter().for_each(|layer| graph.unfollow_feed(layer.mixer));
        let clips = self.layers.iter().flat_map(|it| &it.clips).map(|it| (it.0, it.1));
        for (node, feed) in clips.chain(self.stack) {
            graph.unfollow_feed(node);
            graph.remove_feed(feed);
        }
    }

    /// Plays and weighs the nodes as a machine says.
    pub fn show(
        &mut self,
        graph: &mut PlayableGraph,
        controller: &Controller,
        machine: &Machine,
    ) -> Result<(), GraphError> {
        self.fed.clear();
        let layers = self.layers.iter_mut().zip(&controller.layers).zip(&machine.layers);
        for (index, ((nodes, chart), layer)) in layers.enumerate() {
            if let Some((stack, _)) = self.stack {
                graph.set_input_weight(stack, index, machine.layer_weight(chart))?;
            }
            for (number, voice) in layer.mix.voices.iter().enumerate() {
                let (motion, shares) =
                    (&chart.states[voice.state], &layer.trees[voice.state].shares);
                let weight = layer.mix.weight(number, machine.now);
                for (at, (clip, share)) in
                    motion.clips.iter().zip(shares).enumerate().filter(|it| *it.1.1 > 0.0)
                {
                    let port = motion.first_port + voice.slot * motion.clips.len() + at;
                    let (node, feed, is_used) = &mut nodes.clips[port];
                    *is_used = true;
                    graph.node_mut(*node)?.play();
                    let (cycle, looping) = (voice.cycle, motion.looping);
                    self.fed.push(FedClip { cycle, length: clip.duration(), feed: *feed, looping });
                    graph.set_input_weight(nodes.mixer, port, (weight * share) as f32)?;
                    if !nodes.playing.contains(&port) {
                        nodes.playing.push(port);
                    }
                }
            }
            for at in (0..nodes.playing.len()).rev() {
                let (node, _, is_used) = &mut nodes.clips[nodes.playing[at]];
                if !std::mem::take(is_used) {
                    graph.node_mut(*node)?.pause();
                    graph.set_input_weight(nodes.mixer, nodes.playing.swap_remove(at), 0.0)?;
                }
            }
        }
        self.edits = graph.edit_count();
        Ok(())
    }
}
