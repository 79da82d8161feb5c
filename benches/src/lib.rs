//! Benchmarks, each beside a baseline in one run.

pub mod pose;
