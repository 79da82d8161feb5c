mod erased;

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

use erased::AnySection;
pub(crate) use erased::{AnyKind, FinishTrack};
use indexmap::IndexMap;

use super::{AssetFile, KindInfo, Section, TrackKind};
use crate::document::{Problem, is_keyword};

type Decoder<T> = Arc<dyn Fn(&AssetFile) -> Result<T, Problem> + Send + Sync>;

/// The track kinds, sections and decoders that a load knows.
#[derive(Clone, Default)]
pub struct Registry {
    kinds: IndexMap<&'static str, AnyKind>,
    sections: IndexMap<TypeId, Arc<dyn AnySection>>,
    decoders: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
    /// Built-in kinds that this build lacks, for want of the cargo feature `audio`.
    pub(crate) left_out: Vec<&'static str>,
}

impl Registry {
    /// A registry that knows nothing. [`Registry::builtin`] has the kinds of this crate.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kind, in place of any of the same name.
    #[must_use]
    pub fn with_kind<K: TrackKind>(mut self, kind: K) -> Self {
        self.kinds.insert(K::NAME, AnyKind::new(kind));
        self
    }

    /// Adds a section, in place of any of the same type.
    #[must_use]
    pub fn with_section<S: Section>(mut self, section: S) -> Self {
        self.sections.insert(TypeId::of::<S>(), Arc::new(section));
        self
    }

    /// Sets how [`Load::asset`](super::Load::asset) makes a `T`, such as a model, from a file.
    ///
    /// The decoder may hold state, and need not read the file: a host can look the path up among assets of its own.
    #[must_use]
    pub fn with_decoder<T: 'static>(
        mut self,
        decoder: impl Fn(&AssetFile) -> Result<T, Problem> + Send + Sync + 'static,
    ) -> Self {
        let decoder: Decoder<T> = Arc::new(decoder);
        self.decoders.insert(TypeId::of::<T>(), Arc::new(decoder));
        self
    }

    /// What the decoder of `T` makes of a file, outside any load. `None` if there is no such decoder.
    pub fn decode<T: 'static>(&self, file: &AssetFile) -> Option<Result<T, Problem>> {
        self.decoder().map(|decode| decode(file))
    }

    /// The values that a track's `type` can have.
    pub fn kind_names(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.keys().copied()
    }

    /// What the kind of this name tells tools about itself. One that is not registered tells nothing.
    pub fn kind_info(&self, name: &str) -> KindInfo {
        self.kind(name).map(|kind| kind.info).unwrap_or_default()
    }

    /// The keys that the kind of this name adds to those of every track.
    pub fn track_keys(&self, name: &str) -> &'static [&'static str] {
        self.kind(name).map_or(&[], |kind| kind.track_keys)
    }

    pub(crate) fn kind(&self, name: &str) -> Option<&AnyKind> {
        self.kinds
            .get(name)
            .or_else(|| self.kinds.values().find(|kind| is_keyword(name, kind.name)))
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = &AnyKind> {
        self.kinds.values()
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = &Arc<dyn AnySection>> {
        self.sections.values()
    }

    pub(crate) fn decoder<T: 'static>(&self) -> Option<Decoder<T>> {
        self.decoders.get(&TypeId::of::<T>())?.downcast_ref().cloned()
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_set().entries(self.kind_names()).finish()
    }
}
