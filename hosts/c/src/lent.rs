//! Memory that a function lends to its caller. Lists and texts reuse theirs, so a frame's reading allocates nothing once warm.

use std::any::Any;
use std::ffi::c_char;

use timeline_tracks::document::Value;

use crate::pointers::start_of;

/// Replaces `bytes` with text that ends in a zero. A zero inside it, which would cut it short, becomes U+FFFD.
pub fn write_text(bytes: &mut Vec<u8>, text: &str) {
    bytes.clear();
    for (index, part) in text.split('\0').enumerate() {
        if index > 0 {
            bytes.extend_from_slice("\u{fffd}".as_bytes());
        }
        bytes.extend_from_slice(part.as_bytes());
    }
    bytes.push(0);
}

/// Texts and arrays that stay where they are until it is cleared.
#[derive(Default)]
pub struct Arena {
    /// The first `used` are lent.
    texts: Vec<Vec<u8>>,
    used: usize,
    arrays: Vec<Box<dyn Any>>,
}

// SAFETY: the arrays hold plain numbers, and pointers into this arena that only the caller follows.
unsafe impl Send for Arena {}
// SAFETY: nothing can be done through a shared reference.
unsafe impl Sync for Arena {}

impl Arena {
    /// Takes back all that it has lent.
    pub fn cleared(&mut self) -> &mut Self {
        self.used = 0;
        self.arrays.clear();
        self
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.written(|bytes| write_text(bytes, text))
    }

    pub fn optional_text(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(std::ptr::null(), |text| self.text(text))
    }

    /// A value as JSON, which escapes any zero; or null for no value.
    pub fn json(&mut self, value: &Value) -> *const c_char {
        if value.is_null() {
            return std::ptr::null();
        }
        self.written(|bytes| {
            bytes.clear();
            serde_json::to_writer(&mut *bytes, value).expect("a value's keys are text");
            bytes.push(0);
        })
    }

    pub fn array<T: Copy + 'static>(&mut self, items: Vec<T>) -> *const T {
        let start = start_of(&items);
        self.arrays.push(Box::new(items));
        start
    }

    /// An array of texts, and its length.
    pub fn texts(
        &mut self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> (*const *const c_char, usize) {
        let texts: Vec<_> = texts.into_iter().map(|text| self.text(text.as_ref())).collect();
        let count = texts.len();
        (self.array(texts), count)
    }

    fn written(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> *const c_char {
        if self.used == self.texts.len() {
            self.texts.push(Vec::new());
        }
        let bytes = &mut self.texts[self.used];
        self.used += 1;
        write(bytes);
        bytes.as_ptr().cast()
    }
}

/// A list of C structs, with what they point to.
pub struct List<T: Copy> {
    items: Vec<T>,
    arena: Arena,
}

// SAFETY: the items are plain numbers, and pointers into the arena that only the caller follows.
unsafe impl<T: Copy> Send for List<T> {}
// SAFETY: as above.
unsafe impl<T: Copy> Sync for List<T> {}

impl<T: Copy> List<T> {
    /// Replaces the items.
    pub fn fill<S>(
        &mut self,
        sources: impl IntoIterator<Item = S>,
        mut make: impl FnMut(S, &mut Arena) -> T,
    ) -> &[T] {
        let arena = self.arena.cleared();
        self.items.clear();
        self.items.extend(sources.into_iter().map(|source| make(source, arena)));
        &self.items
    }
}

impl<T: Copy> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new(), arena: Arena::default() }
    }
}

/// One C struct that never changes, with what it points to.
pub struct Record<T: Copy>(List<T>);

impl<T: Copy> Record<T> {
    pub fn new(make: impl Fn(&mut Arena) -> T) -> Self {
        let mut list = List::default();
        list.fill([()], |(), arena| make(arena));
        Self(list)
    }

    pub fn get(&self) -> T {
        self.0.items[0]
    }
}
