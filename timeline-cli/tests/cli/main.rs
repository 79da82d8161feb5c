//! Tests of the `timeline` binary, one module a topic.

mod check;
mod eval;
mod explain;
mod gallery;
mod import;
mod info;
mod graph;
#[cfg(target_os = "linux")]
mod live_sound;
mod new;
mod pictures;
mod resaved;
mod run;
mod schema;
mod sound;
mod subtitles;
mod usage;
mod watch;
