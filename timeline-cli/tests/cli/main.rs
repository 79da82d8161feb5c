//! Tests of the `timeline` binary, one module a topic.

mod check;
mod contract;
mod eval;
mod explain;
mod film;
mod gallery;
mod graph;
mod import;
mod info;
#[cfg(target_os = "linux")]
mod live_sound;
mod manual;
mod new;
mod outputs;
mod own_command;
mod pictures;
mod project;
mod resaved;
mod run;
mod schema;
mod select;
mod snapshots;
mod sound;
mod staging;
mod subtitles;
mod usage;
mod watch;
