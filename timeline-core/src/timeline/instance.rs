//! Builds the nodes for one playing of a timeline.

use std::sync::Arc;

use smallvec::SmallVec;

use super::root::Lane;
use super::{Clip, LanePlan, Timeline, TimelineRoot, Track};
use crate::asset::Bindings;
use crate::graph::{GraphError, LayerStack, Playable, PlayableGraph, Traversal, Wrap};

/// Builds root → a stack for each port that several tracks share → track mixers → clips.
pub(super) fn create(
    timeline: &Timeline,
    graph: &mut PlayableGraph,
    bindings: &Bindings,
) -> Result<Playable, GraphError> {
    let shared = &timeline.shared;
    if graph.playable_count() + shared.totals.playables > PlayableGraph::MAX_PLAYABLES {
        return Err(GraphError::TooLarge);
    }
    graph.reserve(shared.totals.playables);
    let root = TimelineRoot::new(timeline.clone(), graph);
    let root = graph.add_with_inputs(root, shared.ports.len())?;
    let wrap = if shared.wrap == Wrap::Loop { Wrap::Loop } else { Wrap::Hold };
    graph
        .node_mut(root)?
        .set_traversal(Traversal::Passthrough)
        .set_duration(shared.length)
        .set_wrap(wrap);
    if !shared.name.is_empty() {
        graph.node_mut(root)?.set_label(Arc::clone(&shared.name));
    }
    destroy_on_error(fill(timeline, root, graph, bindings), root, graph).map(|()| root)
}

/// Destroys `top` and all below it if a step in building it has failed.
fn destroy_on_error(
    step: Result<(), GraphError>,
    top: Playable,
    graph: &mut PlayableGraph,
) -> Result<(), GraphError> {
    step.or_else(|error| graph.destroy_subgraph(top).and(Err(error)))
}

/// Works from the top down, so that all that has been built is below the root if an asset fails.
fn fill(
    timeline: &Timeline,
    root: Playable,
    graph: &mut PlayableGraph,
    bindings: &Bindings,
) -> Result<(), GraphError> {
    let shared = &timeline.shared;
    graph.set_output_count(root, shared.ports.len().max(1))?;
    let feed = graph.behaviour::<TimelineRoot>(root)?.feed;
    for port in (0..shared.ports.len()).filter(|&port| shared.lanes_by_port[port].len() > 1) {
        let stack = graph.add(LayerStack)?;
        graph.node_mut(stack)?.rest_when_empty();
        graph.follow_feed(stack, feed);
        graph.connect(stack, 0, root, port, 1.0)?;
        graph.behaviour_mut::<TimelineRoot>(root)?.stacks.push(stack);
    }

    let mut lanes = Vec::with_capacity(shared.lanes.len());
    for plan in &shared.lanes {
        let track = &shared.tracks[plan.track];
        let mut lane = Lane {
            track: plan.track,
            mixers: SmallVec::new(),
            clips: Vec::with_capacity(track.clips().len()),
        };
        for (&port, inputs) in plan.ports.iter().zip(input_counts(plan, track)) {
            let mixer = track.asset().create_mixer(graph, inputs)?;
            graph.node_mut(mixer)?.set_label(Arc::clone(&track.name));
            let joined = match graph.node(root)?.input(port).map(|stack| stack.node().playable()) {
                Ok(stack) => graph.add_input(stack, mixer, 1.0).map(drop),
                Err(_) => graph.connect(mixer, 0, root, port, 1.0),
            };
            destroy_on_error(joined, mixer, graph)?;
            graph.set_input_count(mixer, inputs)?;
            graph.follow_feed(mixer, feed);
            if track.is_muted() {
                graph.node_mut(mixer)?.pause();
            }
            lane.mixers.push(mixer);
        }
        let mut connected = vec![0; plan.ports.len()];
        for (place, clip) in track.clips().iter().enumerate() {
            let mixers = plan.mixers_of(place);
            if mixers.is_empty() {
                lane.clips.push(None);
                continue;
            }
            let playable = create_clip(clip, mixers.len(), graph, bindings)?;
            for (output, &mixer) in mixers.iter().enumerate() {
                let joined =
                    graph.connect(playable, output, lane.mixers[mixer], connected[mixer], 0.0);
                destroy_on_error(joined, playable, graph)?;
                connected[mixer] += 1;
            }
            lane.clips.push(Some(playable));
        }
        lanes.push(lane);
    }
    graph.behaviour_mut::<TimelineRoot>(root)?.lanes = lanes;
    Ok(())
}

/// How many inputs each of a track's mixers has.
fn input_counts(plan: &LanePlan, track: &Track) -> Vec<usize> {
    let Some(forwarded) = &plan.forwarded else { return vec![track.clips().len()] };
    let mut counts = vec![0; plan.ports.len()];
    forwarded.iter().flatten().for_each(|&mixer| counts[mixer] += 1);
    counts
}

fn create_clip(
    clip: &Clip,
    outputs: usize,
    graph: &mut PlayableGraph,
    bindings: &Bindings,
) -> Result<Playable, GraphError> {
    let playable = clip.asset.create_playable(graph, bindings)?;
    if graph.node(playable)?.output_count() < outputs {
        graph.set_output_count(playable, outputs)?;
    }
    let (duration, wrap) = match clip.source_length() {
        Some(length) => (length, if clip.is_looping() { Wrap::Loop } else { Wrap::Hold }),
        None => (clip.source_span().end, Wrap::None),
    };
    let mut node = graph.node_mut(playable)?;
    node.pause().set_label(Arc::clone(&clip.name)).set_duration(duration).set_wrap(wrap);
    node.set_speed(clip.rate_after(crate::Time::ZERO));
    // A nested timeline sets the times below it. Any other source's nodes follow its time, so that they can be sought.
    node.set_propagate_set_time(!clip.is_nested());
    Ok(playable)
}
