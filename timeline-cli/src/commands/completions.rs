use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::{Arguments, failure::Failure, terminal};

const EXAMPLES: &str = "\
Examples:
  timeline completions bash > ~/.local/share/bash-completion/completions/timeline
  timeline completions fish > ~/.config/fish/completions/timeline.fish";

/// Prints the script with which a shell completes this program's commands and options.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell.
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<(), Failure> {
        // The generator panics if a write fails, as one to a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "timeline", &mut script);
        Ok(terminal::print(script)?)
    }
}
