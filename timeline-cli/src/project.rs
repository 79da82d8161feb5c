//! The part of the disk that a command may read and write.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{LazyLock, Mutex, PoisonError, RwLock},
};

use clap::Args;
use timeline_tracks::{
    document::Problem,
    files::{self, FileSystem},
    kind::{AssetFile, Registry},
    sequence::Loader,
    tracks::animation::Model,
};

/// The kinds and decoders of this program.
static REGISTRY: LazyLock<RwLock<Registry>> = LazyLock::new(|| Registry::builtin().into());

pub(crate) fn set_registry(registry: Registry) {
    *REGISTRY.write().unwrap_or_else(PoisonError::into_inner) = registry;
}

/// A loader with the kinds and decoders of this program. Every command's is made from one.
pub(crate) fn new_loader() -> Loader {
    Loader::new().with_registry(REGISTRY.read().unwrap_or_else(PoisonError::into_inner).clone())
}

#[derive(Args, Clone)]
pub(crate) struct Roots {
    /// Also read and write in this folder, though it is outside the project.
    #[arg(long, global = true, value_name = "DIR", value_parser = folder)]
    pub root: Vec<PathBuf>,
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

impl Roots {
    /// The project of the sequence at `file`. One that comes through a pipe has the working folder's.
    pub fn project_of(&self, file: &Path) -> FileSystem {
        let project = FileSystem::project_of(if is_pipe(file) { Path::new("-") } else { file });
        self.root.iter().fold(project, FileSystem::with_root)
    }

    /// A loader for a file that the command line names, and for the rest of its project.
    pub fn loader(&self, file: &Path) -> Loader {
        new_loader().with_source(self.project_of(file).with_root(file))
    }
}

/// Whether a path leads to something that is neither a file nor a folder.
pub(crate) fn is_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Reads a model as a sequence would.
pub(crate) fn model(file: &AssetFile) -> Result<Model, Problem> {
    new_loader()
        .registry()
        .decode(file)
        .unwrap_or_else(|| Err("this program reads no models".into()))
}

/// The buffers and images that a model names, if it can be read.
pub(crate) fn named_by_model(file: &AssetFile) -> Vec<PathBuf> {
    let model = model(file);
    let names = model.iter().flat_map(|model| model.named_files());
    names.filter_map(|name| Some(file.sibling(name).ok()?.path().to_owned())).collect()
}

/// Gives each of many sequences a loader for its own project. Those of one project share models and sounds.
pub(crate) struct Projects<'a> {
    roots: &'a Roots,
    /// The paths on the command line.
    named: &'a [PathBuf],
    loaders: Mutex<HashMap<FileSystem, Loader>>,
}

impl<'a> Projects<'a> {
    pub fn new(roots: &'a Roots, named: &'a [PathBuf]) -> Self {
        Self { roots, named, loaders: Mutex::default() }
    }

    pub fn loader(&self, file: &Path) -> Loader {
        let project = self.admit(self.roots.project_of(file), file);
        let mut loaders = self.loaders.lock().unwrap_or_else(PoisonError::into_inner);
        loaders.entry(project).or_insert_with_key(|it| new_loader().with_source(it.clone())).clone()
    }

    /// The projects of all these files, and of the folders on the command line, as one.
    pub fn all(&self, files: &[PathBuf]) -> FileSystem {
        let inside = self.named.iter().filter(|path| path.is_dir()).map(|folder| folder.join("-"));
        let mut files = files.iter().cloned().chain(inside).peekable();
        let first = self.roots.project_of(files.peek().map_or(Path::new("-"), PathBuf::as_path));
        files.fold(first, |all, file| self.admit(all.with_project_of(&file), &file))
    }

    /// Adds `file` to the project if it is a link that the command line names, and leads to a
    /// sequence. The shell may expand `*.yaml` to any link, and an error must not quote a private file.
    fn admit(&self, project: FileSystem, file: &Path) -> FileSystem {
        let is_it =
            |named: &PathBuf| named.strip_prefix(".").unwrap_or(named) == file || named == file;
        let is_sequence = |contents: Vec<u8>| files::is_sequence(file, &contents);
        let is_followed = file.is_symlink()
            && self.named.iter().any(is_it)
            && new_loader().file(file).read_document().is_ok_and(is_sequence);
        if is_followed { project.with_root(file) } else { project }
    }
}
