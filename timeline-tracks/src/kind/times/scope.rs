//! The names that times can be written with.

use indexmap::IndexMap;
use timeline_core::{FrameRate, Time, TimeError};

use super::{TimeId, Times};
use crate::document::{Names, Problem, TimeExpr, quote};

#[derive(Debug, Default)]
pub(crate) struct NameTable {
    pub labels: IndexMap<Box<str>, TimeId>,
    /// Each clip id's start and end.
    pub clips: IndexMap<Box<str>, (TimeId, TimeId)>,
}

impl NameTable {
    /// `after` is what that word means here, if anything. Without `hints` no name is suggested.
    pub fn seen_from(&self, after: Option<TimeId>, hints: bool) -> VisibleNames<'_> {
        VisibleNames { table: self, after, hints }
    }

    pub(super) fn name_of(&self, id: TimeId) -> Option<String> {
        let label =
            self.labels.iter().find(|&(_, &label)| label == id).map(|(name, _)| quote(name));
        let clip = || {
            let (name, (start, _)) =
                self.clips.iter().find(|(_, ends)| ends.0 == id || ends.1 == id)?;
            Some(quote(&format!("{name}.{}", if *start == id { "start" } else { "end" })))
        };
        label.or_else(clip).or((id == Times::END).then(|| quote("end")))
    }
}

pub(crate) struct VisibleNames<'a> {
    table: &'a NameTable,
    after: Option<TimeId>,
    hints: bool,
}

/// Splits `ID.start` or `ID.end` into the id and whether it is the end.
fn clip_end(name: &str) -> Option<(&str, bool)> {
    let (id, side) = name.rsplit_once('.')?;
    let is_end = side.eq_ignore_ascii_case("end");
    (is_end || side.eq_ignore_ascii_case("start")).then_some((id, is_end))
}

impl Names for VisibleNames<'_> {
    type Meaning = TimeId;

    fn find(&self, name: &str) -> Option<TimeId> {
        if let Some(&label) = self.table.labels.get(name) {
            Some(label)
        } else if name.eq_ignore_ascii_case("end") {
            Some(Times::END)
        } else if name.eq_ignore_ascii_case("after") {
            self.after
        } else {
            let (id, is_end) = clip_end(name)?;
            self.table.clips.get(id).map(|&(start, end)| if is_end { end } else { start })
        }
    }

    fn unknown(&self, name: &str) -> Problem {
        let NameTable { labels, clips } = self.table;
        let clip = Some(name).into_iter().chain(name.rsplit_once('.').map(|(id, _)| id));
        if !self.hints {
            format!("unknown time {}", quote(name)).into()
        } else if name.eq_ignore_ascii_case("after") {
            Problem::new("`after` means the end of the clip before, so only a clip's `start`, `duration` or `end` can use it")
                .with_hint("give that clip an `id`, and write `ID.end`")
        } else if let Some((id, _)) = clip_end(name) {
            Problem::unknown("clip id", id, clips.keys())
        } else if let Some(id) = clip.into_iter().find(|&id| clips.contains_key(id)) {
            Problem::new(format!("{} is a clip, not a time", quote(id)))
                .with_hint(format!("write `{id}.start` or `{id}.end`"))
        } else {
            let words = self.after.map(|_| "after").into_iter().chain(["end"]);
            Problem::unknown("label", name, labels.keys().map(|label| &**label).chain(words))
        }
    }
}

/// A loaded sequence's labels and clip ids, for reading times from a script or a command line.
#[derive(Debug)]
pub struct TimeScope {
    pub(super) names: NameTable,
    pub(super) values: Vec<Time>,
    pub(super) fps: FrameRate,
}

impl TimeScope {
    /// The time that a spelling such as `impact + 2f` stands for.
    ///
    /// # Errors
    /// It is not a time, uses an unknown name, or is out of range.
    pub fn resolve(&self, expr: &TimeExpr) -> Result<Time, Problem> {
        self.resolve_with(expr, |_, time| Ok(time))
    }

    /// As [`resolve`](Self::resolve), with each named time replaced by what `convert` makes of its
    /// name, as a message would show it, and its value.
    pub(crate) fn resolve_with(
        &self,
        expr: &TimeExpr,
        mut convert: impl FnMut(&dyn Fn() -> String, Time) -> Result<Time, Problem>,
    ) -> Result<Time, Problem> {
        let sum = expr.parse(self.fps, &self.names.seen_from(None, true))?;
        let named = |&(id, sign): &(TimeId, i64)| {
            Ok(convert(&|| self.names.name_of(id).unwrap_or_default(), self.values[id.0])? * sign)
        };
        Some(sum.offset + sum.terms.iter().map(named).sum::<Result<Time, Problem>>()?)
            .filter(|time| time.is_within_limit())
            .ok_or_else(|| TimeError::TimeOutOfRange.to_string().into())
    }

    /// The time of a label, of `ID.start` or `ID.end`, or of `end`.
    pub fn named(&self, name: &str) -> Option<Time> {
        self.names.seen_from(None, false).find(name).map(|id| self.values[id.0])
    }

    /// Each label and its time, in the order written.
    pub fn labels(&self) -> impl Iterator<Item = (&str, Time)> {
        self.names.labels.iter().map(|(name, id)| (&**name, self.values[id.0]))
    }

    /// The rate at which frames and timecodes count.
    pub fn fps(&self) -> FrameRate {
        self.fps
    }
}
