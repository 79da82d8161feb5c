//! The usual parts of a loader: the one list of this crate's kinds, sections and decoders.

use std::path::Path;

use super::{FileSystem, model, yaml};
use crate::{
    animator::AnimatorSection,
    document::Diagnostics,
    kind::Registry,
    sequence::{Loader, Sequence},
    tracks::animation::{AnimationKind, AnimationsSection, RetargetSection},
    tracks::attach::AttachKind,
    tracks::audio::{AudioKind, BusSection},
    tracks::camera::{CameraKind, CameraSection},
    tracks::ik::IkKind,
    tracks::{activation, control, custom, group, property, signal, subtitle},
};

impl Registry {
    /// The kinds, sections and decoders of this crate.
    pub fn builtin() -> Self {
        Self::new()
            .with_decoder(model)
            .with_section(RetargetSection)
            .with_section(CameraSection)
            .with_section(AnimationsSection)
            .with_section(AnimatorSection)
            .with_kind(AnimationKind)
            .with_kind(IkKind)
            .with_kind(AttachKind)
            .with_section(BusSection)
            .with_kind(AudioKind)
            .with_kind(property::PropertyTrackKind)
            .with_kind(activation::ActivationKind)
            .with_kind(signal::SignalKind)
            .with_kind(control::ControlKind)
            .with_kind(CameraKind)
            .with_kind(subtitle::SubtitleKind)
            .with_kind(group::GroupKind)
            .with_kind(custom::CustomKind)
    }
}

impl Loader {
    /// Reads YAML and JSON from disk, with the built-in kinds.
    pub fn new() -> Self {
        Self::from_parts(FileSystem::new(), Registry::builtin(), |file, bytes| {
            yaml::parse(file, bytes)
        })
    }
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl Sequence {
    /// Loads the sequence in a file on disk. A [`Loader`] has more options.
    ///
    /// # Errors
    /// Every error in it and in the files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Loader::new().load(path)
    }

    /// Loads a sequence from text. The files that it names are relative to the working folder.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn from_yaml(text: &str) -> Result<Self, Diagnostics> {
        Loader::new().load_contents("sequence.yaml", text)
    }
}
