//! Compares a run with a stored one, by tolerance.

mod events;
mod sound;

use super::{Channel, Difference, Instant, Reading, Snapshot, difference::Mismatch, reading_at};
use crate::stage::round_number;

/// The first mismatch of one kind, and how many there are with it.
type Found = Option<(Mismatch, usize)>;

/// One channel's first mismatch.
struct Drift<'a> {
    channel: &'a Channel,
    at: Instant,
    readings: [Reading; 2],
    count: usize,
}

impl Snapshot {
    /// Checks that this run gave what `stored` holds, within this one's tolerance.
    ///
    /// # Errors
    /// Where it first did not, and how often.
    pub fn compare(&self, stored: &Self) -> Result<(), Difference> {
        const NAMED: usize = 3;
        let (pairs, unpaired) = self.pair_frames(stored);
        let gone = stored.channels.keys().filter(|channel| !self.channels.contains_key(*channel));
        let channels = self.channels.keys().chain(gone);
        let mut drifts: Vec<_> = channels.filter_map(|it| self.drift(stored, it, &pairs)).collect();
        // What an actor does is what a reader looks for first; a clip's weight only explains it.
        drifts.sort_by_key(|drift| (drift.at, !drift.channel.as_str().starts_with("actors.")));

        let count = drifts.iter().map(|drift| drift.count).sum();
        let values = drifts.first().map(|first| (self.describe(first), count));
        let others = drifts.iter().skip(1);
        let named = others.clone().take(NAMED);
        let named = named.map(|drift| format!("{} from {} s", drift.channel, drift.at)).collect();
        let kinds = [self.compare_events(stored), values, self.compare_sound(stored)];
        let mut kinds: Vec<_> = kinds.into_iter().flatten().collect();
        // Frames move with markers and clips, so that they did is news only if nothing else is.
        if kinds.is_empty() {
            kinds.extend(unpaired);
        }
        Difference::new(kinds, (named, others.count())).map_or(Ok(()), Err)
    }

    /// The frames that both have, as the stored time and this one's, and those that only one has.
    fn pair_frames(&self, stored: &Self) -> (Vec<[Instant; 2]>, Found) {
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
            values: values.map(String::from),
            note: Some("a clip, a key or the end has moved, or the test has changed".into()),
        });
        (pairs, first.map(|first| (first, unpaired.len())))
    }

    fn drift<'a>(
        &self,
        stored: &Self,
        channel: &'a Channel,
        pairs: &[[Instant; 2]],
    ) -> Option<Drift<'a>> {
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
            (old.distance(new, channel.is_rotation()) > self.tolerance.0).then_some((
                pair[1],
                [old, new],
                stretch[1] - stretch[0],
            ))
        });
        let (at, readings, count) = differing.next()?;
        let count = count + differing.map(|(.., count)| count).sum::<usize>();
        Some(Drift { channel, at, readings: readings.map(Clone::clone), count })
    }

    fn describe(&self, Drift { channel, at, readings, .. }: &Drift) -> Mismatch {
        let (decimals, is_rotation) = (self.tolerance.decimals(), channel.is_rotation());
        let distance = readings[0].distance(&readings[1], is_rotation);
        let note = distance.is_finite().then(|| {
            let distance = round_number(distance, decimals);
            format!("off by {distance}, with a tolerance of {}", self.tolerance.0)
        });
        let values = readings.each_ref().map(|reading| match reading {
            Reading::Absent => "not there".into(),
            _ => reading.rounded(decimals, is_rotation).to_string(),
        });
        Mismatch { at: *at, place: channel.to_string(), values, note }
    }
}
