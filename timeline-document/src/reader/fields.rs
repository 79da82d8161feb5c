use serde::{
    Deserializer,
    de::{DeserializeOwned, Visitor},
    forward_to_deserialize_any,
};

use super::error::ReadError;

/// The keys of a `#[derive(Deserialize)]` struct; none for any other type.
pub fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut keys: &[&str] = &[];
    // The recorder has no values to give, so it always fails once it has seen the keys.
    drop(T::deserialize(KeyRecorder(&mut keys)));
    keys
}

/// Most keys differ in their length or their first letter, which is quicker to see than to compare.
#[inline]
pub(super) fn is_among(key: &str, keys: &[&str]) -> bool {
    let sign = |key: &str| (key.len(), key.bytes().next());
    keys.iter().any(|other| sign(other) == sign(key) && *other == key)
}

struct KeyRecorder<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for KeyRecorder<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, ReadError> {
        Err(ReadError::Handled)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, ReadError> {
        *self.0 = keys;
        Err(ReadError::Handled)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
