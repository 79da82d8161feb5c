//! Keeps only some parts of a frame.

#[cfg(test)]
mod test;

use std::borrow::Cow;

use indexmap::IndexSet;
use serde_json::Value;

use super::{Excerpt, Frame};
use crate::document::{Problem, nearest, normalize, quote};

/// The keys that a path may leave out, so that `door.hinge` is `actors.door.nodes.hinge`.
const IMPLIED: [&str; 2] = ["actors", "nodes"];

/// Dotted paths into a frame, such as `camera` or `actors.door.nodes.hinge.rotation`.
///
/// A step is a key, `*`, or in a list an item's `name` or its index. `actors` and `nodes` may be
/// left out. What is picked keeps the frame's shape, and always its `clock` and `time`.
///
/// A path may lead to something in only some frames of a run, so a selection notes what it has
/// found, and is [checked](Self::check) after the last.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    paths: Vec<String>,
    /// For each path, how far it has led; `None` once it has led to something.
    misses: Vec<Option<Miss>>,
}

/// The furthest that a path has been followed.
#[derive(Clone, Debug)]
struct Miss {
    /// The length of the part that could not be followed.
    left: usize,
    /// The steps that could have been taken there.
    known: IndexSet<String>,
}

impl Selection {
    /// With no paths, everything is kept.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let paths: Vec<String> =
            paths.into_iter().map(|path| normalize(path.as_ref().trim()).into_owned()).collect();
        let miss = |path: &String| Some(Miss { left: path.len(), known: IndexSet::new() });
        Self { misses: paths.iter().map(miss).collect(), paths }
    }

    /// The selected parts of a frame, with their numbers in full.
    pub fn pick(&mut self, frame: &Frame) -> Excerpt {
        let is_of_events = |path: &String| path.starts_with("events") || path.starts_with('*');
        let wants_events = self.paths.is_empty() || self.paths.iter().any(is_of_events);
        // There can be millions of them.
        let frame =
            if wants_events || frame.events.is_empty() { frame } else { &frame.without_events() };
        // Through text, an `f32` keeps its short spelling, which widening would lose.
        let text = serde_json::to_vec(frame).unwrap_or_default();
        let mut frame = serde_json::from_slice(&text).unwrap_or_default();
        self.apply(&mut frame);
        Excerpt(frame)
    }

    /// Whether every path has led to something in a frame picked so far.
    ///
    /// # Errors
    /// The first path that has not, with the nearest name that would have.
    pub fn check(&self) -> Result<(), Problem> {
        let mut misses = self.paths.iter().zip(&self.misses);
        let Some((path, Some(miss))) = misses.find(|(_, miss)| miss.is_some()) else {
            return Ok(());
        };
        let (followed, rest) = path.split_at(path.len() - miss.left);
        let step = rest.split('.').next().unwrap_or(rest);
        let hint = match nearest(step, miss.known.iter().map(String::as_str)) {
            Some(near) => {
                format!("did you mean {}?", quote(&[followed, near, &rest[step.len()..]].concat()))
            }
            None if miss.known.is_empty() => {
                format!("there is nothing inside {}", quote(followed.trim_end_matches('.')))
            }
            None => {
                let listed = Problem::unknown("name", step, &miss.known);
                format!("in place of {}, {}", quote(step), listed.hint().unwrap_or_default())
            }
        };
        Err(Problem::new(format!("the selection {} matches nothing", quote(path))).with_hint(hint))
    }

    pub(crate) fn apply(&mut self, frame: &mut Value) {
        if self.paths.is_empty() {
            return;
        }
        for (path, slot) in self.paths.iter().zip(&mut self.misses) {
            slot.take_if(|miss| leads_somewhere(frame, path, miss));
        }
        let paths = self.paths.iter().map(String::as_str).chain(["clock", "time"]);
        keep(frame, &paths.collect::<Vec<_>>());
    }
}

