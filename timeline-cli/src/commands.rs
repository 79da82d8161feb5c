//! One module for each command.

mod check;
mod eval;
mod info;
mod play;
mod render;
mod schema;

use clap::Subcommand;

use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Command {
    Play(play::Play),
    Check(check::Check),
    Eval(eval::Eval),
    Info(info::Info),
    Render(render::Render),
    Schema(schema::Schema),
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Check(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Schema(command) => command.run(),
        }
    }
}
