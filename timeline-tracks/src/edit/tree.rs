//! A file as a tree that keeps every byte, and gives both its text and its values.
//!
//! Clones share all that they have in common, so a change costs the path to it and an undo step
//! is a pointer. Nothing is parsed again after the file is opened. The crates that keep YAML's
//! layout change their trees in place, so with them each undo step would be a copy of the file.

mod change;
mod cursor;
mod emit;
mod layout;
mod links;
mod read;
mod refit;
mod respell;
mod span;

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

pub(super) use cursor::{Cursor, Uid, UidHasher};
pub(super) use span::FrozenTree;

use crate::{
    document::{Diagnostics, Map, Value, normalize},
    files::yaml::Encoding,
};

#[derive(Clone)]
pub(super) struct Tree {
    /// Its `notes` are all that comes before the top map, and its `trail` all that comes after.
    root: Entry,
    style: Arc<Style>,
    /// How many uids have been given to new items.
    pub uids_given: u64,
    /// The parser's warnings, and the values that they are about. An edit may move their lines.
    warnings: Option<Arc<(Value, Diagnostics)>>,
    /// The files that it includes, if they have been edited with it.
    pub included: Vec<Included>,
}

#[derive(Clone)]
pub(super) struct Included {
    pub identity: PathBuf,
    pub path: PathBuf,
    pub tree: Tree,
    /// As it was before its first edit.
    pub first: Tree,
}

/// The habits of a file, which new text follows.
struct Style {
    encoding: Encoding,
    newline: &'static str,
    is_json: bool,
    /// Whether there are no spaces after colons and commas.
    is_tight: bool,
    /// One level of indentation, in JSON that has a line for each value.
    step: Option<String>,
}

/// An item of a list, or a key of a map with its value. Its text is its fields in order.
#[derive(Clone, Default)]
struct Entry {
    /// Its identity, if that is not the one that follows from its place.
    uid: Option<Uid>,
    /// The line breaks before it, or the spaces if it begins no line. They belong to the place.
    gap: String,
    /// The comment lines above it, then its indentation.
    notes: String,
    key: Option<Box<Key>>,
    /// The `:` or `-`, with the spaces around it.
    sep: String,
    node: Node,
    /// Between brackets, what stands before its comma.
    before_comma: String,
    /// The comment that ends its last line.
    trail: String,
}

#[derive(Clone)]
struct Key {
    node: Node,
    name: Arc<str>,
    /// Whether it is `<<`.
    is_merge: bool,
}

#[derive(Clone, Default)]
struct Node {
    /// Its anchor and its tag as written, with the spaces after them.
    props: String,
    anchor: Option<Arc<str>>,
    body: Body,
}

#[derive(Clone)]
enum Body {
    Scalar {
        text: String,
        value: Value,
    },
    /// `value` is what it stood for when it was last linked, whatever became of the anchor since.
    Alias {
        name: Arc<str>,
        value: Value,
    },
    Collection(Arc<Collection>),
}

#[derive(Clone, Default)]
struct Collection {
    is_map: bool,
    /// Whether it is between brackets.
    is_flow: bool,
    /// In block style, the column of its dashes or keys.
    indent: usize,
    /// Its bracket, if any, and the comment on that line.
    open: String,
    entries: Vec<Arc<Entry>>,
    has_last_comma: bool,
    /// What follows the last entry, with the bracket.
    close: String,
    summary: OnceLock<Summary>,
}

#[derive(Clone)]
struct Summary {
    value: Value,
    /// Whether it holds an anchor or an alias.
    has_links: bool,
    /// Where each entry begins in its text and where the last ends, once that has been asked.
    starts: OnceLock<Box<[usize]>>,
}

const BREAKS: [char; 2] = ['\n', '\r'];

impl Tree {
    pub fn value(&self) -> &Value {
        self.root.node.value()
    }

    /// What the parser warned of, until the first change.
    pub fn warnings(&self) -> Diagnostics {
        let current = self.warnings.as_deref().filter(|(value, _)| value == self.value());
        current.map(|(_, warnings)| warnings.clone()).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.root.write(&mut text, false);
        text
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.style.encoding.encode(&self.text())
    }

    /// Whether the two would be saved as the same bytes. It is quick unless they nearly are.
    pub fn is_written_as(&self, other: &Self) -> bool {
        let roots = self.root.node.collection().zip(other.root.node.collection());
        let is_shared = roots.is_some_and(|(ours, theirs)| std::ptr::eq(ours, theirs));
        self.style.encoding == other.style.encoding
            && (is_shared || (self.value() == other.value() && self.text() == other.text()))
    }
}

impl Entry {
    fn write(&self, text: &mut String, has_comma: bool) {
        text.extend([&*self.gap, &self.notes]);
        self.key.iter().for_each(|key| key.node.write(text));
        text.push_str(&self.sep);
        self.node.write(text);
        text.extend([&*self.before_comma, if has_comma { "," } else { "" }, &self.trail]);
    }

    fn lead_length(&self) -> usize {
        self.gap.len() + self.notes.len()
    }

