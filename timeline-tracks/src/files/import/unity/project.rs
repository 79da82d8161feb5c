//! Finds a Unity project's files by their GUIDs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::Result;
use super::asset::{self, Asset, Data};
use super::model_file::ModelFile;
use crate::document::Value;
use crate::files::import::{ImportError, admit};
use crate::files::{self, FileSystem};
use crate::kind::AssetFile;

/// Folders that Unity makes for itself.
const GENERATED: [&str; 4] = ["Library", "Temp", "Logs", "obj"];

/// Something that a timeline refers to, or why it cannot be had. The import goes on without it.
pub(super) type Found<T> = std::result::Result<T, String>;

/// The default stands for no project, and has no files.
#[derive(Default)]
pub(super) struct Project {
    pub is_given: bool,
    paths: HashMap<String, PathBuf>,
    files: FileSystem,
    opened: HashMap<PathBuf, Found<Rc<Asset>>>,
    /// By GUID.
    models: HashMap<String, Found<Rc<ModelFile>>>,
}

impl Project {
    /// Reads every `.meta` file under a folder. Links to folders are not followed.
    pub(super) fn scan(root: &Path, files: &FileSystem) -> Result<Self> {
        let walk =
            WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().filter_entry(|entry| {
                let name = entry.file_name();
                let is_generated = entry.depth() == 1 && GENERATED.iter().any(|it| name == *it);
                !is_generated && !name.as_encoded_bytes().starts_with(b".")
            });
        let mut paths = HashMap::new();
        for entry in walk {
            let path = entry.map(DirEntry::into_path).map_err(|error| {
                let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
                ImportError::in_file(
                    error.path().unwrap_or(root),
                    format_args!("the folder cannot be read: {cause}"),
                )
            })?;
            if path.extension().is_some_and(|extension| extension == "meta") {
                let file = path.with_extension("");
                paths.extend(guid_of(&file).map(|guid| (guid, file)));
            }
        }
        Ok(Self { is_given: true, paths, files: files.clone(), ..Self::default() })
    }

    /// The file that a reference names.
    pub(super) fn locate(&self, reference: &Value) -> Found<PathBuf> {
        let guid = reference.guid().ok_or("none was assigned in Unity")?;
        if !self.is_given {
            return Err("it is in another file, and no project was given".into());
        }
        let path = self.paths.get(guid);
        let path = path.ok_or_else(|| format!("no file of the project has the GUID {guid}"))?;
        admit(&self.files, path).map(|()| path.clone())
    }

    /// The name of the file that a reference names, without its extension.
    pub(super) fn stem(&self, reference: &Value) -> Option<String> {
        Some(self.locate(reference).ok()?.file_stem()?.to_string_lossy().into_owned())
    }

    /// Whether a reference is to a file that Unity does not write as YAML, such as a model.
    pub(super) fn is_imported(&self, reference: &Value) -> bool {
        self.locate(reference).is_ok_and(|path| !is_text(&path))
    }

    /// The text asset at a path, or why it cannot be read.
    pub(super) fn open(&mut self, path: &Path) -> Found<Rc<Asset>> {
        let open = || Asset::open(path).map(Rc::new).map_err(|error| error.to_string());
        self.opened.entry(path.to_owned()).or_insert_with(open).clone()
    }

    /// The model file that a reference names, or why it cannot be read.
    pub(super) fn model(&mut self, reference: &Value) -> Found<Rc<ModelFile>> {
        let (path, guid) = (self.locate(reference)?, reference.text("guid"));
        let file = |path: &Path| AssetFile::new(Arc::new(self.files.clone()), path);
        let open = || {
            let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            if !files::MODEL_EXTENSIONS.contains(&&*extension) {
                return Err(format!("`{}` is not FBX, glTF or VRM", path.display()));
            }
            let model = files::model(&file(&path)).map_err(|it| it.message().to_owned())?;
            let meta = path.with_added_extension("meta");
            let text = file(&meta).read().map_err(|it| it.message().to_owned())?;
            let settings = asset::parse(&meta, &String::from_utf8_lossy(&text));
            let settings = settings.map_err(|(line, cause)| {
                format!("`{}` is damaged at line {line}: {cause}", meta.display())
            })?;
            Ok(Rc::new(ModelFile::new(path.clone(), guid, model, &settings)))
        };
        self.models.entry(guid.to_owned()).or_insert_with(open).clone()
    }

    /// Of the files that have this name, the one that shares the most folders with `near`.
    #[cfg(feature = "meshes")]
    pub(super) fn nearest(&self, name: &str, near: &Path) -> Option<PathBuf> {
        let namesakes =
            self.paths.values().filter(|path| path.file_name().is_some_and(|it| it == name));
        let shared = |path: &Path| path.iter().zip(near).take_while(|(a, b)| a == b).count();
        namesakes
            .filter(|path| admit(&self.files, path).is_ok())
            .max_by_key(|path| (shared(path), *path))
            .cloned()
    }
}

/// Whether a file is of a sort that Unity writes as YAML.
pub(super) fn is_text(path: &Path) -> bool {
    let sorts = ["anim", "playable", "asset", "controller", "overrideController", "mat", "mask"];
    path.extension().is_some_and(|extension| sorts.iter().any(|text| extension == *text))
}

/// The GUID in the `.meta` file beside a file.
pub(super) fn guid_of(file: &Path) -> Option<String> {
    let meta = file.with_added_extension("meta");
    let text = std::fs::read(Some(meta).filter(|meta| meta.is_file())?).ok()?;
    String::from_utf8_lossy(&text)
        .lines()
        .find_map(|line| Some(line.strip_prefix("guid:")?.trim().to_owned()))
}
