use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use indexmap::{IndexMap, IndexSet};

use super::{Loaded, Sequence, build};
use crate::{
    document::{Diagnostic, Diagnostics, Document, KeyPath, Problem, Value, normalize},
    kind::{AssetFile, AssetSource, Cache, Given, Givens, Parser, Registry, Session, TrackKind},
};

/// Loads sequences: where files come from, which kinds are known, and in what locale.
///
/// A loader and its clones share models, sounds and bound animations among all the sequences that
/// they load, and let go of each with the last sequence that uses it. To load an edited file without
/// decoding anything again, keep the old sequence until the new one is made.
#[derive(Clone)]
pub struct Loader {
    source: Arc<dyn AssetSource>,
    registry: Arc<Registry>,
    cache: Arc<Cache>,
    parser: Parser,
    keeps_documents: bool,
    tolerates_missing: bool,
    locale: Option<String>,
    bindings: Vec<(String, PathBuf)>,
    parameters: Givens,
}

impl Loader {
    /// A loader that assumes nothing. [`Loader::new`] has the usual parts.
    pub(crate) fn from_parts(
        source: impl AssetSource + 'static,
        registry: Registry,
        parser: Parser,
    ) -> Self {
        let (source, registry) = (Arc::new(source), Arc::new(registry));
        Self {
            source,
            registry,
            cache: Arc::default(),
            parser,
            keeps_documents: false,
            tolerates_missing: false,
            locale: None,
            bindings: Vec::new(),
            parameters: Givens::new(),
        }
    }

    /// Reads files from `source`, with a cache of its own.
    #[must_use]
    pub fn with_source(self, source: impl AssetSource + 'static) -> Self {
        Self { source: Arc::new(source), cache: Arc::default(), ..self }
    }

    /// Knows the kinds, sections and decoders of `registry`, and no others, with a cache of its own.
    #[must_use]
    pub fn with_registry(self, registry: Registry) -> Self {
        Self { registry: Arc::new(registry), cache: Arc::default(), ..self }
    }

    /// Knows one more kind of track.
    #[must_use]
    pub fn with_kind(self, kind: impl TrackKind) -> Self {
        let registry = Arc::new(Arc::unwrap_or_clone(self.registry).with_kind(kind));
        Self { registry, ..self }
    }

