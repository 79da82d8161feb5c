//! `on_finish: keep` for a track that has no output of its own.

use timeline_core::{
    Bindings, Blend, GraphError, Playable, PlayableAsset, PlayableBehaviour, PlayableGraph,
    TrackAsset,
};

/// A track that forwards its clips' outputs, and its mixer. Drivers treat every track nested in it
/// as one with [`OnFinish::Keep`](super::OnFinish::Keep).
#[derive(Clone, Copy, Debug, Default)]
pub struct KeepOnFinish;

impl PlayableBehaviour for KeepOnFinish {
    fn blend(&self) -> Blend {
        Blend::Mix
    }
}

impl PlayableAsset for KeepOnFinish {
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.create_mixer(graph, 0)
    }
}

impl TrackAsset for KeepOnFinish {
    fn create_mixer(
        &self,
        graph: &mut PlayableGraph,
        inputs: usize,
    ) -> Result<Playable, GraphError> {
        let mixer = graph.add_with_inputs(Self, inputs)?;
        graph.node_mut(mixer)?.rest_when_empty();
        Ok(mixer)
    }
}
