//! What the loads of a sequence and of all that it nests have in common.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use indexmap::{IndexMap, IndexSet};

use crate::{
    document::{Diagnostics, Document, Problem},
    kind::{
        AssetFile, AssetSource, Cache, Givens, Registry, SequenceAsset, Shared,
        cache::{AssetKey, ClipSpecs},
    },
};

/// Turns a file's contents into a document.
pub(crate) type Parser = fn(&Path, &[u8]) -> Result<Document, Diagnostics>;

/// Builds a document's sequence, if it has no errors.
type Build = fn(&mut Session, &Document) -> (Option<SequenceAsset>, Diagnostics);

pub(crate) struct Session {
    pub source: Arc<dyn AssetSource>,
    pub registry: Arc<Registry>,
    pub cache: Arc<Cache>,
    pub parse: Parser,
    /// Whether the documents of nested and included files go into the cache.
    pub keeps_documents: bool,
    /// Kept only with those documents.
    pub clip_specs: Option<ClipSpecs>,
    pub build: Build,
    pub tolerates_missing: bool,
    /// By identity, the files that could not be decoded because they or their parts are missing.
    pub missing: HashMap<Arc<Path>, Problem>,
    /// The locale asked for, then that of the outermost sequence.
    pub wanted_locales: Vec<String>,
    /// The default where no sequence names one: the first that anything is written for.
    pub first_locale: Option<String>,
    /// What that was taken to be by tracks that had to be muted before it was known.
    pub guessed_locales: Vec<String>,
    /// Every locale that anything is written for, even in a sequence with errors.
    pub seen_locales: IndexSet<String>,
    /// The models that stand in for the outermost sequence's actors.
    pub bindings: Vec<(String, PathBuf)>,
    /// Every document read, by its path, for the positions of diagnostics.
    pub documents: HashMap<PathBuf, Document>,
    /// Every file named, in order, with its identity.
    pub files: IndexMap<PathBuf, Arc<Path>>,
    /// The identities of the sequences being loaded, outermost first.
    pub stack: Vec<Arc<Path>>,
    /// What the next sequence to be built is given for its parameters.
    pub given: Givens,
    /// By identity, and by what they were given if anything.
    pub sequences: HashMap<(Arc<Path>, String), Option<Arc<SequenceAsset>>>,
    pub decoded: HashMap<AssetKey, Result<Shared, Problem>>,
    /// What the sequence must keep alive for the cache to have it at the next load, by address.
    pub held: HashMap<usize, Shared>,
}

impl Session {
    pub fn file(&self, path: &Path) -> AssetFile {
        AssetFile::new(self.source.clone(), path)
    }

    pub fn hold(&mut self, value: Shared) {
        self.held.entry(Arc::as_ptr(&value).addr()).or_insert(value);
    }

    pub fn identity(&mut self, path: &Path) -> Arc<Path> {
        if let Some(identity) = self.files.get(path) {
            return identity.clone();
        }
        let identity: Arc<Path> = self.source.identity(path).into();
        self.files.insert(path.into(), identity.clone());
        identity
    }
}
