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
pub struct ActivationTrack {
    actor: Arc<str>,
    node: Option<Arc<str>>,
    pub(super) on_finish: OnFinish,
}

impl ActivationTrack {
    /// A track for the actor that is bound to this name.
    pub fn new(actor: impl Into<Arc<str>>) -> Self {
        Self { actor: actor.into(), node: None, on_finish: OnFinish::Restore }
    }

    /// Has it show and hide one of the actor's nodes instead.
    pub(super) fn with_node(self, node: Option<Arc<str>>) -> Self {
        Self { node, ..self }
    }

    /// Says whether the actor stays as the track last had it when it is released.
    #[must_use]
    pub fn with_on_finish(self, on_finish: OnFinish) -> Self {
        Self { on_finish, ..self }
    }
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

/// A clip's asset that names a nested timeline's private actors. Each is as given here unless an
/// [`ActivationTrack`] says otherwise, and no track keeps it active after the timeline ends.
///
/// It is the one clip of a track whose [`OUTPUT`] has no target. All such tracks share that output,
/// so those of idle timelines cost nothing.
#[derive(Clone, Debug)]
pub struct Presence(Vec<(Arc<str>, bool)>);

impl Presence {
    /// For the actors that are bound to these names, each with whether it is active.
    pub fn new<N: Into<Arc<str>>>(actors: impl IntoIterator<Item = (N, bool)>) -> Self {
        Self(actors.into_iter().map(|(name, active)| (name.into(), active)).collect())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.0.iter().map(|(name, _)| name)
    }
}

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
