//! End-to-end, promise and snapshot tests.
