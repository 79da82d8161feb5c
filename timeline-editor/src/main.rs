//! The editor, with the built-in kinds of track.

fn main() -> std::process::ExitCode {
    timeline_editor::main_with(timeline_tracks::kind::Registry::builtin())
}
