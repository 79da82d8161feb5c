//! Keeps the stored numbers that still hold when samples are written again.

use std::collections::BTreeSet;

use super::{Instant, Samples, Series, extend, reading_at};
use crate::testing::loudness::round_levels;

impl Samples {
    /// Takes the stored numbers wherever they are still within the tolerance, so that writing it
    /// over `stored` changes only the lines that matter.
    pub fn keep(&mut self, stored: &Self) {
        for (channel, series) in &mut self.channels {
            let Some(old) = stored.channels.get(channel) else { continue };
            let (decimals, is_rotation) = (self.tolerance.decimals(), channel.is_rotation());
            let mut merged = Series::new();
            for at in changes(&self.frames, series, old) {
                let (new, old) = (reading_at(series, at), reading_at(old, at));
                // What is kept is rounded again as it is written, and must pass after that.
                let old = old.rounded(decimals, is_rotation);
                let is_close = new.distance(&old, is_rotation) <= self.tolerance.0;
                extend(&mut merged, at, if is_close { old } else { new.clone() });
            }
            *series = merged;
        }
        for (at, levels) in &mut self.sound {
            if let Ok(place) = stored.sound.binary_search_by_key(at, |(at, _)| *at) {
                let old = round_levels(stored.sound[place].1);
                if self.tolerance.admits_levels(*levels, old) {
                    *levels = old;
                }
            }
        }
    }
}

/// The frames at which either series has a new value.
fn changes(frames: &[Instant], a: &Series, b: &Series) -> BTreeSet<Instant> {
    let frame_from = |at: Instant| frames.get(frames.partition_point(|it| *it < at));
    a.iter().chain(b).filter_map(|(at, _)| frame_from(*at)).copied().collect()
}
