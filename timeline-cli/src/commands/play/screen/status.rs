//! The first and last rows.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style},
};
use timeline_core::{DirectorState, Wrap};
use timeline_tracks::stage::Run;

use super::{FAINT, Screen, put, put_right, skip};
use crate::text;

pub(super) fn head(row: Rect, buffer: &mut Buffer, screen: &Screen, run: &Run) {
    let (director, sequence) = (run.director(), run.sequence());
    let (state, colour) = match director.state() {
        DirectorState::Playing if director.is_stopping() => ("stopping", Color::Red),
        DirectorState::Playing => ("playing", Color::Green),
        state @ (DirectorState::Paused | DirectorState::Waiting) => (state.name(), Color::Yellow),
        state => (state.name(), Color::Blue),
    };
    let badge = Rect { width: row.width.min(10), ..row };
    put(skip(badge, 1), buffer, state, Style::new());
    buffer.set_style(badge, Style::new().fg(colour).reversed().bold());

    let (time, length) = (director.time(), sequence.duration());
    let clock = format!("{:.2} / {:.2} s", time.as_secs_f64(), length.as_secs_f64());
    let mut rest = put(skip(row, 11), buffer, &clock, Style::new().bold());
    let facts = [
        Some(format!("frame {}", sequence.fps().frame_at(time))),
        Some(format!("{}×", director.speed().as_f64())),
        Some(format!("host {:.1}", director.host_weight())),
        (director.wrap() == Wrap::Loop).then(|| format!("loop {}", director.lap())),
    ];
    for fact in facts.into_iter().flatten() {
        rest = put(skip(rest, 2), buffer, &fact, Style::new());
    }
    let rest =
        put_right(skip(rest, 2), buffer, &text::fit(sequence.name(), 32), Style::new().bold());
    if screen.is_watching && rest.width >= 8 {
        put_right(rest, buffer, "watching", FAINT);
    }
}

pub(super) fn foot(row: Rect, buffer: &mut Buffer, screen: &Screen, run: &Run) {
    let hints = |mut row: Rect, buffer: &mut Buffer, hints: &[(&str, &str)]| {
        for (key, what) in hints {
            row = put(row, buffer, key, Style::new().fg(Color::Cyan).bold());
            row = skip(put(skip(row, 1), buffer, what, Style::new()), 2);
        }
    };
    let (row, alert) = (skip(row, 1), Style::new().fg(Color::Yellow));
    if let Some(wait) = run.director().wait() {
        let rest = put(row, buffer, &format!("{}:", text::fit(wait.name(), 20)), alert.bold());
        let digits = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
        let mut choices: Vec<_> =
            digits.into_iter().zip(wait.choices().iter().map(|(name, _)| &**name)).collect();
        choices.push(("enter", wait.default_choice().unwrap_or("continue")));
        hints(skip(rest, 2), buffer, &choices);
    } else if let Some((notice, _)) = &screen.notice {
        put(row, buffer, notice, alert);
    } else {
        let space = match run.director().state() {
            DirectorState::Paused => "resume",
            DirectorState::Finished | DirectorState::Stopped => "replay",
            _ => "pause",
        };
        let keys = [
            ("?", "keys"),
            ("q", "quit"),
            ("space", space),
            ("←→", "scrub"),
            (",.", "frame"),
            ("-+", "speed"),
            ("l", "loop"),
            ("s", "skip"),
        ];
        hints(row, buffer, &keys);
    }
}
