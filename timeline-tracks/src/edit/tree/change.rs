//! Changes to a tree, by path.
//!
//! A path may lead through an alias or a merge. What it passes is then written out where it is
//! used, as far as need be, so that other uses stay as they are.

use std::sync::Arc;

use super::{Body, Collection, Entry, Key, Node, Tree, Uid, layout::Layout, lookup, sources};
use crate::document::{Problem, Step, Value, quote};

type Changed<T = ()> = Result<T, Problem>;

fn no_such(step: &Step) -> Problem {
    match step {
        Step::Key(key) => format!("there is no map here to hold {}", quote(key)).into(),
        Step::Index(index) => format!("there is no item {index} here").into(),
    }
}

impl Tree {
    /// The entry at `path`, what surrounds it, and the count from which new uids are made.
    fn entry_mut(&mut self, path: &[Step]) -> Changed<(&mut Entry, Layout<'_>, &mut u64)> {
        self.end_last_scalar();
        let (mut entry, mut layout) = (&mut self.root, Layout::top(&self.style));
        for step in path {
            let index = entry.reach(step, &layout).ok_or_else(|| no_such(step))?;
            let collection = entry.node.collection_mut().ok_or_else(|| no_such(step))?;
            layout = layout.inside(collection, index);
            entry = Arc::make_mut(&mut collection.entries[index]);
        }
        Ok((entry, layout, &mut self.uids_given))
    }

    /// Sets a value, making the maps that lead to it. What is the same in it is left as written.
    pub fn set(&mut self, path: &[Step], value: &Value) -> Changed {
        self.set_before(path, value, &[])
    }

    /// As [`set`](Self::set); a new key goes before the first of `later` that is there.
    pub fn set_before(&mut self, path: &[Step], value: &Value, later: &[&str]) -> Changed {
        match (self.get(path), path.split_last()) {
            (Some(old), _) if old.value == value => {}
            (_, None) if value.as_map().is_none() => {
                return Err("a sequence is a map of keys".into());
            }
            (_, None | Some((Step::Index(_), _))) => {
                let (entry, layout, uids) = self.entry_mut(path)?;
                entry.assign(value, &layout, uids);
            }
            (_, Some((step @ Step::Key(key), map))) => match self.get(map).map(|it| it.value) {
                Some(Value::Map(_)) => {
                    let (entry, layout, uids) = self.entry_mut(map)?;
                    entry.put(key, value, later, &layout, uids);
                }
                None | Some(Value::Null) => {
                    self.set(map, &Value::from_iter([(&**key, value.clone())]))?
                }
                Some(_) => return Err(no_such(step)),
            },
        }
        Ok(())
    }

    /// As [`set_before`](Self::set_before), except that [`Value::Null`] removes what is at `path`.
    pub fn set_or_remove(&mut self, path: &[Step], value: &Value, later: &[&str]) -> Changed {
        if value.is_null() { self.remove(path) } else { self.set_before(path, value, later) }
    }

    /// Takes a key out of a map, or an item out of a list.
    pub fn remove(&mut self, path: &[Step]) -> Changed {
        match path.split_last() {
            None => Err("a sequence cannot be removed from itself".into()),
            Some(_) if self.get(path).is_none() => Ok(()),
            Some((&Step::Index(index), list)) => self.take(list, index, false).map(drop),
            Some((Step::Key(key), map)) => {
                self.entry_mut(map).map(|(entry, layout, _)| entry.unset(key, &layout))
            }
        }
    }

    /// Gives a key of a map another name, in its place.
    pub fn rename(&mut self, path: &[Step], name: &str) -> Changed {
        let (entry, layout, _) = self.entry_mut(path)?;
        let key = entry.key.as_mut().ok_or("only a key of a map has a name")?;
        key.node.body = layout.style.text(name, None, true).body;
        key.name = name.into();
        Ok(())
    }

    /// Adds an item to a list, which need not be there yet.
    pub fn insert(&mut self, list: &[Step], index: usize, value: &Value) -> Changed<Uid> {
        let (items, layout, uids) = self.list_mut(list)?;
        let index = index.min(items.entries.len());
        let like = items.entries.get(index.saturating_sub(1)).map(|entry| &entry.node);
        let inner = layout.inside(items, index);
        let mut entry = layout.style.entry(None, items.is_flow);
        // A first track sets the style of those after it, and clips are going to be added to it.
        let is_first_track = like.is_none()
            && !items.is_flow
            && value.get("type").is_some()
            && matches!(list.last(), Some(Step::Key(key)) if &**key == TRACKS);
        let node = match is_first_track {
            true => inner.emit_block(value, false),
            false => inner.emit(value, like, false),
        };
        entry.replace(node, layout.style);
        let uid = *entry.uid.insert(Uid::fresh(uids));
        items.insert(index, entry, &layout);
        Ok(uid)
    }

