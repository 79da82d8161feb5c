//! Changes a written time to mean another, and keeps its names, its unit and its spacing.

mod literal;

use timeline_core::{FrameRate, Time};

use crate::document::{Names, Problem, TimeExpr, TimeSum, Value, normalize};

const SIGNS: [char; 3] = ['+', '-', '−'];

/// What the times of one field are read with.
pub(super) struct Speller<'a> {
    pub fps: FrameRate,
    pub find: &'a dyn Fn(&str) -> Option<Time>,
}

impl Names for Speller<'_> {
    type Meaning = Time;

    fn find(&self, name: &str) -> Option<Time> {
        (self.find)(name)
    }

    fn unknown(&self, name: &str) -> Problem {
        format!("unknown time `{name}`").into()
    }
}

/// A time with no names, in frames if its neighbour `like` counts them.
pub(super) fn spell(time: Time, fps: FrameRate, like: Option<&Value>) -> Value {
    typed(&signed(time, fps, unit_of(like)), None)
}

/// The first whole millisecond or frame from `time` on. The end of a sound takes nine decimals to
/// write; this takes three, and is first reached on the same frame.
pub(super) fn rounded_up(time: Time, fps: FrameRate) -> Time {
    let (frame, millisecond) = (fps.frame_at(time), Time::from_millis(1));
    let excess = time.wrapped(millisecond);
    if excess == Time::ZERO || fps.time_of(frame) == time {
        return time;
    }
    (time - excess + millisecond).min(fps.time_of(frame + 1))
}

fn unit_of(like: Option<&Value>) -> &'static str {
    let last_term = like.and_then(Value::spelling).and_then(|like| like.rsplit(SIGNS).next());
    if last_term.is_some_and(literal::counts_frames) { "0f" } else { "0" }
}

fn signed(time: Time, fps: FrameRate, old: &str) -> String {
    let sign = if time < Time::ZERO { "-" } else { "" };
    format!("{sign}{}", literal::respell(old, time.abs(), fps))
}

/// A number, unless it is not one or `old` was one in quotes.
fn typed(text: &str, old: Option<&Value>) -> Value {
    let was_quoted = old.is_some_and(|old| matches!(old, Value::Text(_)) && old.as_f64().is_some());
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && !was_quoted => Value::Number(text.into()),
        _ => text.into(),
    }
}

impl Speller<'_> {
    fn parse(&self, text: &str) -> Option<TimeSum<Time>> {
        TimeExpr::new(text).parse(self.fps, self).ok()
    }

    pub fn evaluate(&self, written: &Value) -> Option<Time> {
        Some(self.parse(written.spelling()?)?.total(|time| time))
    }

    /// `old`, changed to come to `wanted`. `None` if it does already, or cannot be read.
    pub fn respell(&self, old: &Value, wanted: Time, like: Option<&Value>) -> Option<Value> {
        let text = old.spelling()?.trim();
        let sum = self.parse(text)?;
        let shift = Some(wanted - sum.total(|time| time)).filter(|&shift| shift != Time::ZERO)?;
        let is_right = |text: &String| {
            self.parse(text)
                .is_some_and(|new| new.terms == sum.terms && new.offset == sum.offset + shift)
        };
        let appended = || {
            let sign = if shift < Time::ZERO { '-' } else { '+' };
            format!("{text} {sign} {}", literal::respell(unit_of(like), shift.abs(), self.fps))
        };
        let new = (self.with_only_term(text, shift).filter(is_right))
            .or_else(|| self.with_last_term(text, shift).filter(is_right))
            .or_else(|| self.with_first_term(text, shift).filter(is_right))
            .unwrap_or_else(appended);
        Some(typed(&new, Some(old)))
    }

    fn literal(&self, text: &str) -> Option<Time> {
        TimeExpr::new(text).as_literal(self.fps)
    }

    fn with_only_term(&self, text: &str, shift: Time) -> Option<String> {
        let unsigned = text.trim_start_matches(SIGNS).trim_start();
        Some(signed(self.literal(text)? + shift, self.fps, unsigned))
    }

    /// `impact + 2f`
    fn with_last_term(&self, text: &str, shift: Time) -> Option<String> {
        let (at, old_sign) = text.rmatch_indices(SIGNS).next()?;
        let (head, tail) = (&text[..at], &text[at + old_sign.len()..]);
        self.parse(head)?;
        let term = self.literal(&text[at..])? + shift;
        let sign = match (term.cmp(&Time::ZERO), old_sign) {
            (std::cmp::Ordering::Equal, _) => return Some(head.trim_end().into()),
            (std::cmp::Ordering::Greater, _) => "+",
            (_, "+") => "-",
            (_, minus) => minus,
        };
        let (space, old) = tail.split_at(tail.len() - tail.trim_start().len());
        Some([head, sign, space, &literal::respell(old, term.abs(), self.fps)].concat())
    }

    /// `2f + impact`
    fn with_first_term(&self, text: &str, shift: Time) -> Option<String> {
        let (at, _) = text.match_indices(SIGNS).find(|&(at, _)| at > 0)?;
        let first = text[..at].trim_end();
        Some(self.with_only_term(first, shift)? + &text[first.len()..])
    }

    /// `text` with the name `from` changed to `to`. `None` if it has no such term.
    pub fn rename(&self, text: &str, from: &str, to: &str) -> Option<String> {
        let text = normalize(text);
        let is_edge = |c: Option<char>| c.is_none_or(|c| SIGNS.contains(&c));
        let (mut renamed, mut done) = (String::new(), 0);
        // The case of `.start` and `.end` is free.
        let (stem, side) = from.split_at(from.rfind('.').unwrap_or(from.len()));
        for (at, _) in text.match_indices(stem) {
            let end = at + from.len();
            let is_whole =
                text.get(at + stem.len()..end).is_some_and(|it| it.eq_ignore_ascii_case(side))
                    && is_edge(text[..at].trim_end().chars().next_back())
                    && is_edge(text[end..].trim_start().chars().next());
            // In `big-door.end`, `door.end` is a term only if what is left without it is a time.
            let is_term = || self.parse(&[&text[..at], "0", &text[end..]].concat()).is_some();
            // Nor is `door` one in `door-2`, if that is a name: the longest wins.
            let signs = text.match_indices(SIGNS);
            let starts = [0].into_iter().chain(signs.clone().map(|(at, sign)| at + sign.len()));
            let ends = signs.map(|it| it.0).chain([text.len()]).filter(|it| *it >= end);
            let is_in_longer = || {
                starts.take_while(|it| *it <= at).any(|start| {
                    let mut names = ends.clone().map(|end| text[start..end].trim());
                    names.any(|name| name.len() > from.len() && (self.find)(name).is_some())
                })
            };
            if at >= done && is_whole && is_term() && !is_in_longer() {
                renamed.extend([&text[done..at], to]);
                done = end;
            }
        }
        (done > 0).then(|| renamed + &text[done..])
    }
}
