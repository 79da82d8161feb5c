use clap::Args;

use crate::{failure::Failure, project, terminal};

const EXAMPLE: &str = "\
Example:
  timeline schema > timeline.schema.json

Then begin a sequence with this line:
  # yaml-language-server: $schema=timeline.schema.json";

/// Prints the JSON Schema of a sequence, with which editors complete and check as you type.
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Schema {}

impl Schema {
    pub fn run(self) -> Result<(), Failure> {
        Ok(terminal::print(project::new_loader().registry().schema() + "\n")?)
    }
}