    /// Repeats an item just after itself, as it is spelled but without its comments and anchors.
    pub fn repeat(&mut self, list: &[Step], index: usize) -> Changed<Uid> {
        let (items, layout, uids) = self.list_mut(list)?;
        let mut entry = Entry::clone(&items.entries[index]);
        entry.make_anonymous();
        let uid = *entry.uid.insert(Uid::fresh(uids));
        items.insert(index + 1, entry, &layout);
        Ok(uid)
    }

    /// Takes an item out with its comments, to be [attached](Self::attach) elsewhere.
    pub fn detach(&mut self, list: &[Step], index: usize) -> Changed<Detached> {
        self.take(list, index, true)
    }

    pub fn attach(&mut self, list: &[Step], index: usize, item: Detached) -> Changed {
        let (items, layout, _) = self.list_mut(list)?;
        let Detached { mut entry, was_in_flow, column } = item;
        let index = index.min(items.entries.len());
        let inner = Layout { margin: items.margin(&layout), ..layout.inside(items, index) };
        entry.refit(was_in_flow, column, &inner);
        items.insert(index, entry, &layout);
        Ok(())
    }

    fn take(&mut self, list: &[Step], index: usize, is_moving: bool) -> Changed<Detached> {
        let (items, layout, _) = self.list_mut(list)?;
        let (column, was_in_flow) = (items.margin(&layout).len(), items.is_flow);
        let entry = items.remove(index, is_moving, &layout);
        let (holder, layout, _) = self.entry_mut(list)?;
        holder.close_if_empty(layout.style);
        Ok(Detached { entry, was_in_flow, column })
    }

    /// As [`entry_mut`](Self::entry_mut), for a list. It is written out at `path`, and its items
    /// keep their uids wherever they then move.
    fn list_mut(&mut self, path: &[Step]) -> Changed<(&mut Collection, Layout<'_>, &mut u64)> {
        if self.get(path).is_none_or(|it| it.value.is_null() || it.value.spelling() == Some("")) {
            self.set_before(path, &Value::List([].into()), &[LAST])?;
        }
        let uid = self.get(path).map(|list| list.uid).unwrap_or_default();
        let (entry, layout, uids) = self.entry_mut(path)?;
        entry.write_out(&layout);
        let empty = entry.node.collection().filter(|it| it.entries.is_empty());
        let is_bare = empty.is_some_and(|it| it.open == "[" && it.close.trim() == "]");
        if is_bare && !layout.in_flow && entry.key.is_some() {
            let block = Collection { indent: layout.indent + 2, ..Collection::default() };
            entry.replace(block.into(), layout.style);
        }
        let list = entry.node.collection_mut().filter(|list| !list.is_map);
        let list = list.ok_or("this is not a list")?;
        for (index, item) in list.entries.iter_mut().enumerate() {
            if item.uid.is_none() {
                Arc::make_mut(item).uid = Some(uid.index(index));
            }
        }
        Ok((list, layout, uids))
    }
}

/// Among the keys that a new key is to go before, this one stands for the end of the map.
const LAST: &str = "";
const TRACKS: &str = "tracks";

/// An item on its way to another place.
pub(in crate::edit) struct Detached {
    entry: Entry,
    was_in_flow: bool,
    column: usize,
}

impl Entry {
    /// Turns an alias into something that can be changed: a merge of it, or else a copy.
    fn write_out(&mut self, layout: &Layout) {
        let Body::Alias { value, .. } = &self.node.body else { return };
        let node = if value.as_map().is_some() {
            let name = Body::Scalar { text: "<<".into(), value: "<<".into() }.into();
            let key = Some(Box::new(Key { node: name, name: "<<".into(), is_merge: true }));
            let merge = Self { key, sep: ": ".into(), node: self.node.clone(), ..Self::default() };
            layout.style.brackets(true, [merge])
        } else {
            layout.emit(value, None, self.key.is_some())
        };
        self.replace(node, layout.style);
    }

