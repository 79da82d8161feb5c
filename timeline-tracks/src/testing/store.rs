//! Where snapshots are kept: `snapshots/SEQUENCE@TEST.snap.yaml` beside the sequence.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use crate::{document::normalize, files::write_atomically};

pub(super) const FOLDER: &str = "snapshots";
const ENDING: &str = ".snap.yaml";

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
pub(super) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Ok(about) if about.is_file() => fs::read(path).map(Some),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Writes through a temporary name, so that an interrupted update leaves the old snapshot whole.
pub(super) fn write(path: &Path, contents: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new(FOLDER)))?;
    write_atomically(path, contents.as_bytes())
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

/// Adds the snapshots anywhere under a folder that have no sequence beside their own folder.
pub(super) fn find_orphans(folder: &Path, orphans: &mut impl Extend<PathBuf>) {
    let owners: HashSet<_> =
        entries(folder).filter(|path| path.is_file()).map(|path| owner(&path)).collect();
    let stored = list(&folder.join(FOLDER)).into_iter();
    orphans.extend(stored.filter(|(_, owner)| !owners.contains(owner)).map(|(path, _)| path));
    for path in entries(folder) {
        let name = path.file_name().unwrap_or_default();
        let is_skipped = name == FOLDER || name.as_encoded_bytes().starts_with(b".");
        if !is_skipped && path.symlink_metadata().is_ok_and(|about| about.is_dir()) {
            find_orphans(&path, orphans);
        }
    }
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
