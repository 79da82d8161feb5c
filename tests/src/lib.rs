//! End-to-end, promise and snapshot tests.

pub mod audio;
pub mod device;
pub mod puppet;
pub mod story;
pub mod untrusted;
