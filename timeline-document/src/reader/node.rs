//! One value being read: the lenient `Deserializer`, and what happens when it fails.

mod deserializer;

use super::{
    Attempt, Others,
    fault::{Cause, Fault},
    fields::is_among,
};
use crate::{Diagnostic, KeyPath, Problem, Value, nearest, quote};

/// The way from the root of a read to a node, kept on the stack until a diagnostic needs it.
pub(super) enum Trail<'a> {
    Root,
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    fn path(&self, root: &KeyPath) -> KeyPath {
        match *self {
            Trail::Root => root.clone(),
            Trail::Key(parent, key) => parent.path(root).key(key),
            Trail::Index(parent, index) => parent.path(root).index(index),
        }
    }
}

/// What bears on the `x-` keys at a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    /// The value of such a key in a map of names. If it does not fit, it is a note and no error.
    Unsure,
    /// A map of locales, where any text would fit, and so they are all notes.
    Locales,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a, 'r> {
    pub value: &'a Value,
    pub trail: &'a Trail<'a>,
    pub others: Others<'a>,
    pub role: Role,
    pub attempt: &'a Attempt<'r>,
}

impl<'a, 'r> Node<'a, 'r> {
    pub fn child(self, value: &'a Value, trail: &'a Trail<'a>) -> Self {
        Self { value, trail, others: Others::These(&[]), role: Role::Plain, attempt: self.attempt }
    }

    /// Reports a fault in this value, and marks the value to be left out of the next pass.
    pub fn settle<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| self.settle_fault(fault))
    }

    fn settle_fault(self, fault: Fault) -> Fault {
        let Fault::Here(cause) = fault else { return fault };
        let problem = match *cause {
            _ if self.role == Role::Unsure && !self.holds_reported_value() => {
                self.attempt.notes_dropped.update(|count| count + 1);
                self.attempt.dropped.borrow_mut().push((self.value, false));
                return Fault::Settled;
            }
            Cause::Missing(key) => self.missing(key),
            Cause::Value(_) if self.holds_reported_value() => None,
            // A key left empty takes its default; if it has none, it is reported as missing.
            Cause::Value(_) if self.is_blank() && matches!(self.trail, Trail::Key(..)) => {
                if matches!(self.value, Value::Null) {
                    Some(Problem::new("this key needs a value"))
                } else {
                    self.attempt.dropped.borrow_mut().push((self.value, false));
                    return Fault::Settled;
                }
            }
            Cause::Value(problem) => Some(problem),
        };
        if let Some(problem) = problem {
            self.report(Diagnostic::error(&self.trail.path(self.attempt.root), problem));
        }
        self.attempt.dropped.borrow_mut().push((self.value, true));
        Fault::Settled
    }

    /// Fails if this may be a note, and its value does not look like what is being read.
    fn unless_note(self, fits: impl FnOnce() -> bool) -> Result<(), Fault> {
        if self.role == Role::Unsure && !fits() { Err(self.expected("no note")) } else { Ok(()) }
    }

    fn report(self, diagnostic: Diagnostic) {
        self.attempt.diagnostics.borrow_mut().push(diagnostic);
    }

    fn is_blank(self) -> bool {
        self.value.is_null() || self.value.spelling().is_some_and(|text| text.trim().is_empty())
    }

    fn holds_reported_value(self) -> bool {
        match self.value {
            Value::List(items) => items.iter().any(|item| self.attempt.was_reported(item)),
            Value::Map(map) => map.values().any(|value| self.attempt.was_reported(value)),
            _ => false,
        }
    }

    /// What to say of a missing key: nothing, if its value or a mistyping of it was reported.
    fn missing(self, key: &str) -> Option<Problem> {
        let entries = self.value.as_map().into_iter().flatten();
        let reported = self.attempt.reported_keys.borrow();
        // The keys of a map that specs share are checked by another read.
        let is_shared =
            matches!(self.others, Others::All) && self.attempt.diagnostics.borrow().has_errors();
        let mut unknown = entries.filter(|&(written, value)| {
            reported.contains(&std::ptr::from_ref(value)) || (is_shared && **written != *key)
        });
        if unknown.any(|(written, _)| nearest(written, [key]).is_some()) {
            return None;
        }
        match self.value.as_map().and_then(|map| map.get(key)) {
            Some(value) if self.attempt.was_reported(value) => None,
            Some(_) => Some(
                Problem::new(format!("`{key}` is left empty"))
                    .with_hint("it has no default, so it needs a value"),
            ),
            None => Some(
                Problem::new(format!("the key `{key}` is missing"))
                    .with_hint(format!("add `{key}: …` here")),
            ),
        }
    }

    fn check_keys(self, fields: &[&str]) {
        let Others::These(others) = self.others else { return };
        for (key, value) in self.value.as_map().into_iter().flatten() {
            let key = &**key;
            if is_among(key, fields) || is_among(key, others) || key.starts_with("x-") {
                continue;
            }
            if !self.attempt.reported_keys.borrow_mut().insert(value) {
                continue;
            }
            let problem = if self.attempt.diagnostics.borrow().is_full() {
                Problem::new("unknown key")
            } else {
                unknown_key(key, value, fields.iter().chain(others))
            };
            let at = self.trail.path(self.attempt.root).key(key);
            self.report(Diagnostic::error(&at, problem).on_key());
        }
    }

    fn expected(self, what: &str) -> Fault {
        let problem = Problem::new(format!("expected {what}, found {}", self.value.describe()));
        Fault::from(match self.value {
            Value::Map(_) if what == "a list" => problem.with_hint("begin each item with `- `"),
            Value::Map(_) if what == "text" => {
                problem.with_hint("put text that contains `: ` or braces in quotes")
            }
            Value::Text(text) if what == "a map" && text.contains(':') => {
                problem.with_hint("put a space after the colon")
            }
            _ => problem,
        })
    }
}

fn unknown_key<'a>(key: &str, value: &Value, known: impl Iterator<Item = &'a &'a str>) -> Problem {
    let known: Vec<&str> = known.copied().collect();
    let problem = Problem::unknown("key", key, &known);
    match key.split_once([':', '=']) {
        Some((name, rest)) if value.is_null() && known.contains(&name.trim()) => {
            problem.with_hint(format!("write {}", quote(&format!("{}: {rest}", name.trim()))))
        }
        _ if value.is_null() && nearest(key, known).is_none() => problem
            .with_hint("inside `{ }` a comma ends a value: put text that contains one in quotes"),
        _ => problem,
    }
}
