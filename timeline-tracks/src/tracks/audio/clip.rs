//! The node that plays a sound.

use std::path::Path;

use timeline_core::{
    Bindings, Curve, GraphError, OutputBinding, Playable, PlayableAsset, PlayableBehaviour,
    PlayableGraph, Time, Wrap,
};

use super::sound::Sound;
use super::{AudioSource, OUTPUT, SoundName};

/// A sound as an asset, and the behaviour of the nodes made from it.
///
/// A node's time is the position in the sound. It is silent outside the sound unless its wrap mode
/// is [`Wrap::Loop`], and its speed changes the pitch.
#[derive(Clone, Debug)]
pub struct AudioClip {
    source: AudioSource,
    looping: bool,
    pub(super) sound: Sound,
}

impl AudioClip {
    /// Plays `source` once, at its own level.
    pub fn new(source: AudioSource) -> Self {
        let name = SoundName::File(Path::new(source.name()).into());
        let sound = Sound { name, length: Some(source.duration()), volume: None };
        Self::of(source, sound)
    }

    pub(super) fn of(source: AudioSource, sound: Sound) -> Self {
        Self { source, looping: false, sound }
    }

    /// Says whether [`add_to`](Self::add_to) makes a node that loops. On a track, the clip decides.
    #[must_use]
    pub fn with_looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Sets a factor on the amplitude, over the node's local time.
    #[must_use]
    pub fn with_volume(self, volume: Curve) -> Self {
        Self { sound: Sound { volume: Some(volume), ..self.sound }, ..self }
    }

    /// The sound.
    pub fn source(&self) -> &AudioSource {
        &self.source
    }

    /// Adds a node that plays the sound, with the sound's length as its duration.
    ///
    /// # Errors
    /// The graph is full.
    pub fn add_to(&self, graph: &mut PlayableGraph) -> Result<Playable, GraphError> {
        let playable = graph.add(self.clone())?;
        let wrap = if self.looping { Wrap::Loop } else { Wrap::None };
        graph.node_mut(playable)?.set_duration(self.source.duration()).set_wrap(wrap);
        Ok(playable)
    }
}

impl PlayableBehaviour for AudioClip {}

impl PlayableAsset for AudioClip {
    fn duration(&self) -> Option<Time> {
        Some(self.source.duration())
    }

    fn outputs(&self) -> Vec<OutputBinding> {
        vec![OutputBinding::new(OUTPUT)]
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.add_to(graph)
    }
}
