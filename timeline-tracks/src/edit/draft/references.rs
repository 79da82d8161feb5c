//! The times that name a clip.

use timeline_core::Time;

use super::{Draft, Outcome, given_text, goals::ends_of};
use crate::{
    document::{Step, Value, normalize},
    edit::{
        ClipId, Field, Item,
        outline::is_opaque,
        spelling::{Speller, rounded_up, spell},
    },
    kind::Media,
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
            for (index, item) in items.iter().enumerate() {
                enter(Step::Index(index), item, is_time);
            }
        }
        Value::Map(map) => {
            // The keys under these are the user's own names, which may be `step` or `time`.
            let is_own = |key| is_opaque(key) || ["properties", "parameters", "set"].contains(&key);
            for (key, value) in map.iter().filter(|(key, _)| is_time || !is_own(key)) {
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
        let ids = clips.filter_map(|clip| given_text(clip.value, "id"));
        ids.filter(|id| normalize(id.trim()) == normalize(name.trim())).count()
    }

    /// The ids of the clips that are the item at `path`, or are in it.
    pub(super) fn ids_within(&self, item: Item, path: &Field) -> Vec<String> {
        let (outline, mut ids) = (self.outline(), Vec::new());
        for row in &outline.rows {
            let is_inside = row.path.steps().starts_with(path.steps());
            let clips = row.cursor.list("clips");
            let clips = clips.filter(|clip| is_inside || item == ClipId(clip.uid).into());
            let named = clips.filter_map(|clip| given_text(clip.value, "id"));
            ids.extend(named.map(|id| normalize(id.trim()).into_owned()));
        }
        ids
    }

    /// Turns the times that name a removed clip into fixed ones, and removes the clips that play its
    /// sound. It does nothing if another clip has that id.
    pub(super) fn drop_references(&mut self, id: &str) -> Outcome {
        let names = ["start", "end"].map(|side| format!("{id}.{side}"));
        let (Some(start), Some(end), 0) =
            (self.named(&names[0]), self.named(&names[1]), self.count_ids(id))
        else {
            return Ok(());
        };
        for clip in self.clips_that_play(id) {
            self.remove(clip)?;
            self.removed_with_sound.push(clip);
        }
        let (fps, mut writes) = (self.fps(), Vec::new());
        let fix = |time| spell(rounded_up(time, fps), fps, None);
        let ends = [start, end].map(fix);
        let find = |name: &str| self.named_or_after(name, Some(Time::ZERO));
        let (speller, nameless) = (Speller { fps, find: &find }, Speller { fps, find: &|_| None });
        each_time(self.tree.value(), &mut Field::default(), false, &mut |path, text| {
            if !path.ends_with_key("during") {
                let fixed =
                    names.iter().zip(&ends).fold(None, |new: Option<String>, (name, end)| {
                        let end = end.spelling().unwrap_or_default();
                        speller.rename(new.as_deref().unwrap_or(text), name, end).or(new)
                    });
                writes.extend(fixed.map(|fixed| {
                    let sum = Value::from(fixed.as_str());
                    // From the old text, so that it is rounded only once.
                    let total =
                        nameless.evaluate(&sum).and_then(|_| speller.evaluate(&text.into()));
                    (path.clone(), total.map_or(sum, fix))
                }));
            } else if normalize(text.trim()) == id {
                let keys = ["start", "end"].map(|key| path.sibling(key));
                writes.extend(keys.into_iter().zip(ends.clone()));
                writes.push((path.clone(), Value::Null));
            }
        });
        for (path, value) in &writes {
            self.tree.set_or_remove(path.steps(), value, &["during"])?;
        }
        Ok(())
    }

    /// The clips that are nothing without the sound that has this id.
    pub(super) fn clips_that_play(&self, id: &str) -> Vec<Item> {
        let mut found = Vec::new();
        for (row, key) in self.outline().rows_playing(Media::Line) {
            let clips = row.cursor.list("clips").filter(|clip| {
                let played = given_text(clip.value, key);
                played.is_some_and(|played| normalize(played.trim()) == id)
            });
            found.extend(clips.map(|clip| Item::from(ClipId(clip.uid))));
        }
        found
    }

    /// Makes the times that name the label `old` name `new`. Without that label they might still
    /// read as something else, as `shot-2` does beside `shot`.
    pub(super) fn rename_label(&mut self, old: &str, new: &str) -> Outcome {
        let find = |name: &str| self.named_or_after(name, Some(Time::ZERO));
        let (speller, mut writes) = (Speller { fps: self.fps(), find: &find }, Vec::new());
        each_time(self.tree.value(), &mut Field::default(), false, &mut |path, text| {
            let renamed = speller.rename(text, old, new).filter(|_| !path.ends_with_key("during"));
            writes.extend(renamed.map(|text| (path.clone(), text)));
        });
        // A move's or an attachment's `to` is no time, though a jump's is.
        let is_place = |path: &Field| {
            path.ends_with_key("to") && !path.steps().contains(&Step::Key("markers".into()))
        };
        writes.retain(|(path, _)| !is_place(path));
        writes
            .iter()
            .try_for_each(|(path, text)| Ok(self.tree.set(path.steps(), &text.as_str().into())?))
    }

    /// Makes what names the clip `old` name the start of `first` and the end of `last`. Says
    /// whether anything did.
    pub(super) fn redirect(&mut self, old: &str, first: &str, last: &str) -> Outcome<bool> {
        let old = normalize(old);
        let find = |name: &str| {
            let is_new = name.strip_suffix(".start") == Some(first);
            self.named_or_after(name, Some(Time::ZERO)).or(is_new.then_some(Time::ZERO))
        };
        let speller = Speller { fps: self.fps(), find: &find };
        let mut writes = Vec::new();
        each_time(self.tree.value(), &mut Field::default(), false, &mut |path, text| {
            if !path.ends_with_key("during") {
                let rename = |text: &str, side, new: &str| {
                    let names = [&*old, new].map(|id| format!("{id}.{side}"));
                    speller.rename(text, &names[0], &names[1]).filter(|_| old != new)
                };
                let once = rename(text, "start", first);
                let twice = rename(once.as_deref().unwrap_or(text), "end", last).or(once);
                writes.extend(twice.map(|text| (path.clone(), text.as_str().into())));
            } else if normalize(text.trim()) == old && first == last {
                writes.push((path.clone(), first.into()));
            } else if normalize(text.trim()) == old {
                let ([start, _], [_, end]) = (ends_of(first), ends_of(last));
                writes.extend([(path.sibling("start"), start), (path.sibling("end"), end)]);
                writes.push((path.clone(), Value::Null));
            }
        });
        for (path, value) in &writes {
            self.tree.set_or_remove(path.steps(), value, &[])?;
        }
        Ok(!writes.is_empty())
    }
}