    /// The index of the entry that `step` leads to, which is written out if it was not here.
    fn reach(&mut self, step: &Step, layout: &Layout) -> Option<usize> {
        self.write_out(layout);
        let collection = self.node.collection()?;
        match step {
            &Step::Index(index) => {
                (!collection.is_map && index < collection.entries.len()).then_some(index)
            }
            Step::Key(key) => collection.position(key).or_else(|| {
                let merged = lookup(self.node.value().as_map()?, key)?.clone();
                Some(self.node.collection_mut()?.add(key, &merged, &[LAST], layout))
            }),
        }
    }

    /// Gives it a value, and rewrites only the parts that differ.
    fn assign(&mut self, value: &Value, layout: &Layout, uids: &mut u64) {
        let old = self.node.value().clone();
        match (&old, value) {
            _ if old == *value => {}
            (Value::Map(old), Value::Map(new)) if !new.is_empty() => {
                let keys: Vec<_> = new.keys().map(|key| &**key).collect();
                for (index, (key, value)) in new.iter().enumerate() {
                    self.put(key, value, &keys[index + 1..], layout, uids);
                }
                for key in old.keys().filter(|key| lookup(new, key).is_none()) {
                    self.unset(key, layout);
                }
            }
            (Value::List(old), Value::List(new)) if old.len() == new.len() => {
                self.write_out(layout);
                let Some(list) = self.node.collection_mut() else { return };
                for (index, value) in new.iter().enumerate() {
                    let layout = layout.inside(list, index);
                    Arc::make_mut(&mut list.entries[index]).assign(value, &layout, uids);
                }
            }
            _ => {
                let is_top = self.key.is_none() && self.sep.is_empty() && !layout.in_flow;
                let mut node = match is_top {
                    true => layout.style.flow(value),
                    false => layout.emit(value, Some(&self.node), self.key.is_some()),
                };
                node.assign_uids(uids);
                self.replace(node, layout.style);
            }
        }
    }

    /// Sets a key of the map here. A new one goes before the first of `later` that is there.
    fn put(&mut self, key: &str, value: &Value, later: &[&str], layout: &Layout, uids: &mut u64) {
        if self.node.value().as_map().and_then(|map| lookup(map, key)) == Some(value) {
            return;
        }
        self.write_out(layout);
        let Some(map) = self.node.collection_mut() else { return };
        if let Some(index) = map.position(key) {
            let layout = layout.inside(map, index);
            Arc::make_mut(&mut map.entries[index]).assign(value, &layout, uids);
        } else {
            let index = map.add(key, value, later, layout);
            Arc::make_mut(&mut map.entries[index]).node.assign_uids(uids);
        }
    }

    /// A key that is merged in cannot be taken out, but an empty value means the same.
    fn unset(&mut self, key: &str, layout: &Layout) {
        self.write_out(layout);
        let Some(map) = self.node.collection_mut() else { return };
        let merges = map.entries.iter().filter(|entry| entry.is_merge());
        let merged =
            merges.flat_map(|entry| sources(entry.node.value())).find_map(|it| lookup(it, key));
        if merged.is_some_and(|value| !value.is_null()) {
            self.put(key, &Value::Null, &[], layout, &mut 0);
        } else if let Some(index) = map.position(key) {
            map.remove(index, false, layout);
            self.close_if_empty(layout.style);
        }
    }
}

impl Collection {
    /// Adds a key to a map. A short value goes above the long lists, where it will be seen.
    fn add(&mut self, key: &str, value: &Value, later: &[&str], layout: &Layout) -> usize {
        let mut entry = layout.style.entry(Some(&key.into()), self.is_flow);
        let (inner, is_top) =
            (layout.inside(self, self.entries.len()), !self.is_flow && self.indent == 0);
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
        entry.replace(node, layout.style);
        let is_set_off = is_top && (is_section || key == TRACKS) && self.sets_off_blocks();
        self.insert(index, entry, layout);
        if is_set_off && index > 0 {
            Arc::make_mut(&mut self.entries[index]).gap = layout.style.newline.repeat(2);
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
    /// Gives new uids to the items in a new value, since those of their places may be in use.
    fn assign_uids(&mut self, uids: &mut u64) {
        let Some(collection) = self.collection_mut() else { return };
        for entry in collection.entries.iter_mut().map(Arc::make_mut) {
            match collection.is_map {
                true => entry.node.assign_uids(uids),
                false => entry.uid = Some(Uid::fresh(uids)),
            }
        }
    }
}
