//! `timeline test` and `timeline diff`.

mod changes;
mod cover;
mod diff;
mod shots;
mod suites;

use std::fs;

use tempfile::TempDir;

use crate::run::{Ran, run_in};

/// A folder of sequences and their snapshots.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs `timeline test`, which must exit with `status`.
    #[track_caller]
    fn test(&self, arguments: &[&str], status: i32) -> Ran {
        let ran = run_in(self.0.path(), &[&["test"], arguments].concat(), "");
        assert_eq!(ran.status, status, "{}{}", ran.out, ran.err);
        ran
    }
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
