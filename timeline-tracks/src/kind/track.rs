use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{Clip, Clips, Track, TrackAsset};

use super::{Load, Outcome};
use crate::document::{KeyPath, Value};

/// What a track leaves behind when the sequence releases its actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnFinish {
    /// What was there before.
    #[default]
    Restore,
    /// Its last values.
    Keep,
}

/// What is known of a track from the keys that all tracks share.
#[derive(Clone)]
pub(crate) struct TrackHead {
    pub at: KeyPath,
    /// With the keys that a layer inherits.
    pub value: Value,
    /// For a layer: those keys, and the track that they are written on.
    pub inherited: Option<(&'static [&'static str], KeyPath)>,
    pub name: Arc<str>,
    pub muted: bool,
    /// The `if` of each group around it and its own, with where each is written.
    pub conditions: Vec<(String, KeyPath)>,
    pub through_waits: bool,
    pub through_jumps: bool,
    pub locale: Option<String>,
    /// Whether it is muted because another locale is playing.
    pub is_other_locale: bool,
    pub on_finish: OnFinish,
    pub events: bool,
}

/// A track as its kind sees it while loading.
pub struct TrackDraft<S> {
    /// Its own keys.
    pub spec: S,
    pub(super) head: TrackHead,
}

impl<S> std::fmt::Debug for TrackDraft<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TrackDraft").field("path", self.path()).finish_non_exhaustive()
    }
}

impl<S> TrackDraft<S> {
    /// Where the track is written.
    pub fn path(&self) -> &KeyPath {
        &self.head.at
    }

    /// Where one of its keys is written, which for an inherited key is on the parent.
    pub fn at(&self, key: &str) -> KeyPath {
        match &self.head.inherited {
            Some((keys, parent)) if keys.contains(&key) => parent.key(key),
            _ => self.head.at.key(key),
        }
    }

    /// Its name, given or default.
    pub fn name(&self) -> &Arc<str> {
        &self.head.name
    }

    /// Whether it is left out of play: muted, in a muted group, or for another locale.
    pub fn is_muted(&self) -> bool {
        self.head.muted
    }

    /// Whether it or a group around it has an `if`.
    pub(crate) fn is_conditional(&self) -> bool {
        !self.head.conditions.is_empty()
    }

    /// The keys that all tracks have.
    #[cfg(feature = "audio")]
    pub(crate) fn head(&self) -> &TrackHead {
        &self.head
    }

    /// Whether it is one of another track's layers.
    pub fn is_layer(&self) -> bool {
        self.head.inherited.is_some()
    }

    /// Whether any clips are written, whether or not they loaded.
    pub(crate) fn has_clips(&self) -> bool {
        self.head.value.get("clips").and_then(Value::as_list).is_some_and(|clips| !clips.is_empty())
    }

    /// What it leaves behind when the sequence releases its actor.
    pub fn on_finish(&self) -> OnFinish {
        self.head.on_finish
    }

    /// Sets clips against each other, for a track asset that needs their weights.
    ///
    /// # Errors
    /// A clip that the kind made itself is not valid.
    pub(crate) fn arrange(
        &self,
        load: &mut Load,
        clips: impl IntoIterator<Item = Clip>,
    ) -> Outcome<Clips> {
        Clips::new(clips).map_err(|error| load.error(self.path(), error.fault().to_string()))
    }

    /// The track that mixes `clips` with `asset`.
    ///
    /// # Errors
    /// A clip that the kind made itself is not valid.
    pub fn assemble(
        &self,
        load: &mut Load,
        asset: Arc<dyn TrackAsset>,
        clips: impl IntoIterator<Item = Clip>,
    ) -> Outcome<Track> {
        Ok(Track::new(self.name().clone(), asset).with_clips(self.arrange(load, clips)?))
    }
}
