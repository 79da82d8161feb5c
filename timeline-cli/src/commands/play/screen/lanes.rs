//! The tracks, one a row, under a ruler and the playhead.

use std::ops::Range;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Modifier, Style},
};
use timeline_core::{Clip, Director, Time, Track, timeline::MarkerKind};
use timeline_tracks::{stage::Run, tracks::animation::AnimationTrack};

use super::{FAINT, Screen, gauge, hues, put, put_right, row, skip};
use crate::{lanes::Scale, text};

/// The rows needed for the ruler and every track.
pub(super) fn height(run: &Run) -> u16 {
    run.sequence().timeline().tracks().len().min(1000) as u16 + 1
}

/// A row's name, lane and weight.
fn columns(row: Rect) -> [Rect; 3] {
    let (name, weight) = ((row.width / 6).min(24), if row.width >= 60 { 10 } else { 0 });
    let lane = Rect { width: row.width - name - weight, ..skip(row, name) };
    [Rect { width: name.saturating_sub(2), ..skip(row, 1) }, lane, skip(row, row.width - weight)]
}

pub(super) fn draw(area: Rect, buffer: &mut Buffer, screen: &mut Screen, run: &Run) {
    let [corner, ruler, weights] = columns(row(area, 0));
    if ruler.is_empty() {
        return;
    }
    let (director, timeline) = (run.director(), run.sequence().timeline());
    let scale =
        Scale::new(window(director.time(), timeline.length(), screen.zoom), ruler.width.into());
    let column = |time: Time| (scale.place(time) as u16).min(ruler.width - 1);
    let playhead = column(director.time());
    let (tracks, rows) = (timeline.tracks(), usize::from(area.height - 1));
    screen.first_lane = screen.first_lane.min(tracks.len().saturating_sub(rows));

    for (time, label) in scale
        .ticks(8.0)
        .filter(|(time, label)| usize::from(ruler.width - column(*time)) > label.len())
    {
        // Half a number would be another number.
        let is_covered = (column(time) + 1..=column(time) + label.len() as u16).contains(&playhead);
        let tick = format!("╷{}", if is_covered { "" } else { &label });
        put(skip(ruler, column(time)), buffer, &tick, FAINT);
    }
    if tracks.len() > rows {
        put(corner, buffer, &format!("↕ {}/{}", screen.first_lane + rows, tracks.len()), FAINT);
    }
    put_right(weights, buffer, "weight", FAINT);

    let shown = tracks.iter().zip(hues(timeline)).skip(screen.first_lane);
    for (place, (track, hue)) in (1..area.height).zip(shown) {
        let [name, lane, weight] = columns(row(area, place));
        let style = if track.is_muted() { FAINT } else { Style::new().fg(hue) };
        put(name, buffer, track.name(), style);
        clips(lane, buffer, track, scale, style);
        markers(lane, buffer, track, scale, style);
        if track.is_muted() {
            put_right(weight, buffer, "muted", FAINT);
        } else if !track.clips().is_empty() {
            let now = output_weight(track, director);
            let number = if now > 0.0 { Style::new() } else { FAINT };
            let rest = put_right(weight, buffer, &format!("{now:.2}"), number);
            gauge(skip(rest, 1), buffer, now, |_| style);
        }
    }

    playhead_line(Rect { x: ruler.x, width: ruler.width, ..area }, buffer, playhead);
}

/// Draws down a column of the ruler and the lanes. Letters and markers on the way stay legible.
fn playhead_line(area: Rect, buffer: &mut Buffer, column: u16) {
    for y in area.top()..area.bottom() {
        let x = area.x + column;
        // Half a wide character cannot be replaced.
        let is_halved = column > 0 && text::columns(buffer[(x - 1, y)].symbol()) > 1;
        let cell = &mut buffer[(x - u16::from(is_halved), y)];
        let is_legible = |c: char| c.is_alphanumeric() || "◆‖↷".contains(c);
        let is_letter = is_halved || (y > area.y && cell.symbol().starts_with(is_legible));
        let line = if y == area.y { "▼" } else { "┃" };
        let symbol = if is_letter { cell.symbol() } else { line }.to_owned();
        let is_reversed = is_letter && !cell.modifier.contains(Modifier::REVERSED);
        let style = Style::new().fg(Color::Reset).bold();
        cell.reset();
        cell.set_symbol(&symbol).set_style(if is_reversed { style.reversed() } else { style });
    }
}

