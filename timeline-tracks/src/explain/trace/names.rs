//! What a person calls the nodes of a graph, and their weights.

use std::collections::HashMap;

use timeline_core::graph::{Input, NodeRef, OutputRef};
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, Clip, OutputWeight, Playable, Time, Track};

use crate::animator::Animator;
use crate::explain::Step;
use crate::kind::Player;
use crate::scene::ActorId;
use crate::tracks::animation::{AnimationTrack, ClipPlayable, LayerMixer, OUTPUT};

#[derive(Clone, Copy)]
pub(super) enum Named<'a> {
    Track(&'a Track),
    /// With the time of its timeline.
    Clip(&'a Clip, Time),
}

/// The nodes of the timelines met so far in one graph.
#[derive(Default)]
pub(super) struct NodeNames<'a>(HashMap<Playable, Named<'a>>);

impl<'a> NodeNames<'a> {
    /// Takes in a timeline's nodes, if this is its root.
    pub fn learn(&mut self, node: NodeRef<'a>, has_ended: bool) {
        let Some(root) = node.behaviour::<TimelineRoot>() else { return };
        let now = if has_ended { Time::MAX } else { root.moment().time() };
        for (index, track) in root.timeline().tracks().iter().enumerate() {
            self.0.extend(root.mixers(index).iter().map(|&mixer| (mixer, Named::Track(track))));
            let clips = track.clips().iter().enumerate();
            self.0.extend(clips.filter_map(|(port, clip)| {
                Some((root.clip(index, port)?, Named::Clip(clip, now)))
            }));
        }
    }

    pub fn get(&self, node: NodeRef) -> Option<Named<'a>> {
        self.0.get(&node.playable()).copied()
    }

    /// The steps that an input of a mixer adds to a path.
    fn steps(&self, input: &Input, animator: Option<(&Animator, usize)>) -> Vec<Step> {
        let (node, weight) = (input.node(), input.weight());
        if let Some(Named::Clip(clip, now)) = self.get(node) {
            return of_clip(clip, now, weight).into_iter().collect();
        }
        let Some(clip) = node.behaviour::<ClipPlayable>().map(ClipPlayable::clip) else {
            let step = Step::new(node.label().unwrap_or(node.type_name()), [("weight", weight)]);
            return if step.factors().is_empty() { Vec::new() } else { vec![step] };
        };
        let state = animator.and_then(|(animator, layer)| {
            let name = animator.controller().state_at_port(layer, input.port())?;
            let entries =
                animator.states().filter(|state| state.layer() == layer && state.name() == name);
            Some((name, entries.map(|state| state.weight()).sum::<f32>()))
        });
        match state {
            Some((name, whole)) => {
                let state = Step::new(name, [("transition", whole)]);
                let clip = Step::new(clip.name(), [("blend", weight / whole)]);
                if clip.name() == name && clip.factors().is_empty() {
                    vec![state]
                } else {
                    vec![state, clip]
                }
            }
            None => vec![Step::new(clip.name(), [("weight", weight)])],
        }
    }
}

/// The steps from an output's source down to a node under it. Of several ways, it takes the first.
pub(super) fn path_to(leaf: Playable, output: OutputRef) -> Vec<Step> {
    let (graph, source) = (output.graph(), output.source().map(|(node, _)| node.playable()));
    let above = |&(node, port): &(NodeRef, usize)| {
        // A timeline's input passes through to its output of the same number.
        let port = if node.behaviour::<TimelineRoot>().is_some() { port } else { 0 };
        let (reader, port) = node.reader(port).filter(|_| Some(node.playable()) != source)?;
        Some((graph.node(reader).ok()?, port))
    };
    let links: Vec<_> =
        std::iter::successors(graph.node(leaf).ok().map(|it| (it, 0)), above).collect();

    let (mut names, mut path, mut animator) = (NodeNames::default(), Vec::new(), None);
    for &(node, port) in links[links.len().min(1)..].iter().rev() {
        let Ok(input) = node.input(port) else { break };
        names.learn(node, false);
        animator = node.behaviour::<Animator>().map(|animator| (animator, 0)).or(animator);
        if node.behaviour::<LayerMixer>().is_some() {
            let name = input.node().label().map_or_else(|| format!("layer {port}"), Into::into);
            path.push(Step::new(&name, [("weight", input.weight())]));
            animator = animator.map(|(animator, _)| (animator, port));
        }
        if let Some(Named::Track(track)) = names.get(node) {
            let own = track.asset_as::<AnimationTrack>().map(|own| own.weight_at(node.time()));
            path.push(Step::new(track.name(), own.map(|weight| ("weight", weight))));
        }
        if node.blend() != Blend::Layers {
            path.extend(names.steps(&input, animator));
        }
    }
    path
}

/// A clip that a track made for its own keys goes without saying.
pub(super) fn of_clip(clip: &Clip, now: Time, weight: f32) -> Option<Step> {
    let is_rising = now < clip.start() + clip.ease_in().duration();
    let cause = match (is_rising, clip.blends_in(), clip.blends_out()) {
        (true, true, _) | (false, _, true) => "cross-fade",
        (true, false, _) => "ease-in",
        (false, _, false) => "ease-out",
    };
    (!clip.is_implicit()).then(|| Step::new(clip.name(), [(cause, weight)]))
}

/// The head of a path, with what makes up the gain of its output.
pub(super) fn of_player(player: &Player, source: NodeRef, weight: OutputWeight) -> Step {
    let root = source.behaviour::<TimelineRoot>();
    let Some((director, root)) = player.director().zip(root) else {
        let name = if source.behaviour::<Animator>().is_some() { "animator" } else { "graph" };
        return Step::new(name, [("weight", weight.gain())]);
    };
    let (fading, host) = (root.fading(), director.host_weight());
    let factors = [
        ("output_weight", fading.value()),
        ("fade-in", fading.fade_in()),
        ("fade-out", fading.fade_out()),
        ("host", host),
        ("stop", fading.stop()),
        // The output's own weight, and its processors.
        ("other", if host > 0.0 { weight.unfaded_gain() / host } else { 1.0 }),
    ];
    Step::new(root.timeline().name(), factors)
}

/// Adds the names of a player's active tracks, nested ones too, that reach an actor through an
/// output of another kind.
pub(in crate::explain) fn other_tracks(player: &Player, actor: ActorId, found: &mut Vec<String>) {
    fn visit<'a>(
        node: NodeRef<'a>,
        port: usize,
        names: &mut NodeNames<'a>,
        found: &mut Vec<String>,
    ) {
        names.learn(node, false);
        for input in node.active_inputs(port).filter(|input| input.weight() > 0.0) {
            if let Some(Named::Track(track)) =
                names.get(node).filter(|_| input.node().input_count() == 0)
            {
                found.push(track.name().to_string());
            }
            visit(input.node(), input.source_port(), names, found);
        }
    }
    let outputs = player.graph().outputs().filter(|_| player.director().is_some());
    let others = outputs.filter(|output| output.kind() != OUTPUT && output.kind().is_faded());
    for (node, port) in
        others.filter(|output| output.target() == Some(actor.into())).filter_map(OutputRef::source)
    {
        visit(node, port, &mut NodeNames::default(), found);
    }
    found.dedup();
}
