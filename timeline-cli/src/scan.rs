//! Finds the sequences under the paths that a command is given.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::failure::Failure;

/// A file stands for itself. A folder stands for the YAML files anywhere in it, in order of name,
/// except scripts and what is in `snapshots` or in a hidden folder.
pub(crate) fn sequences(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        if path.is_dir() {
            walk(path, &mut found)?;
        } else {
            found.push(path.clone());
        }
        if found.len() == before {
            return Err(Failure::input(format_args!(
                "there is no sequence in `{}`",
                path.display()
            )));
        }
    }
    Ok(found)
}

pub(crate) fn is_script(path: &Path) -> bool {
    let inner = path.file_stem().map(Path::new).and_then(Path::extension);
    inner.is_some_and(|extension| extension.eq_ignore_ascii_case("script"))
}

fn walk(folder: &Path, found: &mut Vec<PathBuf>) -> Result<(), Failure> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| {
        Failure::input(format_args!("cannot read `{}`: {error}", folder.display()))
    })?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, name) = (entry.path(), entry.file_name());
        let is_yaml = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"));
        if name.as_encoded_bytes().starts_with(b".") || name == "snapshots" {
            continue;
        }
        // A link to a folder is not followed, so the walk cannot go in circles.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            walk(&path, found)?;
        } else if is_yaml && !is_script(&path) && path.is_file() {
            found.push(path);
        }
    }
    Ok(())
}
