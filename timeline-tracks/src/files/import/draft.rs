//! A sequence being put together as plain data.

use indexmap::{IndexMap, IndexSet};

use super::grid::Grid;
use crate::document::{Map, Value, normalize, quote};

/// The keys of one map, in the order that they will be written.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields(Map);

impl Fields {
    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.0.insert(key.into(), value.into());
        self
    }

    pub(super) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.set(key, value);
        self
    }

    /// Sets a key unless there is no value, which leaves the default.
    pub(super) fn set_some(&mut self, key: &str, value: Option<impl Into<Value>>) -> &mut Self {
        self.0.extend(value.map(|value| (key.into(), value.into())));
        self
    }

    pub(super) fn with_some(mut self, key: &str, value: Option<impl Into<Value>>) -> Self {
        self.set_some(key, value);
        self
    }

    pub(super) fn set_flag(&mut self, key: &str, on: bool) -> &mut Self {
        self.set_some(key, on.then_some(true))
    }

    pub(super) fn set_text(&mut self, key: &str, text: &str) -> &mut Self {
        self.set_some(key, Some(text).filter(|text| !text.trim().is_empty()))
    }

    pub(super) fn set_list(&mut self, key: &str, items: Vec<Fields>) -> &mut Self {
        self.set_some(key, (!items.is_empty()).then(|| list(items)))
    }

    pub(super) fn with_list(mut self, key: &str, items: Vec<Fields>) -> Self {
        self.set_list(key, items);
        self
    }

    pub(super) fn set_map(&mut self, key: &str, fields: Fields) -> &mut Self {
        self.set_some(key, (!fields.0.is_empty()).then_some(fields))
    }

    pub(super) fn append(&mut self, other: Fields) -> &mut Self {
        self.0.extend(other.0);
        self
    }

    pub(super) fn take_first(&mut self) -> Fields {
        Self(self.0.shift_remove_index(0).into_iter().collect())
    }

    pub(super) fn remove(&mut self, key: &str) -> Option<Value> {
        self.0.shift_remove(key)
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }
}

impl From<Fields> for Value {
    fn from(fields: Fields) -> Self {
        Self::Map(fields.0.into())
    }
}

/// A list of maps, which may be empty.
pub(super) fn list(items: Vec<Fields>) -> Value {
    items.into_iter().map(Value::from).collect()
}

/// A number in its shortest spelling, without `.0` or the sign of zero.
pub(super) fn number(value: f64) -> Value {
    let is_plain = value == 0.0 || (1e-6..1e15).contains(&value.abs());
    if is_plain { Value::Number((value + 0.0).to_string().into()) } else { value.into() }
}

/// A number that was an `f32`, or was worked out from some, with no more digits than that has.
pub(super) fn single(value: f64) -> Value {
    number((value as f32).to_string().parse().unwrap_or(value))
}

/// Hands out names that differ from each other, even after normalising.
#[derive(Default)]
pub(super) struct Names(IndexMap<String, usize>);

impl Names {
    pub(super) fn take(&mut self, wanted: &str, fallback: &str) -> String {
        let wanted = tidy(wanted, fallback);
        let mut name = wanted.clone();
        while self.0.contains_key(&name) {
            self.0[&wanted] += 1;
            name = format!("{wanted} {}", self.0[&wanted]);
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

/// A name as the loader will read it. One that would be taken for a key of the user's own is changed.
pub(super) fn tidy(name: &str, fallback: &str) -> String {
    let name = normalize(name.trim());
    match &*name {
        "" => fallback.to_owned(),
        _ if name.starts_with("x-") || name == "<<" => format!("_{name}"),
        _ => name.into_owned(),
    }
}

/// What an import tells its user, each line once.
#[derive(Default)]
pub(super) struct Notes(IndexSet<String>);

impl Notes {
    /// Notes something about the track, clip or marker of this name.
    pub(super) fn add(&mut self, what: &str, name: &str, note: impl std::fmt::Display) {
        self.0.insert(format!("{what} {}: {note}", quote(name)));
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        self.0.into_iter().collect()
    }

    /// Writes a clip's speed, held within what a clip allows.
    pub(super) fn set_speed(&mut self, clip: &mut Fields, name: &str, speed: f64) {
        let allowed = speed.abs().clamp(0.001, 1000.0);
        if allowed != speed.abs() {
            self.add(
                "clip",
                name,
                format_args!(
                    "its speed of {speed} is outside what a clip allows, and becomes {allowed}"
                ),
            );
        }
        // A speed that was dragged or divided is stored as, say, 1.4999999999999998.
        let allowed = format!("{allowed:.12e}").parse().unwrap_or(allowed);
        clip.set_some("speed", (allowed != 1.0).then(|| number(allowed)))
            .set_flag("reverse", speed < 0.0);
    }

    /// Makes a clip a placeholder for the sound or the sequence that it cannot play, and returns that placeholder's name.
    pub(super) fn set_placeholder(
        &mut self,
        clip: &mut Fields,
        name: &str,
        what: &str,
        cause: &str,
    ) -> String {
        self.add("clip", name, format_args!("its {what} is a placeholder: {cause}"));
        let placeholder = tidy(name, what);
        clip.set("placeholder", &*placeholder);
        placeholder
    }

    /// A marker's name and time. One before the start is moved to it.
    pub(super) fn marker(&mut self, grid: Grid, name: &str, time: f64) -> Fields {
        let name = if name.trim().is_empty() { "marker" } else { name };
        if time < -1e-6 {
            self.add(
                "marker",
                name,
                format_args!("it lay at {time:.3} s, before the start, and is moved to 0"),
            );
        }
        Fields::default().with("name", name).with("time", grid.spell(time.max(0.0)))
    }
}
