use std::{fmt, sync::Arc};

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor},
};

use super::scalar;

/// The entries of a [`Value::Map`], in the order written.
pub type Map = IndexMap<Arc<str>, Value>;

/// A piece of a document. Cloning is cheap: lists and maps are shared. So is comparing a shared map.
///
/// Numbers and booleans keep their spelling, so `0.7` is exact and a name such as `1.50` or
/// `True` survives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    /// No value, which means the default.
    #[default]
    Null,
    /// `true` or `false`, as spelled.
    Bool(Arc<str>),
    /// A number, as spelled.
    Number(Arc<str>),
    /// Any other scalar.
    Text(Arc<str>),
    /// Values in order.
    List(Arc<[Value]>),
    /// Values by key.
    Map(Arc<Map>),
}

impl Value {
    /// The name under which [`Reader`](super::Reader) hands over scalars with their spelling.
    pub(super) const TOKEN: &str = "$timeline::Value";

    /// A scalar's spelling, whatever its type.
    pub fn spelling(&self) -> Option<&str> {
        match self {
            Self::Bool(text) | Self::Number(text) | Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The finite number that a scalar spells, quoted or not.
    pub fn as_f64(&self) -> Option<f64> {
        scalar::number(self.spelling()?).ok()
    }

    /// The boolean that a scalar spells: `true`, `yes`, `on` and their opposites, in any case.
    pub fn as_bool(&self) -> Option<bool> {
        scalar::boolean(self.spelling()?)
    }

    /// A list's items.
    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// A map's entries.
    #[inline]
    pub fn as_map(&self) -> Option<&Map> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    /// A map's value at `key`, unless it is absent or left empty.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let map = self.as_map()?;
        // The few keys of a clip are searched sooner than one is hashed.
        let value = match map.len() {
            ..=12 => map.iter().find(|(other, _)| ***other == *key).map(|(_, value)| value),
            _ => map.get(key),
        };
        value.filter(|value| !value.is_null())
    }

    /// Whether this is no value at all.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Words for this value in a message, such as "a list" or "`0,5`".
    pub fn describe(&self) -> String {
        match self {
            Self::Null => "nothing".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) => "a map".into(),
            Self::Bool(text) | Self::Number(text) | Self::Text(text) => scalar::quote(text),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value.to_string().into())
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Number(match value {
            f64::INFINITY => ".inf".into(),
            f64::NEG_INFINITY => "-.inf".into(),
            _ if value.is_nan() => ".nan".into(),
            _ => format!("{value:?}").into(),
        })
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Number(value.to_string().into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl<K: Into<Arc<str>>> FromIterator<(K, Value)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        Self::Map(Arc::new(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(_) => serializer.serialize_bool(self.as_bool() == Some(true)),
            Self::Number(text) => match (text.parse(), text.parse(), scalar::extended(text)) {
                (Ok(whole), _, _) => serializer.serialize_i64(whole),
                (_, Ok(large), _) => serializer.serialize_u64(large),
                (_, _, Some(number)) => serializer.serialize_f64(number),
                _ => serializer.serialize_str(text),
            },
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items.iter()),
            Self::Map(map) => serializer.collect_map(map.iter()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(Self::TOKEN, AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        inner.deserialize_any(self)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value.to_string().into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element::<Value>().transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if map.contains_key(&*key) {
                return Err(de::Error::custom(format_args!(
                    "duplicate key {}",
                    scalar::quote(&key)
                )));
            }
            map.insert(key.into(), entries.next_value()?);
        }
        Ok(Value::Map(map.into()))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, spelled: A) -> Result<Value, A::Error> {
        let (tag, spelling) = spelled.variant::<String>()?;
        let spelling = spelling.newtype_variant::<String>()?.into();
        match tag.as_str() {
            "bool" => Ok(Value::Bool(spelling)),
            "number" => Ok(Value::Number(spelling)),
            _ => Err(de::Error::custom(format_args!("the tag `{tag}` has no meaning here"))),
        }
    }
}

impl JsonSchema for Value {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({})
    }
}
