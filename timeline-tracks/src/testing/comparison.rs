//! Plays two versions of a sequence together, and compares every frame, event and sample.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use timeline_core::Time;

use super::{
    Difference, TestError,
    loudness::{Meter, SILENCE, is_heard},
    sampler::Sampler,
    snapshot::{
        ActiveSounds, Channel, Drift, Event, Instant, Mismatch, Reading, SoundSpan, Tolerance,
    },
    take::{Take, Takes},
};
use crate::kind::Registry;

/// The first run that differs, by the tolerance of the new version's plan.
pub(super) fn compare(old: &Takes, new: &Takes) -> Result<Option<Difference>, TestError> {
    for (index, take) in new.takes.iter().enumerate() {
        let Some(earlier) = old.takes.iter().find(|it| it.name == take.name) else { continue };
        if let Some(difference) = compare_takes([earlier, take])? {
            let context = (index > 0).then(|| format!("in the run with {}:", take.name));
            return Ok(Some(difference.after(context)));
        }
    }
    let names = [old, new].map(|side| side.takes.iter().map(|take| take.name.as_str()).collect());
    Ok(Difference::of_runs(names).err())
}

fn compare_takes(takes: [&Take; 2]) -> Result<Option<Difference>, TestError> {
    let (tolerance, end) = (takes[1].plan.tolerance, takes[0].end.min(takes[1].end));
    let mut sides = [takes[0].start()?, takes[1].start()?];
    let mut events: [Vec<Event>; 2] = Default::default();
    let mut drifts = IndexMap::<Channel, Drift>::new();
    let (mut mismatches, mut sound) = (Mismatches::new(tolerance), SoundComparison::new(end));

    let ends = takes.map(|take| Instant::of(take.end));
    let ends_agree = tolerance.admits_time(ends[0], ends[1]);

    let others = takes[0].clocks([]).into_iter().chain(edges(takes, tolerance)?);
    let mut before = Time::ZERO;
    for clock in takes[1].clocks(others).into_iter().take_while(|clock| *clock <= end) {
        let mut samples: [Vec<f32>; 2] = Default::default();
        for (side, (run, capture, sampler)) in sides.iter_mut().enumerate() {
            sound.note_clips(sampler, run.sequence().registry(), before);
            capture.advance(run, clock, |heard| samples[side].extend_from_slice(heard))?;
            // Ends that are within the tolerance are one moment, at which both runs have finished.
            if ends_agree && clock == end {
                capture.advance(run, takes[side].end, |_| {})?;
            }
            let fired = sampler.sample(run)?.into_iter();
            events[side].extend(fired.map(|(at, keys)| (Instant::of(at), keys)));
        }
        sound.add(&samples, before, tolerance);
        before = clock;

        let (at, playhead) = (Instant::of(clock), Instant::of(sides[1].0.director().time()));
        for (channel, readings) in mismatches.update([&sides[0].2, &sides[1].2]) {
            let distance = readings[0].distance(readings[1], channel.is_rotation());
            let drift = drifts.entry(channel.clone()).or_insert_with(|| {
                let playhead = (playhead != at).then_some(playhead);
                Drift { playhead, count: 0, ..Drift::new(channel, at, readings) }
            });
            drift.count += 1;
            drift.peak = drift.peak.filter(|(_, peak)| *peak >= distance).or(Some((at, distance)));
        }
    }
    // The longer run's last events may be the other's, come later.
    for (side, (run, capture, sampler)) in sides.iter_mut().enumerate() {
        if takes[side].end > end {
            capture.advance(run, takes[side].end, |_| {})?;
            events[side]
                .extend(sampler.sample(run)?.into_iter().map(|(at, it)| (Instant::of(at), it)));
        }
    }

    let kinds = [tolerance.compare_events(&events[0], &events[1]), sound.finish(tolerance, end)];
    let moved_end = (!ends_agree).then(|| {
        let values = Some(ends.map(|end| format!("{end} s")));
        let place = "the end of the run".into();
        (Mismatch { at: Instant::of(end), place, values, note: None }, 1)
    });
    Ok(Difference::of(drifts.into_values().collect(), kinds, moved_end, tolerance).err())
}

