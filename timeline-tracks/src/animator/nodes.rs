//! The nodes below an animator: a mixer a layer, with a clip node for every voice of every clip.
//! They are all made at the start and paused while idle, so a transition allocates nothing.

use timeline_core::graph::Mixer;
use timeline_core::{GraphError, Playable, PlayableGraph, Wrap};

use super::Controller;
use super::controller::Weight;
use super::machine::Machine;
use crate::tracks::animation::{ClipPlayable, Layer, LayerMixer, Mask};

#[derive(Debug, Default)]
pub struct Nodes {
    /// `None` for one plain layer, whose clips are the animator's own inputs.
    stack: Option<Playable>,
    layers: Vec<LayerNodes>,
}

#[derive(Debug)]
struct LayerNodes {
    mixer: Playable,
    /// By port: the clip's node, and whether the machine being shown uses it.
    clips: Vec<(Playable, bool)>,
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
            nodes.stack = Some(stack);
        }
        for chart in &controller.layers {
            let mut layer = LayerNodes { mixer: animator, clips: Vec::new(), playing: Vec::new() };
            if let Some(stack) = nodes.stack {
                layer.mixer = graph.add(Mixer)?;
                graph.node_mut(layer.mixer)?.set_label(&*chart.name);
                graph.add_input(stack, layer.mixer, 0.0)?;
            }
            for clip in chart.states.iter().flat_map(|it| (0..it.voices).flat_map(|_| &it.clips)) {
                let node = ClipPlayable::add(graph, clip)?;
                graph.node_mut(node)?.set_wrap(Wrap::None).pause();
                graph.add_input(layer.mixer, node, 0.0)?;
                layer.clips.push((node, false));
            }
            layer.playing.reserve(layer.clips.len());
            nodes.layers.push(layer);
        }
        Ok(nodes)
    }

    /// Gives the nodes the times and weights of a machine.
    pub fn show(
        &mut self,
        graph: &mut PlayableGraph,
        controller: &Controller,
        machine: &Machine,
    ) -> Result<(), GraphError> {
        let layers = self.layers.iter_mut().zip(&controller.layers).zip(&machine.layers);
        for (index, ((nodes, chart), layer)) in layers.enumerate() {
            if let Some(stack) = self.stack {
                graph.set_input_weight(stack, index, machine.layer_weight(chart))?;
            }
            for (number, voice) in layer.mix.voices.iter().enumerate() {
                let (motion, shares) =
                    (&chart.states[voice.state], &layer.trees[voice.state].shares);
                let (weight, phase) =
                    (layer.mix.weight(number, machine.now), voice.cycle.phase(machine.now));
                for (at, (clip, share)) in
                    motion.clips.iter().zip(shares).enumerate().filter(|it| *it.1.1 > 0.0)
                {
                    let port = motion.first_port + voice.slot * motion.clips.len() + at;
                    let (node, is_used) = &mut nodes.clips[port];
                    *is_used = true;
                    graph
                        .node_mut(*node)?
                        .play()
                        .drive_time(phase.source_time(clip.duration(), motion.looping));
                    graph.set_input_weight(nodes.mixer, port, (weight * share) as f32)?;
                    if !nodes.playing.contains(&port) {
                        nodes.playing.push(port);
                    }
                }
            }
            for at in (0..nodes.playing.len()).rev() {
                let (node, is_used) = &mut nodes.clips[nodes.playing[at]];
                if !std::mem::take(is_used) {
                    graph.node_mut(*node)?.pause();
                    graph.set_input_weight(nodes.mixer, nodes.playing.swap_remove(at), 0.0)?;
                }
            }
        }
        Ok(())
    }
}
