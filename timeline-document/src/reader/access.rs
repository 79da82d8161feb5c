//! How serde walks the lists, maps and enums of a [`Node`].

use std::{borrow::Cow, sync::Arc};

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::{
    error::ReadError,
    fields::is_among,
    node::{Node, NodePath, NoteRule},
    notes::KeyUse,
};
use crate::{Problem, Value, normalize};

pub(super) struct Items<'a, 'r> {
    parent: Node<'a, 'r>,
    items: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
}

impl<'a, 'r> Items<'a, 'r> {
    pub fn new(parent: Node<'a, 'r>, items: &'a [Value]) -> Self {
        Self { parent, items: items.iter().enumerate() }
    }

    fn next_item(&mut self) -> Option<(usize, &'a Value)> {
        let state = self.parent.state;
        self.items.find(|(_, item)| !state.is_dropped(item))
    }
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = ReadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ReadError> {
        let Some((index, item)) = self.next_item() else { return Ok(None) };
        let path = NodePath::Index(self.parent.path, index);
        let node = self.parent.child(item, &path);
        node.handle_error(seed.deserialize(node)).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

/// Which entries of a map are handed over.
#[derive(Clone, Copy)]
pub(super) enum EntryFilter {
    /// A struct's: those with these keys and a value.
    Fields(&'static [&'static str]),
    /// A map of names': all but the user's notes.
    Names,
    /// The user's own data: all, exactly as written.
    Verbatim,
}

pub(super) struct Entries<'a, 'r> {
    parent: Node<'a, 'r>,
    entries: indexmap::map::Iter<'a, Arc<str>, Value>,
    keys: EntryFilter,
    pending: Option<(NodePath<'a>, &'a Value)>,
}

impl<'a, 'r> Entries<'a, 'r> {
    pub fn new(parent: Node<'a, 'r>, keys: EntryFilter) -> Self {
        let entries = parent.value.as_map().map(|map| map.iter()).unwrap_or_default();
        Self { parent, entries, keys, pending: None }
    }

    /// Moves to the next entry that is handed over, and gives its key.
    fn advance(&mut self) -> Option<Cow<'a, str>> {
        let (state, keys, rule) = (self.parent.state, self.keys, self.parent.rule);
        let (key, value) = self.entries.find(|&(key, value)| {
            !state.is_dropped(value)
                && match keys {
                    EntryFilter::Fields(fields) => !value.is_null() && is_among(key, fields),
                    EntryFilter::Names => match state.notes.entry(key) {
                        KeyUse::Unsure => rule != NoteRule::Locales,
                        entry => entry == KeyUse::Name,
                    },
                    EntryFilter::Verbatim => true,
                }
        })?;
        self.pending = Some((NodePath::Key(self.parent.path, key), value));
        Some(if matches!(keys, EntryFilter::Names) { normalize(key) } else { (&**key).into() })
    }

    /// The value of the entry that it has moved to.
    fn value(&self) -> Result<Node<'_, 'r>, ReadError> {
        let Some((path @ NodePath::Key(_, key), value)) = &self.pending else {
            return Err(Problem::new("a value has no key").into());
        };
        let mut node = self.parent.child(value, path);
        if matches!(self.keys, EntryFilter::Names) && node.state.notes.entry(key) == KeyUse::Unsure
        {
            node.rule = NoteRule::Unsure;
        }
        Ok(node)
    }
}

impl<'de> MapAccess<'de> for Entries<'_, '_> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ReadError> {
        let Some(key) = self.advance() else { return Ok(None) };
        seed.deserialize((&*key).into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ReadError> {
        let node = self.value()?;
        node.handle_error(seed.deserialize(node))
    }
}

/// An enum's variant, and the node that holds its contents.
pub(super) struct Variant<'a, 'r> {
    pub name: &'static str,
    pub node: Node<'a, 'r>,
}

impl<'de> EnumAccess<'de> for Variant<'_, '_> {
    type Error = ReadError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), ReadError> {
        let name = IntoDeserializer::<ReadError>::into_deserializer(self.name);
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, '_> {
    type Error = ReadError;

    fn unit_variant(self) -> Result<(), ReadError> {
        match self.node.value {
            Value::Null => Ok(()),
            _ => Err(Problem::new(format!("`{}` takes no value", self.name)).into()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ReadError> {
        seed.deserialize(self.node)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.node.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.node.deserialize_struct(self.name, fields, visitor)
    }
}
