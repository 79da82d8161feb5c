//! Finds the spans that are still open at a time, without a look at the others.

use crate::time::Time;

/// A binary tree over the ends of spans that are in start order. Each branch holds the latest end below it.
pub(super) struct IntervalIndex {
    /// The root is at 1, and the children of `i` at `2i` and `2i + 1`. The second half holds the leaves.
    latest: Vec<Time>,
}

impl IntervalIndex {
    pub(super) fn new(ends: impl ExactSizeIterator<Item = Time>) -> Self {
        let leaves = ends.len().next_power_of_two();
        let mut latest = vec![Time::MIN; leaves];
        latest.extend(ends);
        latest.resize(2 * leaves, Time::MIN);
        for branch in (1..leaves).rev() {
            latest[branch] = latest[2 * branch].max(latest[2 * branch + 1]);
        }
        Self { latest }
    }

    /// The first span from `first` on that ends after `time`.
    #[inline]
    pub(super) fn next_ending_after(&self, time: Time, first: usize) -> Option<usize> {
        let leaves = self.latest.len() / 2;
        if first >= leaves {
            return None;
        }
        let mut place = if first == 0 { 1 } else { leaves + first };
        while self.latest[place] <= time {
            // On to the largest subtree that begins where this one ends.
            place += 1;
            if place.is_power_of_two() {
                return None;
            }
            place >>= place.trailing_zeros();
        }
        while place < leaves {
            place = 2 * place + usize::from(self.latest[2 * place] <= time);
        }
        Some(place - leaves)
    }
}
