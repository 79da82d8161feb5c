//! Which of the cues behind the playhead it has met, and which ones an edit has moved across it.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Cues are known here by their places in the order of travel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Trail {
    /// The cues behind the playhead that it leapt over, in order and apart.
    leapt: Vec<Range<usize>>,
    /// Cues ahead that fired before a reload moved them there.
    pub(super) spent: BTreeSet<usize>,
    /// Signals behind that a reload moved there before they fired, in order.
    pub(super) owed: Vec<usize>,
}

impl Trail {
    /// The playhead goes from having passed `from` cues to having passed `to`, and meets none.
    pub(super) fn leap(&mut self, from: usize, to: usize) {
        self.leapt.truncate(self.leapt.partition_point(|span| span.start < to));
        match self.leapt.last_mut() {
            Some(last) if last.end >= from.min(to) => last.end = to,
            _ if from < to => self.leapt.push(from..to),
            _ => {}
        }
    }

    /// Starts afresh, with `passed` cues behind and none of them met.
    pub(super) fn restart(&mut self, passed: usize) {
        self.leapt.clear();
        self.leap(0, passed);
        self.forget_reload();
    }

    /// Becomes a copy of another, and keeps its capacity.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.leapt.clone_from(&other.leapt);
        self.spent.clone_from(&other.spent);
        self.owed.clone_from(&other.owed);
    }

    /// Forgets the cues that a reload has moved across the playhead.
    pub(super) fn forget_reload(&mut self) {
        if !(self.spent.is_empty() && self.owed.is_empty()) {
            self.spent.clear();
            self.owed.clear();
        }
    }

    pub(super) fn was_leapt(&self, cue: usize) -> bool {
        let next = self.leapt.get(self.leapt.partition_point(|span| span.end <= cue));
        next.is_some_and(|span| span.start <= cue)
    }

    /// Whether it could be that of a playhead with this many cues.
    pub(super) fn fits(&self, cues: usize) -> bool {
        self.owed.iter().all(|&cue| cue < cues)
    }
}
