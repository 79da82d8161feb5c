//! Paths as text, worked out without looking at the disk.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// Removes `.` and `..` from a path without looking at any folder.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    plain
}

/// The path from a folder to a file as a sequence writes it, with forward slashes. Both are
/// absolute and have no dots. `None` if it is not Unicode.
pub fn relative(folder: &Path, file: &Path) -> Option<String> {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    // Nothing leads from one drive to another, so that path stays absolute.
    let up = folder.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    let path: PathBuf = up.chain(file.components().skip(shared)).collect();
    Some(path.to_str()?.replace(MAIN_SEPARATOR, "/"))
}
