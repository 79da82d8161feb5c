//! Where the intervals and cells of a travel table begin and end.

use std::ops::Range;

use timeline_core::{Clip, Time, Timeline};

use super::ClipMotion;

const CELLS_PER_SECOND: i64 = 120;
/// So that even a short ease is followed closely.
const FEWEST_CELLS: i64 = 32;

/// The ends of `span`, and the times within it at which a clip, an ease or a track's key begins or ends.
pub(super) fn edges(motions: &[ClipMotion], timeline: &Timeline, span: Range<Time>) -> Vec<Time> {
    let mut edges = vec![span.start, span.end];
    for lane in motions.chunk_by(|a, b| a.track == b.track) {
        let weight = lane[0].settings.as_ref().and_then(|settings| settings.weight.as_ref());
        edges.extend(weight.into_iter().flat_map(|curve| curve.keys()).map(|key| key.time()));
        for motion in lane {
            let clip = &timeline.tracks()[motion.track].clips()[motion.place];
            let (risen, falling) =
                (clip.start() + clip.ease_in().duration(), clip.end() - clip.ease_out().duration());
            let own =
                [motion.span.start, clip.start(), risen, falling, clip.end(), motion.span.end];
            // Most come twice, or are those of the clip before. Leaving them out keeps the list nearly sorted.
            for edge in own {
                if !edges[edges.len().saturating_sub(3)..].contains(&edge) {
                    edges.push(edge);
                }
            }
        }
    }
    edges.retain(|edge| (span.start..=span.end).contains(edge));
    edges.sort();
    edges.dedup();
    edges
}

/// How many cells an interval has, given the clips that are active in it. One in which a clip plays
/// alone at full weight needs no blending, and is one cell however long it is.
pub(super) fn cell_count(
    active: &[(&ClipMotion, &Clip)],
    interval: &Range<Time>,
    most: i64,
) -> usize {
    let length = (interval.end - interval.start).flicks();
    let wanted = (length / (Time::FLICKS_PER_SECOND / CELLS_PER_SECOND)).max(FEWEST_CELLS);
    match active {
        [(motion, clip)] if is_at_full_weight(motion, clip, interval.start) => 1,
        _ => wanted.min(most).min(length) as usize,
    }
}

pub(super) fn cell_start(interval: &Range<Time>, count: usize, cell: usize) -> Time {
    let length = i128::from((interval.end - interval.start).flicks());
    interval.start + Time::from_flicks((length * cell as i128 / count as i128) as i64)
}

/// The last cell that starts at or before a time, and its start. At the interval's end it is `count`.
pub(super) fn cell_at(interval: &Range<Time>, count: usize, time: Time) -> (usize, Time) {
    let [length, elapsed] =
        [interval.end, time].map(|it| i128::from((it - interval.start).flicks()));
    let cell = ((((elapsed + 1) * count as i128 - 1) / length) as usize).min(count);
    (cell, cell_start(interval, count, cell))
}

/// Whether a clip is at full weight throughout the interval that begins at `start`.
fn is_at_full_weight(motion: &ClipMotion, clip: &Clip, start: Time) -> bool {
    let is_easing = (clip.start()..clip.start() + clip.ease_in().duration()).contains(&start)
        || (clip.end() - clip.ease_out().duration()..clip.end()).contains(&start);
    let is_weighted = motion.settings.as_ref().is_some_and(|settings| {
        settings.weight.as_ref().is_some_and(|curve| {
            (curve.start()..curve.end()).contains(&start) || settings.weight_at(start) < 1.0
        })
    });
    !is_easing && !is_weighted && clip.weight_at(start) == 1.0
}
