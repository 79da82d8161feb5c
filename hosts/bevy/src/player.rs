//! The component that plays a sequence.

use bevy::prelude::*;
use timeline_tracks::stage::Play;

use crate::TimelineAsset;

/// Plays a sequence, from when its asset and the scenes of its actors have loaded.
///
/// Removing it, or despawning its entity, stops the sequence at once. Inserting another starts
/// afresh. To pause, seek, skip or stop with a fade, use [`Timeline::director`](crate::Timeline::director).
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[must_use]
pub struct TimelinePlayer {
    pub(crate) asset: Handle<TimelineAsset>,
    pub(crate) bound: Vec<(String, Entity)>,
    pub(crate) play: Play,
    pub(crate) start: Option<String>,
    pub(crate) despawns: bool,
}

impl TimelinePlayer {
    /// Each part is played by the [`StageActor`](crate::StageActor) of its name, or else by an
    /// entity that is spawned for it.
    pub fn new(asset: Handle<TimelineAsset>) -> Self {
        Self { asset, bound: Vec::new(), play: Play::new(), start: None, despawns: false }
    }

    /// Has an entity play the part of the sequence's actor `name`.
    pub fn bind(mut self, name: impl Into<String>, entity: Entity) -> Self {
        self.bound.push((name.into(), entity));
        self
    }

    /// Gives the engine's options, such as parameters and a priority.
    pub fn with(self, play: Play) -> Self {
        Self { play, ..self }
    }

    /// Starts at a time, spelled as in the file: `"12.5"`, `"fight"` or `"fight - 2f"`.
    pub fn starting_at(self, time: impl Into<String>) -> Self {
        Self { start: Some(time.into()), ..self }
    }

    /// Despawns its entity when the sequence finishes, is stopped, leaves the stage or fails to start.
    pub fn despawn_when_done(self) -> Self {
        Self { despawns: true, ..self }
    }

    /// What it plays.
    pub fn asset(&self) -> &Handle<TimelineAsset> {
        &self.asset
    }
}
