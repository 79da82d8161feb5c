//! Finds the files that a sequence could name.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use timeline_tracks::{files, tracks::audio::AudioSource};
use walkdir::WalkDir;

/// How many entries of each folder are looked at: on a thread of its own, and while a menu opens.
pub(crate) const IN_A_PROJECT: usize = 100_000;
pub(crate) const IN_A_MENU: usize = 5000;
/// Folders that programs fill.
const PASSED_OVER: [&str; 3] = ["snapshots", "target", "node_modules"];
/// A larger file is not read to see whether it is a sequence.
const SMALL: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AssetKind {
    Model,
    Sound,
    Sequence,
}

impl AssetKind {
    fn of(file: &Path) -> Option<Self> {
        let extension = &*file.extension()?.to_str()?.to_lowercase();
        let is_sequence = || {
            let is_small = file.metadata().is_ok_and(|it| it.len() < SMALL);
            is_small
                && std::fs::read(file).is_ok_and(|contents| files::is_sequence(file, &contents))
        };
        match extension {
            _ if files::MODEL_EXTENSIONS.contains(&extension) => Some(Self::Model),
            _ if AudioSource::EXTENSIONS.contains(&extension) => Some(Self::Sound),
            "yaml" | "yml" | "json" => is_sequence().then_some(Self::Sequence),
            _ => None,
        }
    }

    pub fn heading(self) -> &'static str {
        ["Models and animations", "Sounds", "Sequences"][self as usize]
    }
}

/// The files in and below some folders, by sort, and then by the first folder that has them and by path.
pub(crate) fn files(folders: &[PathBuf], most: usize) -> Vec<(AssetKind, PathBuf)> {
    let mut found = BTreeSet::new();
    let folders: Vec<_> = folders.iter().filter_map(|it| it.canonicalize().ok()).collect();
    for folder in &folders {
        // A folder's files come before what is in its folders.
        let walk =
            WalkDir::new(folder).min_depth(1).sort_by_key(|entry| entry.file_type().is_dir());
        let walk = walk.into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !name.starts_with('.') && !PASSED_OVER.contains(&&*name)
        });
        let files = walk
            .flatten()
            .take(most)
            .filter(|entry| entry.file_type().is_file() || entry.path().is_file());
        found.extend(
            files.filter_map(|entry| Some((AssetKind::of(entry.path())?, entry.into_path()))),
        );
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(|(sort, file)| (*sort, folders.iter().position(|it| file.starts_with(it))));
    found
}

pub(crate) fn folder_of(file: &Path) -> &str {
    file.parent().and_then(Path::file_name).and_then(OsStr::to_str).unwrap_or_default()
}
