//! What a comparison found, in words.

use std::fmt;

use super::Instant;
use crate::document::escape_controls;

/// How two runs differ: the first difference of each kind, earliest first, and a count of the rest.
///
/// It displays as a message, with the control characters of users' text spelled out.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// What the two runs are called, the expected one first.
    sides: [&'static str; 2],
    firsts: Vec<Mismatch>,
    /// The differences beyond those.
    more: usize,
    /// The first channels that they are in, and how many such channels there are.
    others: (Vec<String>, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mismatch {
    pub at: Instant,
    pub place: String,
    /// The expected value, then the one found.
    pub values: [String; 2],
    pub note: Option<String>,
}

impl Difference {
    /// Takes the first mismatch of each kind, with the count of all of that kind.
    pub(super) fn new(kinds: Vec<(Mismatch, usize)>, others: (Vec<String>, usize)) -> Option<Self> {
        let more = kinds.iter().map(|(_, count)| count - 1).sum();
        let mut firsts: Vec<_> = kinds.into_iter().map(|(first, _)| first).collect();
        firsts.sort_by_key(|first| first.at);
        (!firsts.is_empty()).then_some(Self { sides: ["snapshot", "now"], firsts, more, others })
    }

    pub(in crate::testing) fn between(self, expected: &'static str, found: &'static str) -> Self {
        Self { sides: [expected, found], ..self }
    }

    /// How many values, events and levels differ.
    pub fn count(&self) -> usize {
        self.firsts.len() + self.more
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = self.sides.iter().map(|side| side.len() + 1).max().unwrap_or(0);
        let mut lines = Vec::new();
        for Mismatch { at, place, values, note } in &self.firsts {
            lines.push(format!("at {at} s: {place}"));
            for (side, value) in self.sides.iter().zip(values) {
                lines.push(format!("  {:width$} {value}", format!("{side}:")));
            }
            lines.extend(note.iter().map(|note| format!("  {note}")));
        }
        let (named, channels) = &self.others;
        match self.more {
            0 => {}
            1 => lines.push("and 1 more difference".into()),
            more => lines.push(format!("and {more} more differences")),
        }
        lines.extend(named.iter().map(|channel| format!("  also in {channel}")));
        match channels - named.len() {
            0 => {}
            1 => lines.push("  and in 1 more channel".into()),
            more => lines.push(format!("  and in {more} more channels")),
        }
        let lines: Vec<_> = lines.iter().map(|line| escape_controls(line)).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Difference {}
