//! Changes to a tree, by path.
//!
//! A path may lead through an alias or a merge. What it passes is then written out where it is
//! used, as far as need be, so that other uses stay as they are.

use std::sync::Arc;

use super::{
    Body, Collection, Entry, Key, Node, Tag, Tree, is_same, layout::Place, lookup, sources,
};
use crate::document::{Problem, Step, Value, quote};

type Changed<T = ()> = Result<T, Problem>;

fn no_such(step: &Step) -> Problem {
    match step {
        Step::Key(key) => format!("there is no map here to hold {}", quote(key)).into(),
        Step::Index(index) => format!("there is no item {index} here").into(),
    }
}

impl Tree {
    /// Runs `change` on the entry at `path`.
    fn at<T>(
        &mut self,
        path: &[Step],
        change: impl FnOnce(&mut Entry, &Place, &mut u64) -> Changed<T>,
    ) -> Changed<T> {
        self.end_last_scalar();
        let (mut entry, mut place) = (&mut self.root, Place::top(&self.style));
        for step in path {
            let index = entry.reach(step, &place).ok_or_else(|| no_such(step))?;
            let collection = entry.node.collection_mut().ok_or_else(|| no_such(step))?;
            place = place.inside(collection, index);
            entry = Arc::make_mut(&mut collection.entries[index]);
        }
        change(entry, &place, &mut self.tags_given)
    }

    /// Sets a value, making the maps that lead to it. What is the same in it is left as written.
    pub fn set(&mut self, path: &[Step], value: &Value) -> Changed {
        self.set_before(path, value, &[])
    }

    /// As [`set`](Self::set); a new key goes before the first of `later` that is there.
    pub fn set_before(&mut self, path: &[Step], value: &Value, later: &[&str]) -> Changed {
        match (self.get(path), path.split_last()) {
            (Some(old), _) if is_same(old.value, value) => Ok(()),
            (_, None) => self.at(path, |entry, place, tags| {
                value.as_map().ok_or("a sequence is a map of keys")?;
                entry.assign(value, place, tags);
                Ok(())
            }),
            (_, Some((Step::Index(_), _))) => self.at(path, |entry, place, tags| {
                entry.assign(value, place, tags);
                Ok(())
            }),
            (_, Some((step @ Step::Key(key), holder))) => match self.get(holder).map(|it| it.value)
            {
                Some(Value::Map(_)) => self.at(holder, |entry, place, tags| {
                    entry.put(key, value, later, place, tags);
                    Ok(())
                }),
                None | Some(Value::Null) => {
                    self.set(holder, &[(&**key, value.clone())].into_iter().collect())
                }
                Some(_) => Err(no_such(step)),
            },
        }
    }

    /// Takes a key out of a map, or an item out of a list.
    pub fn remove(&mut self, path: &[Step]) -> Changed {
        match path.split_last() {
            None => Err("a sequence cannot be removed from itself".into()),
            Some(_) if self.get(path).is_none() => Ok(()),
            Some((&Step::Index(index), list)) => self.take(list, index, false).map(drop),
            Some((Step::Key(key), map)) => self.at(map, |entry, place, _| {
                entry.unset(key, place);
                Ok(())
            }),
        }
    }

    /// Gives a key of a map another name, in its place.
    pub fn rename(&mut self, path: &[Step], name: &str) -> Changed {
        self.at(path, |entry, place, _| {
            let key = entry.key.as_mut().ok_or("only a key of a map has a name")?;
            key.node.body = place.style.text(name, None, true).body;
            key.name = name.into();
            Ok(())
        })
    }

    /// Adds an item to a list, which need not be there yet.
    pub fn insert(&mut self, list: &[Step], index: usize, value: &Value) -> Changed<Tag> {
        self.on_list(list, |items, place, tags| {
            let index = index.min(items.entries.len());
            let like = items.entries.get(index.saturating_sub(1)).map(|entry| &entry.node);
            let inner = place.inside(items, index);
            let mut entry = place.style.entry(None, items.is_flow);
            // A first track sets the style of those after it, and clips are going to be added to it.
            let is_first_track = like.is_none()
                && !items.is_flow
                && value.get("type").is_some()
                && matches!(list.last(), Some(Step::Key(key)) if &**key == TRACKS);
            let node = match is_first_track {
                true => inner.emit_block(value, false),
                false => inner.emit(value, like, false),
            };
            entry.replace(node, place.style);
            let tag = *entry.tag.insert(Tag::fresh(tags));
            items.insert(index, entry, place);
            tag
        })
    }

