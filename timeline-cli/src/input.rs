//! The sequence that a command works on, and the options that say how to load it.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use clap::Args;
use timeline_core::Time;
use timeline_tracks::{
    document::{Document, Problem, TimeExpr, number, quote, seconds, serves_locale},
    files::{FileSort, FileSystem, MODEL_EXTENSIONS, yaml},
    sequence::{Loader, Sequence},
    stage::{Run, Script},
};

use crate::{
    failure::Failure,
    output::Output,
    project::{self, Roots},
    scan, terminal,
};

#[derive(Args)]
pub(crate) struct SequenceInput {
    /// The sequence: YAML or JSON, or `-` for standard input.
    pub file: PathBuf,
    /// Use this locale's files and text.
    #[arg(long)]
    pub locale: Option<String>,
    /// Give an actor another model.
    #[arg(long, value_name = "ACTOR=MODEL", value_parser = binding)]
    pub bind: Vec<(String, PathBuf)>,
    /// Give a parameter or a flag a value.
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    #[command(flatten)]
    pub roots: Roots,
}

fn binding(text: &str) -> Result<(String, PathBuf), &'static str> {
    match text.split_once('=') {
        Some((actor, model)) if !actor.is_empty() && !model.is_empty() => {
            Ok((actor.into(), model.into()))
        }
        _ => Err("write it as in `player=ogre.glb`"),
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.into())),
        _ => Err("write it as in `name=Rhea`"),
    }
}

impl SequenceInput {
    /// The sequence's project, and the files that the command line names.
    pub fn project(&self) -> FileSystem {
        let project = self.roots.project_of(&self.file).with_root(&self.file);
        self.bind.iter().fold(project, |project, (_, path)| {
            // A model brings the buffers and images that it names in its own project.
            let named = project::named_by_model(&self.roots.loader(path).file(path));
            named.iter().fold(project.with_root(path), FileSystem::with_root)
        })
    }

    pub fn loader(&self) -> Loader {
        let loader = project::new_loader().with_source(self.project());
        let loader = self.locale.iter().fold(loader, |loader, locale| loader.with_locale(locale));
        let loader = self
            .set
            .iter()
            .fold(loader, |it, (name, value)| it.with_parameter(name, value.as_str()));
        self.bind.iter().fold(loader, |loader, (actor, model)| loader.with_binding(actor, model))
    }

    /// Loads the sequence and shows its warnings.
    pub fn load(&self) -> Result<Sequence, Failure> {
        self.build(&self.loader(), &document(&self.file)?)
    }

    /// The same, with this input's [`loader`](Self::loader), for a document that has been read.
    pub fn build(&self, loader: &Loader, document: &Document) -> Result<Sequence, Failure> {
        let sequence = loader.build(document)?;
        terminal::report(sequence.warnings());
        if let Some(wanted) = &self.locale
            && !sequence.locales().is_empty()
            && !sequence.locales().iter().any(|given| serves_locale(given, wanted))
        {
            terminal::warn(Problem::unknown("locale", wanted, sequence.locales()));
        }
        Ok(sequence)
    }
}

/// Checks `path` as the place for something made from `inputs`. Nothing else in the project may read it either.
pub(crate) fn output(
    project: FileSystem,
    path: &Path,
    sort: FileSort,
    inputs: impl FnOnce() -> Vec<PathBuf>,
) -> Result<Output, Failure> {
    let output = Output::check(project.clone(), path, sort, inputs)?;
    if path.is_file()
        && let Some(reader) = scan::reader_of(path, &project)
    {
        let (reader, path) = (reader.display(), path.display());
        let cause = format!("`{reader}` reads `{path}`, so it will not be written over");
        return Err(
            Failure::usage(cause).with_hint("choose another name, or delete the file first")
        );
    }
    Ok(output)
}

/// Reads a sequence or a script from a file, a pipe, or standard input.
pub(crate) fn document(path: &Path) -> Result<Document, Failure> {
    refuse_model(path)?;
    let (name, bytes) = contents(&project::new_loader(), path)?;
    Ok(yaml::parse(name, &bytes)?)
}

