use std::{borrow::Cow, fmt};

use unicode_width::UnicodeWidthStr;

use super::{Diagnostic, Diagnostics, Location, Place, Severity};

/// Diagnostics laid out for a person: `FILE:LINE:COLUMN`, the cause, the line, a hint, the chain.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    diagnostics: &'a [Diagnostic],
    left_out: usize,
    colour: bool,
}

impl Diagnostics {
    /// The report of all of them, without colour.
    pub fn report(&self) -> Report<'_> {
        Report { diagnostics: self.iter().as_slice(), left_out: self.left_out(), colour: false }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Report { diagnostics: std::slice::from_ref(self), left_out: 0, colour: false }.fmt(f)
    }
}

impl std::error::Error for Diagnostic {}

impl Report<'_> {
    /// Turns terminal colours on or off.
    pub fn with_colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    fn paint(&self, style: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.into() }
    }

    fn write_one(&self, f: &mut fmt::Formatter, diagnostic: &Diagnostic) -> fmt::Result {
        let (style, word) = match diagnostic.severity {
            Severity::Error => ("1;31", "error"),
            Severity::Warning => ("1;33", "warning"),
        };
        let place = self.paint("1", &diagnostic.place.to_string());
        let message = escape_controls(diagnostic.message());
        write!(f, "{place}: {}: {message}", self.paint(style, word))?;
        if let Some(location) = diagnostic.location() {
            let number = location.line.to_string();
            let (line, indent, width) = location.layout();
            write!(f, "\n  {number} | {line}\n  {:1$} | ", "", number.len())?;
            write!(f, "{:indent$}{}", "", self.paint(style, &"^".repeat(width)))?;
        }
        if let Some(hint) = diagnostic.hint() {
            write!(f, "\n  {}: {}", self.paint("1;36", "hint"), escape_controls(hint))?;
        }
        diagnostic.chain.iter().try_for_each(|place| write!(f, "\n  reached from {place}"))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            self.write_one(f, diagnostic)?;
        }
        match self.left_out {
            0 => Ok(()),
            more => write!(f, "\n\n{more} more are not shown"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&escape_controls(&self.path.file().to_string_lossy()))?;
        match (&self.location, self.path.parent()) {
            (Some(at), _) => write!(f, ":{}:{}", at.line, at.column),
            (None, Some(_)) => write!(f, ": {}", escape_controls(&self.path.to_string())),
            (None, None) => Ok(()),
        }
    }
}

impl Location {
    /// The line as shown, and the terminal cells before and under the mark.
    fn layout(&self) -> (String, usize, usize) {
        let shown = |skip: usize, take: usize| {
            let part: String = self.excerpt.chars().skip(skip).take(take).collect();
            escape_controls(&part.replace('\t', "→")).into_owned()
        };
        let before = shown(0, self.marked.start).width();
        let under = shown(self.marked.start, self.marked.len()).trim_end().width();
        (shown(0, usize::MAX).trim_end().into(), before, under.max(1))
    }
}

/// Whether a character could command a terminal, or break or reorder a line.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out the characters with which a user's text could command a terminal or reorder a line.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_control(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}
