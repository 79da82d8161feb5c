//! What a stage refuses.

use timeline_core::{DirectorError, GraphError};

use crate::animator::AnimatorError;
use crate::document::Problem;
use crate::scene::PropertyKind;

/// Why a stage refused a request. A refused request changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StageError {
    /// No actor has this name.
    #[error("there is no actor {0:?} on the stage")]
    UnknownActor(String),
    /// The actor was removed, or its id is from another stage.
    #[error("the actor is no longer on the stage, or belongs to another")]
    StaleActor,
    /// The player was removed, or its id is from another stage.
    #[error("the player is no longer on the stage, or belongs to another")]
    StalePlayer,
    /// The player is a graph where a director was meant.
    #[error("the player is a graph, not a director")]
    NotADirector,
    /// The named actor is `external`, and the host has given none for it.
    #[error("the actor {0:?} is external, so the host must bind it or add one of that name")]
    Unbound(String),
    /// A binding names an actor that the sequence lacks.
    #[error("the sequence has no actor {0:?} to bind")]
    UnknownBinding(String),
    /// An actor on the stage has a property that the sequence declares, but of another sort.
    #[error(
        "property {property:?} of actor {actor:?} is {found} on the stage, but {expected} in the sequence"
    )]
    #[non_exhaustive]
    OtherProperty {
        /// The actor's name in the sequence.
        actor: String,
        /// The property's name.
        property: String,
        /// Its sort in the sequence.
        expected: PropertyKind,
        /// Its sort on the stage.
        found: PropertyKind,
    },
    /// An actor on the stage has a skeleton that the sequence's animations or node names do not fit.
    #[error("the actor that plays {actor:?} does not fit its part: {problem}")]
    #[non_exhaustive]
    OtherSkeleton {
        /// The part's name in the sequence.
        actor: String,
        /// What loading would have said of an actor declared so.
        problem: Problem,
    },
    /// The sequence has no such parameter, or it holds another sort of value.
    #[error("{0}")]
    Parameter(Problem),
    /// The named actor has no animator.
    #[error("the actor {0:?} has no animator")]
    NoAnimator(String),
    /// The save has this version, which this release does not read.
    #[error("the save has version {0}, but only versions 1 and 2 can be read")]
    SaveVersion(u32),
    /// The stage does not have the directors of a version 1 save.
    #[error("the save has {saved} directors, and the stage has {found}")]
    #[non_exhaustive]
    OtherDirectors {
        /// How many were saved.
        saved: usize,
        /// How many there are.
        found: usize,
    },
    /// A director cannot go on from its save.
    #[error("the sequence {name:?} cannot be restored: {cause}")]
    #[non_exhaustive]
    OtherSequence {
        /// The name that it was saved under.
        name: String,
        /// Why not.
        cause: DirectorError,
    },
    /// A sequence that the save names is not to be had.
    #[error("the save needs the sequence {name}: {cause}")]
    #[non_exhaustive]
    UnknownSequence {
        /// What the save knows it by.
        name: String,
        /// What the host said of it, or that the host was not asked.
        cause: String,
    },
    /// The save contradicts itself.
    #[error("the save is damaged: {0}")]
    DamagedSave(String),
    /// The named actor's nodes, properties or animator are not those of a version 1 save.
    #[error("the nodes, properties or animator of the actor {0:?} have changed since the save")]
    OtherActor(String),
    /// A run was told to load before it had saved.
    #[error("there is no `save` before this `load`")]
    NothingSaved,
    /// An asset could not make its playable.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// A director refused a command.
    #[error(transparent)]
    Director(#[from] DirectorError),
    /// An animator refused a parameter.
    #[error(transparent)]
    Animator(#[from] AnimatorError),
}
