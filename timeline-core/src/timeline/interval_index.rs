//! Finds the spans that are still open at a time, without a look at the others.

use crate::time::Time;

/// A binary tree over the ends of spans that are in start order. Each branch holds the latest end below it.
pub(super) struct IntervalIndex {
    /// The root is at 1, and the children of `i` at `2i` and `2i + 1`. The second half holds the leaves.
    latest: Vec<Time>,
    /// The latest end of each span and those before it, which never falls.
    reached: Vec<Time>,
}

impl IntervalIndex {
    pub(super) fn new(ends: impl ExactSizeIterator<Item = Time>) -> Self {
        let leaves = ends.len().next_power_of_two();
        let mut latest = vec![Time::MIN; leaves];
        latest.extend(ends);
        let reached = latest[leaves..].iter().scan(Time::MIN, |reached, &end| {
            *reached = end.max(*reached);
            Some(*reached)
        });
        let reached = reached.collect();
        latest.resize(2 * leaves, Time::MIN);
        for branch in (1..leaves).rev() {
            latest[branch] = latest[2 * branch].max(latest[2 * branch + 1]);
        }
        Self { latest, reached }
    }

    /// The first span from `first` on that ends after `time`.
    #[inline]
    pub(super) fn next_ending_after(&self, time: Time, first: usize) -> Option<usize> {
        let leaves = self.latest.len() / 2;
        if first == 0 {
            return Some(count_up_to(&self.reached, time)).filter(|it| *it < self.reached.len());
        } else if first >= leaves {
            return None;
        }
        let mut place = leaves + first;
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

/// How many of some times, which are in order, lie at or before `time`.
///
/// It guesses that they are evenly spread and searches outward from there, so that a seek in a long
/// timeline touches little memory.
pub(super) fn count_up_to(times: &[Time], time: Time) -> usize {
    let last = times.len().saturating_sub(1);
    if times.first().is_none_or(|first| *first > time) {
        return 0;
    } else if times[last] <= time {
        return times.len();
    }
    // The last may stand for never, which says nothing of the spread.
    let share = (time - times[0]).fraction_of(times[last - 1] - times[0]);
    let mut low = ((share * (last - 1) as f64) as usize).min(last - 1);
    let (mut high, mut stride) = (low + 1, 1);
    while times[low] > time || times[high] <= time {
        (low, high) = if times[low] > time {
            (low.saturating_sub(stride), low)
        } else {
            (high, last.min(high + stride))
        };
        stride *= 2;
    }
    low + 1 + times[low + 1..high].partition_point(|&other| other <= time)
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn the_index_agrees_with_a_scan_however_the_ends_are_spread() {
        let spreads: [fn(i64) -> i64; 5] =
            [|n| n, |n| n * n, |n| 1600 - (40 - n) * (40 - n), |n| n * 37 % 41, |n| n / 9];
        for (spread, count) in spreads.into_iter().flat_map(|it| (0..40).map(move |n| (it, n))) {
            let mut ends: Vec<Time> = (0..count).map(|n| Time::from_flicks(spread(n))).collect();
            ends.extend((count % 3 == 1).then_some(Time::MAX));
            let index = IntervalIndex::new(ends.iter().copied());
            for (time, first) in (-1..1601).map(Time::from_flicks).flat_map(|t| [(t, 0), (t, 3)]) {
                let scanned = (first..ends.len()).find(|&place| ends[place] > time);
                assert_eq!(index.next_ending_after(time, first), scanned, "{ends:?} at {time}");
            }
        }
    }
}
