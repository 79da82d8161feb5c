//! The times that name a clip.

use super::{Draft, Outcome, given, goals::ends_of};
use crate::{
    document::{Step, Value, normalize},
    edit::{Field, outline::is_opaque, spelling::Scope},
};

/// The keys whose values are times, or maps or lists of times.
const TIME_KEYS: [&str; 16] = [
    "start", "end", "duration", "clip_in", "ease_in", "ease_out", "time", "to", "timeout",
    "choices", "labels", "fade_in", "fade_out", "at", "until", "step",
];

/// Calls `visit` with each text under a key for times, or under `during`.
fn each_time(value: &Value, path: &mut Field, is_time: bool, visit: &mut impl FnMut(&Field, &str)) {
    let mut enter = |step, value, is_time| {
        path.0.push(step);
        each_time(value, path, is_time, visit);
        path.0.pop();
    };
    match value {
        Value::List(items) => {
            (0..)
                .zip(items.iter())
                .for_each(|(index, item)| enter(Step::Index(index), item, is_time));
        }
        Value::Map(map) => {
            for (key, value) in map.iter().filter(|(key, _)| is_time || !is_opaque(key)) {
                let is_time = is_time || TIME_KEYS.contains(&&**key) || &**key == "during";
                enter(Step::Key((**key).into()), value, is_time);
            }
        }
        scalar => {
            scalar.spelling().filter(|_| is_time).into_iter().for_each(|text| visit(path, text))
        }
    }
}

impl Draft {
    /// How many clips have an id.
    pub(super) fn count_ids(&self, name: &str) -> usize {
        let outline = self.outline();
        let clips = outline.rows.iter().flat_map(|row| row.cursor.list("clips"));
        let ids = clips.filter_map(|clip| given(clip.value, "id")?.spelling());
        ids.filter(|id| normalize(id.trim()) == normalize(name.trim())).count()
    }

    /// Makes what names the clip `old` name the start of `first` and the end of `last`. Says
    /// whether anything did.
    pub(super) fn redirect(&mut self, old: &str, first: &str, last: &str) -> Outcome<bool> {
        let old = normalize(old);
        let find = |name: &str| {
            let is_new = name.strip_suffix(".start") == Some(first);
            self.named(name)
                .or((is_new || name.eq_ignore_ascii_case("after")).then(Default::default))
        };
        let scope = Scope { fps: self.fps(), find: &find };
        let mut writes = Vec::new();
        each_time(self.tree.value(), &mut Field::default(), false, &mut |path, text| {
            if !path.ends_with_key("during") {
                let rename = |text: &str, side, new: &str| {
                    let names = [&*old, new].map(|id| format!("{id}.{side}"));
                    scope.rename(text, &names[0], &names[1]).filter(|_| old != new)
                };
                let once = rename(text, "start", first);
                let twice = rename(once.as_deref().unwrap_or(text), "end", last).or(once);
                writes.extend(twice.map(|text| (path.clone(), text.as_str().into())));
            } else if normalize(text.trim()) == old && first == last {
                writes.push((path.clone(), first.into()));
            } else if normalize(text.trim()) == old {
                let clip = Field(path.0[..path.0.len() - 1].into());
                let ([start, _], [_, end]) = (ends_of(first), ends_of(last));
                writes.extend([
                    (clip.key("start"), start),
                    (clip.key("end"), end),
                    (path.clone(), Value::Null),
                ]);
            }
        });
        for (path, value) in &writes {
            match value {
                Value::Null => self.tree.remove(path.steps())?,
                value => self.tree.set(path.steps(), value)?,
            }
        }
        Ok(!writes.is_empty())
    }
}