    /// Repeats an item just after itself, as it is spelled but without its comments and anchors.
    pub fn repeat(&mut self, list: &[Step], index: usize) -> Changed<Tag> {
        self.on_list(list, |items, place, tags| {
            let mut entry = Entry::clone(&items.entries[index]);
            entry.make_anonymous();
            let tag = *entry.tag.insert(Tag::fresh(tags));
            items.insert(index + 1, entry, place);
            tag
        })
    }

    /// Takes an item out with its comments, to be [planted](Self::plant) elsewhere.
    pub fn uproot(&mut self, list: &[Step], index: usize) -> Changed<Uprooted> {
        self.take(list, index, true)
    }

    pub fn plant(&mut self, list: &[Step], index: usize, item: Uprooted) -> Changed {
        self.on_list(list, |items, place, _| {
            let Uprooted { mut entry, was_in_flow, column } = item;
            let index = index.min(items.entries.len());
            let inner = Place { margin: items.margin(place), ..place.inside(items, index) };
            entry.transplant(was_in_flow, column, &inner);
            items.insert(index, entry, place);
        })
    }

    fn take(&mut self, list: &[Step], index: usize, is_moving: bool) -> Changed<Uprooted> {
        let item = self.on_list(list, |items, place, _| {
            let column = items.margin(place).len();
            let was_in_flow = items.is_flow;
            Uprooted { entry: items.remove(index, is_moving, place), was_in_flow, column }
        })?;
        self.at(list, |entry, place, _| {
            entry.close_if_empty(place.style);
            Ok(item)
        })
    }

    /// Runs `change` on a list that is written at `path`, and whose items keep their tags.
    fn on_list<T>(
        &mut self,
        path: &[Step],
        change: impl FnOnce(&mut Collection, &Place, &mut u64) -> T,
    ) -> Changed<T> {
        if self.get(path).is_none_or(|it| it.value.is_null() || it.value.spelling() == Some("")) {
            self.set_before(path, &Value::List([].into()), &[LAST])?;
        }
        let tag = self.get(path).map(|list| list.tag).unwrap_or_default();
        self.at(path, |entry, place, tags| {
            entry.write_out(place);
            let is_bare = |list: &Collection| list.entries.is_empty() && list.close.trim() == "]";
            let is_bare = entry.node.collection().is_some_and(|it| is_bare(it) && it.open == "[");
            if is_bare && !place.in_flow && entry.key.is_some() {
                let block = Collection { indent: place.indent + 2, ..Collection::default() };
                entry.replace(block.into(), place.style);
            }
            let list = entry.node.collection_mut().filter(|list| !list.is_map);
            let list = list.ok_or("this is not a list")?;
            for (index, item) in list.entries.iter_mut().enumerate() {
                if item.tag.is_none() {
                    Arc::make_mut(item).tag = Some(tag.index(index));
                }
            }
            Ok(change(list, place, tags))
        })
    }
}

/// Stands in `later` for the end of the map.
const LAST: &str = "";
const TRACKS: &str = "tracks";

/// An item on its way to another place.
pub(in crate::edit) struct Uprooted {
    entry: Entry,
    was_in_flow: bool,
    column: usize,
}

impl Entry {
    /// Turns an alias into something that can be changed: a merge of it, or else a copy.
    fn write_out(&mut self, place: &Place) {
        let Body::Alias { value, .. } = &self.node.body else { return };
        let node = if value.as_map().is_some() {
            let name = Body::Scalar { text: "<<".into(), value: "<<".into() }.into();
            let key = Some(Box::new(Key { node: name, name: "<<".into(), is_merge: true }));
            let merge = Self { key, sep: ": ".into(), node: self.node.clone(), ..Self::default() };
            place.style.brackets(true, [merge])
        } else {
            place.emit(value, None, self.key.is_some())
        };
        self.replace(node, place.style);
    }

    /// The index of the entry that `step` leads to, which is written out if it was not here.
    fn reach(&mut self, step: &Step, place: &Place) -> Option<usize> {
        self.write_out(place);
        let collection = self.node.collection()?;
        match step {
            &Step::Index(index) => {
                (!collection.is_map && index < collection.entries.len()).then_some(index)
            }
            Step::Key(key) => collection.position(key).or_else(|| {
                let merged = lookup(self.node.value().as_map()?, key)?.clone();
                Some(self.node.collection_mut()?.add(key, &merged, &[LAST], place))
            }),
        }
    }

