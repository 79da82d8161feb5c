//! Takes a frame apart into named channels.

use std::{borrow::Borrow, collections::HashMap, fmt};

use serde_json::Value;

use super::Reading;
use crate::document::quote;

/// The steps from a frame to a value, joined by dots.
///
/// A list's item goes by its name, with `#2` after a repeated one, or else by its index. A `.`, `#`
/// or `\` in a name has a `\` before it, so no two channels of a frame are spelled alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::testing) struct Channel(Box<str>);

impl Channel {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn steps(&self) -> Vec<String> {
        let (mut steps, mut step, mut chars) = (Vec::new(), String::new(), self.0.chars());
        while let Some(c) = chars.next() {
            match c {
                '.' => steps.push(std::mem::take(&mut step)),
                '\\' => step.extend(chars.next()),
                _ => step.push(c),
            }
        }
        steps.push(step);
        steps
    }

    /// Whether it holds a quaternion, for which `q` equals `-q`.
    pub fn is_rotation(&self) -> bool {
        self.0.ends_with(".rotation") && !self.is_property()
    }

    /// The value for which it is left out of a file if it never has another.
    pub fn implied(&self) -> Option<Reading> {
        let is_scale = self.0.starts_with("actors.") && self.0.ends_with(".scale");
        (is_scale && !self.is_property()).then(|| Reading::Numbers([1.0; 3].into()))
    }

    /// Whether it follows from the other values of its actor.
    pub fn is_derived(&self) -> bool {
        self.0.ends_with(".world_position") && !self.is_property()
    }

    /// Whether it tells how the sequence plays, and not what a viewer or a host is given.
    pub fn is_bookkeeping(&self) -> bool {
        self.0.starts_with("tracks.")
            || ["time", "frame", "fps", "lap", "state"].contains(&&*self.0)
    }

    /// The channel of its actor, or else of its section of the frame, such as `camera`.
    pub fn owner(&self) -> Self {
        let mut path = String::new();
        let steps = self.steps();
        for step in steps.iter().take(if steps[0] == "actors" { 2 } else { 1 }) {
            path += if path.is_empty() { "" } else { "." };
            push_name(&mut path, step);
        }
        Self(path.into())
    }

    fn is_property(&self) -> bool {
        self.0.rsplit('.').nth(1) == Some("properties")
    }
}

impl From<&str> for Channel {
    fn from(spelling: &str) -> Self {
        Self(spelling.into())
    }
}

impl Borrow<str> for Channel {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// In words: "actor `door`, node `hinge`, rotation".
impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut words, mut steps) = (Vec::new(), self.steps().into_iter());
        while let Some(step) = steps.next() {
            let noun = match step.as_str() {
                "actors" | "nodes" | "tracks" | "clips" | "subtitles" => step.strip_suffix('s'),
                "properties" => Some("property"),
                "custom" if words.is_empty() => Some("custom track"),
                _ => None,
            };
            words.push(match noun.and_then(|noun| Some((noun, steps.next()?))) {
                Some((noun, name)) => format!("{noun} {}", quote(&name)),
                None => step.clone(),
            });
        }
        f.write_str(&words.join(", "))
    }
}

/// Visits every value of a frame but its clock, by which the values are filed, and its events.
pub(in crate::testing) fn each_channel(frame: &Value, visit: &mut impl FnMut(&str, Reading)) {
    let mut path = String::new();
    for (key, value) in frame.as_object().into_iter().flatten() {
        if !matches!(key.as_str(), "clock" | "events") {
            path.clear();
            push_name(&mut path, key);
            walk(value, false, &mut path, visit);
        }
    }
}

fn walk(value: &Value, is_named: bool, path: &mut String, visit: &mut impl FnMut(&str, Reading)) {
    let length = path.len();
    match (Reading::of(value), value) {
        (Some(Reading::Absent), _) => {}
        (Some(reading), _) => visit(path, reading),
        (None, Value::Object(map)) => {
            let keys = map.iter().filter(|(key, _)| !(is_named && *key == "name" && map.len() > 1));
            for (key, inner) in keys {
                path.push('.');
                push_name(path, key);
                walk(inner, false, path, visit);
                path.truncate(length);
            }
        }
        (None, _) => {
            let items = value.as_array().map_or(&[][..], Vec::as_slice);
            let names = items.iter().map(|it| it.get("name").and_then(Value::as_str).unwrap_or(""));
            for (step, item) in item_steps(names).zip(items) {
                path.extend([".", &step]);
                walk(item, true, path, visit);
                path.truncate(length);
            }
        }
    }
}

/// The step that leads to each item of a list, given their names.
pub(in crate::testing) fn item_steps<'a>(
    names: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = String> {
    let mut repeats = HashMap::<String, usize>::new();
    names.into_iter().enumerate().map(move |(index, name)| {
        let mut step = if name.is_empty() { index.to_string() } else { String::new() };
        push_name(&mut step, name);
        match *repeats.entry(step.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => step,
            repeat => format!("{step}#{repeat}"),
        }
    })
}

pub(in crate::testing) fn push_name(path: &mut String, name: &str) {
    for c in name.chars() {
        if matches!(c, '.' | '#' | '\\') {
            path.push('\\');
        }
        path.push(c);
    }
}
