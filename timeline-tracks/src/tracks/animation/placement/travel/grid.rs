//! Where the cells of a travel table begin and end.

use std::ops::Range;

use timeline_core::{Time, Timeline};

use super::Travel;

const CELLS_PER_SECOND: i64 = 120;
/// So that even a short ease is followed closely.
const FEWEST_CELLS: i64 = 32;

/// The edges of the cells over `span`. A stretch in which one clip plays alone at full weight
/// needs no blending, and is one cell however long it is.
pub(super) fn knots(
    travel: &Travel,
    timeline: &Timeline,
    span: Range<Time>,
    most_cells: i64,
) -> Vec<Time> {
    let mut edges = vec![span.start, span.end];
    for strider in &travel.striders {
        let clip = &timeline.tracks()[strider.track].clips()[strider.place];
        let (risen, falling) =
            (clip.start() + clip.ease_in().duration(), clip.end() - clip.ease_out().duration());
        edges.extend([
            strider.span.start,
            clip.start(),
            risen,
            falling,
            clip.end(),
            strider.span.end,
        ]);
    }
    for lane in &travel.lanes {
        let weight = travel.striders[lane.start]
            .settings
            .as_ref()
            .and_then(|settings| settings.weight.as_ref());
        edges.extend(weight.into_iter().flat_map(|curve| curve.keys()).map(|key| key.time()));
    }
    edges.retain(|edge| (span.start..=span.end).contains(edge));
    edges.sort();
    edges.dedup();

    let mut knots = vec![span.start];
    for stretch in edges.windows(2) {
        let length = (stretch[1] - stretch[0]).flicks();
        let wanted = (length / (Time::FLICKS_PER_SECOND / CELLS_PER_SECOND)).max(FEWEST_CELLS);
        let cells = if is_steady(travel, timeline, stretch[0]) {
            1
        } else {
            wanted.min(most_cells).min(length)
        };
        let edge = |cell: i64| {
            Time::from_flicks((i128::from(length) * i128::from(cell) / i128::from(cells)) as i64)
        };
        knots.extend((1..=cells).map(|cell| stretch[0] + edge(cell)));
    }
    knots
}

/// Whether the stretch that begins at `start` has one clip alone, at full weight throughout.
fn is_steady(travel: &Travel, timeline: &Timeline, start: Time) -> bool {
    let mut active = travel.lanes.iter().flat_map(|lane| travel.active(timeline, lane, start));
    let (Some((strider, clip)), None) = (active.next(), active.next()) else { return false };
    let is_easing = (clip.start()..clip.start() + clip.ease_in().duration()).contains(&start)
        || (clip.end() - clip.ease_out().duration()..clip.end()).contains(&start);
    let is_weighted = strider.settings.as_ref().is_some_and(|settings| {
        settings.weight.as_ref().is_some_and(|curve| {
            (curve.start()..curve.end()).contains(&start) || settings.weight_at(start) < 1.0
        })
    });
    !is_easing && !is_weighted && clip.weight_at(start) == 1.0
}
