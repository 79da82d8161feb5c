//! What the terminal shows of a run.

mod lanes;
mod panel;
mod stage;
mod status;
#[cfg(test)]
mod test;

use std::collections::{HashMap, VecDeque};

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style},
    widgets::{Block, BorderType, Clear, Widget},
};
use timeline_core::{Time, Timeline};
use timeline_render::Image;
use timeline_tracks::{
    document::{Severity, escape_controls},
    stage::{Event, Run},
};

use super::keys::HELP;
use crate::{terminal, text};
pub(super) use stage::ColourDepth;
pub(super) use status::{prompt_line, status_line};

const KEPT_EVENTS: usize = 200;
const NOTICE_LASTS: Time = Time::from_secs(4);
/// How fast the meter falls, in decibels a second.
const FALL: f32 = 40.0;
const FAINT: Style = Style::new().fg(Color::DarkGray);

/// What the view knows beyond the run itself.
#[derive(Default)]
pub(super) struct Screen {
    pub shows_help: bool,
    pub is_watching: bool,
    /// Why the last edit could not be loaded, or the run could not go on.
    pub fault: Option<String>,
    pub first_lane: usize,
    /// The lanes show the sequence's length halved this many times.
    pub zoom: u32,
    /// Whether the picture takes the place of the lanes and the panel too.
    pub is_full: bool,
    /// The picture's width over its height, whatever the shape of the terminal or the window.
    pub aspect: f32,
    /// The cells that the last frame had for the picture.
    pub stage: Rect,
    /// Whether those are left blank, for the terminal's graphics.
    pub has_graphic: bool,
    /// The latest picture that was drawn for blocks.
    pub picture: Option<Image>,
    pub colour_depth: ColourDepth,
    /// The latest last.
    events: VecDeque<Event>,
    /// Amplitudes, left and right.
    levels: [f32; 2],
    /// With how much longer it shows.
    notice: Option<(String, Time)>,
    clock: Time,
}

impl Screen {
    pub fn new(run: &Run) -> Self {
        Self { aspect: aspect(run), clock: run.clock(), ..Self::default() }
    }

    /// Turns to a new version of the sequence.
    pub fn reload(&mut self, run: &Run) {
        (self.clock, self.fault, self.aspect) = (run.clock(), None, aspect(run));
        let warnings = run.sequence().warnings();
        self.notify(match warnings.iter().next() {
            Some(first) => {
                let count = terminal::count(warnings.count(Severity::Warning), "warning");
                format!("reloaded, with {count}: {}", first.message())
            }
            None => "reloaded".into(),
        });
    }

    /// The largest picture that fits in a width and a height.
    pub fn fit(&self, [width, height]: [usize; 2]) -> [usize; 2] {
        let wide = ((height as f32 * self.aspect).round() as usize).max(1).min(width);
        [wide, ((wide as f32 / self.aspect).round() as usize).max(1).min(height)]
    }

    pub fn notify(&mut self, notice: String) {
        self.notice = Some((notice, NOTICE_LASTS));
    }

    /// Records a step's events and the peaks of its sound, and ages the notice.
    pub fn follow(&mut self, run: &mut Run, peaks: [f32; 2]) {
        let elapsed = run.clock() - std::mem::replace(&mut self.clock, run.clock());
        let fall = 10_f32.powf(-FALL * elapsed.as_secs_f32() / 20.0);
        self.levels = [0, 1].map(|side| peaks[side].max(self.levels[side] * fall));
        self.notice = self
            .notice
            .take()
            .map(|(text, left)| (text, left - elapsed))
            .filter(|(_, left)| *left > Time::ZERO);
        self.events.extend(run.stage_mut().drain_events());
        self.events.drain(..self.events.len().saturating_sub(KEPT_EVENTS));
    }
}

fn aspect(run: &Run) -> f32 {
    crate::picture::aspect(run.sequence()).unwrap_or(16.0 / 9.0)
}

