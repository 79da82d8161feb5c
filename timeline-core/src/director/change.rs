//! What a director has had to do to go on from a save in an edited timeline.

use std::fmt;
use std::sync::Arc;

use crate::time::Time;

/// One thing that [`Director::restore_edited`](super::Director::restore_edited) has adapted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The timeline's length, wrap, clips or markers are not those of the save. It comes before any other.
    Edited,
    /// The playhead has moved with its wait, or to the new end.
    Moved {
        /// Where it was saved.
        from: Time,
        /// Where it is.
        to: Time,
    },
    /// The wait of this name has gone, so the playhead plays on.
    WaitGone(Arc<str>),
    /// This signal now lies behind the playhead without having fired. It fires at the next step.
    SignalOwed(Arc<str>),
    /// This marker has fired and now lies ahead. It is passed in silence.
    MarkerSpent(Arc<str>),
    /// The jumps and choices that were taken no longer lead to the playhead, so others are assumed.
    Rerouted,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edited => f.write_str("its timing has changed since the save"),
            Self::Moved { from, to } => write!(f, "the playhead has moved from {from} s to {to} s"),
            Self::WaitGone(name) => write!(f, "the wait {name:?} has gone, so it plays on"),
            Self::SignalOwed(name) => write!(
                f,
                "the signal {name:?} now lies behind the playhead, and fires at the next step"
            ),
            Self::MarkerSpent(name) => {
                write!(f, "the marker {name:?} now lies ahead, and does not fire again")
            }
            Self::Rerouted => f.write_str("other jumps and choices now lead to the playhead"),
        }
    }
}
