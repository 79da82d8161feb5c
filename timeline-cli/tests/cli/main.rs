//! Tests of the `timeline` binary, one module a topic.

mod eval;
mod run;
mod usage;
