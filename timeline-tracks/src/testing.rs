//! Guards sequences against change: snapshots of their runs, and checks of the engine's promises on them.
//!
//! ```
//! use timeline_tracks::{Sequence, testing::{Plan, Snapshot}};
//!
//! let door_at = |z| Sequence::from_yaml(&format!("actors: {{ door: {{ position: [0, 0, {z}] }} }}"));
//! let stored = Plan::new().record(&door_at(2.0)?)?.to_string();
//! let stored = Snapshot::parse("door.snap.yaml", stored.as_bytes())?;
//!
//! assert!(Plan::new().record(&door_at(2.00005)?)?.compare(&stored).is_ok());
//! let difference = Plan::new().record(&door_at(2.01)?)?.compare(&stored).unwrap_err();
//! assert!(difference.to_string().starts_with("at 0 s: actor `door`, position"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod case;
mod comparison;
mod diff;
mod error;
mod loudness;
mod plan;
mod pops;
mod promises;
mod revision;
mod routes;
mod sampler;
mod sampling;
mod shots;
mod snapshot;
mod store;
mod suite;
mod take;
mod verdict;
mod words;

pub use case::{Case, Mode, Outcome, Success};
pub use diff::{Change, ChangeKind, Diff, FramePair, ShotPair};
pub use error::TestError;
pub use plan::Plan;
pub use pops::Pop;
pub use promises::Promise;
pub use revision::Revision;
pub use shots::Flaw;
pub use snapshot::{Difference, Snapshot};
pub use suite::{Shard, Suite};
#[doc(hidden)]
pub use words::{capped, count};
