//! Where a transaction wants times to be, and what to write in the file to put them there.

use std::collections::{BTreeMap, HashMap};

use timeline_core::Time;

use super::{Draft, Outcome, given, given_text};
use crate::{
    document::{Step, Value, normalize},
    edit::{
        ClipId, Field, Item,
        spelling::{Speller, spell},
    },
};

#[derive(Default)]
pub(super) struct Goals {
    pub clips: BTreeMap<ClipId, ClipGoal>,
    /// Any other time, by its item and its field.
    points: BTreeMap<Item, Vec<(Field, Time)>>,
    /// What labels, `ID.start` and `ID.end` are going to mean.
    names: HashMap<String, Time>,
    /// What `end` is likely to mean.
    pub end: Option<Time>,
}

/// Where a clip should end up. A time that is `None` is left as written, and follows what it names.
#[derive(Clone, Copy, Default)]
pub(super) struct ClipGoal {
    pub start: Option<Time>,
    pub end: Option<Time>,
    pub clip_in: Option<Time>,
    /// How long the rest of its source is likely to last from the new `clip_in`.
    pub rest: Option<Time>,
}

/// A value for a path; [`Value::Null`] removes it.
type Write = (Field, Value);

impl Goals {
    pub fn is_empty(&self) -> bool {
        self.clips.is_empty() && self.points.is_empty()
    }

    pub fn set_point(&mut self, item: impl Into<Item>, field: Field, time: Time) {
        let points = self.points.entry(item.into()).or_default();
        points.retain(|(other, _)| *other != field);
        points.push((field, time));
    }

    pub fn time_of(&self, item: Item) -> Option<Time> {
        let mut points = self.points.get(&item)?.iter();
        points.find(|(field, _)| field.ends_with_key("time")).map(|&(_, time)| time)
    }

    pub fn set_label(&mut self, name: &str, time: Time) {
        let name = normalize(name);
        let field = Field::from("labels").key(&name);
        match self.names.insert(name.into(), time) {
            Some(_) => self.set_point(Item::Sequence, field, time),
            None => self.points.entry(Item::Sequence).or_default().push((field, time)),
        }
    }

    /// Drops the goals of an item whose fields are being written directly.
    pub fn forget(&mut self, item: Item) {
        self.points.remove(&item);
        self.clips.retain(|&id, _| item != id.into());
    }

    /// Drops the estimates of `end` and of the rests of sources, which a build has now worked out.
    pub fn forget_guesses(&mut self) {
        self.end = None;
        self.clips.values_mut().for_each(|goal| goal.rest = None);
    }
}

impl Draft {
    /// What a name is going to mean, as far as is known.
    pub(super) fn named(&self, name: &str) -> Option<Time> {
        let known = self.goals.names.get(name).copied();
        let known = known.or(self.goals.end.filter(|_| name == "end"));
        known.or_else(|| self.view.sequence().times().named(name))
    }

    /// As [`named`](Self::named), with a meaning for the word `after`.
    pub(super) fn named_or_after(&self, name: &str, after: Option<Time>) -> Option<Time> {
        self.named(name).or(after.filter(|_| name.eq_ignore_ascii_case("after")))
    }

    pub(super) fn evaluate(&self, written: &Value) -> Option<Time> {
        Speller { fps: self.fps(), find: &|name| self.named(name) }.evaluate(written)
    }

    /// Where a clip is going to start and end, as far as is known.
    pub(super) fn span(&self, id: ClipId, fields: &Value) -> Option<(Time, Time)> {
        let (goal, clip) =
            (self.goals.clips.get(&id).copied().unwrap_or_default(), self.view.clip(id));
        let start = goal.start.or(clip.map(|clip| clip.start()))?;
        let named_end = || self.evaluate(given(fields, "end")?);
        let end = goal.end.or_else(named_end).or(clip.map(|clip| start + clip.duration()))?;
        Some((start, end))
    }

    /// Rewrites each time that would miss its goal. Says whether there was any.
    pub(super) fn spell_goals(&mut self) -> Outcome<bool> {
        if self.goals.is_empty() {
            return Ok(false);
        }
        let Goals { clips, points, .. } = &self.goals;
        let with_keys = points.keys().any(|item| matches!(item, Item::Key(_)));
        let paths = self.outline().paths(with_keys, |item| {
            points.contains_key(&item) || matches!(item, Item::Clip(id) if clips.contains_key(&id))
        });
        self.name_clips(&paths);
        let mut writes = Vec::new();
        for (item, path) in &paths {
            if let &Item::Clip(id) = item {
                self.spell_clip(id, path, &mut writes);
            }
            for (field, time) in self.goals.points.get(item).into_iter().flatten() {
                writes.extend(self.spell_point(path.join(field), *time));
            }
        }
        for (path, value) in &writes {
            let later: &[_] = if path.ends_with_key("start") { &["duration", "end"] } else { &[] };
            self.tree.set_or_remove(path.steps(), value, later)?;
        }
        Ok(!writes.is_empty())
    }