/// The span that shows. When zoomed in it turns a page as the playhead nears its edge.
fn window(time: Time, length: Time, zoom: u32) -> Range<Time> {
    let width = Time::from_flicks(length.flicks() >> zoom).max(length.min(Time::from_millis(100)));
    let margin = Time::from_flicks(width.flicks() / 8);
    let page = (width - margin * 2).max(Time::FLICK);
    let from = (page * time.laps(page) - margin).clamp(Time::ZERO, length - width);
    from..from + width
}

fn clips(lane: Rect, buffer: &mut Buffer, track: &Track, scale: Scale, style: Style) {
    const HEIGHTS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    // The first column, and the one after the last, in which each clip is alone at full weight.
    let mut solid: Vec<(usize, Range<u16>)> = Vec::new();
    for column in 0..lane.width {
        let [from, middle, to] = [0.0, 0.5, 1.0].map(|part| scale.time(f64::from(column) + part));
        let mut active = track
            .clips()
            .active_at(middle)
            .filter(|(_, clip)| (clip.start()..clip.end()).contains(&middle));
        let is_within = |clip: &Clip| clip.start() >= from && clip.end() <= to;
        let cell = buffer[(lane.x + column, lane.y)].set_style(style);
        let symbol = match (active.next(), active.next()) {
            (Some((_, clip)), _) if clip.is_implicit() => '━',
            (Some(_), Some(_)) => '▒',
            (Some((port, clip)), None) => {
                let height = ((clip.weight_at(middle) * 8.0).ceil() as usize).clamp(1, 8);
                match solid.last_mut() {
                    _ if height < 8 => {}
                    Some((last, columns)) if *last == port => columns.end = column + 1,
                    _ => solid.push((port, column..column + 1)),
                }
                HEIGHTS[height - 1]
            }
            _ if track.clips().overlapping(from..to).any(|(_, clip)| is_within(clip)) => '▌',
            _ if track.clips().active_at(middle).next().is_some() => '╌',
            _ => {
                cell.set_style(FAINT);
                '·'
            }
        };
        cell.set_char(symbol);
    }
    for (port, columns) in solid.into_iter().filter(|(_, columns)| columns.len() >= 3) {
        let room = Rect { width: columns.len() as u16, ..skip(lane, columns.start) };
        let rest = put(room, buffer, "▏", style.reversed());
        put(rest, buffer, track.clips()[port].name(), style.reversed());
    }
}

fn markers(lane: Rect, buffer: &mut Buffer, track: &Track, scale: Scale, style: Style) {
    let shown =
        track.markers().iter().filter(|marker| !marker.is_implicit() && scale.shows(marker.time()));
    let mut placed: Vec<_> = shown
        .map(|marker| ((scale.place(marker.time()) as u16).min(lane.width - 1), marker))
        .collect();
    placed.sort_by_key(|(column, marker)| (*column, marker.kind() == MarkerKind::Signal));
    placed.dedup_by_key(|(column, _)| *column);
    for (place, (column, marker)) in placed.iter().enumerate() {
        let symbol = match marker.kind() {
            MarkerKind::Wait => "‖",
            MarkerKind::Jump => "↷",
            _ => "◆",
        };
        let end = placed.get(place + 1).map_or(lane.width, |(next, _)| *next);
        let rest = put(skip(Rect { width: end, ..lane }, *column), buffer, symbol, style.bold());
        if track.clips().is_empty() && rest.width >= 3 {
            put(rest, buffer, marker.name(), style);
        }
    }
}

/// How much of the track is in the result: its clips, its own weight, and the fades and the host's weight where they apply.
fn output_weight(track: &Track, director: &Director) -> f32 {
    let moment = director.moment();
    let clips: f32 =
        track.clips_at(&moment).map(|clip| clip.weight()).fold(0.0, |sum, weight| sum + weight);
    let own = track.asset_as::<AnimationTrack>().map_or(1.0, |own| own.weight_at(moment.time()));
    let is_faded = track.output().is_none_or(|output| output.kind().is_faded());
    clips.min(1.0) * own * if is_faded || director.is_released() { director.gain() } else { 1.0 }
}
