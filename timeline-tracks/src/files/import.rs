//! Turns Unity timelines and OpenTimelineIO files into sequences that a person can maintain.
//!
//! ```
//! use timeline_tracks::files::import::Importer;
//!
//! let time = |value| format!(r#"{{ "value": {value}, "rate": 24 }}"#);
//! let edit = format!(
//!     r#"{{ "OTIO_SCHEMA": "Track.1", "name": "V1", "kind": "Video", "children": [
//!         {{ "OTIO_SCHEMA": "Clip.2", "name": "wide", "source_range": {{ "start_time": {}, "duration": {} }} }}] }}"#,
//!     time(0),
//!     time(50),
//! );
//! let imported = Importer::new().import_contents("edit.otio", edit.as_bytes(), "edit.yaml")?;
//! assert!(imported.text().contains("- { actor: wide, start: 0, duration: 50f }"));
//! # Ok::<(), timeline_tracks::files::import::ImportError>(())
//! ```

mod draft;
mod grid;
mod media;
mod otio;
mod unity;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use timeline_document::Overlay;

use super::FileSystem;
use crate::document::{Diagnostics, Problem, escape_controls};
use crate::kind::{AssetFile, AssetSource};
use crate::sequence::Loader;

/// Why a file could not be imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// A file is missing, of another kind or damaged. The problem names it.
    #[error("{0}")]
    Unreadable(Problem),
    /// What the file describes cannot be a sequence, as when it is past a limit.
    #[error("the timeline cannot be made a sequence:\n{0}")]
    Invalid(Diagnostics),
}

impl ImportError {
    fn in_file(file: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Unreadable(
            format!("`{}`: {}", file.display(), escape_controls(&cause.to_string())).into(),
        )
    }
}

/// Reads Unity `.playable` and OpenTimelineIO `.otio` files from disk. It writes nothing.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Importer {
    project: Option<PathBuf>,
    scene: Option<PathBuf>,
    files: FileSystem,
}

/// The sequences that an import has made, and what it could not carry over exactly.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// The one that was asked for comes first.
    files: Vec<(PathBuf, String)>,
    models: Vec<(PathBuf, Vec<u8>)>,
    notes: Vec<String>,
}

impl Importer {
    /// An importer with no Unity project and no scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds a Unity timeline's models, prefabs, animations, sounds, signals and nested timelines through the `.meta` files in a folder.
    pub fn with_project(self, folder: impl Into<PathBuf>) -> Self {
        Self { project: Some(folder.into()), ..self }
    }

    /// Takes a Unity timeline's actors, cameras and set from the scene or the prefab that has its director.
    pub fn with_scene(self, file: impl Into<PathBuf>) -> Self {
        Self { scene: Some(file.into()), ..self }
    }

    /// Takes only such sounds, animations and nested timelines as `files` serves. The rest become placeholders.
    pub fn with_source(self, files: FileSystem) -> Self {
        Self { files, ..self }
    }

    /// Imports a file, as a sequence that is to be stored at `output`. The result is known to load.
    ///
    /// # Errors
    /// A file cannot be read, is binary or damaged, or describes what no sequence can hold.
    pub fn import(
        &self,
        file: impl AsRef<Path>,
        output: impl AsRef<Path>,
    ) -> Result<Imported, ImportError> {
        self.import_contents(&file, &read(file.as_ref())?, output)
    }

    /// As [`import`](Self::import), with the file's bytes at hand.
    ///
    /// # Errors
    /// As for [`import`](Self::import).
    pub fn import_contents(
        &self,
        file: impl AsRef<Path>,
        bytes: &[u8],
        output: impl AsRef<Path>,
    ) -> Result<Imported, ImportError> {
        let (file, output) = (file.as_ref(), output.as_ref());
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let is_named = |extension: &str| {
            file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
        };
        let imported = if bytes.starts_with(b"PK\x03\x04") {
            return Err(ImportError::in_file(
                file,
                "it is a zip archive; unpack an `.otioz` and import its `content.otio`",
            ));
        } else if bytes.trim_ascii_start().starts_with(b"{")
            || (is_named("otio") && !bytes.starts_with(b"%YAML"))
        {
            otio::import(&self.files, file, bytes, output)?
        } else {
            unity::import(self, file, bytes, output)?
        };
        let beneath: Arc<dyn AssetSource> = Arc::new(FileSystem::new());
        let texts = imported.files.iter().map(|(path, text)| (path.clone(), text.clone().into()));
        let planned = texts.chain(imported.models.clone());
        let replaced = planned.map(|(path, bytes)| (beneath.identity(&path), bytes)).collect();
        let loader = Loader::new().with_source(Overlay { beneath, replaced });
        loader.load(output).map_err(ImportError::Invalid)?;
        Ok(imported)
    }
}

impl Imported {
    /// The YAML of the sequence that was asked for.
    pub fn text(&self) -> &str {
        self.files.first().map_or("", |(_, text)| text)
    }

    /// Each file to write, with its YAML: that sequence, then those that it nests.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&Path, &str)> + DoubleEndedIterator {
        self.files.iter().map(|(path, text)| (&**path, &**text))
    }

    /// Each model file to write, which the sequences need. They are in a folder of their own: a BVH file for
    /// each of Unity's humanoid clips and, with the `meshes` feature, a GLB for the meshes of an actor or the set.
    pub fn models(&self) -> impl ExactSizeIterator<Item = (&Path, &[u8])> {
        self.models.iter().map(|(path, bytes)| (&**path, &**bytes))
    }

    /// One line for each thing that was approximated, left as a placeholder or left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn on_disk(path: &Path) -> AssetFile {
    AssetFile::new(Arc::new(FileSystem::new()), path)
}

/// Refuses a path that the imported file has led to, if `files` does not serve it.
fn admit(files: &FileSystem, path: &Path) -> Result<(), String> {
    let checked = AssetFile::new(Arc::new(files.clone()), path).depend_on();
    checked.map_err(|problem| {
        format!("{}; {}", problem.message(), problem.hint().unwrap_or("it is left out"))
    })
}

fn read(path: &Path) -> Result<Vec<u8>, ImportError> {
    on_disk(path).read().map_err(ImportError::Unreadable)
}
