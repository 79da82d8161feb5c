//! `timeline edit`.

use std::{env, ffi::OsString, io, path::PathBuf, process::Command};

use clap::Args;

use crate::{failure::Failure, project::Roots};

const EXAMPLES: &str = "\
Examples:
  timeline edit ambush.yaml
  timeline edit cutscenes/new.yaml --mute";

/// Opens a sequence in the editor, which is a program of its own.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Edit {
    /// The sequence. It need not exist yet.
    file: Option<PathBuf>,
    /// Open no sound device.
    #[arg(long)]
    mute: bool,
    #[command(flatten)]
    roots: Roots,
}

impl Edit {
    pub fn run(self) -> Result<(), Failure> {
        self.file.as_deref().map(crate::input::refuse_model).transpose()?;
        // A studio's command, with kinds of its own, has an editor that is named after it.
        let own = env::current_exe().unwrap_or_else(|_| "timeline".into());
        let mut name = own.file_stem().unwrap_or_default().to_owned();
        name.extend(["-editor", env::consts::EXE_SUFFIX].map(OsString::from));
        let beside = own.with_file_name(&name);
        let mut editor = Command::new(if beside.is_file() { beside.as_os_str() } else { &name });
        editor.args(self.mute.then_some("--mute"));
        for folder in &self.roots.root {
            editor.arg("--root").arg(folder);
        }
        editor.arg("--").args(self.file);

        #[cfg(unix)]
        let error = std::os::unix::process::CommandExt::exec(&mut editor);
        #[cfg(not(unix))]
        let error = match editor.status() {
            Ok(status) => std::process::exit(status.code().unwrap_or(1)),
            Err(error) => error,
        };
        let name = name.display();
        Err(Failure::input(match error.kind() {
            io::ErrorKind::NotFound => format!(
                "`{name}` is neither beside this program nor on the PATH; \
                 `cargo install --path timeline-editor` installs the editor"
            ),
            _ => format!("cannot start `{name}`: {error}"),
        }))
    }
}