/// The steps that lead out of a value, each with its index if that is another way to take it.
fn steps(value: &Value) -> Vec<(Cow<'_, str>, Option<usize>, &Value)> {
    match value {
        Value::Object(map) => map.iter().map(|(key, inner)| (key.into(), None, inner)).collect(),
        Value::Array(items) => (items.iter().enumerate())
            .map(|(index, item)| match item.get("name").and_then(Value::as_str) {
                Some(name) if !name.is_empty() => (name.into(), Some(index), item),
                _ => (index.to_string().into(), None, item),
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// What is left of a path after a step; `None` if it ends there.
type Rest<'a> = Option<&'a str>;

/// The rest of a path whose next step is `name`, which may itself hold dots.
fn after<'a>(path: &'a str, name: &str) -> Option<Rest<'a>> {
    match path.strip_prefix(name)? {
        "" => Some(None),
        rest => rest.strip_prefix('.').map(Some),
    }
}

/// Each place among `value`'s steps that a path takes, and what is left of the path there.
fn follow<'a>(value: &Value, path: &'a str) -> Vec<(usize, Rest<'a>)> {
    let steps = steps(value);
    let taken = |rest: &dyn Fn(&str, Option<usize>) -> Option<Rest<'a>>| {
        let rests = steps.iter().map(|(name, index, _)| rest(name, *index)).enumerate();
        Some(rests.filter_map(|(place, rest)| Some((place, rest?))).collect::<Vec<_>>())
            .filter(|taken| !taken.is_empty())
    };
    let implied = || taken(&|name, _| IMPLIED.contains(&name).then_some(Some(path)));
    let mut places = taken(&|name, _| after(path, name).or_else(|| after(path, "*")))
        .or_else(|| taken(&|_, index| after(path, &index?.to_string())))
        .or_else(implied)
        .unwrap_or_default();
    if path.starts_with("*.") {
        places.extend(implied().into_iter().flatten());
    }
    places
}

fn leads_somewhere(value: &Value, path: &str, miss: &mut Miss) -> bool {
    const MOST_KNOWN: usize = 5_000;
    let steps = steps(value);
    if path.len() < miss.left {
        *miss = Miss { left: path.len(), known: IndexSet::new() };
    }
    if path.len() == miss.left && miss.known.len() < MOST_KNOWN {
        miss.known.extend(steps.iter().map(|(name, ..)| name.to_string()));
    }
    follow(value, path)
        .into_iter()
        .any(|(place, rest)| rest.is_none_or(|rest| leads_somewhere(steps[place].2, rest, miss)))
}

/// Drops what no path leads to. Returns whether anything is left.
fn keep(value: &mut Value, paths: &[&str]) -> bool {
    // For each step: the paths that go on from it, or `None` if one ends there.
    let mut inside = vec![Some(Vec::new()); steps(value).len()];
    for (place, rest) in paths.iter().flat_map(|path| follow(value, path)) {
        match (rest, &mut inside[place]) {
            (Some(rest), Some(rests)) => rests.push(rest),
            (_, whole) => *whole = None,
        }
    }
    let mut inside = inside.into_iter();
    let mut is_kept = |inner: &mut Value| {
        inside.next().flatten().is_none_or(|rests| !rests.is_empty() && keep(inner, &rests))
    };
    match value {
        Value::Object(map) => {
            map.retain(|_, inner| is_kept(inner));
            !map.is_empty()
        }
        Value::Array(items) => {
            items.retain_mut(|item| {
                let name = item.get("name").cloned();
                let is_kept = is_kept(item);
                if let (Some(name), Value::Object(item)) = (name, item) {
                    item.shift_insert(0, "name".into(), name);
                }
                is_kept
            });
            !items.is_empty()
        }
        _ => false,
    }
}

impl Frame {
    /// A copy without the events.
    fn without_events(&self) -> Self {
        Self {
            tracks: self.tracks.clone(),
            actors: self.actors.clone(),
            properties: self.properties.clone(),
            sections: self.sections.clone(),
            events: Vec::new(),
            ..*self
        }
    }
}
