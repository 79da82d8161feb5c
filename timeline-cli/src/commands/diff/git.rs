//! Reads files as a git commit has them, through the user's own `git`.

use std::{
    collections::HashMap,
    ffi::OsStr,
    fs,
    io::{self, Write},
    path::{self, Component, Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, Mutex, PoisonError},
};

use timeline_tracks::{
    document::{Problem, quote},
    files::FileSystem,
    kind::AssetSource,
};

use crate::failure::Failure;

pub(super) struct Commit {
    /// The real path of the repository's working folder.
    pub top: PathBuf,
    id: String,
    /// By path from the top. `None` if the commit has no such file.
    files: Mutex<HashMap<String, Option<Arc<[u8]>>>>,
}

impl Commit {
    /// The commit that `rev` names in the repository that holds `path`.
    pub fn find(rev: &str, path: &Path) -> Result<Self, Failure> {
        let real = if path.is_dir() { path.canonicalize() } else { real_path(path) };
        let real = real.map_err(Failure::input)?;
        let folder = real.ancestors().find(|folder| folder.is_dir()).unwrap_or(&real);
        let top = git(folder, ["rev-parse", "--show-toplevel"], "").map_err(|error| {
            let problem =
                Problem::new(format!("`--rev` cannot be used for `{}`: {error}", path.display()));
            problem.with_hint("without git, give two files: `timeline diff OLD NEW`")
        })?;
        let top = Path::new(line(&top).as_str()).canonicalize().map_err(Failure::input)?;
        let commit = format!("{rev}^{{commit}}");
        let id = git(&top, ["rev-parse", "--verify", "--end-of-options", &commit], "").map_err(
            |_| {
                let hint = match git(&top, ["rev-parse", "--verify", "HEAD"], "") {
                    Ok(_) => "a shallow clone, as in CI, may have to fetch it first",
                    Err(_) => "nothing has been committed yet; commit a version to compare with",
                };
                Problem::new(format!("the repository has no revision {}", quote(rev)))
                    .with_hint(hint)
            },
        )?;
        Ok(Self { top, id: line(&id), files: Mutex::default() })
    }

    pub fn has(&self, path: &Path) -> bool {
        self.name(path).is_some_and(|name| !matches!(self.read(&name), Ok(None)))
    }

    /// Its files at or under `path`, each spelled from there.
    pub fn list(&self, path: &Path) -> Result<Vec<PathBuf>, Failure> {
        let Some(name) = self.name(&if path.is_dir() { path.join("-") } else { path.into() })
        else {
            return Ok(Vec::new());
        };
        let name = if path.is_dir() { &name[..name.len() - 1] } else { &name };
        let arguments =
            ["--literal-pathspecs", "ls-tree", "-r", "-z", "--name-only", &self.id, "--"];
        let arguments = arguments.into_iter().chain(Some(name).filter(|name| !name.is_empty()));
        let listed = git(&self.top, arguments, "").map_err(Failure::input)?;
        let files = String::from_utf8_lossy(&listed);
        let inside =
            files.split_terminator('\0').filter_map(|it| Path::new(it).strip_prefix(name).ok());
        Ok(inside.map(|rest| path.components().chain(rest.components()).collect()).collect())
    }

    /// What git calls a path of the working folder, unless it lies outside.
    fn name(&self, path: &Path) -> Option<String> {
        self.name_of_real(&real_path(path).ok()?)
    }

    fn name_of_real(&self, real: &Path) -> Option<String> {
        let parts: Option<Vec<_>> =
            real.strip_prefix(&self.top).ok()?.iter().map(OsStr::to_str).collect();
        Some(parts?.join("/")).filter(|name| !name.contains(['\n', '\r']))
    }

