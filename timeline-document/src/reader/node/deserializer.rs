//! serde's calls on a [`Node`]. They are compiled once for every type that is read, so all that does
//! not depend on that type is in methods that are not generic.

use std::borrow::Cow;

use serde::{
    Deserializer,
    de::{
        Expected, Visitor,
        value::{MapAccessDeserializer, MapDeserializer},
    },
    forward_to_deserialize_any,
};

use super::{Node, NodePath, NoteRule, ReadError};
use crate::{
    Problem, Value, is_keyword, normalize, quote,
    reader::{
        access::{Entries, EntryFilter, Items, Variant},
        notes::has_only_keys,
    },
    scalar, shape,
};

impl<'a, 'r> Node<'a, 'r> {
    fn spelling(self, what: &str) -> Result<&'a str, ReadError> {
        self.value.spelling().ok_or_else(|| self.expected(what))
    }

    fn whole<T: TryFrom<i128>>(self, least: i128, most: i128) -> Result<T, ReadError> {
        let spelling = self.spelling("a whole number")?;
        let whole = match spelling.trim().parse::<i128>() {
            Ok(whole) => whole,
            Err(_) => match scalar::number(spelling)? {
                number if number.fract() == 0.0 => number as i128,
                _ => return Err(self.expected("a whole number")),
            },
        };
        T::try_from(whole).map_err(|_| match whole < least {
            true => self.expected(&format!("a whole number of at least {least}")),
            false => self.expected(&format!("a whole number of at most {most}")),
        })
    }

    fn text(self, expected: &dyn Expected) -> Result<Cow<'a, str>, ReadError> {
        let Some(spelling) = self.value.spelling() else {
            let expecting = expected.to_string();
            return Err(self.expected(if expecting == "a string" { "text" } else { &expecting }));
        };
        self.unless_note(|| self.state.notes.is_reference(spelling))?;
        Ok(normalize(spelling))
    }

    fn list(self) -> Result<Items<'a, 'r>, ReadError> {
        let items = match self.value {
            Value::List(items) => &items[..],
            Value::Map(_) => return Err(self.expected("a list")),
            _ if self.is_blank() => &[],
            lone => std::slice::from_ref(lone),
        };
        Ok(Items::new(self, items))
    }

    fn tuple(self, length: usize) -> Result<Items<'a, 'r>, ReadError> {
        match self.value.as_list() {
            Some(items) if items.len() == length => Ok(Items::new(self, items)),
            Some(items) => {
                let found = items.len();
                let problem = Problem::new(format!(
                    "expected a list of {length} numbers, but this has {found}"
                ));
                let hint = "a decimal comma splits a number in two: write `0.5`, not `0,5`";
                Err(if found > length { problem.with_hint(hint) } else { problem }.into())
            }
            None => Err(self.expected(&format!("a list of {length} numbers in square brackets"))),
        }
    }

    fn entries(self, keys: EntryFilter) -> Result<Entries<'a, 'r>, ReadError> {
        if self.value.as_map().is_none() && !self.is_blank() {
            return Err(self.expected("a map"));
        }
        if let EntryFilter::Fields(fields) = keys {
            self.unless_note(|| has_only_keys(self.value, fields))?;
            self.check_keys(fields);
        }
        Ok(Entries::new(self, keys))
    }

    /// The variant of the enum `name` that is written here, and its key if it is a map's one entry.
    fn variant(
        self,
        name: &str,
        variants: &[&'static str],
    ) -> Result<(Variant<'a, 'r>, Option<&'a str>), ReadError> {
        if let Some(name) = shape::variant(name, self.value) {
            return Ok((Variant { name, node: self }, None));
        }
        let find = |keyword: &str| {
            let found = variants.iter().find(|variant| is_keyword(keyword, variant));
            found.copied().ok_or_else(|| Problem::unknown("value", keyword, variants))
        };
        if let Some(keyword) = self.value.spelling() {
            let node = self.child(&Value::Null, self.path);
            return Ok((Variant { name: find(keyword)?, node }, None));
        }
        let entries = self.value.as_map().into_iter().flatten();
        let mut entries = entries.filter(|(key, _)| !key.starts_with("x-"));
        let (Some((key, value)), None) = (entries.next(), entries.next()) else {
            let known: Vec<_> = variants.iter().map(|variant| quote(variant)).collect();
            return Err(self.expected(&format!("one of {}", known.join(", "))));
        };
        if self.state.is_dropped(value) {
            return Err(self.expected("a value"));
        }
        Ok((Variant { name: find(key)?, node: self.child(value, self.path) }, Some(key)))
    }

    /// Hands over the user's own data, for [`Value`]'s `Deserialize`.
    fn verbatim<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let is_numbers = |items: &[Value]| items.iter().all(|item| item.as_f64().is_some());
        self.unless_note(|| {
            self.value.spelling().is_some() || self.value.as_list().is_some_and(is_numbers)
        })?;
        let spelled = |tag, spelling| {
            MapAccessDeserializer::new(MapDeserializer::new(std::iter::once((tag, spelling))))
        };
        match self.value {
            Value::Bool(text) => visitor.visit_enum(spelled("bool", &**text)),
            Value::Number(text) => {
                scalar::number(text)?;
                visitor.visit_enum(spelled("number", &**text))
            }
            Value::Text(text) => visitor.visit_str(text),
            Value::Map(_) => visitor.visit_map(Entries::new(self, EntryFilter::Verbatim)),
            Value::Null | Value::List(_) => self.deserialize_any(visitor),
        }
    }
}

