//! Compares the loudness of two runs, and looks for the track behind a change.

use std::{collections::BTreeSet, ops::Range};

use indexmap::IndexMap;

use super::{Found, Instant, Mismatch, Reading, Snapshot};
use crate::{document::quote, testing::loudness::SILENCE};

impl Snapshot {
    pub(in crate::testing::snapshot) fn admits_levels(&self, a: [f64; 2], b: [f64; 2]) -> bool {
        a.iter().zip(b).all(|(a, b)| (a - b).abs() <= self.tolerance.of_levels())
    }

    pub(super) fn compare_sound(&self, stored: &Self) -> Found {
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
        let stretches: Vec<_> = (starts.iter().zip(ends))
            .map(|(&start, end)| {
                let [old, new] = levels(start);
                (start..end, !self.admits_levels(old, new))
            })
            .collect();
        let mut differing = stretches.iter().filter(|(_, differs)| *differs);
        let (first, _) = differing.next()?;

        let [old, new] = levels(first.start);
        let [left, right] = [new[0] - old[0], new[1] - old[1]];
        let change = if left.abs() >= right.abs() { left } else { right };
        let mut note =
            format!("{:.2} dB {}", change.abs(), if change > 0.0 { "louder" } else { "quieter" });
        if let Some(suspects) = self.suspects(stored, &stretches) {
            note = format!("{note}; the changes best fit {suspects}");
        }
        let values = [old, new].map(|[left, right]| match left.max(right) {
            ..=SILENCE => "silence".into(),
            _ => format!("{left:.3} dB left, {right:.3} dB right"),
        });
        let place = format!("the volume of the sound, until {} s", first.end);
        Some((Mismatch { at: first.start, place, values, note: Some(note) }, differing.count() + 1))
    }

    /// The audio tracks or clips whose playing best matches the stretches that differ.
    fn suspects(&self, stored: &Self, stretches: &[(Range<Instant>, bool)]) -> Option<String> {
        // The stretches in which each track, and each clip of it, plays.
        let mut playing = IndexMap::<(String, Option<String>), BTreeSet<usize>>::new();
        for snapshot in [self, stored] {
            for (track, clip, span) in snapshot.audio_clips() {
                let first = stretches.partition_point(|(stretch, _)| stretch.end <= span.start);
                let end = stretches.partition_point(|(stretch, _)| stretch.start < span.end);
                for key in [(track.clone(), None), (track, Some(clip))] {
                    playing.entry(key).or_default().extend(first..end);
                }
            }
        }
        let differing = stretches.iter().filter(|(_, differs)| *differs).count();
        let fit = |plays: &BTreeSet<usize>| {
            let shared = plays.iter().filter(|&&place| stretches[place].1).count();
            shared as f64 / (plays.len() + differing - shared) as f64
        };
        let best = playing.values().map(fit).fold(0.0, f64::max);
        playing.retain(|_, plays| best > 0.0 && fit(plays) == best);
        let names = playing.keys().filter_map(|(track, clip)| match clip {
            None => Some(format!("track {}", quote(track))),
            Some(_) if playing.contains_key(&(track.clone(), None)) => None,
            Some(clip) => Some(format!("track {}, clip {}", quote(track), quote(clip))),
        });
        Some(names.take(4).collect::<Vec<_>>().join(" or ")).filter(|names| !names.is_empty())
    }

    /// Each time that a clip of an audio track is active: the track, the clip and the span.
    fn audio_clips(&self) -> Vec<(String, String, Range<Instant>)> {
        let mut clips = Vec::new();
        for (channel, series) in &self.channels {
            let steps = channel.steps();
            let [tracks, track, _, clip, key] = steps.as_slice() else { continue };
            let Some((prefix, _)) = channel.as_str().split_once(".clips.") else { continue };
            let is_audio = |at| {
                let kind = self.reading(&format!("{prefix}.type").as_str().into(), at);
                matches!(kind, Reading::Text(kind) if &**kind == "audio")
            };
            if tracks != "tracks" || key != "weight" {
                continue;
            }
            let ends = series.iter().skip(1).map(|(at, _)| *at).chain([Instant(i64::MAX)]);
            for ((start, weight), end) in series.iter().zip(ends) {
                if *weight != Reading::Absent && is_audio(*start) {
                    clips.push((track.clone(), clip.clone(), *start..end));
                }
            }
        }
        clips
    }
}
