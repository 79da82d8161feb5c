//! Compares summaries, stretch by stretch.

use std::ops::Range;

use super::{Margin, RunSummary, SOUND, Stretch, Summary, at_rest};
use crate::{
    stage::round_number,
    testing::{
        loudness::SILENCE,
        snapshot::{
            ActiveSounds, Channel, Difference, Drift, Event, Instant, Mismatch, Reading, SoundSpan,
            difference::FirstMismatch,
        },
    },
};

/// A span of the clock, with the stored stretch and the new one.
type Pair<'a> = (Range<Instant>, [&'a Stretch; 2]);

impl Summary {
    /// Checks that these runs gave what `stored` holds, within this one's tolerance.
    pub fn compare(&self, stored: &Self, margin: Margin) -> Result<(), Difference> {
        for (index, (name, new)) in self.runs.iter().enumerate() {
            let Some(old) = stored.runs.get(name) else { continue };
            let context = (index > 0).then(|| format!("in the run with {name}:"));
            self.compare_run(stored, [old, new], margin).map_err(|it| it.after(context))?;
        }
        Difference::of_runs([stored, self].map(|it| it.runs.keys().map(String::as_str).collect()))
    }

    fn compare_run(
        &self,
        stored: &Self,
        runs: [&RunSummary; 2],
        margin: Margin,
    ) -> Result<(), Difference> {
        let ([old, new], tolerance) = (runs, self.tolerance);
        let gone = old.start.keys().filter(|channel| !new.start.contains_key(*channel));
        let at_start = new.start.keys().chain(gone).filter_map(|channel| {
            let [old, new] = runs.map(|run| run.start.get(channel).cloned());
            let [old, new] = [old, new].map(|it| it.unwrap_or_else(|| at_rest(channel)));
            let differs = old.distance(&new, channel.is_rotation()) > tolerance.0;
            differs.then(|| Drift::new(channel, Instant(0), [&old, &new]))
        });
        let drifts = at_start.chain(self.first_step(runs)).collect();
        let events = tolerance.compare_events(&old.events(), &new.events());

        // Once the stretches are cut at other times, their sums say nothing.
        let mut pairs: Vec<Pair> =
            old.spans().zip(new.spans()).map(|(a, b)| (b.0, [a.1, b.1])).collect();
        let is_recut = |(_, [old, new]): &Pair| !tolerance.admits_time(old.length, new.length);
        let recut = pairs.iter().position(is_recut);
        let recut = recut.or((old.stretches.len() != new.stretches.len()).then(|| pairs.len() - 1));
        let recut = recut.and_then(|index| pairs.drain(index..).next()).map(|(span, _)| {
            let place = "the timing".into();
            let note = Some("the next clip, key or marker, or the end, has moved".into());
            (Mismatch { at: span.start, place, values: None, note }, 1)
        });
        let [moved, timed] = [false, true].map(|it| self.compare_sums(stored, &pairs, margin, it));
        let hear = |(span, [old, new]): &Pair| {
            let levels = [old, new].map(|stretch| stretch.level.unwrap_or([SILENCE; 2]));
            let differs = !tolerance.admits_levels(levels[0], levels[1])
                || self.excess([old, new], &SOUND.into(), margin).is_some();
            SoundSpan { span: span.clone(), levels, differs }
        };
        let heard: Vec<_> = pairs.iter().map(hear).collect();
        let sound = tolerance.compare_sound(&heard, ActiveSounds::default);
        Difference::of(drifts, [events, moved, sound], timed.or(recut), tolerance)
    }

    /// The first change in steps that the runs do not share.
    fn first_step(&self, runs: [&RunSummary; 2]) -> Option<Drift> {
        let steps = runs.map(|run| {
            let steps = run.spans().flat_map(|(span, stretch)| {
                stretch.changes.iter().map(move |(at, channel, to)| (span.start + *at, channel, to))
            });
            steps.collect::<Vec<_>>()
        });
        let shared = steps[0].iter().zip(&steps[1]).take_while(|(old, new)| {
            self.tolerance.admits_time(old.0, new.0)
                && old.1 == new.1
                && old.2.distance(new.2, false) <= self.tolerance.0
        });
        let shared = shared.count();
        let (at, channel) =
            steps.iter().filter_map(|it| it.get(shared)).map(|it| (it.0, it.1)).min()?;
        let readings = [0, 1].map(|side| {
            let last =
                steps[side].iter().take(shared + 1).rfind(|it| it.0 <= at && it.1 == channel);
            last.map(|it| it.2).or(runs[side].start.get(channel)).unwrap_or(&Reading::Absent)
        });
        Some(Drift::new(channel, at, readings))
    }

    fn excess(&self, stretches: [&Stretch; 2], owner: &Channel, margin: Margin) -> Option<f64> {
        let [old, new] = stretches.map(|it| it.sums.get(owner).copied().unwrap_or_default());
        new.excess(&old, self.tolerance, margin)
    }

    /// The first sums that differ, of the clips' weights and times or else of all that moves.
    fn compare_sums(
        &self,
        stored: &Self,
        pairs: &[Pair],
        margin: Margin,
        of_tracks: bool,
    ) -> FirstMismatch {
        let mut differing = pairs.iter().flat_map(|(span, [old, new])| {
            let gone = old.sums.keys().filter(|owner| !new.sums.contains_key(*owner));
            let owners = new.sums.keys().chain(gone);
            let owners =
                owners.filter(|it| it.as_str() != SOUND && (it.as_str() == "tracks") == of_tracks);
            owners.filter_map(move |it| Some((span, it, self.excess([old, new], it, margin)?)))
        });
        let (span, owner, excess) = differing.next()?;

        let gone = stored.totals.keys().filter(|channel| !self.totals.contains_key(*channel));
        let own = self.totals.keys().chain(gone).filter(|channel| channel.owner() == *owner);
        let gaps = own.map(|channel| {
            let [old, new] =
                [stored, self].map(|it| it.totals.get(channel).copied().unwrap_or(0.0));
            (channel, (old - new).abs())
        });
        let gaps: Vec<_> = gaps.filter(|(_, gap)| *gap > self.tolerance.0 / 10.0).collect();
        let place = match (gaps.iter().max_by(|a, b| a.1.total_cmp(&b.1)), gaps.len()) {
            _ if of_tracks => "the weights and times of the clips".into(),
            (None, _) => owner.to_string(),
            (Some((channel, _)), 1) => channel.to_string(),
            (Some((channel, _)), count) => format!("{channel} (the most of {count} channels)"),
        };
        let (place, tolerance) = (format!("{place}, until {} s", span.end), self.tolerance);
        let excess = round_number(excess, tolerance.decimals());
        let note = Some(format!(
            "a sum over those frames is off by {excess}, with a tolerance of {}",
            tolerance.0
        ));
        Some((Mismatch { at: span.start, place, values: None, note }, 1 + differing.count()))
    }
}

impl RunSummary {
    /// Each stretch, with its span of the clock.
    fn spans(&self) -> impl Iterator<Item = (Range<Instant>, &Stretch)> {
        self.stretches.iter().scan(Instant(0), |end, stretch| {
            let start = std::mem::replace(end, *end + stretch.length);
            Some((start..*end, stretch))
        })
    }

    fn events(&self) -> Vec<Event> {
        let events = self.spans().flat_map(|(span, stretch)| {
            stretch.events.iter().map(move |(at, keys)| (span.start + *at, keys.clone()))
        });
        events.collect()
    }
}
