//! Rounds samples for storing.

use indexmap::IndexSet;

use super::{Channel, Instant, Reading, Samples, Series, extend, reading_at};
use crate::{stage::round_number, testing::loudness::LEVEL_DECIMALS};

impl Samples {
    /// Its numbers as they are stored.
    pub(super) fn rounded(&self) -> Self {
        let round = |(channel, series): (&Channel, &Series)| {
            let (decimals, is_rotation) = (self.tolerance.decimals(), channel.is_rotation());
            let mut rounded = Series::new();
            for (at, reading) in series {
                extend(&mut rounded, *at, reading.rounded(decimals, is_rotation));
            }
            (channel.clone(), rounded)
        };
        let level = |(at, levels): &(Instant, [f64; 2])| {
            (*at, levels.map(|level| round_number(level, LEVEL_DECIMALS)))
        };
        Self {
            tolerance: self.tolerance,
            frames: self.frames.clone(),
            events: self.events.clone(),
            channels: self.grouped_channels().into_iter().map(round).collect(),
            sound: self.sound.iter().map(level).collect(),
            sound_kinds: Vec::new(),
        }
    }

    /// The channels in the order that they first appear, but with those of one section, and of one
    /// actor or track, together.
    fn grouped_channels(&self) -> Vec<(&Channel, &Series)> {
        let mut groups = IndexSet::new();
        let mut rank = |steps: &[String], depth: usize| {
            groups.insert_full(steps[..depth.min(steps.len())].to_vec()).0
        };
        let mut ranked: Vec<_> = (self.channels.iter())
            .map(|entry| {
                let steps = entry.0.steps();
                ([rank(&steps, 1), rank(&steps, 2)], entry)
            })
            .collect();
        ranked.sort_by_key(|(ranks, _)| *ranks);
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }

    /// The same run, with the stored numbers wherever they are still within the tolerance, so that
    /// writing it over `stored` changes only the lines that matter.
    pub fn keeping(&self, stored: &Self) -> Self {
        let mut kept = self.clone();
        for (channel, series) in &mut kept.channels {
            let Some(old) = stored.channels.get(channel) else { continue };
            let (decimals, is_rotation) = (self.tolerance.decimals(), channel.is_rotation());
            let mut merged = Series::new();
            for at in self.changes(series, old) {
                let (new, old) = (reading_at(series, at), reading_at(old, at));
                // What is kept is rounded again as it is written, and must pass after that.
                let old: Reading = old.rounded(decimals, is_rotation);
                let is_close = new.distance(&old, is_rotation) <= self.tolerance.0;
                extend(&mut merged, at, if is_close { old } else { new.clone() });
            }
            *series = merged;
        }
        for (at, levels) in &mut kept.sound {
            if let Ok(place) = stored.sound.binary_search_by_key(at, |(at, _)| *at) {
                let old = stored.sound[place].1.map(|level| round_number(level, LEVEL_DECIMALS));
                if self.tolerance.admits_levels(*levels, old) {
                    *levels = old;
                }
            }
        }
        kept
    }

    /// The frames of this snapshot at which either series has a new value.
    fn changes(&self, a: &Series, b: &Series) -> Vec<Instant> {
        let frame_from = |at: Instant| self.frames.get(self.frames.partition_point(|it| *it < at));
        let mut changes: Vec<_> =
            a.iter().chain(b).filter_map(|(at, _)| frame_from(*at)).copied().collect();
        changes.sort_unstable();
        changes.dedup();
        changes
    }
}
