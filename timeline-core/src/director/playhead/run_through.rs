//! How far the clips that run through waits and jumps have got ahead of the playhead.

use crate::time::Time;
use crate::timeline::{Cause, RunThroughOffset};

pub(super) struct RunThroughOffsets {
    /// Whether any track needs them.
    needed: bool,
    /// No two differ only in their amount, so the markers bound their number.
    current: Vec<RunThroughOffset>,
    /// As they stood when the playhead was last anchored.
    anchored: Vec<RunThroughOffset>,
}

impl RunThroughOffsets {
    pub(super) fn new(needed: bool) -> Self {
        Self { needed, current: Vec::new(), anchored: Vec::new() }
    }

    #[inline]
    pub(super) fn current(&self) -> &[RunThroughOffset] {
        &self.current
    }

    #[inline]
    pub(super) fn anchored(&self) -> &[RunThroughOffset] {
        &self.anchored
    }

    pub(super) fn anchor(&mut self) {
        self.anchored.clear();
        self.anchored.reserve_exact(self.room());
        self.anchored.extend_from_slice(&self.current);
    }

    /// How many there is room for. A copy that takes the same room does not have to grow on a later lap.
    #[inline]
    pub(super) fn room(&self) -> usize {
        self.current.capacity()
    }

    pub(super) fn restore(&mut self, saved: &[RunThroughOffset]) {
        saved.clone_into(&mut self.current);
    }

    pub(super) fn take_over(&mut self, old: &Self) {
        self.restore(if self.needed { &old.current } else { &[] });
    }

    /// The wait that the playhead is on has been moved.
    pub(super) fn move_wait(&mut self, from: Time, to: Time) {
        let (from, to) = (from - Time::FLICK, to - Time::FLICK);
        self.widen(|offset| {
            if (offset.cause, offset.first, offset.last) == (Cause::Wait, from, from) {
                (offset.first, offset.last) = (to, to);
            }
        });
    }

    pub(super) fn clear(&mut self) {
        self.current.clear();
    }

    /// Notes that the playhead has been at `activation`, so that a clip which is not active there starts afresh.
    ///
    /// It is needed only where the playhead leaps or turns: in between, the two ends tell where it has been.
    pub(super) fn visit(&mut self, activation: Time) {
        self.widen(|offset| {
            (offset.first, offset.last) =
                (offset.first.min(activation), offset.last.max(activation))
        });
    }

    /// Counts `amount` for the clips that are active on a wait at `time`.
    pub(super) fn wait(&mut self, time: Time, amount: Time) {
        self.add(Cause::Wait, time - Time::FLICK, amount);
    }

    pub(super) fn jump(&mut self, from: Time, to: Time, length: Time) {
        let (left, landing) = ((from - Time::FLICK).max(Time::ZERO), to.min(length - Time::FLICK));
        self.add(Cause::Jump, left, from - to);
        self.visit(left);
        self.visit(landing);
    }

    pub(super) fn cross_seam(&mut self, length: Time) {
        self.widen(|offset| {
            (offset.first, offset.last, offset.lapped) =
                (offset.first.min(Time::ZERO), length - Time::FLICK, true)
        });
    }

    fn add(&mut self, cause: Cause, activation: Time, amount: Time) {
        let offset =
            RunThroughOffset { cause, first: activation, last: activation, lapped: false, amount };
        match self.current.iter_mut().find(|other| key(other) == key(&offset)) {
            Some(other) => other.amount += offset.amount,
            None if self.needed => {
                // A later lap has up to two more than the first: those of each cause that crossed the seam.
                let lapped = self.current.iter().filter(|other| other.lapped).count();
                self.current.reserve(3_usize.saturating_sub(lapped));
                self.current.push(offset);
            }
            None => {}
        }
    }

    fn widen(&mut self, widen: impl FnMut(&mut RunThroughOffset)) {
        self.current.iter_mut().for_each(widen);
        self.current.sort_unstable_by_key(key);
        self.current.dedup_by(|later, earlier| {
            let is_same = key(later) == key(earlier);
            if is_same {
                earlier.amount += later.amount;
            }
            is_same
        });
    }
}

fn key(offset: &RunThroughOffset) -> (Time, Time, bool, bool) {
    (offset.first, offset.last, offset.lapped, offset.cause == Cause::Wait)
}
