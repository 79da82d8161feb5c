//! Beside the stage: what is mixing, what has happened, and how loud it is.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style},
};
use timeline_core::EventKind;
use timeline_tracks::stage::{Event, Run};

use super::{FAINT, Screen, boxed, gauge, hues, put, put_right, row, skip};

/// The quietest level that the meter shows, in decibels.
const FLOOR: f32 = -48.0;

pub(super) fn draw(area: Rect, buffer: &mut Buffer, screen: &Screen, run: &Run) {
    if area.is_empty() || area.height < 8 {
        return;
    }
    let boxes = Rect { height: area.height - 2, ..area };
    let upper = Rect { height: boxes.height.div_ceil(2) + u16::from(boxes.height >= 10), ..boxes };
    let lower = Rect { y: upper.bottom(), height: boxes.height - upper.height, ..boxes };
    mix(boxed(upper, buffer, "mix", FAINT), buffer, run);

    let log = boxed(lower, buffer, "events", FAINT);
    let latest = screen.events.iter().skip(screen.events.len().saturating_sub(log.height.into()));
    for (row, event) in log.rows().zip(latest) {
        let is_fresh = (run.clock() - event.clock()).as_secs_f32().abs() < 0.5;
        let time = format!("{:.2}", event.time().as_secs_f64());
        put_right(Rect { width: row.width.min(6), ..row }, buffer, &time, FAINT);
        let style = if is_fresh { Style::new().bold() } else { Style::new() };
        put(skip(row, 7), buffer, &describe(event), style);
    }

    for (place, (side, level)) in (boxes.height..).zip(["L", "R"].into_iter().zip(screen.levels)) {
        let decibels = 20.0 * level.log10();
        let reading = if decibels < FLOOR {
            "silent".into()
        } else {
            format!("{:.0} dB", decibels.round() + 0.0)
        };
        let rest = skip(put(skip(row(area, place), 1), buffer, side, FAINT), 1);
        put_right(Rect { width: rest.width.saturating_sub(1), ..rest }, buffer, &reading, FAINT);
        let zone = |share: f32| match share {
            ..0.75 => Color::Green,
            ..0.92 => Color::Yellow,
            _ => Color::Red,
        };
        let meter = Rect { width: rest.width.saturating_sub(8), ..rest };
        gauge(meter, buffer, 1.0 - decibels / FLOOR, |share| Style::new().fg(zone(share)));
    }
}

/// The active clips with their raw weights, then each animator's states.
fn mix(area: Rect, buffer: &mut Buffer, run: &Run) {
    let (stage, director, timeline) = (run.stage(), run.director(), run.sequence().timeline());
    let moment = director.moment();
    let tracks = timeline.tracks().iter().zip(hues(timeline));
    let clips = tracks.filter(|(track, _)| !track.is_muted() && !director.is_released()).flat_map(
        |(track, hue)| {
            let written = track.clips_at(&moment).filter(|clip| !clip.clip().is_implicit());
            written.map(move |clip| {
                (clip.clip().name().to_string(), clip.weight(), Style::new().fg(hue))
            })
        },
    );
    let states = stage.scene().iter().flat_map(|(id, actor)| {
        let states = stage.animator(id).into_iter().flat_map(|animator| animator.states());
        states.map(|state| {
            (format!("{}: {}", actor.name(), state.name()), state.weight(), Style::new())
        })
    });
    let mut lines: Vec<_> = clips.chain(states).collect();
    if lines.len() > area.height.into() {
        // Where room is short, what is on the move matters most.
        lines.sort_by_key(|(_, weight, _)| *weight >= 1.0);
    }
    for (row, (name, weight, style)) in area.rows().zip(lines) {
        let rest = put_right(skip(row, 1), buffer, &format!("{weight:.2}"), Style::new());
        let label = rest.width.saturating_sub(6);
        gauge(skip(rest, label), buffer, weight, |_| style);
        put(Rect { width: label.saturating_sub(1), ..rest }, buffer, &name, style);
    }
}

fn describe(event: &Event) -> String {
    let words = [
        (event.kind() != EventKind::Signal).then(|| event.kind().name().into()),
        event
            .choice()
            .or(event.name())
            .map(|name| event.path().map_or(name.into(), |path| format!("{path}/{name}"))),
        event.destination().map(|to| format!("to {:.2}", to.as_secs_f64())),
        event.is_skipped().then(|| "(skipped)".into()),
        event.payload().and_then(|payload| serde_json::to_string(payload).ok()),
    ];
    words.into_iter().flatten().collect::<Vec<String>>().join(" ")
}
