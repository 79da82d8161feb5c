//! In a map of names, such as `actors`, a key that begins with `x-` may be a name (`x-wing`) or the
//! author's own note (`x-defaults`). It is a name if some value refers to it. Failing that it is a
//! name if its value is what the map holds, unless that is an anchor for others to merge.

use std::{
    cell::OnceCell,
    collections::{BTreeSet, HashSet},
    ops::Bound,
};

use crate::{Document, Value, nearest, normalize};

/// What an entry of a map of names is, as far as its key tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum KeyUse {
    Name,
    Note,
    /// A name if its value fits.
    Unsure,
}

#[derive(Debug, Default)]
pub(super) struct Notes {
    documents: Vec<Document>,
    /// Made when first needed, which for most files is never.
    index: OnceCell<Index>,
}

#[derive(Debug, Default)]
struct Index {
    /// The values that begin with `x-`.
    mentioned: BTreeSet<String>,
    /// Every key and id, and so every name that a value could refer to.
    defined: HashSet<String>,
    anchors: HashSet<String>,
}

impl Notes {
    pub fn add(&mut self, document: &Document) {
        self.documents.push(document.clone());
        self.index.take();
    }

    pub fn entry(&self, key: &str) -> KeyUse {
        if !key.starts_with("x-") {
            return KeyUse::Name;
        }
        let (index, name) = (self.index(), normalize(key));
        let mut later =
            index.mentioned.range::<str, _>((Bound::Included(&*name), Bound::Unbounded));
        if later.next().is_some_and(|mention| mention.starts_with(&*name)) {
            KeyUse::Name
        } else if index.anchors.contains(key) {
            KeyUse::Note
        } else {
            KeyUse::Unsure
        }
    }

    /// Whether a text is a name or a time, as `hero` and `impact + 2f` may be, and not prose.
    pub fn is_reference(&self, text: &str) -> bool {
        let is_name = |term: &str| {
            let term = term.trim().trim_end_matches(".start").trim_end_matches(".end");
            term == "end" || self.index().defined.contains(&*normalize(term))
        };
        let is_literal =
            |term: &str| crate::TimeExpr::new(term).as_literal(Default::default()).is_some();
        let first_terms = text.match_indices(['+', '-']).take(8).map(|(at, _)| &text[..at]);
        is_literal(text) || is_name(text) || first_terms.into_iter().any(is_name)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for document in &self.documents {
                index.add(document.root());
                index
                    .anchors
                    .extend(document.source_map().into_iter().flat_map(|it| it.anchor_keys()));
            }
            index
        })
    }
}

impl Index {
    fn add(&mut self, value: &Value) {
        match value {
            Value::Text(text) if text.starts_with("x-") => {
                self.mentioned.insert(normalize(text).into_owned());
            }
            Value::List(items) => items.iter().for_each(|item| self.add(item)),
            Value::Map(map) => {
                for name in
                    map.keys().map(|key| &**key).chain(value.get("id").and_then(Value::spelling))
                {
                    if !self.defined.contains(name) {
                        self.defined.insert(normalize(name).into_owned());
                    }
                }
                map.values().for_each(|value| self.add(value));
            }
            _ => {}
        }
    }
}

/// Whether a value is empty or is a map of these keys, allowing for slips.
pub(super) fn has_only_keys(value: &Value, known: &[&str]) -> bool {
    let is_known =
        |key: &str| key.starts_with("x-") || nearest(key, known.iter().copied()).is_some();
    value.is_null() || value.as_map().is_some_and(|map| map.keys().all(|key| is_known(key)))
}
