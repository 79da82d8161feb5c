//! Finds the pairs of versions to compare.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use timeline_tracks::{
    document::{Diagnostics, Document},
    files::{self, FileSystem, yaml},
    sequence::Loader,
    testing::{Revision, Suite},
};

use super::git::{AtCommit, Commit};
use crate::{
    failure::Failure,
    input,
    project::{Projects, Roots},
    scan,
};

pub(super) struct Pair {
    /// What the report calls it.
    pub file: PathBuf,
    pub old: Option<Version>,
    pub new: Option<Version>,
}

pub(super) struct Version {
    pub loader: Loader,
    pub document: Result<Document, Diagnostics>,
}

impl Version {
    fn read(loader: Loader, file: &Path) -> Self {
        Self { document: loader.document(file), loader }
    }

    pub fn load(&self) -> Result<Revision, Diagnostics> {
        Revision::build(&self.loader, self.document.clone()?)
    }
}

/// The old version and the new. One that comes through a pipe is read as if it lay beside the other.
pub(super) fn of_files(paths: [&PathBuf; 2], roots: &Roots) -> Result<Pair, Failure> {
    if paths.iter().all(|path| path.as_os_str() == "-") {
        return Err(Failure::usage("only one of the two can come from standard input"));
    }
    let read = |path: &Path, other: &Path| {
        let (name, bytes) = input::contents(&roots.loader(path), path)?;
        let (name, home) = match path.is_file() || !other.is_file() {
            true => (name.to_owned(), path),
            false => (other.with_file_name("<pipe>"), other),
        };
        let document = yaml::parse(name, &bytes);
        Ok::<_, Failure>(Some(Version { loader: roots.loader(home), document }))
    };
    let [old, new] = paths;
    Ok(Pair { file: new.clone(), old: read(old, new)?, new: read(new, old)? })
}

/// The sequences that are under `paths`, or that were there at a revision, in order of name.
pub(super) fn since(rev: &str, paths: &[PathBuf], roots: &Roots) -> Result<Vec<Pair>, Failure> {
    let projects = Projects::new(roots, paths);
    let mut commits = HashMap::<PathBuf, Arc<Commit>>::new();
    let mut loaders = HashMap::<(PathBuf, FileSystem), Loader>::new();
    let mut pairs = BTreeMap::new();
    for path in paths {
        let commit = Commit::find(rev, path)?;
        let commit = commits.entry(commit.top.clone()).or_insert_with(|| commit.into()).clone();
        let mut earlier = |file: &Path| {
            let key = (commit.top.clone(), roots.project_of(file));
            let loader = loaders.entry(key).or_insert_with_key(|(_, project)| {
                crate::project::new_loader()
                    .with_source(AtCommit { commit: commit.clone(), project: project.clone() })
            });
            loader.clone()
        };
        let then = commit.list(path)?;
        if then.is_empty() && !path.exists() {
            let cause = format!("there is no `{}`, now or at that revision", path.display());
            return Err(Failure::input(cause));
        }
        let now = match scan::sequences(std::slice::from_ref(path), &projects) {
            Ok(files) if path.exists() => files,
            Err(failure) if then.is_empty() => return Err(failure),
            _ => Vec::new(),
        };
        // What is only included, or is a script, shows in the sequences that use it.
        let suite = Suite::new(&crate::project::new_loader().with_source(projects.all(&now)), &now);
        for file in suite.cases().iter().map(|case| scan::without_leading_dot(case.file())) {
            let old = commit.has(file).then(|| Version::read(earlier(file), file));
            let new = Some(Version::read(projects.loader(file), file));
            pairs.insert(file.to_owned(), Pair { file: file.into(), old, new });
        }
        let is_deleted = |file: &&Path| {
            scan::has_sequence_name(file) && !scan::is_script(file) && !file.exists()
        };
        for file in then.iter().map(|it| scan::without_leading_dot(it)).filter(is_deleted) {
            let loader = earlier(file);
            let is_one = |contents: Vec<u8>| files::is_sequence(file, &contents);
            let is_snapshot = file.parent().is_some_and(|folder| folder.ends_with("snapshots"));
            if !is_snapshot && loader.file(file).read_document().is_ok_and(is_one) {
                let old = Some(Version::read(loader, file));
                pairs.insert(file.to_owned(), Pair { file: file.into(), old, new: None });
            }
        }
    }
    Ok(pairs.into_values().collect())
}
