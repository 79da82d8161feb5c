mod literal;
#[cfg(test)]
mod test;

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use timeline_core::{FrameRate, Time};

use self::literal::{literal, plain_seconds};
use super::{Problem, decimal_comma, from_spelling, normalize, quote, scalar};

/// A time as written: `1.5`, `250ms`, `36f`, `00:00:01:12`, `impact + 2f`, `run.end - 0.5`.
///
/// It is kept as text, because only the names in scope tell whether `door-2` is a label or a
/// difference.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(rename = "Time", with = "serde_json::Value", extend("type" = ["number", "string"]))]
#[schemars(
    description = "Seconds (1.5, 1.5s), 250ms, 36f, a timecode (00:00:01:12), a label, ID.start, ID.end, after or end; each with an optional + T or - T."
)]
pub struct TimeExpr(Box<str>);

/// The names that a [`TimeExpr`] may use.
pub trait Names {
    /// What a name stands for.
    type Meaning;

    /// Looks up a label, `ID.start`, `ID.end`, `after` or `end`.
    fn find(&self, name: &str) -> Option<Self::Meaning>;

    /// What to say of a name that was not found.
    fn unknown(&self, name: &str) -> Problem;
}

/// A parsed [`TimeExpr`]: a fixed time, plus and minus some named ones.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimeSum<M> {
    /// The sum of the literal terms.
    pub offset: Time,
    /// Each named term, with its sign as 1 or −1.
    pub terms: Vec<(M, i64)>,
}

impl<M: Copy> TimeSum<M> {
    /// A sum with no named terms.
    pub fn fixed(offset: Time) -> Self {
        Self { offset, terms: Vec::new() }
    }

    /// The total, given each name's time.
    pub fn total(&self, time_of: impl Fn(M) -> Time) -> Time {
        self.offset + self.terms.iter().map(|&(name, sign)| time_of(name) * sign).sum()
    }
}

enum Term<M> {
    Literal(Time),
    Named(M),
}

const SIGNS: [char; 3] = ['+', '-', '−'];

impl TimeExpr {
    /// Keeps the search for names quick, whatever the input.
    const MOST_SIGNS: usize = 32;

    /// Wraps a spelling. Whether it means anything is found when its sequence is built.
    pub fn new(spelling: &str) -> Self {
        Self(normalize(spelling.trim()).into())
    }

    /// The spelling.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The time, if it is one literal, with or without a sign.
    #[doc(hidden)]
    pub fn as_literal(&self, fps: FrameRate) -> Option<Time> {
        if let Some(time) = plain_seconds(&self.0) {
            return Some(time);
        }
        let (sign, text) = strip_sign(&self.0);
        Some(literal(text, fps)?.ok()? * sign)
    }

    /// Splits the spelling into terms. Where a name contains a sign, the longest name wins.
    ///
    /// # Errors
    /// A term is neither a literal nor one of `names`, or is out of range.
    #[doc(hidden)]
    pub fn parse<N: Names>(
        &self,
        fps: FrameRate,
        names: &N,
    ) -> Result<TimeSum<N::Meaning>, Problem> {
        let mut sum = TimeSum { offset: Time::ZERO, terms: Vec::new() };
        if let Some(offset) = self.as_literal(fps) {
            return Ok(TimeSum { offset, ..sum });
        }
        if self.0.matches(SIGNS).count() > Self::MOST_SIGNS {
            return Err(format!("a time may have at most {} terms", Self::MOST_SIGNS).into());
        }
        let mut rest = &*self.0;
        loop {
            let (sign, text) = strip_sign(rest);
            let ends = text.rmatch_indices(SIGNS).map(|(at, _)| at);
            let term = [text.len()].into_iter().chain(ends).find_map(|end| {
                let term = text[..end].trim_end();
                let named = || names.find(term).map(|meaning| Ok(Term::Named(meaning)));
                Some((literal(term, fps).map(|time| time.map(Term::Literal)).or_else(named)?, end))
            });
            let (term, end) = term.ok_or_else(|| self.not_a_term(text, names))?;
            match term? {
                Term::Literal(time) => sum.offset += time * sign,
                Term::Named(meaning) => sum.terms.push((meaning, sign)),
            }
            rest = &text[end..];
            if rest.is_empty() {
                return Ok(sum);
            }
        }
    }

    fn not_a_term(&self, text: &str, names: &impl Names) -> Problem {
        // A sign ends the faulty term unless it joins two words, as in `door-open`.
        let ends_term = |&(at, sign): &(usize, &str)| {
            sign != "-"
                || !text[at + 1..].starts_with(char::is_alphabetic)
                || text[..at].ends_with(' ')
        };
        let end = text.match_indices(SIGNS).find(ends_term).map_or(text.len(), |(at, _)| at);
        let term = text[..end].trim();
        if let Some(seconds) = clock_seconds(term) {
            let hint = format!(
                "write `{seconds}` for seconds, or a timecode that ends in frames, such as `00:00:01:12`"
            );
            Problem::new(format!("{} is not a time", quote(term))).with_hint(hint)
        } else if let Some(problem) = decimal_comma(&self.0) {
            problem
        } else if term.is_empty() {
            Problem::new(format!("{} is not a whole time", quote(&self.0)))
                .with_hint("each `+` or `-` needs a time after it, as in `impact + 2f`")
        } else if scalar::extended(term).is_some_and(|number| !number.is_finite()) {
            scalar::not_finite(term)
        } else if term.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && !term.ends_with(".start")
            && !term.ends_with(".end")
        {
            Problem::new(format!("{} is not a time", quote(term))).with_hint(
                "write seconds (`1.5`, `1.5s`), `250ms`, frames (`36f`) or a timecode (`00:00:01:12`)",
            )
        } else {
            names.unknown(term)
        }
    }
}

/// The seconds of a time as subtitles and players write it, such as `00:00:01,500` or `1:30`.
fn clock_seconds(text: &str) -> Option<String> {
    let (clock, fraction) = text.split_once([',', '.']).unwrap_or((text, ""));
    let parts: Vec<u32> = clock.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let seconds = parts.iter().take(3).fold(0, |sum, &part| sum * 60 + u64::from(part));
    let is_clock =
        matches!(parts.len(), 2 | 3) && fraction.bytes().all(|byte| byte.is_ascii_digit());
    is_clock
        .then(|| format!("{seconds}.{fraction}").trim_end_matches('0').trim_end_matches('.').into())
}

/// Takes off the sign that joins a term to the one before, and then the term's own.
fn strip_sign(text: &str) -> (i64, &str) {
    let (mut sign, mut text) = (1, text.trim_start());
    for _ in 0..2 {
        if let Some(rest) = text.strip_prefix(SIGNS) {
            sign *= if text.starts_with('+') { 1 } else { -1 };
            text = rest.trim_start();
        }
    }
    (sign, text)
}

impl From<&str> for TimeExpr {
    fn from(spelling: &str) -> Self {
        Self::new(spelling)
    }
}

impl fmt::Display for TimeExpr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for TimeExpr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_spelling(deserializer, "a time", |spelling| match spelling.trim() {
            "" => Err("expected a time, found nothing".into()),
            spelling => Ok(Self::new(spelling)),
        })
    }
}
