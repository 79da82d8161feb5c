//! The sizes past which a sequence is refused, before anything large is built.
//!
//! ```
//! assert_eq!(timeline_document::limits::NESTING, 64);
//! ```

/// Levels of sequences inside a sequence, or of includes inside an include.
pub const NESTING: usize = timeline_core::Timeline::MAX_NESTING;

/// Tracks, clips and markers, counting a nested sequence's each time a clip plays it.
pub const PLAYABLES: u64 = timeline_core::PlayableGraph::MAX_PLAYABLES as u64;

/// Actors, the private ones of nested sequences included.
pub const ACTORS: usize = 250_000;

/// Bytes in one sequence or script file. It keeps positions within 32 bits, and is about what the
/// limit on YAML nodes lets a file use.
pub const FILE_BYTES: u64 = 1 << 28;

pub(crate) const FILE_TOO_LARGE: &str = "the file is past the limit of 256 MiB";
