use std::{
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use clap::Args;
use timeline_tracks::{
    document::{Problem, escape_controls},
    files::{self, starter},
};

use crate::{
    failure::Failure,
    output::Output,
    project::{self, Roots},
    terminal,
};

const EXAMPLES: &str = "\
Examples:
  timeline new intro.yaml
  timeline new cutscenes/ambush.yaml --model models/fox.glb
  timeline new fox.glb                                         # writes fox.yaml";

/// Writes a starter sequence, around a model if there is one. It never overwrites a file.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct New {
    /// The sequence to write, `-` for standard output, or a model to name it after.
    #[arg(default_value = "sequence.yaml")]
    file: PathBuf,
    /// A model, whose animations the sequence plays.
    #[arg(long)]
    model: Option<PathBuf>,
    #[command(flatten)]
    roots: Roots,
}

impl New {
    pub fn run(self) -> Result<(), Failure> {
        let roots = &self.roots;
        let (file, model) = self.paths()?;
        let is_printed = file == Path::new("-");
        let folder =
            file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let cannot =
            |error| Failure::input(format_args!("cannot write `{}`: {error}", file.display()));
        let model = match model {
            Some(path) => Some((project::model(&roots.loader(&path).file(&path))?, path)),
            None => None,
        };
        if file.symlink_metadata().is_ok() && !is_printed {
            return Err(exists(&file));
        }
        let project = roots.project_of(Path::new("-"));
        Output::check(project, &file, files::SEQUENCE, Vec::new)?.create_folders()?;

        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = if is_printed { "sequence".into() } else { stem(&file) };
        let text = match &model {
            Some((model, path)) => {
                starter::around(&name, &stem(path), &relative(path, folder)?, model)
            }
            None => starter::plain(&name),
        };
        if is_printed {
            return Ok(terminal::print(text)?);
        }

        let mut draft = files::AtomicFile::create_new(&file).map_err(cannot)?;
        draft.write_all(text.as_bytes()).map_err(cannot)?;
        draft.commit().map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => exists(&file),
            _ => cannot(error),
        })?;
        if let Some(Err(problem)) =
            model.map(|(_, path)| roots.loader(&file).file(path).depend_on())
        {
            terminal::warn(problem);
        }
        let shown = escape_controls(&file.to_string_lossy()).into_owned();
        let typed = if shown.contains(' ') { format!("\"{shown}\"") } else { shown.clone() };
        terminal::say(format_args!("wrote {shown}; see it with `timeline play {typed} --watch`"));
        Ok(())
    }

    /// The sequence and the model. A model alone names the sequence too.
    fn paths(&self) -> Result<(PathBuf, Option<PathBuf>), Failure> {
        let file = &self.file;
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        match (extension.to_str().unwrap_or_default(), self.model.clone()) {
            (_, model) if file == Path::new("-") => Ok((file.clone(), model)),
            ("yaml" | "yml", model) => Ok((file.clone(), model)),
            ("", model) if file.file_name().is_some() => Ok((file.with_extension("yaml"), model)),
            (extension, None) if files::MODEL_EXTENSIONS.contains(&extension) => {
                let name = Path::new(file.file_name().unwrap_or_default()).with_extension("yaml");
                Ok((name, Some(file.clone())))
            }
            _ => Err(Failure::usage(format_args!(
                "`{}` is no name for a sequence; end it in `.yaml`",
                file.display()
            ))),
        }
    }
}

fn exists(file: &Path) -> Failure {
    let cause = format!("`{}` is there already, and is left as it is", file.display());
    let hint = "give another name, as in `timeline new other.yaml --model hero.glb`";
    Problem::new(cause).with_hint(hint).into()
}

/// The way from a folder to a file, with forward slashes.
fn relative(file: &Path, folder: &Path) -> Result<String, Failure> {
    let real = |path: &Path| {
        fs::canonicalize(path).map_err(|error| {
            Failure::input(format_args!("cannot find `{}`: {error}", path.display()))
        })
    };
    let home = real(&Path::new(".").join(file.parent().unwrap_or(Path::new(""))))?;
    let (to, from) = (home.join(file.file_name().unwrap_or_default()), real(folder)?);
    timeline_document::paths::relative(&from, &to).ok_or_else(|| {
        Failure::input(format_args!(
            "a sequence cannot name `{}`, which is not Unicode",
            file.display()
        ))
    })
}