    /// Gives it a value, and rewrites only the parts that differ.
    fn assign(&mut self, value: &Value, place: &Place, tags: &mut u64) {
        let old = self.node.value().clone();
        match (&old, value) {
            _ if is_same(&old, value) => {}
            (Value::Map(old), Value::Map(new)) if !new.is_empty() => {
                let keys: Vec<_> = new.keys().map(|key| &**key).collect();
                for (index, (key, value)) in new.iter().enumerate() {
                    self.put(key, value, &keys[index + 1..], place, tags);
                }
                for key in old.keys().filter(|key| lookup(new, key).is_none()) {
                    self.unset(key, place);
                }
            }
            (Value::List(old), Value::List(new)) if old.len() == new.len() => {
                self.write_out(place);
                let Some(list) = self.node.collection_mut() else { return };
                for (index, value) in new.iter().enumerate() {
                    let place = place.inside(list, index);
                    Arc::make_mut(&mut list.entries[index]).assign(value, &place, tags);
                }
            }
            _ => {
                let is_top = self.key.is_none() && self.sep.is_empty() && !place.in_flow;
                let mut node = match is_top {
                    true => place.style.flow(value),
                    false => place.emit(value, Some(&self.node), self.key.is_some()),
                };
                node.stamp(tags);
                self.replace(node, place.style);
            }
        }
    }

    fn put(&mut self, key: &str, value: &Value, later: &[&str], place: &Place, tags: &mut u64) {
        let old = self.node.value().as_map().and_then(|map| lookup(map, key));
        if old.is_some_and(|old| is_same(old, value)) {
            return;
        }
        self.write_out(place);
        let Some(map) = self.node.collection_mut() else { return };
        if let Some(index) = map.position(key) {
            let place = place.inside(map, index);
            Arc::make_mut(&mut map.entries[index]).assign(value, &place, tags);
        } else {
            let index = map.add(key, value, later, place);
            Arc::make_mut(&mut map.entries[index]).node.stamp(tags);
        }
    }

    /// A key that is merged in cannot be taken out, but an empty value means the same.
    fn unset(&mut self, key: &str, place: &Place) {
        self.write_out(place);
        let Some(map) = self.node.collection_mut() else { return };
        let merges = map.entries.iter().filter(|entry| entry.is_merge());
        let merged =
            merges.flat_map(|entry| sources(entry.node.value())).find_map(|it| lookup(it, key));
        if merged.is_some_and(|value| !value.is_null()) {
            self.put(key, &Value::Null, &[], place, &mut 0);
        } else if let Some(index) = map.position(key) {
            map.remove(index, false, place);
            self.close_if_empty(place.style);
        }
    }
}

impl Collection {
    /// Adds a key to a map. A short value goes above the long lists, where it will be seen.
    fn add(&mut self, key: &str, value: &Value, later: &[&str], place: &Place) -> usize {
        let mut entry = place.style.entry(Some(&key.into()), self.is_flow);
        let (inner, is_top) =
            (place.inside(self, self.entries.len()), !self.is_flow && self.indent == 0);
        // Actors, marks and the like get a line each, above the tracks.
        let is_section = is_top
            && value.as_map().is_some_and(|map| map.values().any(|it| it.spelling().is_none()));
        let node =
            if is_section { inner.emit_block(value, true) } else { inner.emit(value, None, true) };
        let later = if is_section && later.is_empty() { &[TRACKS] } else { later };
        // Among actors or marks, a new one goes last.
        let is_among_its_like = value.spelling().is_none()
            && self.entries.iter().all(|entry| entry.node.value().spelling().is_none());
        let is_short = node.block().is_none() && later != [LAST] && (is_top || !is_among_its_like);
        let is_long = |entry: &Arc<Entry>| {
            let first = entry.node.collection().and_then(|it| it.entries.first());
            first.is_some_and(|first| first.begins_line() || first.node.collection().is_some())
        };
        let first_long = || self.entries.iter().skip(1).position(is_long).filter(|_| is_short);
        let index = later.iter().find_map(|key| self.position(key));
        let index = index.or_else(|| Some(first_long()? + 1)).unwrap_or(self.entries.len());
        entry.replace(node, place.style);
        let is_set_off = is_top && (is_section || key == TRACKS) && self.sets_off_blocks();
        self.insert(index, entry, place);
        if is_set_off && index > 0 {
            Arc::make_mut(&mut self.entries[index]).gap = place.style.newline.repeat(2);
        }
        index
    }

    /// Whether each block in a map has a blank line above it.
    fn sets_off_blocks(&self) -> bool {
        let mut blocks = self.entries.iter().skip(1).filter(|it| it.node.block().is_some());
        blocks.all(|entry| entry.gap.matches('\n').count() > 1)
    }
}

impl Node {
    /// Gives new tags to the items in a new value, since those of their places may be in use.
    fn stamp(&mut self, tags: &mut u64) {
        let Some(collection) = self.collection_mut() else { return };
        for entry in collection.entries.iter_mut().map(Arc::make_mut) {
            match collection.is_map {
                true => entry.node.stamp(tags),
                false => entry.tag = Some(Tag::fresh(tags)),
            }
        }
    }
}
