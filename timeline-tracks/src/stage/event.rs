//! What a stage tells its host.

use std::ops::Deref;

use timeline_core::Time;

use super::PlayerId;
use crate::document::Value;
use crate::scene::ActorId;

/// An event of a director or an animator. It dereferences to the [director's own](timeline_core::Event).
#[derive(Clone, Debug)]
pub struct Event {
    pub(super) event: timeline_core::Event,
    pub(super) player: PlayerId,
    pub(super) clock: Time,
    pub(super) actor: Option<ActorId>,
    /// Its marker's payload with the director's parameters, if that names any.
    pub(super) filled: Option<Value>,
}

impl Event {
    /// The director or the animator that it came from.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// When it happened, on the stage's clock.
    pub fn clock(&self) -> Time {
        self.clock
    }

    /// The actor that it is about, for a marker in an animation or a clip on that actor's track.
    pub fn actor(&self) -> Option<ActorId> {
        self.actor
    }

    /// Its marker's `payload`, or its clip's `data`.
    pub fn payload(&self) -> Option<&Value> {
        self.filled
            .as_ref()
            .or(self.marker()?.payload::<Value>())
            .filter(|payload| !payload.is_null())
    }
}

impl Deref for Event {
    type Target = timeline_core::Event;

    fn deref(&self) -> &timeline_core::Event {
        &self.event
    }
}
