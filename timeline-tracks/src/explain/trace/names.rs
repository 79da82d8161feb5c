//! What a person calls the nodes of a graph, and their weights.

use std::collections::HashMap;

use timeline_core::graph::{Input, NodeRef, OutputRef};
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Clip, Playable, Time, Track, Wrap};

use crate::animator::Animator;
use crate::explain::Step;
use crate::kind::Player;
use crate::scene::ActorId;
use crate::tracks::animation::{ClipPlayable, OUTPUT};

#[derive(Clone, Copy)]
pub(super) enum Named<'a> {
    Track(&'a Track),
    /// With the time of its timeline.
    Clip(&'a Clip, Time),
}

/// The nodes of the timelines met so far in one graph.
#[derive(Default)]
pub(super) struct Names<'a>(HashMap<Playable, Named<'a>>);

impl<'a> Names<'a> {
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
    pub fn steps(&self, input: &Input, animator: Option<(&Animator, usize)>) -> Vec<Step> {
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
pub(super) fn of_player(player: &Player, source: NodeRef, gain: f32) -> Step {
    let Some((director, timeline)) = player.director().and_then(|it| Some((it, it.timeline()?)))
    else {
        let name = if source.behaviour::<Animator>().is_some() { "animator" } else { "graph" };
        return Step::new(name, [("weight", gain)]);
    };
    let (fades, time) = (timeline.fades(), director.time());
    let rise = if director.lap() == 0 { fades.fade_in().rising(time) } else { 1.0 };
    let fall = if director.wrap() == Wrap::Loop {
        1.0
    } else {
        fades.fade_out().falling(timeline.length() - time)
    };
    let mut factors = vec![
        ("output_weight", fades.value()),
        ("fade-in", rise as f32),
        ("fade-out", fall as f32),
        ("host", director.host_weight()),
    ];
    let known: f32 = factors.iter().map(|(_, factor)| factor).product();
    if known > 0.0 && (gain - known).abs() > 1e-5 {
        factors.push((if director.is_stopping() { "stop" } else { "other" }, gain / known));
    }
    Step::new(timeline.name(), factors)
}

/// Adds the names of a player's active tracks, nested ones too, that reach an actor through an
/// output of another kind.
pub(in crate::explain) fn other_tracks(player: &Player, actor: ActorId, found: &mut Vec<String>) {
    fn visit<'a>(node: NodeRef<'a>, port: usize, names: &mut Names<'a>, found: &mut Vec<String>) {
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
        visit(node, port, &mut Names::default(), found);
    }
    found.dedup();
}
