//! Tests of the `timeline` binary, one module a topic.

mod eval;
#[cfg(target_os = "linux")]
mod live_sound;
mod run;
mod sound;
mod usage;
