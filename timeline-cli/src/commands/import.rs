use std::path::PathBuf;

use clap::Args;
use timeline_tracks::document::{Problem, escape_controls};
use timeline_tracks::files::{
    self, FileSystem,
    import::{ImportError, Importer},
};

use crate::failure::Failure;
use crate::output::{Output, sorts};
use crate::project::Roots;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  timeline import Assets/Intro.playable -o intro.yaml --project . --scene Assets/Main.unity
  timeline import edit.otio -o edit.yaml";

/// Makes a sequence from a Unity `.playable` or an OpenTimelineIO `.otio` file.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Import {
    /// The timeline to read.
    file: PathBuf,
    /// The sequence to write. Nested timelines are written beside it, and a scene's models in `OUT.models`.
    #[arg(short, long, value_name = "OUT.yaml")]
    output: PathBuf,
    /// The Unity project, in which to find models, prefabs, animations, sounds, signals and nested timelines.
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The Unity scene or prefab that has the director, and gives the actors, the cameras and the set.
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Writes over files that exist.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    roots: Roots,
}

impl Import {
    pub fn run(self) -> Result<(), Failure> {
        let project = self.roots.project_of(&self.file).with_root(&self.file);
        let project = self.project.iter().fold(project, FileSystem::with_root);
        let importer = Importer::new().with_source(project.clone());
        let importer = self.project.iter().fold(importer, Importer::with_project);
        let importer = self.scene.iter().fold(importer, Importer::with_scene);
        let imported = importer.import(&self.file, &self.output).map_err(|error| match error {
            ImportError::Unreadable(problem) => Failure::Input(problem),
            ImportError::Invalid(diagnostics) => {
                terminal::error(&Problem::new(format!(
                    "`{}` cannot be made a sequence, so nothing is written",
                    self.file.display()
                )));
                Failure::File(diagnostics)
            }
            other => Failure::input(other),
        })?;
        let inputs: Vec<PathBuf> = [self.file].into_iter().chain(self.scene).collect();
        let mut outputs = Vec::new();
        let texts = imported.files().map(|(path, text)| (path, text.as_bytes(), files::SEQUENCE));
        let models = imported.models().map(|(path, bytes)| {
            let is_motion = path.extension().is_some_and(|it| it == "bvh");
            (path, bytes, if is_motion { sorts::BVH } else { sorts::GLB })
        });
        for (path, bytes, sort) in texts.chain(models) {
            let output = Output::check(project.clone(), path, sort, || inputs.clone())?;
            if !self.force && path.is_file() {
                let problem = Problem::new(format!("`{}` already exists", path.display()));
                return Err(problem.with_hint("add `--force` to write over it").into());
            }
            outputs.push((output, bytes));
        }
        // The sequence comes last, so that it never stands without the files that it nests.
        for (place, (output, bytes)) in outputs.iter().enumerate().rev() {
            if place >= imported.files().len() {
                output.create_folders()?;
            }
            output.write(|out| Ok(out.write_all(bytes)?))?;
        }
        imported.notes().iter().for_each(|note| terminal::warn(note.as_str()));
        let mut names: Vec<String> =
            imported.files().map(|(path, _)| format!("`{}`", path.display())).collect();
        if let Some(folder) = imported.models().next().and_then(|(path, _)| path.parent()) {
            let count = terminal::count(imported.models().len(), "model");
            names.push(format!("{count} in `{}`", folder.display()));
        }
        terminal::say(format_args!(
            "wrote {}, with {}",
            escape_controls(&names.join(", ")),
            terminal::count(imported.notes().len(), "warning")
        ));
        Ok(())
    }
}
