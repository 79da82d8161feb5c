//! Reading a tree: each value with its identity.

use super::{Entry, Node, Tree, lookup};
use crate::document::{Step, Value};

/// The identity of a value. It follows from its holder's and its key or first index, so what
/// comes through an alias has one for each use. It is written down before its place changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::edit) struct Tag(u64);

impl Tag {
    /// SplitMix64's finaliser. Among a million tags, a clash has a chance of 1 in 30 million.
    fn mix(self, salt: u64) -> Self {
        let mut bits =
            self.0.wrapping_add(salt.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    fn key(self, name: &str) -> Self {
        name.bytes().fold(self.mix(1 << 40), |tag, byte| tag.mix(byte.into()))
    }

    pub(super) fn index(self, index: usize) -> Self {
        self.mix(index as u64)
    }

    pub(super) fn fresh(given: &mut u64) -> Self {
        *given += 1;
        Self(1).mix(*given)
    }
}

/// Hashes what holds a tag to that tag, which is well mixed already.
#[derive(Default)]
pub(in crate::edit) struct TagHasher(u64);

impl std::hash::Hasher for TagHasher {
    fn write(&mut self, _: &[u8]) {}

    fn write_u64(&mut self, tag: u64) {
        self.0 = tag;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Clone, Copy)]
pub(in crate::edit) struct Cursor<'a> {
    /// `None` inside an alias or a merge.
    node: Option<&'a Node>,
    pub value: &'a Value,
    pub tag: Tag,
}

impl Tree {
    pub fn top(&self) -> Cursor<'_> {
        Cursor::on(&self.root, Tag::default())
    }

    pub fn get(&self, path: &[Step]) -> Option<Cursor<'_>> {
        path.iter().try_fold(self.top(), |cursor, step| match step {
            Step::Key(name) => cursor.key(name),
            &Step::Index(index) => cursor.item(index),
        })
    }
}

impl<'a> Cursor<'a> {
    fn on(entry: &'a Entry, tag: Tag) -> Self {
        Self { node: Some(&entry.node), value: entry.node.value(), tag: entry.tag.unwrap_or(tag) }
    }

    pub fn key(self, name: &str) -> Option<Self> {
        let (value, tag) = (lookup(self.value.as_map()?, name)?, self.tag.key(name));
        let map = self.node.and_then(Node::collection);
        let own = map.and_then(|map| Some(Self::on(&map.entries[map.position(name)?], tag)));
        Some(own.unwrap_or(Self { node: None, value, tag }))
    }

    #[inline]
    pub fn item(self, index: usize) -> Option<Self> {
        let value = self.value.as_list()?.get(index)?;
        let entry = self.node.and_then(Node::collection).map(|list| &*list.entries[index]);
        let tag = entry.and_then(|entry| entry.tag).unwrap_or_else(|| self.tag.index(index));
        Some(Self { node: entry.map(|entry| &entry.node), value, tag })
    }

    pub fn items(self) -> impl Iterator<Item = Self> + use<'a> {
        (0..self.value.as_list().map_or(0, <[Value]>::len))
            .filter_map(move |index| self.item(index))
    }

    /// The items of the list at a key, if there is one.
    pub fn list(self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.key(name).into_iter().flat_map(Self::items)
    }
}
