//! One value being read: the lenient `Deserializer`, and what happens when it fails.

mod deserializer;

use super::{
    OtherKeys, ReadState,
    error::{Cause, ReadError},
    fields::is_among,
};
use crate::{Diagnostic, KeyPath, Problem, Value, nearest, quote};

/// The way from the root of a read to a node, kept on the stack until a diagnostic needs it.
pub(super) enum NodePath<'a> {
    Root,
    Key(&'a NodePath<'a>, &'a str),
    Index(&'a NodePath<'a>, usize),
}

impl NodePath<'_> {
    fn to_key_path(&self, root: &KeyPath) -> KeyPath {
        match *self {
            NodePath::Root => root.clone(),
            NodePath::Key(parent, key) => parent.to_key_path(root).key(key),
            NodePath::Index(parent, index) => parent.to_key_path(root).index(index),
        }
    }
}

/// How a node treats keys that begin with `x-`, which may be names or the author's own notes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NoteRule {
    Plain,
    /// The value of such a key in a map of names. If it does not fit, it is a note and no error.
    Unsure,
    /// A map of locales, where any text would fit, and so they are all notes.
    Locales,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a, 'r> {
    pub value: &'a Value,
    pub path: &'a NodePath<'a>,
    pub others: OtherKeys<'a>,
    pub rule: NoteRule,
    pub state: &'a ReadState<'r>,
}

impl<'a, 'r> Node<'a, 'r> {
    pub fn child(self, value: &'a Value, path: &'a NodePath<'a>) -> Self {
        Self { value, path, others: OtherKeys::These(&[]), rule: NoteRule::Plain, ..self }
    }

    /// Reports a fault in this value, and marks the value to be left out of the next pass.
    pub fn handle_error<T>(self, result: Result<T, ReadError>) -> Result<T, ReadError> {
        result.map_err(|error| self.report_and_leave_out(error))
    }

    fn report_and_leave_out(self, error: ReadError) -> ReadError {
        let ReadError::Here(cause) = error else { return error };
        let problem = match *cause {
            _ if self.rule == NoteRule::Unsure && !self.holds_reported_value() => {
                self.state.notes_dropped.update(|count| count + 1);
                return self.leave_out(false);
            }
            Cause::Missing(key) => self.missing(key),
            Cause::Value(_) if self.holds_reported_value() => None,
            // A key left empty takes its default; if it has none, it is reported as missing.
            Cause::Value(_) if self.is_blank() && matches!(self.path, NodePath::Key(..)) => {
                if !self.value.is_null() {
                    return self.leave_out(false);
                }
                Some(Problem::new("this key needs a value"))
            }
            Cause::Value(problem) => Some(problem),
        };
        if let Some(problem) = problem {
            self.report(Diagnostic::error(&self.path.to_key_path(self.state.root), problem));
        }
        self.leave_out(true)
    }

    /// Has the next pass go without this value.
    fn leave_out(self, is_reported: bool) -> ReadError {
        self.state.dropped.borrow_mut().push((self.value, is_reported));
        ReadError::Handled
    }

    /// Fails if this may be a note, and its value does not look like what is being read.
    fn unless_note(self, fits: impl FnOnce() -> bool) -> Result<(), ReadError> {
        if self.rule == NoteRule::Unsure && !fits() {
            Err(self.expected("no note"))
        } else {
            Ok(())
        }
    }

    fn report(self, diagnostic: Diagnostic) {
        self.state.diagnostics.borrow_mut().push(diagnostic);
    }

    fn is_blank(self) -> bool {
        self.value.is_null() || self.value.spelling().is_some_and(|text| text.trim().is_empty())
    }

    fn holds_reported_value(self) -> bool {
        match self.value {
            Value::List(items) => items.iter().any(|item| self.state.was_reported(item)),
            Value::Map(map) => map.values().any(|value| self.state.was_reported(value)),
            _ => false,
        }
    }

    /// What to say of a missing key: nothing, if its value or a mistyping of it was reported.
    fn missing(self, key: &str) -> Option<Problem> {
        let entries = self.value.as_map().into_iter().flatten();
        let reported = self.state.reported_keys.borrow();
        // The keys of a map that specs share are checked by another read.
        let is_shared =
            matches!(self.others, OtherKeys::All) && self.state.diagnostics.borrow().has_errors();
        let mut unknown = entries.filter(|&(written, value)| {
            reported.contains(&std::ptr::from_ref(value)) || (is_shared && **written != *key)
        });
        if unknown.any(|(written, _)| nearest(written, [key]).is_some()) {
            return None;
        }
        match self.value.as_map().and_then(|map| map.get(key)) {
            Some(value) if self.state.was_reported(value) => None,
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
        let OtherKeys::These(others) = self.others else { return };
        for (key, value) in self.value.as_map().into_iter().flatten() {
            let key = &**key;
            if is_among(key, fields) || is_among(key, others) || key.starts_with("x-") {
                continue;
            }
            if !self.state.reported_keys.borrow_mut().insert(value) {
                continue;
            }
            let problem = if self.state.diagnostics.borrow().is_full() {
                Problem::new("unknown key")
            } else {
                unknown_key(key, value, fields.iter().chain(others))
            };
            let at = self.path.to_key_path(self.state.root).key(key);
            self.report(Diagnostic::error(&at, problem).on_key());
        }
    }

    fn expected(self, what: &str) -> ReadError {
        let problem = Problem::new(format!("expected {what}, found {}", self.value.describe()));
        ReadError::from(match self.value {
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
