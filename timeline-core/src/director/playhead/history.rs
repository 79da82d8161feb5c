//! Which markers have fired, for those whose next firing depends on it.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::time::Time;
use crate::timeline::{Cue, Marker};

/// Clearing keeps the room that has been taken, so a lap like the last allocates nothing.
#[derive(Default)]
pub(super) struct History {
    /// How often each source with a limit has fired since the last restart.
    turns: HashMap<u32, u32>,
    /// The retroactive and on-stop signals that have fired on this lap.
    fired: HashSet<Cue>,
    /// The jumps and default choices taken at the instant `jumped_at` of the clock.
    jumped: HashSet<Cue>,
    jumped_at: Time,
}

/// A [`History`] in an order that is the same on every run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct HistorySave {
    turns: Vec<(u32, u32)>,
    fired: Vec<(Time, u32)>,
    jumped: Vec<(Time, u32)>,
    jumped_at: Time,
}

fn sort_into<T: Ord>(items: impl Iterator<Item = T>, sorted: &mut Vec<T>) {
    sorted.clear();
    sorted.extend(items);
    sorted.sort_unstable();
}

impl History {
    pub(super) fn save_into(&self, save: &mut HistorySave) {
        sort_into(self.turns.iter().map(|(source, turns)| (*source, *turns)), &mut save.turns);
        sort_into(self.fired.iter().map(|cue| (cue.time, cue.source)), &mut save.fired);
        sort_into(self.jumped.iter().map(|cue| (cue.time, cue.source)), &mut save.jumped);
        save.jumped_at = self.jumped_at;
    }

    pub(super) fn restore(&mut self, save: &HistorySave) {
        self.clear();
        self.turns.extend(save.turns.iter().copied());
        self.fired.extend(save.fired.iter().map(|&(time, source)| Cue { time, source }));
        self.jumped.extend(save.jumped.iter().map(|&(time, source)| Cue { time, source }));
        self.jumped_at = save.jumped_at;
    }

    /// A copy for an edited timeline, given the new cue for each old one that it still has.
    pub(super) fn renamed(&self, cues: &HashMap<Cue, Cue>) -> Self {
        let mut turns = HashMap::new();
        for (old, new) in cues {
            if let Some(&taken) = self.turns.get(&old.source) {
                let most = turns.entry(new.source).or_insert(taken);
                *most = taken.max(*most);
            }
        }
        let rename =
            |set: &HashSet<Cue>| set.iter().filter_map(|cue| cues.get(cue)).copied().collect();
        let (fired, jumped) = (rename(&self.fired), rename(&self.jumped));
        Self { turns, fired, jumped, jumped_at: self.jumped_at }
    }

    pub(super) fn clear(&mut self) {
        self.turns.clear();
        self.fired.clear();
        self.jumped.clear();
    }

    pub(super) fn begin_lap(&mut self) {
        self.fired.clear();
    }

    /// Counts a firing, unless `once` or `times` has run out.
    pub(super) fn count_firing(&mut self, cue: Cue, marker: &Marker) -> bool {
        let Some(limit) = marker.times() else { return true };
        let turns = self.turns.entry(cue.source).or_default();
        let has_turn = *turns < limit;
        *turns += u32::from(has_turn);
        has_turn
    }

    /// How often a marker with a limit has fired.
    pub(super) fn turns(&self, cue: Cue) -> u32 {
        self.turns.get(&cue.source).copied().unwrap_or(0)
    }

    pub(super) fn has_fired(&self, cue: Cue) -> bool {
        self.fired.contains(&cue)
    }

    pub(super) fn note_fired(&mut self, cue: Cue) {
        self.fired.insert(cue);
    }

    pub(super) fn has_jumped(&self, cue: Cue, clock: Time) -> bool {
        self.jumped_at == clock && self.jumped.contains(&cue)
    }

    pub(super) fn note_jump(&mut self, cue: Cue, clock: Time) {
        if std::mem::replace(&mut self.jumped_at, clock) != clock {
            self.jumped.clear();
        }
        self.jumped.insert(cue);
    }

    pub(super) fn forget_jumps(&mut self) {
        self.jumped.clear();
    }
}
