//! End-to-end, promise and snapshot tests.

pub mod audio;
pub mod device;
#[cfg(doctest)]
mod docs;
pub mod puppet;
pub mod rigs;
pub mod story;
pub mod untrusted;

/// The folder of third-party files. A test that calls this is marked
/// `#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]`.
pub fn shared() -> std::path::PathBuf {
    timeline_fixtures::shared().expect("TIMELINE_SHARED is set")
}
