//! End-to-end, promise and snapshot tests.

pub mod untrusted;
