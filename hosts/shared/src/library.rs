//! Loading sequences from a host's files.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use timeline_tracks::Sequence;
use timeline_tracks::document::Diagnostics;
use timeline_tracks::kind::{AssetSource, FetchedSource};
use timeline_tracks::sequence::Loader;

use crate::{Error, ErrorKind, Finding, Result};

/// Files, and the models and sounds decoded from them, which all its sequences share.
#[derive(Debug)]
pub struct Library {
    loader: Loader,
    /// `None` if the files come from a source of the host's.
    memory: Option<FetchedSource>,
    /// Held through a load from memory, so that the files wanted are that load's.
    turn: Mutex<()>,
}

/// How a sequence is to be loaded, as by the command line's options.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoadOptions {
    /// `--locale`.
    pub locale: Option<String>,
    /// `--set`: a parameter's name, and its default as a file would spell it.
    pub set: Vec<(String, String)>,
    /// `--bind`: an actor's name, and the path in the library of another model for it.
    pub bind: Vec<(String, String)>,
}

/// What one round of loading came to.
#[derive(Debug)]
pub struct Loaded {
    /// The sequence, or its errors. Neither is final while files are wanted.
    pub sequence: std::result::Result<Sequence, Diagnostics>,
    /// The files to [supply](Library::supply) before loading again.
    pub wanted: Vec<String>,
}

impl Loaded {
    /// The errors and the warnings. They print as the command line's report.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.sequence.as_ref().map_or_else(|errors| errors, Sequence::warnings)
    }

    /// The same, as plain data.
    pub fn findings(&self) -> Vec<Finding> {
        self.diagnostics().iter().map(Finding::from).collect()
    }
}

impl Library {
    /// A library in memory, with no files yet.
    pub fn new() -> Self {
        let memory = FetchedSource::new();
        Self { memory: Some(memory.clone()), ..Self::reading(memory) }
    }

    /// A library that reads each file from `source` when a load needs it.
    pub fn reading(source: impl AssetSource + 'static) -> Self {
        Self { loader: Loader::new().with_source(source), memory: None, turn: Mutex::default() }
    }

    /// Adds or replaces a file in memory, or says why it cannot be had.
    pub fn supply(&self, path: &str, contents: io::Result<Vec<u8>>) -> Result {
        self.memory().map(|memory| memory.supply(path, contents))
    }

    /// Has the next load read or want a file again; with `None`, every file. Loaded sequences play on.
    pub fn forget(&self, path: Option<&str>) {
        match path {
            Some(path) => {
                self.loader.forget(path);
                self.memory.iter().for_each(|memory| memory.remove(path));
            }
            None => {
                self.loader.forget_all();
                self.memory.iter().for_each(FetchedSource::clear);
            }
        }
    }

    /// A file's bytes, such as those of a model that the host is to draw.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.loader.file(path).read().map_err(|problem| Error::new(ErrorKind::NotFound, problem))
    }

    /// Tries to load the sequence at `path`, with all that it names.
    pub fn load(&self, path: &str, options: &LoadOptions) -> Loaded {
        let loader = self.loader(options);
        let Some(memory) = &self.memory else {
            return Loaded { sequence: loader.load(path), wanted: Vec::new() };
        };
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        memory.take_wanted();
        let sequence = loader.load(path);
        let wanted = memory.take_wanted().iter().map(|path| spelling(path)).collect();
        Loaded { sequence, wanted }
    }

    /// The engine's loader, with these options.
    pub fn loader(&self, options: &LoadOptions) -> Loader {
        let mut loader = self.loader.clone();
        if let Some(locale) = &options.locale {
            loader = loader.with_locale(locale);
        }
        for (name, value) in &options.set {
            loader = loader.with_parameter(name, value.as_str());
        }
        options.bind.iter().fold(loader, |loader, (actor, model)| loader.with_binding(actor, model))
    }

    fn memory(&self) -> Result<&FetchedSource> {
        let message = "this library reads its own files, and holds none in memory";
        self.memory.as_ref().ok_or_else(|| Error::new(ErrorKind::Refused, message))
    }
}

impl Default for Library {
    fn default() -> Self {
        Self::new()
    }
}

/// A path as hosts know their files: with `/` between folders on any system, and with no `..` inside it.
pub fn spelling(path: &Path) -> String {
    Dotless.identity(path).to_string_lossy().replace('\\', "/")
}

/// A source with no files, whose default identity of a path takes the dots out and keeps the letters as they are.
struct Dotless;

impl AssetSource for Dotless {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}
