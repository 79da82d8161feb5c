//! Describes a change of the sound, and looks for the track behind it.

use std::{collections::BTreeSet, ops::Range};

use indexmap::IndexMap;

use super::{
    Instant, Tolerance,
    difference::{FirstMismatch, Mismatch},
};
use crate::{document::quote, testing::loudness::SILENCE};

/// A span of two runs' sound.
pub(in crate::testing) struct SoundSpan {
    pub span: Range<Instant>,
    /// For the expected run and the one found: the level in decibels, left and right.
    pub levels: [[f64; 2]; 2],
    pub differs: bool,
}

/// For each audio track, and each clip of it, the indices of the spans in which it plays.
#[derive(Default)]
pub(in crate::testing) struct ActiveSounds(IndexMap<(String, Option<String>), BTreeSet<usize>>);

impl ActiveSounds {
    pub fn add(&mut self, track: &str, clip: &str, spans: Range<usize>) {
        for key in [(track.into(), None), (track.into(), Some(clip.into()))] {
            self.0.entry(key).or_default().extend(spans.clone());
        }
    }

    /// The tracks or clips whose playing best matches the spans that differ.
    fn suspects(mut self, heard: &[SoundSpan]) -> Option<String> {
        let differing = heard.iter().filter(|it| it.differs).count();
        let fit = |plays: &BTreeSet<usize>| {
            let shared = plays.iter().filter(|&&it| heard.get(it).is_some_and(|it| it.differs));
            let shared = shared.count();
            shared as f64 / (plays.len() + differing - shared) as f64
        };
        let clips =
            self.0.keys().rev().filter_map(|(track, clip)| Some((track.clone(), clip.clone()?)));
        let first_clips: IndexMap<_, _> = clips.collect();
        let is_numbered =
            |name: &str| name.rsplit_once(' ').is_some_and(|(_, it)| it.parse::<usize>().is_ok());
        let best = self.0.values().map(fit).fold(0.0, f64::max);
        self.0.retain(|_, plays| best > 0.0 && fit(plays) == best);
        let names = self.0.keys().filter_map(|(track, clip)| match clip {
            // A name such as `audio 5` is one that loading gave it, which is not in the file.
            None => Some(match first_clips.get(track).filter(|_| is_numbered(track)) {
                Some(clip) => format!("track {}, which plays {}", quote(track), quote(clip)),
                None => format!("track {}", quote(track)),
            }),
            Some(_) if self.0.contains_key(&(track.clone(), None)) => None,
            Some(clip) => Some(format!("track {}, clip {}", quote(track), quote(clip))),
        });
        Some(names.take(4).collect::<Vec<_>>().join(" or ")).filter(|names| !names.is_empty())
    }
}

impl Tolerance {
    /// The first span that differs, and how many do.
    pub fn compare_sound(
        self,
        heard: &[SoundSpan],
        playing: impl FnOnce() -> ActiveSounds,
    ) -> FirstMismatch {
        let mut differing = heard.iter().filter(|it| it.differs);
        let SoundSpan { span, levels: [old, new], .. } = differing.next()?;
        let [left, right] = [new[0] - old[0], new[1] - old[1]];
        let change = if left.abs() >= right.abs() { left } else { right };
        let (what, mut note) = match change {
            _ if self.admits_levels(*old, *new) => {
                ("the sound", "as loud, but not the same".into())
            }
            0.0.. => ("the volume of the sound", format!("{change:.2} dB louder")),
            _ => ("the volume of the sound", format!("{:.2} dB quieter", -change)),
        };
        if let Some(suspects) = playing().suspects(heard) {
            note = format!("{note}; the changes best fit {suspects}");
        }
        let values = Some([old, new].map(|[left, right]| match left.max(*right) {
            ..=SILENCE => "silence".into(),
            _ => format!("{left:.3} dB left, {right:.3} dB right"),
        }));
        let place = format!("{what}, until {} s", span.end);
        Some((Mismatch { at: span.start, place, values, note: Some(note) }, differing.count() + 1))
    }
}
