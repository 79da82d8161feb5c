//! From a document to a validated, immutable sequence that any number of directors can share.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::sequence::Sequence;
//!
//! let sequence = Sequence::from_yaml("{ fps: 24, labels: { impact: 2 }, duration: impact + 12f }")?;
//! assert_eq!(sequence.duration(), Time::from_millis(2500));
//! assert_eq!(sequence.time("end - 1")?, Time::from_millis(1500));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod loader;
#[cfg(feature = "schema")]
mod schema;
mod spec;
#[cfg(test)]
mod test;
mod test_spec;

use std::{ops::Deref, path::PathBuf, sync::Arc};

pub use loader::Loader;
pub(crate) use spec::{SequenceSpec, TrackSpec};
pub use test_spec::TestSpec;
use timeline_core::Time;

use crate::{
    document::{Diagnostics, Problem, TimeExpr},
    kind::{Registry, SequenceAsset, Shared},
};

/// A loaded sequence. Clones share it. It dereferences to its [`SequenceAsset`].
#[derive(Clone, Debug)]
pub struct Sequence(Arc<Loaded>);

#[derive(Debug)]
struct Loaded {
    asset: SequenceAsset,
    tests: Vec<TestSpec>,
    files: Vec<PathBuf>,
    warnings: Diagnostics,
    registry: Arc<Registry>,
    /// Keeps its models and sounds in the cache of its loader.
    _held: Vec<Shared>,
}

impl Sequence {
    /// The time that a spelling such as `impact + 2f` stands for.
    ///
    /// # Errors
    /// It is not a time, uses an unknown name, or is out of range.
    pub fn time(&self, spelling: &str) -> Result<Time, Problem> {
        self.times().resolve(&TimeExpr::new(spelling))
    }

    /// Whether both are clones of one load.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The runs listed under `tests`.
    pub fn tests(&self) -> &[TestSpec] {
        &self.0.tests
    }

    /// Its own file, then every other that was read for it.
    pub fn files(&self) -> &[PathBuf] {
        &self.0.files
    }

    /// The kinds of track that it was loaded with.
    pub fn registry(&self) -> &Registry {
        &self.0.registry
    }

    /// What is legal in it but likely wrong.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }
}

impl Sequence {
    /// Its asset, for a layer that does not know sequences.
    pub(crate) fn shared_asset(&self) -> Arc<dyn AsRef<SequenceAsset> + Send + Sync> {
        self.0.clone()
    }
}

impl AsRef<SequenceAsset> for Loaded {
    fn as_ref(&self) -> &SequenceAsset {
        &self.asset
    }
}

impl AsRef<SequenceAsset> for Sequence {
    fn as_ref(&self) -> &SequenceAsset {
        self
    }
}

impl Deref for Sequence {
    type Target = SequenceAsset;

    fn deref(&self) -> &SequenceAsset {
        &self.0.asset
    }
}
