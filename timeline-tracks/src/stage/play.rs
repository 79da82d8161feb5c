//! The options of one playing of a sequence.

use serde::{Deserialize, Serialize};
use timeline_core::{ParameterValue, UpdateMode};

use crate::scene::ActorId;

/// How a sequence is to be played.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Play {
    pub(super) bound: Vec<(String, ActorId)>,
    pub(super) priority: i32,
    pub(super) parameters: Vec<(String, ParameterValue)>,
    pub(super) update_mode: UpdateMode,
    pub(super) terms: PlayTerms,
}

/// The options that last as long as the play does, and that its director does not hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PlayTerms {
    pub(super) stand_ins: bool,
    pub(super) private_actors: bool,
    pub(super) removes_itself: bool,
}

impl Play {
    /// At priority 0, with each actor found by its name, or else added.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has this actor of the stage play the part of the sequence's actor `name`.
    pub fn bind(mut self, name: &str, actor: ActorId) -> Self {
        self.bound.push((name.to_owned(), actor));
        self
    }

    /// Gives one of the sequence's parameters or flags a value.
    pub fn set(mut self, name: &str, value: impl Into<ParameterValue>) -> Self {
        self.parameters.push((name.to_owned(), value.into()));
        self
    }

    /// Sets the priority. Higher lies over lower, and of equals the later lies over the earlier.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Adds the stand-in of each `external` actor that is not bound, as a preview wants.
    pub fn stand_ins(self) -> Self {
        Self { terms: PlayTerms { stand_ins: true, ..self.terms }, ..self }
    }

    /// Sets the clock that it follows. The default is the game's.
    pub fn update_mode(self, update_mode: UpdateMode) -> Self {
        Self { update_mode, ..self }
    }

    /// Treats every actor that is neither bound nor `external` as `private`: this play has one of
    /// its own, which goes with it.
    pub fn private_actors(self) -> Self {
        Self { terms: PlayTerms { private_actors: true, ..self.terms }, ..self }
    }

    /// Has the stage [remove](super::Stage::remove) it once it has finished, or a stop has faded
    /// out. A sequence that would hold at its end lets go there instead. Its last events outlive it.
    pub fn remove_when_done(self) -> Self {
        Self { terms: PlayTerms { removes_itself: true, ..self.terms }, ..self }
    }
}
