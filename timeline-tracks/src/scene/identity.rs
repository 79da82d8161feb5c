use std::fmt;

use serde::{Deserialize, Serialize};

/// The number by which saves know an actor or a director. An id is a handle into one stage; this
/// is what a host stores to find the same thing after a load.
///
/// A stage counts its actors from 1, and its directors too, and a restore takes the counts back.
/// The same commands therefore give the same identities on every machine and in every run.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Identity(u64);

impl Identity {
    /// The identity with this number.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// Counts on by one, and gives the new count.
    pub(crate) fn count(&mut self) -> Self {
        self.0 = self.0.wrapping_add(1);
        *self
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
