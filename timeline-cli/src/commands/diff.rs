mod git;
mod models;
mod pictures;
mod report;
mod shots;
mod versions;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use timeline_tracks::testing::{self, ChangeKind, TestError};

use self::{
    pictures::{Changed, Pictures},
    report::{Entry, Status},
    versions::{Pair, Version},
};
use crate::{
    failure::Failure,
    picture::{Look, Size},
    project::Roots,
    terminal,
};

const EXAMPLES: &str = "\
Examples:
  timeline diff old.yaml new.yaml
  timeline diff --rev HEAD cutscenes/
  timeline diff --rev origin/main --format markdown -o shots.png";

/// Says what differs between two versions of a sequence, and draws the shots that changed.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "timeline diff [OPTIONS] <OLD> <NEW>\n       timeline diff [OPTIONS] --rev <REV> [PATH]..."
)]
pub(crate) struct Diff {
    /// The old sequence and the new one. With `--rev`: sequences, or folders to search [default: .].
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the working files with this git revision, assets included.
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// The form of the report.
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
    /// Exit with 1 if a viewer or a host could tell the versions apart.
    #[arg(long)]
    exit_code: bool,
    /// Draw the shots that changed, old beside new, as a `.png` or an `.mp4`.
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The size of each side of that picture.
    #[arg(long, value_name = "WxH", default_value = "480x270", requires = "output")]
    size: Size,
    /// Where the Markdown report finds the picture [default: OUT].
    #[arg(long, value_name = "URL", requires = "output")]
    link: Option<String>,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    roots: Roots,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

impl Diff {
    pub fn run(self) -> Result<(), Failure> {
        let pairs = match (&self.rev, &self.paths[..]) {
            (Some(rev), []) => versions::since(rev, &[".".into()], &self.roots)?,
            (Some(rev), paths) => versions::since(rev, paths, &self.roots)?,
            (None, [old, new]) => vec![versions::of_files([old, new], &self.roots)?],
            (None, _) => {
                let cause = "give two sequences, the old one first, or `--rev`";
                let hint =
                    "`timeline diff --rev HEAD` shows what has changed since the last commit";
                return Err(Failure::usage(cause).with_hint(hint));
            }
        };
        let pictures =
            self.output.as_ref().map(|path| Pictures::new(path, self.size, &pairs, &self.roots));
        let mut pictures = pictures.transpose()?;
        let (mut entries, mut has_failed) = (Vec::new(), false);
        for pair in &pairs {
            match self.compare(pair, pictures.as_mut()) {
                Ok(entry) => entries.push(entry),
                Err(failure) => (_, has_failed) = (failure.report(), true),
            }
        }
        let has_shots = entries.iter().any(|entry| !entry.shots.is_empty());
        pictures.filter(|_| !has_failed).map(|it| it.write(&self.look)).transpose()?;
        let link =
            self.link.clone().or(self.output.as_ref().map(|path| path.display().to_string()));
        let link = link.filter(|_| has_shots && !has_failed);
        let written = match self.format {
            _ if has_failed && entries.is_empty() => Ok(()),
            Format::Text => terminal::print_lines(&report::text(&entries)),
            Format::Markdown => terminal::print(report::markdown(&entries, link.as_deref())),
            Format::Json => terminal::print_json(&report::json(&entries)),
        };
        if has_failed || (self.exit_code && entries.iter().any(|entry| entry.differs)) {
            return Err(Failure::Reported);
        }
        Ok(written?)
    }

    fn compare(&self, pair: &Pair, pictures: Option<&mut Pictures>) -> Result<Entry, Failure> {
        let entry = |status| Entry::new(&pair.file, status);
        let Some(mut new) = pair.new.as_ref().map(Version::load).transpose()? else {
            return Ok(entry(Status::Removed));
        };
        let mut old = match pair.old.as_ref().map(Version::load) {
            None => return Ok(entry(Status::Added)),
            // A change that mends a broken file must not fail for the file's past.
            Some(Err(diagnostics)) if self.rev.is_some() => {
                let file = pair.file.display();
                terminal::warn(format!("`{file}` does not load at that revision:"));
                terminal::report(&diagnostics);
                return Ok(entry(Status::Mended));
            }
            Some(old) => old?,
        };
        let diff = testing::Diff::between(&mut old, &mut new)?;
        let has = |kind| diff.changes().iter().any(|change| change.kind == kind);
        let has_new_looks = (has(ChangeKind::Asset) || has(ChangeKind::Swap))
            && models::look_different([old.sequence(), new.sequence()]);
        let is_seen = diff.difference().is_some() || has_new_looks;
        let shots = if is_seen {
            shots::changed(&diff, has_new_looks, &self.look, self.size)?
        } else {
            Vec::new()
        };
        let differs = is_seen || has(ChangeKind::Host);
        let status =
            if differs || !diff.changes().is_empty() { Status::Changed } else { Status::Same };
        let entry = Entry {
            differs,
            changes: diff.changes().to_vec(),
            shots: shots.iter().map(|it| it.report.clone()).collect(),
            first_difference: diff.difference().map(ToString::to_string),
            notes: diff.notes().to_vec(),
            ..entry(status)
        };
        if let Some(pictures) = pictures.filter(|_| !shots.is_empty()) {
            let (file, fps) = (entry.file.clone(), new.sequence().fps());
            pictures.sequences.push(Changed { file, diff, fps, shots });
        }
        Ok(entry)
    }
}

impl From<TestError> for Failure {
    fn from(error: TestError) -> Self {
        match error {
            TestError::File(diagnostics) => diagnostics.into(),
            TestError::Plan(problem) => problem.into(),
            TestError::Run(error) => error.into(),
            _ => Self::input(error),
        }
    }
}
