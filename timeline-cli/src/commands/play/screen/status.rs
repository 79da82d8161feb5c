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
    let (state, colour) = state(run);
    let badge = Rect { width: row.width.min(10), ..row };
    put(skip(badge, 1), buffer, state, Style::new());
    buffer.set_style(badge, Style::new().fg(colour).reversed().bold());

    let mut rest = put(skip(row, 11), buffer, &clock(run), Style::new().bold());
    for fact in facts(run) {
        rest = put(skip(rest, 2), buffer, &fact, Style::new());
    }
    let name = text::fit(run.sequence().name(), 32);
    let rest = put_right(skip(rest, 2), buffer, &name, Style::new().bold());
    if screen.is_watching && rest.width >= 8 {
        put_right(rest, buffer, "watching", FAINT);
    }
}

pub(super) fn foot(row: Rect, buffer: &mut Buffer, screen: &Screen, run: &Run) {
    let (Prompt { alert, hints }, mut row) = (Prompt::of(screen, run), skip(row, 1));
    if let Some(alert) = alert {
        let style = Style::new().fg(Color::Yellow);
        row =
            skip(put(row, buffer, &alert, if hints.is_empty() { style } else { style.bold() }), 2);
    }
    for (key, what) in hints {
        row = put(row, buffer, key, Style::new().fg(Color::Cyan).bold());
        row = skip(put(skip(row, 1), buffer, what, Style::new()), 2);
    }
}

/// The first row, as plain text.
pub(crate) fn status_line(run: &Run) -> String {
    let parts: Vec<_> = [state(run).0.into(), clock(run)].into_iter().chain(facts(run)).collect();
    parts.join("  ")
}

/// The last row, as plain text.
pub(crate) fn prompt_line(screen: &Screen, run: &Run) -> String {
    let Prompt { alert, hints } = Prompt::of(screen, run);
    let hints = hints.into_iter().map(|(key, what)| format!("{key} {what}"));
    alert.into_iter().chain(hints).collect::<Vec<_>>().join("   ")
}

fn state(run: &Run) -> (&'static str, Color) {
    match run.director().state() {
        DirectorState::Playing if run.director().is_stopping() => ("stopping", Color::Red),
        DirectorState::Playing => ("playing", Color::Green),
        state @ (DirectorState::Paused | DirectorState::Waiting) => (state.name(), Color::Yellow),
        state => (state.name(), Color::Blue),
    }
}

fn clock(run: &Run) -> String {
    let (time, length) = (run.director().time(), run.sequence().duration());
    format!("{:.2} / {:.2} s", time.as_secs_f64(), length.as_secs_f64())
}

fn facts(run: &Run) -> impl Iterator<Item = String> {
    let director = run.director();
    let facts = [
        Some(format!("frame {}", run.sequence().fps().frame_at(director.time()))),
        Some(format!("{}×", director.speed().as_f64())),
        Some(format!("host {:.1}", director.host_weight())),
        (director.wrap() == Wrap::Loop).then(|| format!("loop {}", director.lap())),
    ];
    facts.into_iter().flatten()
}

/// A wait's name and its choices, or else a notice, or else the main keys.
struct Prompt<'a> {
    alert: Option<String>,
    /// Keys, with what each does.
    hints: Vec<(&'static str, &'a str)>,
}

impl<'a> Prompt<'a> {
    fn of(screen: &Screen, run: &'a Run) -> Self {
        if let Some(wait) = run.director().wait() {
            let digits = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
            let mut hints: Vec<_> =
                digits.into_iter().zip(wait.choices().iter().map(|(name, _)| &**name)).collect();
            hints.push(("enter", wait.default_choice().unwrap_or("continue")));
            return Self { alert: Some(format!("{}:", text::fit(wait.name(), 20))), hints };
        } else if let Some((notice, _)) = &screen.notice {
            return Self { alert: Some(notice.clone()), hints: Vec::new() };
        }
        let space = match run.director().state() {
            DirectorState::Paused => "resume",
            DirectorState::Finished | DirectorState::Stopped => "replay",
            _ => "pause",
        };
        let hints = vec![
            ("?", "keys"),
            ("q", "quit"),
            ("space", space),
            ("←→", "scrub"),
            (",.", "frame"),
            ("-+", "speed"),
            ("l", "loop"),
            ("s", "skip"),
        ];
        Self { alert: None, hints }
    }
}
