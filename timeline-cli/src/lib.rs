//! Plays, evaluates, renders and tests timeline sequences.

mod commands;
mod failure;
mod input;
mod lanes;
mod output;
mod picture;
mod project;
mod scan;
mod terminal;
#[cfg(test)]
mod test;
mod text;
mod video;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

const EXAMPLES: &str = "\
Examples:
  timeline check cutscenes/
  timeline eval ambush.yaml --at impact+2f

Exit status: 0 for success, 1 for bad input or a failed test, 2 for a wrong call.";

/// Plays, evaluates, renders and tests timeline sequences.
#[derive(Parser)]
#[command(name = "timeline", bin_name = "timeline", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    // Here it makes every command accept the option. Those that use it have their own copy.
    #[command(flatten)]
    _roots: project::Roots,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    Arguments::parse().command.run().map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
