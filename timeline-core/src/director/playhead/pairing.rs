//! Finds the cues of an edited timeline among those of the version before.

use std::collections::HashMap;
use std::mem::discriminant;

use crate::timeline::{Cue, CueSheet};

/// A cue and its place in the order of travel.
type IndexedCue = (usize, Cue);

/// For each of the new cues in the order of travel, its place among the old ones.
pub(super) fn pair(old: &CueSheet, new: &CueSheet, forward: bool) -> Vec<Option<usize>> {
    let mut groups = HashMap::<_, [Vec<IndexedCue>; 2]>::new();
    for (side, sheet) in [old, new].into_iter().enumerate() {
        for (place, &cue) in sheet.in_order(forward).iter().enumerate() {
            let (source, marker) = (sheet.source(cue), sheet.marker(cue));
            let name = (discriminant(&marker.action), marker.name(), &source.path, &source.subject);
            groups.entry((marker.is_implicit(), name)).or_default()[side].push((place, cue));
        }
    }
    let mut pairs = vec![None; new.in_order(forward).len()];
    for ((is_implicit, _), mut sides) in groups {
        let mut link = |old: &IndexedCue, new: &IndexedCue| pairs[new.0] = Some(old.0);
        sides.iter_mut().for_each(|side| side.sort_by_key(|(_, cue)| cue.time));
        let times = |side: usize| sides[side].iter().map(|(_, cue)| cue.time);
        // A footstep belongs to a pose and not to the story, so one that has moved is another.
        if !is_implicit && sides[0].len() == sides[1].len() && !times(0).eq(times(1)) {
            // Some have moved, and the order that they are written in says which.
            sides.iter_mut().for_each(|side| side.sort_by_key(|(_, cue)| cue.source));
            sides[0].iter().zip(&sides[1]).for_each(|(old, new)| link(old, new));
            continue;
        }
        let [old, new] = pair_unmoved(&sides[0], &sides[1], &mut link);
        match old.len() <= new.len() {
            _ if is_implicit => {}
            true => pair_nearest(&old, &new, link),
            false => pair_nearest(&new, &old, |new, old| link(old, new)),
        }
    }
    pairs
}

/// Links those at equal times, and returns the rest of each side. Both are in time order.
fn pair_unmoved(
    old: &[IndexedCue],
    new: &[IndexedCue],
    mut link: impl FnMut(&IndexedCue, &IndexedCue),
) -> [Vec<IndexedCue>; 2] {
    let (mut old, mut rest) = (old.iter().peekable(), [Vec::new(), Vec::new()]);
    for new in new {
        rest[0].extend(std::iter::from_fn(|| old.next_if(|old| old.1.time < new.1.time)));
        match old.next_if(|old| old.1.time == new.1.time) {
            Some(old) => link(old, new),
            None => rest[1].push(*new),
        }
    }
    rest[0].extend(old);
    rest
}

/// Links each of `few` to the nearest of `many` that keeps both in their order.
fn pair_nearest(
    few: &[IndexedCue],
    many: &[IndexedCue],
    mut link: impl FnMut(&IndexedCue, &IndexedCue),
) {
    let mut next = 0;
    for (done, one) in few.iter().enumerate() {
        let distance = |place: usize| (many[place].1.time - one.1.time).abs();
        while many.len() - next > few.len() - done && distance(next + 1) < distance(next) {
            next += 1;
        }
        link(one, &many[next]);
        next += 1;
    }
}
