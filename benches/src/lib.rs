//! Benchmarks, each beside a baseline in one run.
