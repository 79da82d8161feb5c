//! The track assets, and their nodes.

use std::sync::Arc;

use timeline_core::{
    Bindings, Blend, GraphError, OutputBinding, Playable, PlayableAsset, PlayableBehaviour,
    PlayableGraph, TrackAsset,
};

use super::{OUTPUT, PART_OUTPUT};
use crate::kind::OnFinish;
use crate::scene::ActorId;

/// A track whose actor is active while any of its clips is. The clips may play any asset.
#[derive(Clone, Debug)]
pub(super) struct ActivationTrack {
    /// The name that its actor is bound to.
    pub actor: Arc<str>,
    /// One of the actor's nodes, to show and hide instead.
    pub node: Option<Arc<str>>,
    /// Whether the actor stays as the track last had it when it is released.
    pub on_finish: OnFinish,
}

impl PlayableAsset for ActivationTrack {
    fn outputs(&self) -> Vec<OutputBinding> {
        let binding = match &self.node {
            Some(node) => OutputBinding::new(PART_OUTPUT).with_name(node.clone()),
            None => OutputBinding::new(OUTPUT),
        };
        vec![binding.with_target(self.actor.clone())]
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.create_mixer(graph, 0)
    }
}

impl TrackAsset for ActivationTrack {
    fn create_mixer(
        &self,
        graph: &mut PlayableGraph,
        inputs: usize,
    ) -> Result<Playable, GraphError> {
        graph.add_with_inputs(Switch, inputs)
    }
}

/// The node of an [`ActivationTrack`].
pub(super) struct Switch;

impl PlayableBehaviour for Switch {
    fn blend(&self) -> Blend {
        Blend::Mix
    }
}

/// A clip's asset that names a nested timeline's private actors, each with whether it is active. That
/// holds unless an [`ActivationTrack`] says otherwise, and no track keeps it after the timeline ends.
///
/// It is the one clip of a track whose [`OUTPUT`] has no target. All such tracks share that output,
/// so those of idle timelines cost nothing.
#[derive(Clone, Debug)]
pub struct Presence(pub Vec<(Arc<str>, bool)>);

impl PlayableAsset for Presence {
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        bindings: &Bindings,
    ) -> Result<Playable, GraphError> {
        let active = self.0.iter().filter(|(_, active)| *active);
        let actors = active.filter_map(|(name, _)| bindings.get(name)).map(ActorId::from);
        graph.add(Present(actors.collect()))
    }
}

/// The node of a [`Presence`].
pub(super) struct Present(pub(super) Vec<ActorId>);

impl PlayableBehaviour for Present {}