/// Fails if a model is given where a sequence is wanted.
pub(crate) fn refuse_model(path: &Path) -> Result<(), Problem> {
    if !scan::has_extension(path, &MODEL_EXTENSIONS) {
        return Ok(());
    }
    let path = path.display();
    let problem = Problem::new(format!("`{path}` is a model, not a sequence"));
    Err(problem.with_hint(format!("`timeline new {path}` writes a sequence that plays it")))
}

/// Reads the script, if one is given. Its times may use the labels of `sequence`.
pub(crate) fn script(path: Option<&Path>, sequence: &Sequence) -> Result<Option<Script>, Failure> {
    let Some(path) = path else { return Ok(None) };
    let script = Script::read(&document(path)?, sequence)?;
    terminal::report(script.warnings());
    Ok(Some(script))
}

/// A run at clock 0, with the values of `--script` and `--weight`.
pub(crate) fn start(sequence: &Sequence, path: Option<&Path>, weight: f32) -> Result<Run, Failure> {
    let mut run = Run::new(sequence, script(path, sequence)?)?;
    run.director_mut().set_host_weight(weight, Time::ZERO).map_err(Failure::usage)?;
    Ok(run)
}

/// Parses `--weight`.
pub(crate) fn weight(text: &str) -> Result<f32, String> {
    match number(text).map_err(|problem| problem.message().to_owned())? {
        weight @ 0.0..=1.0 => Ok(weight as f32),
        _ => Err("a weight is from 0 to 1".into()),
    }
}

/// The name by which messages call a file, and its bytes.
pub(crate) fn contents<'a>(
    loader: &Loader,
    path: &'a Path,
) -> Result<(&'a Path, Vec<u8>), Problem> {
    const STANDARD_INPUT: &str = "<stdin>";
    // One byte past what the parser takes, so that an endless stream is refused, not cut short.
    const MOST: u64 = timeline_tracks::kind::limits::FILE_BYTES + 1;
    let mut bytes = Vec::new();
    let (name, read) = if path == Path::new("-") {
        (Path::new(STANDARD_INPUT), io::stdin().take(MOST).read_to_end(&mut bytes))
    } else if project::is_pipe(path) {
        (path, File::open(path).and_then(|pipe| pipe.take(MOST).read_to_end(&mut bytes)))
    } else {
        return Ok((path, loader.file(path).read_document()?));
    };
    read.map_err(|error| format!("cannot read `{}`: {error}", name.display()))?;
    Ok((name, bytes))
}

fn invalid(option: &str, spelling: &str, problem: &Problem) -> Failure {
    Failure::usage(format_args!("invalid value {} for {option}: {problem}", quote(spelling)))
}

/// Resolves the value of a time option, in any spelling that the sequence itself could use.
pub(crate) fn time(sequence: &Sequence, option: &str, spelling: &str) -> Result<Time, Failure> {
    sequence
        .times()
        .resolve(&TimeExpr::new(spelling))
        .map_err(|problem| invalid(option, spelling, &problem))
}

/// As [`time`], on a run's clock: a label stands for when the run first reaches it.
pub(crate) fn time_in_run(run: &Run, option: &str, spelling: &str) -> Result<Time, Failure> {
    run.clock_time(&TimeExpr::new(spelling)).map_err(|problem| invalid(option, spelling, &problem))
}

/// As [`time`], for an option that cannot be negative.
pub(crate) fn clock_time(
    sequence: &Sequence,
    option: &str,
    spelling: &str,
) -> Result<Time, Failure> {
    not_negative(option, time(sequence, option, spelling)?)
}

/// Refuses a negative value of a time option.
pub(crate) fn not_negative(option: &str, time: Time) -> Result<Time, Failure> {
    if time < Time::ZERO {
        let cause = format!("{option} cannot be negative, and it is {}", seconds(time));
        return Err(Failure::usage(cause));
    }
    Ok(time)
}
