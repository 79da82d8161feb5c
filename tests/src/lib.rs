//! End-to-end, promise and snapshot tests.

pub mod audio;
pub mod device;
#[cfg(doctest)]
mod docs;
pub mod puppet;
pub mod story;
pub mod untrusted;