    fn key_length(&self) -> usize {
        self.key.as_ref().map_or(0, |key| key.node.length())
    }

    fn length(&self, has_comma: bool) -> usize {
        let tail = self.before_comma.len() + usize::from(has_comma) + self.trail.len();
        self.lead_length() + self.key_length() + self.sep.len() + self.node.length() + tail
    }

    fn is_merge(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.is_merge)
    }

    fn has_links(&self) -> bool {
        self.node.has_links() || self.key.as_ref().is_some_and(|key| key.node.has_links())
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::Scalar { text: String::new(), value: Value::Null }
    }
}

impl From<Body> for Node {
    fn from(body: Body) -> Self {
        Self { body, ..Self::default() }
    }
}

impl From<Collection> for Node {
    fn from(collection: Collection) -> Self {
        Body::Collection(Arc::new(collection)).into()
    }
}

impl Node {
    fn value(&self) -> &Value {
        match &self.body {
            Body::Scalar { value, .. } | Body::Alias { value, .. } => value,
            Body::Collection(collection) => &collection.summary().value,
        }
    }

    fn collection(&self) -> Option<&Collection> {
        match &self.body {
            Body::Collection(collection) => Some(collection),
            _ => None,
        }
    }

    /// The way to every change, which leaves other trees as they are.
    fn collection_mut(&mut self) -> Option<&mut Collection> {
        let Body::Collection(shared) = &mut self.body else { return None };
        let collection = Arc::make_mut(shared);
        collection.summary.take();
        Some(collection)
    }

    fn block(&self) -> Option<&Collection> {
        self.collection().filter(|collection| !collection.is_flow)
    }

    fn write(&self, text: &mut String) {
        text.push_str(&self.props);
        match &self.body {
            Body::Scalar { text: own, .. } => text.push_str(own),
            Body::Alias { name, .. } => text.extend(["*", name]),
            Body::Collection(collection) => {
                text.push_str(&collection.open);
                for (index, entry) in collection.entries.iter().enumerate() {
                    entry.write(text, collection.has_comma(index));
                }
                text.push_str(&collection.close);
            }
        }
    }

    fn length(&self) -> usize {
        self.props.len()
            + match &self.body {
                Body::Scalar { text, .. } => text.len(),
                Body::Alias { name, .. } => 1 + name.len(),
                Body::Collection(it) => it.start_of(it.entries.len()) + it.close.len(),
            }
    }

    fn has_links(&self) -> bool {
        self.anchor.is_some()
            || matches!(self.body, Body::Alias { .. })
            || self.collection().is_some_and(|collection| collection.summary().has_links)
    }
}

impl Collection {
    fn has_comma(&self, index: usize) -> bool {
        self.is_flow && (self.has_last_comma || index + 1 < self.entries.len())
    }

    /// Where a key is written in this map itself.
    fn position(&self, name: &str) -> Option<usize> {
        let is_it = |key: &Key| !key.is_merge && is_same_name(&key.name, name);
        self.entries.iter().position(|entry| entry.key.as_deref().is_some_and(is_it))
    }

    /// How many bytes of its text come before an entry.
    fn start_of(&self, index: usize) -> usize {
        let starts = self.summary().starts.get_or_init(|| {
            let lengths =
                self.entries.iter().enumerate().map(|(at, it)| it.length(self.has_comma(at)));
            let next = |at: &mut usize, length| Some(std::mem::replace(at, *at + length));
            lengths.chain([0]).scan(self.open.len(), next).collect()
        });
        starts[index]
    }

    fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| {
            let mut has_links = false;
            let values = self.entries.iter().map(|entry| {
                has_links |= entry.has_links();
                (entry.key.as_deref(), entry.node.value())
            });
            let value = match self.is_map {
                true => merged(values),
                false => values.map(|(_, value)| value.clone()).collect(),
            };
            Summary { value, has_links, starts: OnceLock::new() }
        })
    }
}

fn merged<'a>(entries: impl ExactSizeIterator<Item = (Option<&'a Key>, &'a Value)>) -> Value {
    let mut map = Map::with_capacity(entries.len());
    for (key, value) in entries {
        match key {
            Some(key) if key.is_merge => {
                for (key, value) in sources(value).flatten() {
                    map.entry(key.clone()).or_insert_with(|| value.clone());
                }
            }
            Some(key) => drop(map.insert(key.name.clone(), value.clone())),
            None => {}
        }
    }
    Value::Map(map.into())
}

/// The maps that `<<: value` merges.
fn sources(value: &Value) -> impl Iterator<Item = &Map> {
    value.as_list().unwrap_or(std::slice::from_ref(value)).iter().filter_map(Value::as_map)
}

fn is_same_name(a: &str, b: &str) -> bool {
    a == b || (!a.is_ascii() && normalize(a) == normalize(b))
}

/// A map's value at `name`, however its accents are composed. It may be empty.
pub(super) fn lookup<'a>(map: &'a Map, name: &str) -> Option<&'a Value> {
    let composed = || map.iter().find(|(key, _)| is_same_name(key, name)).map(|(_, value)| value);
    map.get(name).or_else(|| if name.is_ascii() { None } else { composed() })
}