    /// A file as a checkout would write it, so with its Git LFS contents. Links are followed
    /// only within the commit.
    fn read(&self, name: &str) -> io::Result<Option<Arc<[u8]>>> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(contents) = files.get(name) {
            return Ok(contents.clone());
        }
        let arguments = ["cat-file", "--batch-check", "--follow-symlinks"];
        let answer = line(&git(&self.top, arguments, &format!("{}:{name}\n", self.id))?);
        let contents = match answer.split(' ').collect::<Vec<_>>()[..] {
            [id, "blob", _] if !id.contains(':') => Some(self.blob(id, name)?.into()),
            _ => self.read_in_submodule(name)?,
        };
        files.insert(name.into(), contents.clone());
        Ok(contents)
    }

    /// A working file that git takes for the same is read itself, as a checkout may end its lines otherwise.
    fn blob(&self, id: &str, name: &str) -> io::Result<Vec<u8>> {
        let working = self.top.join(name);
        let hash = || git(&self.top, ["hash-object", "--", name], "");
        match working.is_file() && hash().is_ok_and(|it| line(&it) == id) {
            true => fs::read(working),
            false => git(&self.top, ["cat-file", "--filters", &format!("--path={name}"), id], ""),
        }
    }

    /// A file of a submodule, at the commit that this one has of that.
    fn read_in_submodule(&self, name: &str) -> io::Result<Option<Arc<[u8]>>> {
        let mut splits = name.match_indices('/').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let found = splits.find(|(folder, _)| self.top.join(folder).join(".git").exists());
        let Some((folder, rest)) = found else { return Ok(None) };
        let arguments = ["--literal-pathspecs", "ls-tree", &self.id, "--", folder];
        let entry = line(&git(&self.top, arguments, "")?);
        let [_, "commit", id, ..] = entry.split([' ', '\t']).collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        let inner = Self { top: self.top.join(folder), id: id.into(), files: Mutex::default() };
        git(&inner.top, ["cat-file", "-e", id], "").map_err(|_| {
            io::Error::other(format!(
                "the submodule {} lacks the commit {id}: fetch it there",
                quote(folder)
            ))
        })?;
        inner.read(rest)
    }
}

/// A project as a commit has it. What git does not track, or cannot, is read from the disk.
pub(super) struct AtCommit {
    pub commit: Arc<Commit>,
    pub project: FileSystem,
}

impl AssetSource for AtCommit {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // A link to a folder may have led elsewhere then, so git follows the links first. The disk's
        // name for the file may spell its accents otherwise than the sequence does.
        let written = self.commit.name_of_real(&resolve(path, Some(&self.commit.top))?);
        let now = [real_path(path)?, self.locate(path)?, self.project.identity(path)];
        for name in [written].into_iter().chain(now.map(|path| self.commit.name(&path))) {
            if let Some(contents) = name.map(|name| self.commit.read(&name)).transpose()?.flatten()
            {
                return Ok(contents.to_vec());
            }
        }
        self.project.read(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        real_path(path).unwrap_or_else(|_| path.into())
    }

    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        self.project.locate(&real_path(path)?)
    }
}

/// An absolute path with no `..`, and with the links among those of its folders that still exist followed.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    resolve(path, None)
}

/// The same, but links within the folder `kept` are followed only to go up from them.
fn resolve(path: &Path, kept: Option<&Path>) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in path::absolute(path)?.components() {
        if part == Component::ParentDir || kept.is_none_or(|kept| !real.starts_with(kept)) {
            real = real.canonicalize().unwrap_or(real);
        }
        match part {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
    }
    Ok(real)
}

fn line(output: &[u8]) -> String {
    String::from_utf8_lossy(output).lines().next().unwrap_or_default().into()
}

fn git<'a>(
    folder: &Path,
    arguments: impl IntoIterator<Item = &'a str>,
    input: &str,
) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.current_dir(folder).args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().map_err(|error| io::Error::other(format!("cannot run `git`: {error}")))?;
    // If git has stopped reading, its exit status says why.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output()?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => {
            Err(io::Error::other(line(&output.stderr).trim_start_matches("fatal: ").to_owned()))
        }
    }
}
