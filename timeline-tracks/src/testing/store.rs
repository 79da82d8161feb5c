//! Where snapshots are kept: `snapshots/SEQUENCE@TEST.snap.yaml` beside the sequence.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::Snapshot;
use crate::{document::normalize, files::FileSort, kind::AssetFile, sequence::Loader};

pub(super) const FOLDER: &str = "snapshots";
const ENDING: &str = ".snap.yaml";

/// Told by its name, since an update must mend one that a merge has left unreadable.
pub(super) const SNAPSHOT: FileSort = FileSort::new("a snapshot", |path, _| {
    path.as_os_str().as_encoded_bytes().ends_with(ENDING.as_bytes())
});

/// The snapshot of one of a sequence's tests, or of its default run.
pub(super) fn path(sequence: &Path, test: Option<&str>) -> PathBuf {
    let test = test.map(|name| format!("@{}", slug(name))).unwrap_or_default();
    sequence.with_file_name(FOLDER).join(format!("{}{test}{ENDING}", owner(sequence)))
}

/// The part of its snapshots' names that stands for a sequence. It holds no `@`.
pub(super) fn owner(sequence: &Path) -> String {
    let name = sequence.file_name().unwrap_or_default().to_string_lossy();
    let name = normalize(&name);
    let stem = name.strip_suffix(".yaml").unwrap_or(&name);
    // `a.yml` and `a.yml.yaml` must not share a snapshot.
    let is_ambiguous =
        stem.len() < name.len() && [".yml", ".json"].iter().any(|it| stem.ends_with(it));
    if stem.contains('@') || stem.len() > 120 || is_ambiguous { slug(&name) } else { stem.into() }
}

/// A name that is safe in a file's on any system, even one that ignores case, and that no other text has.
fn slug(name: &str) -> String {
    const LONGEST: usize = 24;
    let name = normalize(name);
    let is_safe = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    if (1..=64).contains(&name.len()) && name.chars().all(is_safe) {
        return name.into();
    }
    let letters = name.chars().flat_map(char::to_lowercase).take(LONGEST);
    let readable: String = letters.map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    // FNV-1a, which unlike the standard library's hash will never change.
    let hash = (name.bytes()).fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{}.{:08x}", readable.trim_matches('-'), (hash ^ (hash >> 32)) as u32)
}

/// The contents of a snapshot, if there is one.
pub(super) fn read(file: &AssetFile) -> io::Result<Option<Vec<u8>>> {
    let path = file.source().locate(file.path())?;
    match fs::metadata(&path) {
        Ok(about) if about.is_file() => fs::read(path).map(Some),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Whether a file is a snapshot that this program can read, and that no other folder shares by a link.
pub(super) fn is_own(loader: &Loader, path: &Path) -> bool {
    let is_linked = path.ancestors().take(2).any(Path::is_symlink);
    let contents = (!is_linked).then(|| read(&loader.file(path)).ok().flatten()).flatten();
    contents.is_some_and(|contents| Snapshot::parse(path, &contents).is_ok())
}

/// The snapshots in a folder of them, each with its [`owner`].
pub(super) fn list(folder: &Path) -> Vec<(PathBuf, String)> {
    let owned = entries(folder).filter_map(|path| {
        let name = normalize(path.file_name()?.to_str()?).into_owned();
        let owner = name.strip_suffix(ENDING)?.split('@').next()?.to_owned();
        Some((folder.join(name), owner))
    });
    owned.collect()
}

/// The snapshots anywhere under a folder that have no file of their owner's name beside their own folder.
pub(super) fn orphans(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| {
        entry.file_type().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let mut orphans = Vec::new();
    for stored in walk.flatten().filter(|entry| entry.file_name() == FOLDER) {
        // Where letter case is ignored, a sequence whose name has changed only in that keeps its snapshots.
        let beside = entries(stored.path().parent().unwrap_or(folder));
        let owners: HashSet<_> = beside.map(|path| owner(&path).to_lowercase()).collect();
        let lost =
            list(stored.path()).into_iter().filter(|it| !owners.contains(&it.1.to_lowercase()));
        orphans.extend(lost.map(|(path, _)| path));
    }
    orphans
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let readable = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let entries = fs::read_dir(readable).into_iter().flatten().flatten();
    entries.map(|entry| folder.join(entry.file_name()))
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn any_test_name_gives_a_file_of_its_own_inside_the_snapshots_folder() {
        let long = "é".repeat(4000);
        let names = [
            "a", "A", "a b", "a/b", "a\\b", "a-b", "../../x", "/etc/x", "..", "", "nul\0", "C:x",
            "@", &long,
        ];
        let mut seen = HashSet::from(["cut.snap.yaml".to_owned()]);
        for name in names {
            let path = path(Path::new("shots/cut.yaml"), Some(name));
            assert_eq!(path.parent(), Some(Path::new("shots/snapshots")), "{name}");
            let file = path.file_name().unwrap().to_str().unwrap();
            assert!(file.len() < 255 && !file.contains(['\\', ':', '\0']), "{file}");
            assert!(seen.insert(file.to_lowercase()), "{file}");
        }
    }

    #[test]
    fn sequences_in_one_folder_never_share_a_snapshot() {
        let runs = [
            ("a.yaml", None),
            ("a.yml", None),
            ("a.yml.yaml", None),
            ("a.yaml", Some("b")),
            ("a@b.yaml", None),
        ];
        let paths: HashSet<_> =
            runs.iter().map(|&(file, test)| path(Path::new(file), test)).collect();
        assert_eq!(paths.len(), runs.len());
        assert!(paths.contains(Path::new("snapshots/a@b.snap.yaml")));
    }
}
