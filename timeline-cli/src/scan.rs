//! Searches folders for sequences.

use std::path::{Path, PathBuf};

use timeline_tracks::{
    files::{self, FileSystem},
    kind::AssetSource,
    testing::Suite,
};
use walkdir::{DirEntry, WalkDir};

use crate::{
    failure::Failure,
    project::{self, Projects},
};

/// A file stands for itself. A folder stands for the sequences anywhere in it, in order of name.
pub(crate) fn sequences(paths: &[PathBuf], projects: &Projects) -> Result<Vec<PathBuf>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let before = found.len();
        for entry in walk(path) {
            let file = entry.map(DirEntry::into_path).map_err(|error| {
                let folder = error.path().unwrap_or(path).display().to_string();
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                Failure::input(format_args!("cannot read `{folder}`: {cause}"))
            })?;
            if has_sequence_name(&file) && !is_script(&file) && is_sequence(&file, projects) {
                found.push(file);
            }
        }
        if found.len() == before {
            let cause = format!("there is no sequence in `{}`", path.display());
            return Err(Failure::input(cause));
        }
    }
    Ok(found)
}

fn is_sequence(file: &Path, projects: &Projects) -> bool {
    let is_one = match projects.loader(file).file(file).read_document() {
        Ok(contents) => files::is_sequence(file, &contents),
        // It is listed so that the reason is told.
        Err(_) => !has_extension(file, &["json"]) && !file.is_dir(),
    };
    is_one || Suite::has_snapshots(file)
}

/// Any sequence, or `.gltf` or `.fbx` model, of the project that reads `asset`.
pub(crate) fn reader_of(asset: &Path, project: &FileSystem) -> Option<PathBuf> {
    /// Bounds the wait when the working folder is, say, the home folder.
    const MOST_ENTRIES: usize = 200_000;
    // Accents and spaces can be spelled in several ways, so only the plain end of the name is looked for.
    let asset = project.locate(asset).ok()?;
    let name = asset.file_name()?.to_string_lossy();
    let ending = name.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c)).next()?;
    let loader = project::new_loader().with_source(project.clone());
    let entries = project.roots().flat_map(|root| walk(root).take(MOST_ENTRIES)).flatten();
    // Without its zeros, UTF-16 spells that ending as UTF-8 does.
    let names_it =
        |text: Vec<u8>| String::from_utf8_lossy(&text).replace('\0', "").contains(ending);
    let reader = entries.map(DirEntry::into_path).find(|path| {
        let (file, is_model) = (loader.file(path), has_extension(path, &["gltf", "fbx"]));
        if !(is_model || has_sequence_name(path)) || !file.read_document().is_ok_and(names_it) {
            return false;
        }
        let read = match is_model {
            true => project::named_by_model(&file),
            false => loader.document(path).map(|it| loader.files_of(&it)).unwrap_or_default(),
        };
        read.iter().any(|read| project.identity(read) == asset)
    })?;
    Some(reader.strip_prefix(project.identity(".".as_ref())).unwrap_or(&reader).into())
}

/// Leaves out what is hidden, snapshots and npm's packages. It follows no link to a folder.
fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> + use<> {
    WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name();
        !name.as_encoded_bytes().starts_with(b".") && name != "snapshots" && name != "node_modules"
    })
}

pub(crate) fn has_sequence_name(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml", "json"])
}

pub(crate) fn is_script(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| has_extension(stem.as_ref(), &["script"]))
}

pub(crate) fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|it| known.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// A path as people would write it: `a.yaml` for `./a.yaml`.
pub(crate) fn without_leading_dot(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}
