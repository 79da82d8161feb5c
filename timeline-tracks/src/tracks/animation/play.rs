//! Calls that build and start a graph for one actor.

use std::sync::Arc;

use timeline_core::graph::Mixer;
use timeline_core::{GraphError, Playable, PlayableGraph, PlayableOutput};

use super::{AnimationClip, ClipPlayable, Layer, LayerMixer, OUTPUT};
use crate::scene::ActorId;

/// Makes a node pose an actor, and starts its graph.
///
/// # Errors
/// The handle is stale.
pub fn play(
    graph: &mut PlayableGraph,
    playable: Playable,
    actor: ActorId,
) -> Result<PlayableOutput, GraphError> {
    graph.node(playable)?;
    let output = graph.add_output("animation", OUTPUT);
    graph.output_mut(output)?.set_source(playable, 0)?.set_target(actor);
    graph.play()?;
    Ok(output)
}

/// A playing graph in which one clip poses an actor, and that clip's node.
///
/// # Errors
/// The graph refused an edit.
pub fn play_clip(
    clip: &Arc<AnimationClip>,
    actor: ActorId,
) -> Result<(PlayableGraph, Playable), GraphError> {
    let mut graph = PlayableGraph::new();
    let playable = ClipPlayable::add(&mut graph, clip)?;
    play(&mut graph, playable, actor)?;
    Ok((graph, playable))
}

/// A playing graph in which a mixer of weighted clips poses an actor, and the mixer's node.
///
/// # Errors
/// A weight is negative or not finite.
pub fn play_mixer<'a>(
    clips: impl IntoIterator<Item = (&'a Arc<AnimationClip>, f32)>,
    actor: ActorId,
) -> Result<(PlayableGraph, Playable), GraphError> {
    let mut graph = PlayableGraph::new();
    let mixer = graph.add(Mixer)?;
    for (clip, weight) in clips {
        let clip = ClipPlayable::add(&mut graph, clip)?;
        graph.add_input(mixer, clip, weight)?;
    }
    play(&mut graph, mixer, actor)?;
    Ok((graph, mixer))
}

/// A playing graph in which layers of clips, lowest first and each at weight 1, pose an actor,
/// and the [`LayerMixer`]'s node.
///
/// # Errors
/// The graph refused an edit.
pub fn play_layers<'a>(
    layers: impl IntoIterator<Item = (&'a Arc<AnimationClip>, Layer)>,
    actor: ActorId,
) -> Result<(PlayableGraph, Playable), GraphError> {
    let mut graph = PlayableGraph::new();
    let mixer = graph.add(LayerMixer::default())?;
    for (clip, layer) in layers {
        let clip = ClipPlayable::add(&mut graph, clip)?;
        let port = graph.add_input(mixer, clip, 1.0)?;
        graph.behaviour_mut::<LayerMixer>(mixer)?.set_layer(port, layer);
    }
    play(&mut graph, mixer, actor)?;
    Ok((graph, mixer))
}
