//! Keeps each alias meaning what it did, whatever has become of its anchor.
//!
//! When an anchored value was changed, removed or moved below a use, and some use would show it,
//! the anchor goes to its first use, with the old value written out there.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{Body, Collection, Entry, Node, Tree, layout::Layout};
use crate::document::Value;

#[derive(Default)]
struct Links {
    /// The anchors passed so far.
    anchors: HashMap<Arc<str>, Value>,
    /// The names whose uses would change.
    broken: HashSet<Arc<str>>,
    /// Whether any anchor has changed at all.
    is_stale: bool,
}

/// For a value under a merge key `<<`: the keys that the merging map has of its own, which hide
/// the merged ones.
type Hidden<'a> = Option<&'a [Arc<str>]>;

impl Tree {
    /// Makes the text mean what the values say. Call it after changes.
    pub fn relink(&mut self) {
        let mut links = Links::default();
        links.check(&self.root.node, None);
        if links.is_stale {
            links.anchors.clear();
            links.mend(&mut self.root, None, &Layout::top(&self.style));
        }
        self.end_last_scalar();
    }
}

fn own_keys(map: &Collection) -> Vec<Arc<str>> {
    map.entries.iter().filter_map(|entry| Some(entry.key.as_ref()?.name.clone())).collect()
}

impl Links {
    /// The anchor's value now, if an alias that stood for `old` can stand for that unnoticed.
    fn agreeing(&self, name: &str, old: &Value, hidden: Hidden) -> Option<&Value> {
        let new = self.anchors.get(name)?;
        let is_hidden = || {
            let (Some(hidden), Some(old), Some(new)) = (hidden, old.as_map(), new.as_map()) else {
                return false;
            };
            old.keys()
                .chain(new.keys())
                .all(|key| hidden.contains(key) || old.get(key) == new.get(key))
        };
        (old == new || is_hidden()).then_some(new)
    }

    fn note_anchor(&mut self, node: &Node) {
        self.anchors.extend(node.anchor.clone().map(|name| (name, node.value().clone())));
    }

    fn check(&mut self, node: &Node, merging: Option<&Collection>) {
        match &node.body {
            Body::Alias { name, value } if self.anchors.get(name) != Some(value) => {
                self.is_stale = true;
                if self.agreeing(name, value, merging.map(own_keys).as_deref()).is_none() {
                    self.broken.insert(name.clone());
                }
            }
            Body::Collection(collection) if collection.summary().has_links => {
                let passed_on = merging.filter(|_| !collection.is_map && node.anchor.is_none());
                for entry in &collection.entries {
                    entry.key.iter().for_each(|key| self.check(&key.node, None));
                    let merging = if entry.is_merge() { Some(&**collection) } else { passed_on };
                    self.check(&entry.node, merging);
                }
            }
            _ => {}
        }
        self.note_anchor(node);
    }

    fn mend(&mut self, entry: &mut Entry, hidden: Hidden, layout: &Layout) {
        if let Some(key) = entry.key.as_mut().filter(|key| key.node.has_links()) {
            let mut alone = Entry { node: key.node.clone(), ..Entry::default() };
            self.mend(&mut alone, None, layout);
            key.node = alone.node;
        }
        if entry.node.anchor.as_ref().is_some_and(|name| self.broken.contains(name)) {
            entry.drop_anchor();
        }
        let is_anchored = entry.node.anchor.is_some();
        if let Body::Alias { name, value } = &mut entry.node.body {
            if let Some(new) = self.agreeing(name, value, hidden) {
                *value = new.clone();
            } else {
                // Before the first key of `- key: value`, an anchor would be that key's.
                let mut node = match entry.key.is_some() && hidden.is_none() {
                    true => layout.emit(value, None, true),
                    false => layout.style.flow(value),
                };
                node.set_anchor(name);
                entry.replace(node, layout.style);
            }
        } else if entry.node.has_links()
            && let Some(collection) = entry.node.collection_mut()
        {
            let own = own_keys(collection);
            let passed_on = hidden.filter(|_| !collection.is_map && !is_anchored);
            for index in 0..collection.entries.len() {
                if collection.entries[index].has_links() {
                    let layout = layout.inside(collection, index);
                    let entry = Arc::make_mut(&mut collection.entries[index]);
                    let hidden = if entry.is_merge() { Some(&*own) } else { passed_on };
                    self.mend(entry, hidden, &layout);
                }
            }
        }
        self.note_anchor(&entry.node);
    }
}

impl Node {
    pub fn set_anchor(&mut self, name: &Arc<str>) {
        self.props = format!("&{name}{}", if self.block().is_some() { "" } else { " " });
        self.anchor = Some(name.clone());
    }

    pub fn drop_anchor(&mut self) {
        let anchor = self.anchor.take().map(|name| format!("&{name}"));
        if let Some((before, after)) = anchor.and_then(|anchor| self.props.split_once(&anchor)) {
            self.props = [before, after.trim_start_matches([' ', '\t'])].concat();
        }
    }
}

impl Entry {
    pub fn drop_anchor(&mut self) {
        let had_one = self.node.anchor.is_some();
        self.node.drop_anchor();
        if had_one && self.node.props.is_empty() && self.node.block().is_some() {
            self.sep.truncate(self.sep.trim_end().len());
        }
    }
}