    /// Notes what the ids of the clips that have goals are going to mean.
    fn name_clips(&mut self, paths: &[(Item, Field)]) {
        let mut names = Vec::new();
        for (item, path) in paths {
            let (&Item::Clip(id), Some(fields)) = (item, self.value(path)) else { continue };
            let Some(name) = given_text(fields, "id") else { continue };
            // Clips in several locales may share an id, which then means the one that plays.
            let track = self.view.clip(id).and_then(|clip| self.view.track(clip.track()));
            if track.is_some_and(|track| track.is_muted()) && self.count_ids(name) > 1 {
                continue;
            }
            let (name, span) = (normalize(name), self.span(id, fields));
            names.extend(span.map(|(start, _)| (format!("{name}.start"), start)));
            names.extend(span.map(|(_, end)| (format!("{name}.end"), end)));
        }
        self.goals.names.extend(names);
    }

    fn spell_point(&self, path: Field, time: Time) -> Option<Write> {
        let speller = Speller { fps: self.fps(), find: &|name| self.named(name) };
        let value = match (self.value(&path), path.steps()) {
            (Some(old), _) => speller.respell(old, time, None)?,
            // A label that is not written here is in an included file, and may be right already.
            (None, [_, Step::Key(label)])
                if self.view.sequence().times().named(label) == Some(time) =>
            {
                return None;
            }
            (None, _) => spell(time, speller.fps, None),
        };
        Some((path, value))
    }

    fn spell_clip(&self, id: ClipId, path: &Field, writes: &mut Vec<Write>) -> Option<()> {
        let (goal, fields) = (*self.goals.clips.get(&id)?, self.value(path)?);
        let (list, index) = path.in_list()?;
        let before =
            index.checked_sub(1).and_then(|index| self.tree.get(list.index(index).steps()));
        let after =
            before.map_or(Some(Time::ZERO), |it| Some(self.span(ClipId(it.uid), it.value)?.1));
        let speller = Speller { fps: self.fps(), find: &|name| self.named_or_after(name, after) };
        let like = ["start", "end", "duration"].into_iter().find_map(|key| given(fields, key));
        let respell = |old: &Value, time: Option<Time>| speller.respell(old, time?, like);
        // For a key that is absent, and is zero by default.
        let unless_zero = |time: Option<Time>| {
            time.filter(|&it| it != Time::ZERO).map(|it| spell(it, speller.fps, like))
        };
        let mut write =
            |key, value: Option<Value>| writes.extend(value.map(|it| (path.key(key), it)));

        if let Some(other) = given_text(fields, "during") {
            let [start, end] = ends_of(other);
            let (new_start, new_end) = (respell(&start, goal.start), respell(&end, goal.end));
            if new_start.is_some() || new_end.is_some() {
                write("start", new_start.or(Some(start)));
                write("end", new_end.or(Some(end)));
                write("during", Some(Value::Null));
            }
        } else {
            let start = match given(fields, "start") {
                Some(old) => respell(old, goal.start),
                None if before.is_some() => respell(&"after".into(), goal.start),
                None => unless_zero(goal.start),
            };
            write("start", start);
            let length = goal.end.and_then(|end| Some(end - self.span(id, fields)?.0));
            match (given(fields, "end"), given(fields, "duration")) {
                (Some(old), _) => write("end", respell(old, goal.end)),
                (_, Some(old)) => write("duration", respell(old, length)),
                _ => {
                    let rest = goal.rest.or(self.view.clip(id).map(|clip| clip.duration()));
                    let length = length.filter(|&length| Some(length) != rest);
                    write("duration", length.map(|length| spell(length, speller.fps, like)));
                }
            }
        }
        let clip_in = match given(fields, "clip_in") {
            Some(old) => respell(old, goal.clip_in),
            None => unless_zero(goal.clip_in),
        };
        write("clip_in", clip_in);
        Some(())
    }
}

/// What `during: id` stands for.
pub(super) fn ends_of(id: &str) -> [Value; 2] {
    ["start", "end"].map(|side| format!("{}.{side}", id.trim()).as_str().into())
}
