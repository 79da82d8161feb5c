//! Which markers have fired, for those whose next firing depends on it.

use std::collections::{HashMap, HashSet};

use crate::time::Time;
use crate::timeline::{Cue, Marker};

/// Clearing keeps the room that has been taken, so a lap like the last allocates nothing.
#[derive(Default)]
pub(super) struct History {
    /// How often each source with a limit has fired since the last restart.
    turns: HashMap<u32, u32>,
    /// The retroactive and on-stop signals that have fired on this lap.
    fired: HashSet<Cue>,
    /// The sources of the jumps taken at the instant `jumped_at` of the clock.
    jumped: HashSet<u32>,
    jumped_at: Time,
}

impl History {
    pub(super) fn clear(&mut self) {
        self.turns.clear();
        self.fired.clear();
        self.jumped.clear();
    }

    pub(super) fn begin_lap(&mut self) {
        self.fired.clear();
    }

    /// Counts a firing, unless `once` or `times` has run out.
    pub(super) fn take_turn(&mut self, cue: Cue, marker: &Marker) -> bool {
        let Some(limit) = marker.times() else { return true };
        let turns = self.turns.entry(cue.source).or_default();
        let has_turn = *turns < limit;
        *turns += u32::from(has_turn);
        has_turn
    }

    pub(super) fn has_fired(&self, cue: Cue) -> bool {
        self.fired.contains(&cue)
    }

    pub(super) fn note_fired(&mut self, cue: Cue) {
        self.fired.insert(cue);
    }

    pub(super) fn has_jumped(&self, cue: Cue, clock: Time) -> bool {
        self.jumped_at == clock && self.jumped.contains(&cue.source)
    }

    pub(super) fn note_jump(&mut self, cue: Cue, clock: Time) {
        if std::mem::replace(&mut self.jumped_at, clock) != clock {
            self.jumped.clear();
        }
        self.jumped.insert(cue.source);
    }
}
