//! The SVG as it is drawn. Users' text enters it only through this module.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
    ops::Range,
};

use timeline_core::Time;

use super::{LEFT, RIGHT, WIDTH};
use crate::{lanes::Scale, text};

/// A generous width for one column of text, since the viewer's font is not known.
pub(super) const COLUMN: f64 = 6.6;
const STYLE: &str = "\
text{font:11px system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;fill:#eef1f6}\
.title{font-size:17px;font-weight:600}.name{font-size:12px;font-weight:600}\
.note,.tick,.facts{fill:#8e99ad;font-size:10px}.facts{font-size:12px;text-anchor:end}\
.tick{text-anchor:middle}.label{fill:#c7cedb;font-size:10px;font-style:italic}\
.rule{stroke:#566076}.grid{stroke:#fff;stroke-opacity:.05}\
.curve{fill:none;stroke-width:1.4;stroke-linejoin:round}";

/// A band across the sheet.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub top: f64,
    pub height: f64,
    pub colour: Colour,
}

/// Red, green and blue. It displays as SVG spells it.
#[derive(Clone, Copy)]
pub(super) struct Colour(pub [u8; 3]);

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Lane {
    pub fn inset(self, margin: f64) -> Self {
        Self { top: self.top + margin, height: self.height - 2.0 * margin, ..self }
    }

    /// Where a level lies: 0 at the bottom and 1 at the top.
    pub fn y(self, level: f32) -> f64 {
        self.top + self.height * f64::from(1.0 - level.clamp(0.0, 1.0))
    }
}

pub(super) struct Svg {
    pub scale: Scale,
    body: String,
}

impl Svg {
    pub fn new(scale: Scale) -> Self {
        Self { scale, body: String::new() }
    }

    pub fn x(&self, time: Time) -> f64 {
        LEFT + self.scale.place(time)
    }

    /// Adds markup, which must hold none of a user's text.
    pub fn add(&mut self, markup: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.body, "{markup}");
    }

    /// Adds text, cut to fit. What would be little more than an ellipsis is left out.
    pub fn text(&mut self, class: &str, [x, y]: [f64; 2], room: f64, text: &str) {
        let fitted = text::fit(text, (room / COLUMN) as usize);
        if fitted.chars().count() > 2 || !(fitted.is_empty() || fitted.ends_with('…')) {
            self.add(format_args!(
                "<text class='{class}' x='{x:.1}' y='{y:.1}'>{}</text>",
                escape(&fitted)
            ));
        }
    }

    /// Adds an element whose tooltip is `title`.
    pub fn titled(&mut self, element: &str, attributes: impl Display, title: &str) {
        let title = escape(&text::fit(title, 400));
        self.add(format_args!("<{element} {attributes}><title>{title}</title></{element}>"));
    }

    pub fn head(&mut self, Lane { top, height, colour }: Lane, name: &str, note: &str) {
        let width = RIGHT - LEFT;
        self.add(format_args!(
            "<rect x='{LEFT}' y='{top}' width='{width}' height='{height}' rx='4' fill='#1d2230'/>"
        ));
        self.add(format_args!(
            "<rect x='20' y='{}' width='3' height='{}' rx='1.5' fill='{colour}'/>",
            top + 6.0,
            height - 12.0
        ));
        self.text("name", [30.0, top + 18.0], LEFT - 48.0, name);
        self.text("note", [30.0, top + 32.0], LEFT - 10.0, note);
    }

    /// Times about a pixel apart across the part of a span that shows, with both its ends.
    pub fn times(&self, span: Range<Time>) -> Vec<Time> {
        let shown = self.scale.span();
        let (start, end) = (span.start.max(shown.start), span.end.min(shown.end));
        let pixels = self.scale.place(start) as i64 + 1..self.scale.place(end).ceil() as i64;
        let between = pixels.map(|pixel| self.scale.time(pixel as f64));
        let times = [start].into_iter().chain(between).chain([end - Time::FLICK]);
        times.filter(|_| start < end).collect()
    }

    pub fn plot(
        &self,
        lane: Lane,
        span: Range<Time>,
        level: impl Fn(Time) -> f32,
    ) -> Vec<[f64; 2]> {
        self.times(span).into_iter().map(|time| [self.x(time), lane.y(level(time))]).collect()
    }

    pub fn line(&mut self, colour: Colour, points: &[[f64; 2]], attributes: &str) {
        self.add(format_args!(
            "<polyline class='curve' stroke='{colour}' {attributes} points='{}'/>",
            list(points)
        ));
    }

    pub fn fill(&mut self, colour: Colour, opacity: f32, points: &[[f64; 2]]) {
        self.add(format_args!(
            "<polygon fill='{colour}' fill-opacity='{opacity}' points='{}'/>",
            list(points)
        ));
    }

    /// A curve of levels, with the area under it.
    pub fn area(&mut self, lane: Lane, span: Range<Time>, level: impl Fn(Time) -> f32) {
        let mut points = self.plot(lane, span, level);
        let (Some(&[left, _]), Some(&[right, _])) = (points.first(), points.last()) else { return };
        self.line(lane.colour, &points, "");
        points.extend([[right, lane.y(0.0)], [left, lane.y(0.0)]]);
        self.fill(lane.colour, 0.2, &points);
    }

    pub fn write(self, name: &str, height: f64, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' viewBox='0 0 {WIDTH} {height}' role='img'>"
        )?;
        writeln!(out, "<title>{}</title>\n<style>{STYLE}</style>", escape(&text::fit(name, 400)))?;
        writeln!(
            out,
            "<rect width='{WIDTH}' height='{height}' rx='10' fill='#141821'/>\n{}</svg>",
            self.body
        )
    }
}

/// Leaves out the points in the middle of a level stretch.
fn list(points: &[[f64; 2]]) -> String {
    let level = |place: usize| points.get(place).map(|[_, y]| (y * 10.0).round());
    let matters = |place: &usize| {
        level(place.wrapping_sub(1)) != level(*place) || level(place + 1) != level(*place)
    };
    let kept = (0..points.len())
        .filter(matters)
        .map(|place| format!("{:.1},{:.1}", points[place][0], points[place][1]));
    kept.collect::<Vec<_>>().join(" ")
}

/// For text that has no control characters. XML has no way at all to write the last two code points of a plane.
fn escape(text: &str) -> String {
    text::escape_markup(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