    /// Has one more [decoder](Registry::with_decoder), with a cache of its own.
    #[must_use]
    pub fn with_decoder<T: 'static>(
        self,
        decoder: impl Fn(&AssetFile) -> Result<T, Problem> + Send + Sync + 'static,
    ) -> Self {
        let registry = Registry::clone(&self.registry).with_decoder(decoder);
        self.with_registry(registry)
    }

    /// Picks this locale's files and text, where there are any, over the sequence's own.
    #[must_use]
    pub fn with_locale(self, locale: &str) -> Self {
        Self { locale: Some(normalize(locale).into_owned()), ..self }
    }

    /// Gives an actor the rig of another model, whose path is not relative to the sequence.
    #[must_use]
    pub fn with_binding(mut self, actor: &str, model: impl Into<PathBuf>) -> Self {
        self.bindings.push((normalize(actor).into_owned(), model.into()));
        self
    }

    /// Gives a parameter or a flag this default, spelled as in a file, in place of its own. A
    /// sequence that has none of that name is refused.
    #[must_use]
    pub fn with_parameter(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(normalize(name).into(), Given::Default(value.into()));
        self
    }

    /// The loader with a test's `set`.
    pub(crate) fn for_test(self, test: &super::TestSpec) -> Self {
        test.set
            .iter()
            .fold(self, |loader, (name, value)| loader.with_parameter(name, value.clone()))
    }

    /// Caches the parsed text of nested and included files too, as an editor wants. Each sequence
    /// then holds those documents, which are many times the size of their files.
    #[must_use]
    pub fn keeping_documents(self) -> Self {
        Self { keeps_documents: true, ..self }
    }

    /// Makes a missing model, sound or sequence a warning, as an editor wants. If a sequence that is
    /// still loaded has the model or the sound, that is used. Otherwise what needs the file does not
    /// play, and a clip that would take its length from it lasts for a second.
    #[must_use]
    pub fn tolerating_missing_files(self) -> Self {
        Self { tolerates_missing: true, ..self }
    }

    /// Reads through a source that stands in front of its own, and keeps its cache.
    #[cfg(feature = "edit")]
    pub(crate) fn reading_through(self, source: Arc<dyn AssetSource>) -> Self {
        Self { source, ..self }
    }

    /// Has the next load read a file again, for a source that cannot tell its
    /// [`version`](AssetSource::version). Sequences that are loaded keep what they have.
    pub fn forget(&self, path: impl AsRef<Path>) {
        let identity = self.source.identity(path.as_ref());
        self.cache.forget(|other| self.source.identity(other) == identity);
    }

    /// As [`forget`](Self::forget), for every file.
    pub fn forget_all(&self) {
        self.cache.forget(|_| true);
    }

    /// The kinds, sections and decoders that it knows.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// A file of its source.
    pub fn file(&self, path: impl Into<PathBuf>) -> AssetFile {
        AssetFile::new(self.source.clone(), path)
    }

    /// Reads and parses a file, such as a sequence or a script.
    ///
    /// # Errors
    /// It cannot be read or parsed.
    pub fn document(&self, path: impl AsRef<Path>) -> Result<Document, Diagnostics> {
        let path = path.as_ref();
        let bytes = self
            .file(path)
            .read_document()
            .map_err(|problem| Diagnostic::error(&KeyPath::root(path), problem))?;
        (self.parser)(path, &bytes)
    }

    /// Loads the sequence in a file.
    ///
    /// # Errors
    /// Every error in it and in the files that it names, and the warnings too.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Sequence, Diagnostics> {
        self.build(&self.document(path)?)
    }

    /// Loads `contents` as if they were the file at `path`.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_contents(
        &self,
        path: impl AsRef<Path>,
        contents: impl AsRef<[u8]>,
    ) -> Result<Sequence, Diagnostics> {
        self.build(&(self.parser)(path.as_ref(), contents.as_ref())?)
    }

    /// Makes a document playable.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn build(&self, document: &Document) -> Result<Sequence, Diagnostics> {
        self.attempt(document).sequence
    }

    /// Every error and warning that a document has in any locale.
    pub fn check(&self, document: &Document) -> Diagnostics {
        let mut all = Diagnostics::default();
        self.in_each_locale(document, |attempt| match &attempt.sequence {
            Ok(sequence) => all.merge(sequence.warnings().clone()),
            Err(errors) => all.merge(errors.clone()),
        });
        all
    }

    /// Every file that `document` can read or look for, whether or not it loads: in any locale,
    /// nested, through a model, or as the script of a test.
    pub fn files_of(&self, document: &Document) -> Vec<PathBuf> {
        let mut files = IndexSet::new();
        self.in_each_locale(document, |attempt| {
            files.extend(attempt.files.iter().cloned());
            let tests = attempt.sequence.iter().flat_map(Sequence::tests);
            let scripts = tests
                .filter_map(|test| self.file(document.file()).sibling(test.script.as_ref()?).ok());
            files.extend(scripts.map(|script| script.path().to_owned()));
        });
        files.into_iter().collect()
    }

    /// Loads `document` in the loader's locale, and then in each that any of those loads meets.
    fn in_each_locale(&self, document: &Document, mut visit: impl FnMut(&Attempt)) {
        /// Past this many, locales are more likely a mistake, and each costs a whole load.
        const MOST: usize = 1000;
        // Held, so that the other locales find its models and sounds in the cache.
        let first = self.attempt(document);
        visit(&first);
        let mut locales = first.locales.clone();
        for index in 0..MOST {
            let Some(locale) = locales.get_index(index) else { return };
            let attempt = self.clone().with_locale(locale).attempt(document);
            visit(&attempt);
            locales.extend(attempt.locales);
        }
    }

    fn attempt(&self, document: &Document) -> Attempt {
        self.attempt_knowing(document, None)
    }

    /// Tracks are muted by their locales before the clips above them are read. If one of those
    /// turns out to have another locale first, it loads again, knowing that.
    fn attempt_knowing(&self, document: &Document, first_locale: Option<String>) -> Attempt {
        let mut session = Session {
            source: self.source.clone(),
            registry: self.registry.clone(),
            cache: self.cache.clone(),
            parse: self.parser,
            keeps_documents: self.keeps_documents,
            clip_specs: self.keeps_documents.then(|| self.cache.take_clip_specs()),
            build: build::nested,
            tolerates_missing: self.tolerates_missing,
            missing: HashMap::new(),
            wanted_locales: Vec::from_iter(self.locale.clone()),
            first_locale,
            guessed_locales: Vec::new(),
            seen_locales: IndexSet::new(),
            bindings: self.bindings.clone(),
            documents: HashMap::from([(document.file().into(), document.clone())]),
            files: IndexMap::new(),
            stack: Vec::new(),
            given: self.parameters.clone(),
            sequences: HashMap::new(),
            decoded: HashMap::new(),
            held: HashMap::new(),
        };
        let (built, mut diagnostics) = build::build(&mut session, document);
        session.clip_specs.into_iter().for_each(|specs| self.cache.keep_clip_specs(specs));
        if let Some(first) = session.first_locale
            && session.guessed_locales.iter().any(|guess| *guess != first)
        {
            return self.attempt_knowing(document, Some(first));
        }
        diagnostics.locate(|file| session.documents.get(file)?.source_map());
        let files: Vec<_> = session.files.into_keys().collect();
        let sequence = match built {
            Some((asset, tests)) => Ok(Sequence(Arc::new(Loaded {
                asset,
                tests,
                files: files.clone(),
                warnings: diagnostics,
                registry: self.registry.clone(),
                _held: session.held.into_values().collect(),
            }))),
            None => Err(diagnostics),
        };
        Attempt { sequence, locales: session.seen_locales, files }
    }
}

/// What one load in one locale found, whether or not it succeeded.
struct Attempt {
    sequence: Result<Sequence, Diagnostics>,
    locales: IndexSet<String>,
    files: Vec<PathBuf>,
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Loader")
            .field("kinds", &self.registry)
            .field("locale", &self.locale)
            .finish_non_exhaustive()
    }
}
