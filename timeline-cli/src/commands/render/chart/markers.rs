//! A lane's markers, and the sequence's labels.

use std::ops::Range;

use timeline_core::{Time, Track, timeline::MarkerKind};
use unicode_width::UnicodeWidthStr;

use super::{
    LEFT, RIGHT,
    svg::{COLUMN, Lane, Svg},
};

pub(super) fn draw(svg: &mut Svg, lane: Lane, track: &Track) {
    let scale = svg.scale;
    let mut markers: Vec<_> =
        track.markers().iter().filter(|marker| scale.shows(marker.time())).collect();
    markers.sort_by_key(|marker| marker.time());
    let (colour, bottom) = (lane.colour, lane.y(0.0));
    // Beside clips, markers keep to the lower half, under the clips' names.
    let y = if track.clips().is_empty() { lane.y(0.62) } else { lane.y(0.24) };
    let place = |time: Time| LEFT + scale.place(time);
    let groups: Vec<_> = markers
        .chunk_by(|a, b| (place(a.time()) / 2.0).floor() == (place(b.time()) / 2.0).floor())
        .collect();
    for (index, group) in groups.iter().enumerate() {
        let x = place(group[0].time());
        let written: Vec<_> = group.iter().filter(|marker| !marker.is_implicit()).collect();
        let Some(first) =
            written.iter().find(|marker| marker.kind() != MarkerKind::Signal).or(written.first())
        else {
            svg.add(format_args!("<path d='M{x:.1} {}v-5' stroke='{colour}'/>", bottom - 3.0));
            continue;
        };
        let names =
            written.iter().take(8).map(|marker| &**marker.name()).collect::<Vec<_>>().join(", ");
        let shape = match first.kind() {
            MarkerKind::Wait => "m-5-6h4v12h-4zm6 0h4v12h-4z",
            MarkerKind::Jump => "m-6-5h12l-6 11z",
            _ => "m0-6l6 6-6 6-6-6z",
        };
        let title = format!("{names}: {:.3} s", first.time().as_secs_f64());
        svg.titled("path", format_args!("d='M{x:.1} {y:.1}{shape}' fill='{colour}'"), &title);
        let ways = first.destination().into_iter().chain(first.choices().iter().map(|(_, to)| *to));
        for to in ways.take(16).map(place).filter(|to| (to - x).abs() > 2.0) {
            let (low, barb) = (bottom - 7.0, if to > x { -5 } else { 5 });
            let path =
                format!("M{x:.1} {:.1}V{low}H{to:.1}m{barb} -3L{to:.1} {low}l{barb} 3", y + 6.0);
            svg.add(format_args!(
                "<path class='curve' d='{path}' stroke='{colour}' stroke-opacity='.7'/>"
            ));
        }
        match groups[index + 1..]
            .iter()
            .find(|group| group.iter().any(|marker| !marker.is_implicit()))
        {
            None if RIGHT - x < (names.width() + 1) as f64 * COLUMN => {
                let before = index
                    .checked_sub(1)
                    .map_or(LEFT, |before| place(groups[before][0].time()).midpoint(x));
                let room = (x - 9.0 - before).min(names.width() as f64 * COLUMN + 1.0);
                svg.text("marker", [x - 9.0 - room, y + 4.0], room, &names);
            }
            next => {
                let end = next.map_or(RIGHT + 20.0, |next| place(next[0].time()) - 6.0);
                svg.text("marker", [x + 9.0, y + 4.0], end - x - 9.0, &names);
            }
        }
    }
}

pub(super) fn labels(svg: &mut Svg, mut labels: Vec<(&str, Time)>, heights: Range<f64>) {
    labels.sort_by_key(|(_, time)| *time);
    labels.dedup_by_key(|(_, time)| (svg.x(*time) / 3.0) as i64);
    for (place, (name, time)) in labels.iter().enumerate() {
        let x = svg.x(*time);
        let end = labels.get(place + 1).map_or(RIGHT + 24.0, |(_, next)| svg.x(*next));
        let path = format!("M{x:.1} {}V{}", heights.start, heights.end);
        svg.add(format_args!(
            "<path d='{path}' stroke='#c7cedb' stroke-opacity='.4' stroke-dasharray='2 3'/>"
        ));
        svg.text("label", [x + 5.0, heights.start + 11.0], end - x - 5.0, name);
    }
}
