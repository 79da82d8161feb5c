//! The node that sums sounds, and the track made of it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::graph::Blend;
use timeline_core::{
    Bindings, Curve, GraphError, OutputBinding, Playable, PlayableAsset, PlayableBehaviour,
    PlayableGraph, TrackAsset,
};

use super::OUTPUT;

/// How a weight becomes a gain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CrossFade {
    /// The weight is the gain. A cross-fade between two takes of one sound keeps its level.
    #[default]
    Linear,
    /// The weight's square root is the gain. A cross-fade between unrelated sounds keeps its loudness.
    EqualPower,
}

impl CrossFade {
    pub(super) fn gain(self, weight: f32) -> f32 {
        match self {
            Self::Linear => weight,
            Self::EqualPower => weight.sqrt(),
        }
    }
}

/// Sums its inputs, with their weights as gains. Nothing is normalised, so a fade is a real one.
///
/// It is also the asset of an audio track.
#[derive(Clone, Debug, Default)]
pub struct AudioMixer {
    pub(super) volume: Option<Curve>,
    pub(super) pan: Option<Curve>,
    pub(super) cross_fade: CrossFade,
    pub(super) actor: Option<Arc<str>>,
    pub(super) radius: Option<f32>,
    /// The name of the bus that it plays on.
    pub(super) bus: Option<Arc<str>>,
}

impl AudioMixer {
    /// A mixer at full volume, in the centre, with linear cross-fades.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a factor on the amplitude, over the node's time.
    #[must_use]
    pub fn with_volume(self, volume: Curve) -> Self {
        Self { volume: Some(volume), ..self }
    }

    /// Sets the pan, from -1 (left) to 1 (right), over the node's time.
    #[must_use]
    pub fn with_pan(self, pan: Curve) -> Self {
        Self { pan: Some(pan), ..self }
    }

    /// Sets how the weights of a track's clips become gains. Weights set by hand are always gains.
    #[must_use]
    pub fn with_cross_fade(self, cross_fade: CrossFade) -> Self {
        Self { cross_fade, ..self }
    }

    /// Names the actor that a track sounds from. In a graph built by hand, set the output's target.
    #[must_use]
    pub fn with_actor(self, actor: impl Into<Arc<str>>) -> Self {
        Self { actor: Some(actor.into()), ..self }
    }

    /// Sets the distance, 1 m by default, within which a sound on an actor is at full volume.
    #[must_use]
    pub fn with_radius(self, metres: f32) -> Self {
        Self { radius: Some(metres), ..self }
    }
}

impl PlayableBehaviour for AudioMixer {
    fn blend(&self) -> Blend {
        Blend::Mix
    }
}

impl PlayableAsset for AudioMixer {
    fn outputs(&self) -> Vec<OutputBinding> {
        let binding = OutputBinding::new(OUTPUT);
        vec![self.actor.iter().cloned().fold(binding, OutputBinding::with_target)]
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.create_mixer(graph, 0)
    }
}

impl TrackAsset for AudioMixer {
    fn create_mixer(
        &self,
        graph: &mut PlayableGraph,
        inputs: usize,
    ) -> Result<Playable, GraphError> {
        graph.add_with_inputs(self.clone(), inputs)
    }
}
