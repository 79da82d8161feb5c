//! Compares the loudness of two sampled runs.

use std::{collections::BTreeSet, ops::Range};

use super::Samples;
use crate::testing::{
    loudness::SILENCE,
    snapshot::{ActiveSounds, Instant, Reading, SoundSpan, difference::FirstMismatch},
};

impl Samples {
    pub(super) fn compare_sound(&self, stored: &Self) -> FirstMismatch {
        let starts: BTreeSet<_> =
            self.sound.iter().chain(&stored.sound).map(|(at, _)| *at).collect();
        let levels = |at: Instant| {
            [stored, self].map(|snapshot| {
                let place = snapshot.sound.binary_search_by_key(&at, |(start, _)| *start);
                place.map_or([SILENCE; 2], |place| snapshot.sound[place].1)
            })
        };
        let last = self.frames.last().max(stored.frames.last()).copied()?;
        let ends = starts.iter().skip(1).copied().chain([last]);
        let hear = |(&start, end)| {
            let levels = levels(start);
            let differs = !self.tolerance.admits_levels(levels[0], levels[1]);
            SoundSpan { span: start..end, levels, differs }
        };
        let heard: Vec<_> = starts.iter().zip(ends).map(hear).collect();
        self.tolerance.compare_sound(&heard, || {
            let mut playing = ActiveSounds::default();
            for (track, clip, span) in
                [self, stored].into_iter().flat_map(|it| it.clips_of(&self.sound_kinds))
            {
                let first = heard.partition_point(|it| it.span.end <= span.start);
                let end = heard.partition_point(|it| it.span.start < span.end);
                playing.add(&track, &clip, first..end);
            }
            playing
        })
    }

    /// Each time that a clip on a track of these kinds is active: the track, the clip and the span.
    fn clips_of(&self, kinds: &[&str]) -> Vec<(String, String, Range<Instant>)> {
        let mut clips = Vec::new();
        for (channel, series) in &self.channels {
            let steps = channel.steps();
            let [tracks, track, _, clip, key] = steps.as_slice() else { continue };
            let Some((prefix, _)) = channel.as_str().split_once(".clips.") else { continue };
            let is_wanted = |at| {
                let kind = self.reading(&format!("{prefix}.type").as_str().into(), at);
                matches!(kind, Reading::Text(kind) if kinds.contains(&&**kind))
            };
            if tracks != "tracks" || key != "weight" {
                continue;
            }
            let ends = series.iter().skip(1).map(|(at, _)| *at).chain([Instant(i64::MAX)]);
            for ((start, weight), end) in series.iter().zip(ends) {
                if *weight != Reading::Absent && is_wanted(*start) {
                    clips.push((track.clone(), clip.clone(), *start..end));
                }
            }
        }
        clips
    }
}
