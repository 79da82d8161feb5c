mod access;
mod error;
mod fields;
mod node;
mod notes;
#[cfg(test)]
mod test;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
};

pub use fields::keys_of;
use serde::de::DeserializeOwned;

use self::{
    error::ReadError,
    node::{Node, NodePath, NoteRule},
    notes::{KeyUse, Notes},
};
use super::{Diagnostic, Diagnostics, Document, KeyPath, Value};

/// Reads typed specs from [`Value`]s, leniently, and collects what is wrong with them.
///
/// Any `#[derive(Deserialize)]` struct or enum can be read. Numbers may be quoted, keywords are in
/// any letter case, an empty value means the default, a lone scalar is a list of one, text comes
/// out in NFC, and `x-` keys are passed over unless they are names. Unknown keys and numbers that are not finite are
/// errors. A bad value is reported and then left out, so one read finds every error.
///
/// serde's `flatten`, `untagged` and `tag` attributes buffer values and so lose all of this. For a
/// value with two shapes use [`MapOr`](super::MapOr) or [`ListOr`](super::ListOr).
#[derive(Default, Debug)]
pub struct Reader {
    diagnostics: Diagnostics,
    notes: Notes,
}

/// The state of one call of [`Reader::read`], which starts again after each bad value.
struct ReadState<'a> {
    root: &'a KeyPath,
    notes: &'a Notes,
    diagnostics: RefCell<&'a mut Diagnostics>,
    /// The addresses of the values to leave out, and whether each was reported.
    dropped: RefCell<Vec<(*const Value, bool)>>,
    /// How many of those were the author's notes.
    notes_dropped: Cell<usize>,
    /// The values whose keys were reported as unknown in an earlier pass.
    reported_keys: RefCell<BTreeSet<*const Value>>,
}

/// Which keys of a map a read leaves to other specs.
#[derive(Clone, Copy)]
enum OtherKeys<'a> {
    These(&'a [&'a str]),
    All,
}

impl Value {
    /// Reads this as any `#[derive(Deserialize)]` type, as leniently as a sequence is read.
    ///
    /// ```
    /// use timeline_document::Value;
    ///
    /// #[derive(Debug, serde::Deserialize)]
    /// struct Lamp {
    ///     brightness: f64,
    ///     colour: Option<String>,
    /// }
    ///
    /// let good: Value = [("brightness", "0.5".into())].into_iter().collect();
    /// assert_eq!(good.read::<Lamp>()?.brightness, 0.5);
    ///
    /// let bad: Value = [("brightness", "0.5".into()), ("color", "red".into())].into_iter().collect();
    /// assert_eq!(
    ///     bad.read::<Lamp>().unwrap_err().to_string(),
    ///     "data: color: error: unknown key `color`\n  hint: did you mean `colour`?"
    /// );
    /// # Ok::<(), timeline_document::Diagnostics>(())
    /// ```
    ///
    /// # Errors
    /// Every unknown key and bad value, with its path under the name `data`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostics> {
        let mut reader = Reader::default();
        let read = reader.read(self, &KeyPath::root("data"));
        let diagnostics = reader.into_diagnostics();
        read.filter(|_| !diagnostics.has_errors()).ok_or(diagnostics)
    }
}

impl Reader {
    /// How many bad values one read looks past.
    const ATTEMPTS: usize = 64;
    /// How many `x-` notes in maps of names it looks past as well. Each costs one more pass.
    const NOTES: usize = 1000;

    /// Reads `value`, which stands at `at`. The result may lack optional parts that were bad, and
    /// is `None` if a required one was.
    pub fn read<T: DeserializeOwned>(&mut self, value: &Value, at: &KeyPath) -> Option<T> {
        self.read_with(value, at, OtherKeys::These(&[]))
    }

    /// Reads a map that several specs share. `others` are the keys that are not unknown, though
    /// `T` lacks them; see [`keys_of`].
    pub fn read_among<T: DeserializeOwned>(
        &mut self,
        value: &Value,
        at: &KeyPath,
        others: &[&str],
    ) -> Option<T> {
        self.read_with(value, at, OtherKeys::These(others))
    }

    /// Reads the keys of a map that `T` names, and leaves the rest unchecked.
    pub fn read_part<T: DeserializeOwned>(&mut self, value: &Value, at: &KeyPath) -> Option<T> {
        self.read_with(value, at, OtherKeys::All)
    }

    fn read_with<T: DeserializeOwned>(
        &mut self,
        value: &Value,
        at: &KeyPath,
        others: OtherKeys,
    ) -> Option<T> {
        let mut spec = None;
        self.retry(value, at, others, &mut |node| T::deserialize(node).map(|it| spec = Some(it)));
        spec
    }

    /// Calls `read` until it succeeds, leaving out one more bad value each time, or gives up.
    fn retry(
        &mut self,
        value: &Value,
        at: &KeyPath,
        others: OtherKeys,
        read: &mut dyn FnMut(Node) -> Result<(), ReadError>,
    ) {
        let state = ReadState {
            root: at,
            notes: &self.notes,
            diagnostics: RefCell::new(&mut self.diagnostics),
            dropped: RefCell::default(),
            notes_dropped: Cell::new(0),
            reported_keys: RefCell::default(),
        };
        while state.dropped.borrow().len() - state.notes_dropped.get().min(Self::NOTES)
            < Self::ATTEMPTS
        {
            let node =
                Node { value, path: &NodePath::Root, others, rule: NoteRule::Plain, state: &state };
            let before = state.dropped.borrow().len();
            if node.handle_error(read(node)).is_ok()
                || state.is_dropped(value)
                || state.diagnostics.borrow().is_full()
                || state.dropped.borrow().len() == before
            {
                break;
            }
        }
    }

    /// Adds a document to search for references to keys that begin with `x-`. Such a key is a name
    /// if a value refers to it, and may otherwise be the author's note.
    pub fn consult(&mut self, document: &Document) {
        self.notes.add(document);
    }

    /// Whether an entry is the author's own note, in a map of names whose values have these `keys`.
    pub fn is_note(&self, key: &str, value: &Value, keys: &[&str]) -> bool {
        match self.notes.entry(key) {
            KeyUse::Unsure => !notes::has_only_keys(value, keys),
            entry => entry == KeyUse::Note,
        }
    }

    /// Adds a diagnostic found by other means.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Adds the diagnostics of another file.
    pub fn report_all(&mut self, diagnostics: Diagnostics) {
        self.diagnostics.merge(diagnostics);
    }

    /// What has been found so far.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// What was found.
    pub fn into_diagnostics(self) -> Diagnostics {
        self.diagnostics
    }
}

impl ReadState<'_> {
    #[inline]
    fn is_dropped(&self, value: &Value) -> bool {
        self.dropped.borrow().iter().any(|&(dropped, _)| std::ptr::eq(dropped, value))
    }

    fn was_reported(&self, value: &Value) -> bool {
        self.dropped.borrow().contains(&(value, true))
    }
}
