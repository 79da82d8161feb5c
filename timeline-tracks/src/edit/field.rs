use std::fmt;

use crate::{
    document::{Diagnostics, KeyPath, Step, Value},
    files::yaml,
};

/// A path to a value inside an item. The default is the item itself.
///
/// ```
/// use timeline_tracks::edit::Field;
///
/// let field = Field::from("actors").key("hero").key("position").index(1);
/// assert_eq!(field, "actors.hero.position[1]".into());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field(pub(super) Vec<Step>);

impl Field {
    /// The value at `key` of the map here. The key may hold dots and brackets.
    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.with([Step::Key(key.into())])
    }

    /// The item at `index` of the list here.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.with([Step::Index(index)])
    }

    /// Its keys and indices.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub(super) fn join(&self, inner: &Self) -> Self {
        self.with(inner.0.iter().cloned())
    }

    fn with(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        Self(self.0.iter().cloned().chain(steps).collect())
    }

    /// Another key of the map that holds the value here.
    pub(super) fn sibling(&self, key: &str) -> Self {
        Self(self.0[..self.0.len() - 1].into()).key(key)
    }

    /// The list that holds the item here, and its index.
    pub(super) fn in_list(&self) -> Option<(Self, usize)> {
        let (&Step::Index(index), list) = self.0.split_last()? else { return None };
        Some((Self(list.into()), index))
    }

    pub(super) fn ends_with_key(&self, key: &str) -> bool {
        matches!(self.0.last(), Some(Step::Key(last)) if **last == *key)
    }
}

/// Reads keys joined by dots, each with any indices in brackets.
impl From<&str> for Field {
    fn from(path: &str) -> Self {
        let mut steps = Vec::new();
        for mut part in path.rsplit('.') {
            while let Some((list, index)) =
                part.strip_suffix(']').and_then(|it| it.rsplit_once('['))
                && let Ok(index) = index.parse()
            {
                steps.push(Step::Index(index));
                part = list;
            }
            steps.extend((!part.is_empty()).then(|| Step::Key(part.into())));
        }
        steps.reverse();
        Self(steps)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let extend = |path: KeyPath, step: &Step| match step {
            Step::Key(key) => path.key(key),
            &Step::Index(index) => path.index(index),
        };
        self.0.iter().fold(KeyPath::root(""), extend).fmt(f)
    }
}

/// Reads a value as a person types it: `impact + 2f`, `[0, 1, 0]`, `{ name: shake }`. No text is
/// [`Value::Null`].
///
/// # Errors
/// It is not YAML, or has a duplicate key or a decimal comma.
pub fn parse_value(text: &str) -> Result<Value, Diagnostics> {
    let document = yaml::parse("value", text.as_bytes())?;
    match document.diagnostics().has_errors() {
        true => Err(document.diagnostics().clone()),
        false => Ok(document.root().clone()),
    }
}

/// A value on one line, which [`parse_value`] reads back.
pub fn format_value(value: &Value) -> String {
    if value.is_null() { String::new() } else { yaml::write_line(value) }
}
