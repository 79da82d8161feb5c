//! How far the clips that run through waits and jumps have got ahead of the playhead.

use crate::time::Time;
use crate::timeline::{Carry, Cause};

pub(super) struct Carries {
    /// Whether any track needs them.
    needed: bool,
    /// No two differ only in their amount, so the markers bound their number.
    current: Vec<Carry>,
    /// As they stood when the playhead was last anchored.
    anchored: Vec<Carry>,
}

impl Carries {
    pub(super) fn new(needed: bool) -> Self {
        Self { needed, current: Vec::new(), anchored: Vec::new() }
    }

    #[inline]
    pub(super) fn current(&self) -> &[Carry] {
        &self.current
    }

    #[inline]
    pub(super) fn anchored(&self) -> &[Carry] {
        &self.anchored
    }

    pub(super) fn anchor(&mut self) {
        self.anchored.clone_from(&self.current);
    }

    pub(super) fn restore(&mut self, saved: &[Carry]) {
        saved.clone_into(&mut self.current);
    }

    pub(super) fn clear(&mut self) {
        self.current.clear();
    }

    /// Counts `amount` for the clips that are active on a wait at `time`.
    pub(super) fn wait(&mut self, time: Time, amount: Time) {
        let probe = time - Time::FLICK;
        self.add(Carry { cause: Cause::Wait, first: probe, last: probe, lapped: false, amount });
    }

    pub(super) fn jump(&mut self, from: Time, to: Time, length: Time) {
        let (left, landing) = ((from - Time::FLICK).max(Time::ZERO), to.min(length - Time::FLICK));
        self.add(Carry {
            cause: Cause::Jump,
            first: left,
            last: left,
            lapped: false,
            amount: from - to,
        });
        self.widen(|carry| {
            (carry.first, carry.last) = (carry.first.min(landing), carry.last.max(landing))
        });
    }

    pub(super) fn cross_seam(&mut self, length: Time) {
        self.widen(|carry| {
            (carry.first, carry.last, carry.lapped) =
                (carry.first.min(Time::ZERO), length - Time::FLICK, true)
        });
    }

    fn add(&mut self, carry: Carry) {
        match self.current.iter_mut().find(|other| key(other) == key(&carry)) {
            Some(other) => other.amount += carry.amount,
            None if self.needed => self.current.push(carry),
            None => {}
        }
    }

    fn widen(&mut self, widen: impl FnMut(&mut Carry)) {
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

fn key(carry: &Carry) -> (Time, Time, bool, bool) {
    (carry.first, carry.last, carry.lapped, carry.cause == Cause::Wait)
}