pub(super) fn draw(buffer: &mut Buffer, screen: &mut Screen, run: &Run) {
    let area = buffer.area;
    status::head(row(area, 0), buffer, screen, run);
    if area.height < 2 {
        return;
    }
    status::foot(row(area, area.height - 1), buffer, screen, run);
    let body = Rect { y: area.y + 1, height: area.height - 2, ..area };
    let has_stage = body.height >= 10;
    let lanes = lanes::height(run).min(if has_stage { body.height * 9 / 20 } else { body.height });
    let lanes = if screen.is_full { 0 } else { lanes };
    let upper = Rect { height: body.height - lanes, ..body };
    lanes::draw(Rect { y: upper.bottom(), height: lanes, ..body }, buffer, screen, run);

    let side = if area.width >= 64 && !screen.is_full { (area.width * 3 / 8).min(46) } else { 0 };
    let stage = Rect { width: upper.width - side, ..upper };
    stage::draw(stage, buffer, screen, run);
    panel::draw(Rect { x: stage.right(), width: side, ..upper }, buffer, screen, run);

    if screen.shows_help {
        let lines = HELP.map(|(keys, what)| format!("{keys:>9}  {what}"));
        popup(body, buffer, "keys", Color::Cyan, &lines);
    } else if let Some(fault) = &screen.fault {
        let room = usize::from(area.width.saturating_sub(4));
        // Only what is too long is wrapped, since the spaces in a report line its marks up.
        let fit = |line: &str| match escape_controls(line) {
            line if text::columns(&line) <= room => vec![line.into_owned()],
            line => text::wrap(&line, room),
        };
        let lines: Vec<_> = fault.trim_end().lines().take(100).flat_map(fit).collect();
        let title = if screen.is_watching {
            "the last good version plays on; esc hides this"
        } else {
            "esc hides this"
        };
        popup(if has_stage { upper } else { body }, buffer, title, Color::Red, &lines);
    }
}

/// Lines in a box, over the middle of an area.
fn popup(area: Rect, buffer: &mut Buffer, title: &str, colour: Color, lines: &[String]) {
    let widths = lines.iter().map(|line| text::columns(line));
    let width = (widths.fold(title.len(), usize::max) + 4).min(area.width.into()) as u16;
    let height = (lines.len() + 2).min(area.height.into()) as u16;
    let (left, top) = (area.x + (area.width - width) / 2, area.y + (area.height - height) / 2);
    let area = Rect::new(left, top, width, height);
    Clear.render(area, buffer);
    let inner = boxed(area, buffer, title, Style::new().fg(colour));
    let room = inner.width.saturating_sub(1).into();
    for (y, line) in (inner.top()..inner.bottom()).zip(lines) {
        buffer.set_stringn(inner.x + 1, y, line, room, Style::new());
    }
}

/// Draws a border, and returns what is inside it.
fn boxed(area: Rect, buffer: &mut Buffer, title: &str, style: Style) -> Rect {
    let title = format!(" {} ", text::fit(title, area.width.saturating_sub(4).into()));
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(style).title(title);
    let inner = block.inner(area);
    block.render(area, buffer);
    inner
}

/// One row of an area; empty if it has no such row.
fn row(area: Rect, place: u16) -> Rect {
    Rect { y: area.y + place.min(area.height), height: u16::from(place < area.height), ..area }
}

/// Writes text at the left of a row, cut to fit, and returns the rest of the row.
fn put(row: Rect, buffer: &mut Buffer, text: &str, style: Style) -> Rect {
    if row.is_empty() {
        return row;
    }
    let room = row.width.into();
    let (end, _) = buffer.set_stringn(row.x, row.y, text::fit(text, room), room, style);
    skip(row, end - row.x)
}

/// Writes text at the right of a row, and returns the rest of the row, less a space.
fn put_right(row: Rect, buffer: &mut Buffer, text: &str, style: Style) -> Rect {
    let width = text::columns(&text::fit(text, row.width.into())) as u16;
    let rest = row.width.saturating_sub(width);
    put(skip(row, rest), buffer, text, style);
    Rect { width: rest.saturating_sub(1), ..row }
}

fn skip(row: Rect, columns: u16) -> Rect {
    let columns = columns.min(row.width);
    Rect { x: row.x + columns, width: row.width - columns, ..row }
}

/// Fills a share of a row, to an eighth of a column.
fn gauge(row: Rect, buffer: &mut Buffer, share: f32, style: impl Fn(f32) -> Style) {
    const EIGHTHS: [char; 8] = ['▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'];
    let filled = (share * f32::from(row.width) * 8.0).round() as usize;
    for (column, place) in row.positions().enumerate() {
        match filled.saturating_sub(column * 8).min(8) {
            0 => buffer[place].set_char('·').set_style(FAINT),
            eighths => buffer[place]
                .set_char(EIGHTHS[eighths - 1])
                .set_style(style(column as f32 / f32::from(row.width))),
        };
    }
}

/// Each track's colour, which those of its type share.
fn hues(timeline: &Timeline) -> impl Iterator<Item = Color> {
    const HUES: [Color; 6] =
        [Color::Cyan, Color::Green, Color::Yellow, Color::Magenta, Color::Red, Color::Blue];
    let mut kinds = HashMap::new();
    timeline.tracks().iter().map(move |track| {
        let next = HUES[kinds.len() % HUES.len()];
        *kinds.entry(track.kind()).or_insert(next)
    })
}
