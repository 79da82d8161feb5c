//! The markers at one instant, found by looking into every clip.

use std::sync::Arc;

use crate::timeline::MarkerKind;
use crate::{Clip, Marker, Timeline};

#[derive(Clone)]
pub(super) struct Met {
    /// With the names of the clips that lead down to it.
    pub(super) name: String,
    pub(super) marker: Arc<Marker>,
}

impl Met {
    /// Where a choice, or the default, leads.
    pub(super) fn leads_to(&self, choice: Option<&str>) -> Option<i64> {
        let choice = choice.or(self.marker.default_choice())?;
        Some(self.marker.choices().iter().find(|(name, _)| **name == *choice)?.1.flicks())
    }
}

pub(super) fn met_at(timeline: &Timeline, time: i64, forward: bool) -> Vec<Met> {
    let mut met = Vec::new();
    for track in
        timeline.tracks().iter().filter(|_| (0..=timeline.length().flicks()).contains(&time))
    {
        for marker in track.markers().iter().filter(|marker| marker.time().flicks() == time) {
            met.push(Met { name: marker.name().to_string(), marker: Arc::clone(marker) });
        }
        for clip in in_order(track.clips().iter(), forward) {
            met.extend(met_in(clip, time - clip.start().flicks(), forward));
        }
    }
    met.sort_by_key(|met| met.marker.kind() == MarkerKind::Jump);
    met
}

/// The markers of the source that are first reached `elapsed` into a clip.
fn met_in(clip: &Clip, elapsed: i64, forward: bool) -> Vec<Met> {
    let duration = clip.duration().flicks();
    let is_inside = duration > 0 && (0..=duration).contains(&elapsed);
    let Some(child) = clip.asset().as_timeline().filter(|_| is_inside) else { return Vec::new() };
    let covered = |elapsed: i64| elapsed * clip.speed().numerator() / clip.speed().denominator();
    let (first, length) = (clip.clip_in().flicks(), child.length().flicks());
    let (last, ahead) = (first + covered(duration), forward != clip.is_reversed());
    let laps = if clip.is_looping() {
        first.div_euclid(length)..=(last - 1).max(first).div_euclid(length)
    } else {
        0..=0
    };

    let mut met = Vec::new();
    let from = if elapsed == 0 { 0 } else { covered(elapsed - 1) + 1 };
    for distance in in_order(from..=covered(elapsed), forward) {
        let local = if clip.is_reversed() { last - distance } else { first + distance };
        for lap in in_order(laps.clone(), ahead) {
            met.extend(met_at(child, local - lap * length, ahead));
        }
    }
    met.retain(|met| !clip.is_reversed() || met.marker.kind() == MarkerKind::Signal);
    met.iter_mut().for_each(|met| met.name = format!("{}/{}", clip.name(), met.name));
    met
}

fn in_order<T>(items: impl Iterator<Item = T>, forward: bool) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    if !forward {
        items.reverse();
    }
    items
}
