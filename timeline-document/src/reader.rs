mod access;
mod fault;
mod fields;
mod node;
#[cfg(test)]
mod test;

use std::{cell::RefCell, collections::BTreeSet};

pub use fields::keys_of;
use serde::de::DeserializeOwned;

use self::node::{Node, Trail};
use super::{Diagnostic, Diagnostics, KeyPath, Value, normalize};

/// Reads typed specs from [`Value`]s, leniently, and collects what is wrong with them.
///
/// Any `#[derive(Deserialize)]` struct or enum can be read. Numbers may be quoted, keywords are in
/// any letter case, an empty value means the default, a lone scalar is a list of one, text comes
/// out in NFC, and `x-` keys are passed over. Unknown keys and numbers that are not finite are
/// errors. A bad value is reported and then left out, so one read finds every error.
///
/// serde's `flatten`, `untagged` and `tag` attributes buffer values and so lose all of this. For a
/// value with two shapes use [`MapOr`](super::MapOr) or [`ListOr`](super::ListOr).
#[derive(Default, Debug)]
pub struct Reader {
    diagnostics: Diagnostics,
    /// Values that begin with `x-`, which make such a key a name (`x-wing`) and not a note.
    mentioned: BTreeSet<String>,
}

/// The state of one call of [`Reader::read`], which starts again after each bad value.
struct Attempt<'a> {
    root: &'a KeyPath,
    mentioned: &'a BTreeSet<String>,
    diagnostics: RefCell<&'a mut Diagnostics>,
    /// The addresses of the values to leave out, and whether each was reported.
    dropped: RefCell<Vec<(*const Value, bool)>>,
    /// The values whose keys were reported as unknown in an earlier pass.
    reported_keys: RefCell<BTreeSet<*const Value>>,
}

/// Which keys of a map a read leaves to other specs.
#[derive(Clone, Copy)]
enum Others<'a> {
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

    /// Reads `value`, which stands at `at`. The result may lack optional parts that were bad, and
    /// is `None` if a required one was.
    pub fn read<T: DeserializeOwned>(&mut self, value: &Value, at: &KeyPath) -> Option<T> {
        self.read_with(value, at, Others::These(&[]))
    }

    /// Reads a map that several specs share. `others` are the keys that are not unknown, though
    /// `T` lacks them; see [`keys_of`].
    pub fn read_among<T: DeserializeOwned>(
        &mut self,
        value: &Value,
        at: &KeyPath,
        others: &[&str],
    ) -> Option<T> {
        self.read_with(value, at, Others::These(others))
    }

    /// Reads the keys of a map that `T` names, and leaves the rest unchecked.
    pub fn read_part<T: DeserializeOwned>(&mut self, value: &Value, at: &KeyPath) -> Option<T> {
        self.read_with(value, at, Others::All)
    }

    fn read_with<T: DeserializeOwned>(
        &mut self,
        value: &Value,
        at: &KeyPath,
        others: Others,
    ) -> Option<T> {
        let attempt = Attempt {
            root: at,
            mentioned: &self.mentioned,
            diagnostics: RefCell::new(&mut self.diagnostics),
            dropped: RefCell::default(),
            reported_keys: RefCell::default(),
        };
        for _ in 0..Self::ATTEMPTS {
            let node = Node { value, trail: &Trail::Root, others, attempt: &attempt };
            match node.settle(T::deserialize(node)) {
                Ok(spec) => return Some(spec),
                Err(_) if attempt.is_dropped(value) => return None,
                Err(_) if attempt.diagnostics.borrow().is_full() => return None,
                Err(_) => {}
            }
        }
        None
    }

    /// Notes the names that `document` refers to. In a map of names, such as `actors`, a key that
    /// begins with `x-` is the user's own note unless some value refers to it.
    pub fn note_mentions(&mut self, document: &Value) {
        match document {
            Value::Text(text) if matches!(text.as_bytes(), [b'x', b'-', ..]) => {
                self.mentioned.insert(normalize(text).into_owned());
            }
            Value::List(items) => items.iter().for_each(|item| self.note_mentions(item)),
            Value::Map(map) => map.values().for_each(|value| self.note_mentions(value)),
            _ => {}
        }
    }

    /// Whether `key`, in a map of names, is the user's own note.
    pub fn is_note(&self, key: &str) -> bool {
        is_note(&self.mentioned, key)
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

fn is_note(mentioned: &BTreeSet<String>, key: &str) -> bool {
    use std::ops::Bound::{Included, Unbounded};
    key.starts_with("x-") && {
        let key = normalize(key);
        let mut later = mentioned.range::<str, _>((Included(&*key), Unbounded));
        !later.next().is_some_and(|mention| mention.starts_with(&*key))
    }
}

impl Attempt<'_> {
    #[inline]
    fn is_dropped(&self, value: &Value) -> bool {
        self.dropped.borrow().iter().any(|&(dropped, _)| std::ptr::eq(dropped, value))
    }

    fn was_reported(&self, value: &Value) -> bool {
        self.dropped.borrow().contains(&(value, true))
    }
}
