//! Tests of the `timeline` binary, one module a topic.

mod run;
mod usage;