/// The edges of both runs. One that has moved by no more than the tolerance is taken just after
/// both of its times, where the runs agree again.
fn edges(takes: [&Take; 2], tolerance: Tolerance) -> Result<Vec<Time>, TestError> {
    let mut edges = [takes[0].edges()?, takes[1].edges()?].concat();
    edges.sort_unstable();
    edges.dedup();
    let clusters = edges.chunk_by(|a, b| tolerance.admits_time(Instant::of(*a), Instant::of(*b)));
    let after = |cluster: &[Time]| match cluster {
        [_, .., last] => *last + Time::from_secs_f64(tolerance.of_times()),
        _ => cluster[0],
    };
    Ok(clusters.map(after).collect())
}

/// The channels in which two samplers' latest frames differ.
pub(super) struct Mismatches {
    tolerance: Tolerance,
    channels: IndexSet<Channel>,
}

impl Mismatches {
    pub fn new(tolerance: Tolerance) -> Self {
        Self { tolerance, channels: IndexSet::new() }
    }

    /// Call it once after each pair of frames.
    pub fn update<'a>(
        &'a mut self,
        samplers: [&'a Sampler; 2],
    ) -> impl Iterator<Item = (&'a Channel, [&'a Reading; 2])> {
        for side in [1, 0] {
            for (_, channel, reading) in samplers[side].changes() {
                let other = samplers[1 - side].reading(channel.as_str());
                if reading.distance(other, channel.is_rotation()) <= self.tolerance.0 {
                    self.channels.swap_remove(channel);
                } else if !self.channels.contains(channel) {
                    self.channels.insert(channel.clone());
                }
            }
        }
        self.channels.iter().map(move |it| (it, samplers.map(|side| side.reading(it.as_str()))))
    }
}

/// What two runs have sounded like so far.
struct SoundComparison {
    meters: [Meter; 2],
    /// The indices of the meters' spans in which a sample is past the tolerance.
    differing: BTreeSet<usize>,
    playing: ActiveSounds,
}

impl SoundComparison {
    fn new(end: Time) -> Self {
        let (differing, playing) = Default::default();
        Self { meters: [Meter::new(end), Meter::new(end)], differing, playing }
    }

    fn span_at(&self, clock: Time) -> usize {
        clock.laps(self.meters[0].span) as usize
    }

    fn note_clips(&mut self, sampler: &Sampler, registry: &Registry, clock: Time) {
        let span = self.span_at(clock);
        let tracks = sampler.frame().into_iter().flat_map(|frame| &frame.tracks);
        for track in
            tracks.filter(|track| !track.clips.is_empty() && is_heard(registry, &track.kind))
        {
            for clip in &track.clips {
                self.playing.add(&track.name, &clip.name, span..span + 1);
            }
        }
    }

    /// Takes the samples from `clock` on. A run with no sound has none, which counts as silence.
    fn add(&mut self, samples: &[Vec<f32>; 2], clock: Time, tolerance: Tolerance) {
        self.meters.iter_mut().zip(samples).for_each(|(meter, samples)| meter.add(samples));
        let sample = |side: usize, index: usize| samples[side].get(index).copied().unwrap_or(0.0);
        let differs = |index| f64::from((sample(0, index) - sample(1, index)).abs()) > tolerance.0;
        if samples[0] != samples[1] && (0..samples[0].len().max(samples[1].len())).any(differs) {
            self.differing.insert(self.span_at(clock));
        }
    }

    fn finish(self, tolerance: Tolerance, end: Time) -> Option<(Mismatch, usize)> {
        let (levels, span) = (self.meters.each_ref().map(Meter::levels), self.meters[0].span);
        let hear = |index: usize| {
            let [start, end] = [0, 1].map(|it| Instant::of((span * (index as i64 + it)).min(end)));
            let levels = levels.each_ref().map(|it| it.get(index).map_or([SILENCE; 2], |it| it.1));
            SoundSpan { span: start..end, levels, differs: self.differing.contains(&index) }
        };
        let heard: Vec<_> = (0..=self.span_at(end)).map(hear).collect();
        tolerance.compare_sound(&heard, || self.playing)
    }
}