macro_rules! whole_numbers {
    ($($deserialize:ident $visit:ident $type:ty;)*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
            visitor.$visit(self.whole(<$type>::MIN.into(), <$type>::MAX.into())?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Node<'_, '_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(_) => self.deserialize_bool(visitor),
            Value::Number(text) => match (text.parse(), text.parse()) {
                (Ok(whole), _) => visitor.visit_u64(whole),
                (_, Ok(negative)) => visitor.visit_i64(negative),
                _ => self.deserialize_f64(visitor),
            },
            Value::Text(_) => self.deserialize_str(visitor),
            Value::List(items) => visitor.visit_seq(Items::new(self, items)),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_bool(self.value.as_bool().ok_or_else(|| self.expected("`true` or `false`"))?)
    }

    whole_numbers! {
        deserialize_i8 visit_i8 i8;
        deserialize_i16 visit_i16 i16;
        deserialize_i32 visit_i32 i32;
        deserialize_i64 visit_i64 i64;
        deserialize_u8 visit_u8 u8;
        deserialize_u16 visit_u16 u16;
        deserialize_u32 visit_u32 u32;
        deserialize_u64 visit_u64 u64;
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let spelling = self.spelling("a number")?;
        match scalar::number(spelling)? as f32 {
            number if number.is_finite() => visitor.visit_f32(number),
            _ => Err(Problem::new(format!("{} is too large", quote(spelling))).into()),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_f64(scalar::number(self.spelling("a number")?)?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let text = self.text(&visitor)?;
        visitor.visit_str(&text)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.value {
            Value::Null => visitor.visit_none(),
            Value::Text(text) if text.is_empty() => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        if name == Value::TOKEN {
            self.verbatim(visitor)
        } else if name == shape::LOCALIZED {
            let is_blank = |map: &crate::Map| map.len() == 1 && map[0].is_null();
            if self.value.as_map().is_some_and(is_blank) {
                return Err(shape::unquoted_braces().into());
            }
            visitor.visit_newtype_struct(Self { rule: NoteRule::Locales, ..self })
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_seq(self.list()?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_seq(self.tuple(length)?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_map(self.entries(EntryFilter::Names)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_map(self.entries(EntryFilter::Fields(fields))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let (Variant { name, mut node }, key) = self.variant(name, variants)?;
        let path = key.map(|key| NodePath::Key(self.path, key));
        node.path = path.as_ref().unwrap_or(self.path);
        let read = visitor.visit_enum(Variant { name, node });
        if key.is_some() { node.handle_error(read) } else { read }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! { char bytes byte_buf unit unit_struct identifier }
}
