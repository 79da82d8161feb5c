//! The `timeline` command.

fn main() -> std::process::ExitCode {
    timeline_cli::main()
}
