//! Compares a run with a stored one, by tolerance.

use super::{Samples, reading_at};
use crate::testing::snapshot::{
    Channel, Difference, Instant,
    difference::{Drift, FirstMismatch, Mismatch},
};

impl Samples {
    /// Checks that this run gave what `stored` holds, within this one's tolerance.
    pub fn compare(&self, stored: &Self) -> Result<(), Difference> {
        let (pairs, unpaired) = self.pair_frames(stored);
        let gone = stored.channels.keys().filter(|channel| !self.channels.contains_key(*channel));
        let channels = self.channels.keys().chain(gone);
        let drifts = channels.filter_map(|it| self.drift(stored, it, &pairs)).collect();
        let events = self.tolerance.compare_events(&stored.events, &self.events);
        Difference::of(drifts, [events, self.compare_sound(stored)], unpaired, self.tolerance)
    }

    /// The frames that both have, as the stored time and this one's, and those that only one has.
    fn pair_frames(&self, stored: &Self) -> (Vec<[Instant; 2]>, FirstMismatch) {
        let (mut old, mut new) = (&stored.frames[..], &self.frames[..]);
        let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
        loop {
            match (old.first(), new.first()) {
                (Some(&a), Some(&b)) if self.tolerance.admits_time(a, b) => {
                    pairs.push([a, b]);
                    (old, new) = (&old[1..], &new[1..]);
                }
                (Some(&a), b) if b.is_none_or(|b| a < *b) => {
                    unpaired.push((a, ["a frame", "none"]));
                    old = &old[1..];
                }
                (_, Some(&b)) => {
                    unpaired.push((b, ["none", "a frame"]));
                    new = &new[1..];
                }
                (_, None) => break,
            }
        }
        let first = unpaired.first().map(|&(at, values)| Mismatch {
            at,
            place: "the times that are sampled".into(),
            values: Some(values.map(String::from)),
            note: Some("a clip, a key or the end has moved, or the test has changed".into()),
        });
        (pairs, first.map(|first| (first, unpaired.len())))
    }

    fn drift(&self, stored: &Self, channel: &Channel, pairs: &[[Instant; 2]]) -> Option<Drift> {
        let implied = channel.implied().map(|reading| vec![(Instant(i64::MIN), reading)]);
        let series = [stored, self].map(|snapshot| {
            snapshot.channels.get(channel).or(implied.as_ref()).map_or(&[][..], Vec::as_slice)
        });
        // Between changes the answer is the same, so a channel that seldom changes costs little.
        let mut starts: Vec<usize> = (0..2)
            .flat_map(|side| series[side].iter().map(move |(at, _)| (side, *at)))
            .map(|(side, at)| pairs.partition_point(|pair| pair[side] < at))
            .chain([pairs.len()])
            .collect();
        starts.sort_unstable();
        starts.dedup();
        let mut differing = starts.windows(2).filter_map(|stretch| {
            let pair = pairs[stretch[0]];
            let [old, new] = [0, 1].map(|side| reading_at(series[side], pair[side]));
            let differs = old.distance(new, channel.is_rotation()) > self.tolerance.0;
            differs.then_some((pair[1], [old, new], stretch[1] - stretch[0]))
        });
        let (at, readings, count) = differing.next()?;
        let count = count + differing.map(|(.., count)| count).sum::<usize>();
        Some(Drift { count, ..Drift::new(channel, at, readings) })
    }
}
