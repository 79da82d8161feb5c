//! The usual parts of a loader: the one list of this crate's kinds, sections and decoders.

#[cfg(not(feature = "yaml"))]
use super::json::parse;
#[cfg(feature = "yaml")]
use super::yaml::parse;

use crate::{
    animator::AnimatorSection,
    kind::Registry,
    sequence::Loader,
    tracks::animation::{AnimationKind, AnimationsSection, MoveKind, RetargetSection},
    tracks::attach::AttachKind,
    tracks::audio::{AudioKind, BusSection},
    tracks::camera::{CameraKind, CameraSection},
    tracks::ik::IkKind,
    tracks::light::LightSection,
    tracks::{activation, control, custom, group, property, shake, signal, subtitle},
};

impl Registry {
    /// The kinds, sections and decoders of this crate, as far as its features go.
    pub fn builtin() -> Self {
        let registry = Self::new()
            .with_section(RetargetSection)
            .with_section(CameraSection)
            .with_section(activation::PartsSection)
            .with_section(LightSection)
            .with_section(AnimationsSection)
            .with_section(AnimatorSection)
            .with_kind(AnimationKind)
            .with_kind(IkKind)
            .with_kind(AttachKind)
            .with_kind(MoveKind);
        #[cfg(feature = "gltf")]
        let registry = registry.with_decoder(super::model);
        let registry = registry.with_section(BusSection).with_kind(AudioKind);
        #[cfg(feature = "audio")]
        let registry = registry.with_kind(crate::tracks::lip_sync::LipSyncKind);
        #[cfg(not(feature = "audio"))]
        let registry = {
            let mut registry = registry;
            registry.left_out.push("lip_sync");
            registry
        };
        registry
            .with_kind(property::PropertyTrackKind)
            .with_kind(activation::ActivationKind)
            .with_kind(signal::SignalKind)
            .with_kind(control::ControlKind)
            .with_kind(CameraKind)
            .with_kind(shake::ShakeKind)
            .with_kind(subtitle::SubtitleKind)
            .with_kind(group::GroupKind)
            .with_kind(custom::CustomKind)
    }
}

impl Loader {
    /// Reads YAML and JSON from disk, with the built-in kinds. Without the `yaml` feature it reads
    /// JSON only, and without `fs` it has no files until it is given a source.
    pub fn new() -> Self {
        #[cfg(feature = "fs")]
        let source = super::FileSystem::new();
        #[cfg(not(feature = "fs"))]
        let source = crate::kind::MemorySource::new();
        Self::from_parts(source, Registry::builtin(), |file, bytes| parse(file, bytes))
    }
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl crate::Sequence {
    /// Loads the sequence in a file on disk. A [`Loader`] has more options.
    ///
    /// # Errors
    /// Every error in it and in the files that it names.
    #[cfg(feature = "fs")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, crate::document::Diagnostics> {
        Loader::new().load(path)
    }

    /// Loads a sequence from text. The files that it names are relative to the working folder.
    ///
    /// # Errors
    /// Every error in it and in the files that it names.
    #[cfg(feature = "yaml")]
    pub fn from_yaml(text: &str) -> Result<Self, crate::document::Diagnostics> {
        Loader::new().load_contents("sequence.yaml", text)
    }
}
