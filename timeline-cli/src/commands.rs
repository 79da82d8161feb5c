//! One module for each command.

mod check;
mod completions;
mod diff;
mod edit;
mod eval;
mod explain;
mod graph;
mod import;
mod info;
mod new;
mod play;
mod render;
mod schema;
mod test;

use clap::Subcommand;

use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Command {
    Play(play::Play),
    Edit(edit::Edit),
    Check(check::Check),
    Eval(eval::Eval),
    Explain(explain::Explain),
    Graph(graph::Graph),
    Info(info::Info),
    Test(test::Test),
    Diff(diff::Diff),
    Render(render::Render),
    New(new::New),
    Import(import::Import),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Check(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Edit(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Graph(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Schema(command) => command.run(),
            Self::Test(command) => command.run(),
        }
    }
}
