//! Reading a tree: each value with its identity.

use super::{Entry, Node, Tree, lookup};
use crate::document::{Step, Value};

/// The identity of a value. By default it is a hash of its parent's identity and its key or index,
/// so what comes through an alias has one for each use. It is stored in an entry before that moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::edit) struct Uid(u64);

impl Uid {
    /// SplitMix64's finaliser. Among a million uids, a clash has a chance of 1 in 30 million.
    fn mix(self, salt: u64) -> Self {
        let mut bits =
            self.0.wrapping_add(salt.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    fn key(self, name: &str) -> Self {
        name.bytes().fold(self.mix(1 << 40), |uid, byte| uid.mix(byte.into()))
    }

    pub(super) fn index(self, index: usize) -> Self {
        self.mix(index as u64)
    }

    pub(super) fn fresh(given: &mut u64) -> Self {
        *given += 1;
        Self(1).mix(*given)
    }
}

/// Hashes what holds a uid to that uid, which is well mixed already.
#[derive(Default)]
pub(in crate::edit) struct UidHasher(u64);

impl std::hash::Hasher for UidHasher {
    fn write(&mut self, _: &[u8]) {}

    fn write_u64(&mut self, uid: u64) {
        self.0 = uid;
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
    pub uid: Uid,
}

impl Tree {
    pub fn top(&self) -> Cursor<'_> {
        Cursor::on(&self.root, Uid::default())
    }

    pub fn get(&self, path: &[Step]) -> Option<Cursor<'_>> {
        path.iter().try_fold(self.top(), |cursor, step| match step {
            Step::Key(name) => cursor.key(name),
            &Step::Index(index) => cursor.item(index),
        })
    }
}

impl<'a> Cursor<'a> {
    fn on(entry: &'a Entry, uid: Uid) -> Self {
        Self { node: Some(&entry.node), value: entry.node.value(), uid: entry.uid.unwrap_or(uid) }
    }

    pub fn key(self, name: &str) -> Option<Self> {
        let (value, uid) = (lookup(self.value.as_map()?, name)?, self.uid.key(name));
        let map = self.node.and_then(Node::collection);
        let own = map.and_then(|map| Some(Self::on(&map.entries[map.position(name)?], uid)));
        Some(own.unwrap_or(Self { node: None, value, uid }))
    }

    #[inline]
    pub fn item(self, index: usize) -> Option<Self> {
        let value = self.value.as_list()?.get(index)?;
        let entry = self.node.and_then(Node::collection).map(|list| &*list.entries[index]);
        let uid = entry.and_then(|entry| entry.uid).unwrap_or_else(|| self.uid.index(index));
        Some(Self { node: entry.map(|entry| &entry.node), value, uid })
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
