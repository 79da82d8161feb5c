//! Animations that a sequence declares.

use super::fields::{Fields, builder, setters, writers};
use super::kinds::Signal;
use super::values::When;
use super::{Key, Marker};

builder! {
    /// Motion from a file, or made of keys.
    #[derive(Default)]
    Animation
}

impl Animation {
    /// One with no channels yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// One from a model file.
    pub fn file(file: impl Into<String>) -> Self {
        Self::of(Fields::default().with("file", file.into()))
    }

    setters! {
        /// Its name in the file.
        name: impl Into<String> as String;
        /// Its place in the file, for one without a name.
        index: u32;
        /// Its length, in place of its last key.
        duration: impl Into<When> as When;
        /// Whether clips of it loop.
        looping = "loop": bool;
    }

    writers! {
        /// Only this part of its source, which is also what loops.
        range(start: impl Into<When>, end: impl Into<When>)
            => set("range", vec![start.into(), end.into()]);
        /// Adds a footstep, or any other signal in its own time.
        marker(marker: Marker<Signal>) => push("markers", marker);
    }

    /// Keys a property of the actor itself, or its `position`, `rotation` or `scale`.
    pub fn channel(self, property: &str, keys: impl IntoIterator<Item = Key>) -> Self {
        self.keying(Fields::default(), property, Vec::from_iter(keys))
    }

    /// Keys a node's `position`, `rotation`, `scale` or `morph`.
    pub fn node_channel(
        self,
        node: &str,
        property: &str,
        keys: impl IntoIterator<Item = Key>,
    ) -> Self {
        self.keying(Fields::default().with("node", node), property, Vec::from_iter(keys))
    }

    fn keying(mut self, channel: Fields, property: &str, keys: Vec<Key>) -> Self {
        self.fields.push("channels", channel.with("property", property).with("keys", keys));
        self
    }
}
