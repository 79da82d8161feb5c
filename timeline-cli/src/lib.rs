//! Plays, evaluates, renders and tests timeline sequences.
//!
//! A studio's own command, which knows its kinds of track and its decoders, is this:
//!
//! ```no_run
//! use timeline_tracks::kind::Registry;
//!
//! fn main() -> std::process::ExitCode {
//!     timeline_cli::main_with(Registry::builtin() /* .with_kind(…).with_decoder(…) */)
//! }
//! ```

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

use std::{ffi::OsString, process::ExitCode};

use clap::Parser;
use timeline_tracks::kind::Registry;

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
    main_with(Registry::builtin())
}

/// The same with these kinds of track, sections and decoders, in every command and in the schema.
pub fn main_with(registry: Registry) -> ExitCode {
    run(registry, std::env::args_os())
}

/// The same with other arguments, the first of which is the program's name. A wrong call, or one
/// for help, ends the process. A process runs one command at a time.
pub fn run(registry: Registry, arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    project::set_registry(registry);
    Arguments::parse_from(arguments)
        .command
        .run()
        .map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
