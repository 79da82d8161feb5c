//! What a restore tells its host.

use std::fmt;

use timeline_core::director::Change;

use crate::scene::ActorId;
use crate::stage::PlayerId;

/// The outcome of a restore.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Restored {
    pub(super) adaptations: Vec<Adaptation>,
    pub(super) director: Option<PlayerId>,
}

impl Restored {
    /// Where the stage could not be made just as it was saved. If there are none, it goes on bit for bit.
    pub fn adaptations(&self) -> &[Adaptation] {
        &self.adaptations
    }

    /// The director, for a save of [one alone](crate::Stage::save_director).
    pub fn director(&self) -> Option<PlayerId> {
        self.director
    }
}

/// One way in which a restored stage differs from the one that was saved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the names and ids of what each variant describes")]
pub enum Adaptation {
    /// A director's sequence has been edited, or is in another language.
    Director { player: PlayerId, sequence: String, change: Change },
    /// An actor's animator has been edited, added or taken away. States and parameters were matched by name.
    Animator { actor: String },
    /// A node that was hidden or left away from its rest has gone, or has other morph targets.
    NodeGone { actor: String, node: String },
    /// A property is of another sort now, and has its default.
    PropertyChanged { actor: String, property: String },
    /// An actor that a sequence had added is left out, as that sequence has it no more or is not to be had.
    ActorGone { actor: String },
    /// One of the host's actors is not in the save, and stays as it is.
    ActorUnknown { id: ActorId, actor: String },
}

impl fmt::Display for Adaptation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Director { sequence, change, .. } => {
                write!(f, "the sequence {sequence:?}: {change}")
            }
            Self::Animator { actor } => {
                write!(f, "the animator of {actor:?} has changed since the save")
            }
            Self::NodeGone { actor, node } => {
                write!(f, "the node {node:?} of {actor:?} has gone or changed")
            }
            Self::PropertyChanged { actor, property } => write!(
                f,
                "the property {property:?} of {actor:?} is of another sort, and has its default"
            ),
            Self::ActorGone { actor } => {
                write!(f, "the actor {actor:?} is left out, as no sequence at hand declares it")
            }
            Self::ActorUnknown { actor, .. } => {
                write!(f, "the actor {actor:?} is not in the save, and stays as it is")
            }
        }
    }
}
