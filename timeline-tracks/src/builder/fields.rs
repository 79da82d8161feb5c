//! The map that every builder fills in, and the macros that write its methods.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::document::{Map, Value};

/// What can be written as a value of the format.
pub(super) trait IntoValue {
    fn into_value(self) -> Value;
}

#[derive(Clone, Debug, Default)]
pub(super) struct Fields(IndexMap<Arc<str>, Slot>);

/// Lists and maps that are still growing, which a [`Value`] could only do by being copied.
#[derive(Clone, Debug)]
enum Slot {
    One(Value),
    List(Vec<Value>),
    Named(Map),
}

impl Fields {
    pub fn with(mut self, key: &str, value: impl IntoValue) -> Self {
        self.set(key, value);
        self
    }

    pub fn set(&mut self, key: &str, value: impl IntoValue) {
        self.0.insert(key.into(), Slot::One(value.into_value()));
    }

    /// Sets the key that `path` ends with, in the map that it names before that.
    pub fn set_at(&mut self, path: &[&str], value: impl IntoValue) {
        match *path {
            [_, outer, inner] => self.insert(outer, inner, value),
            [.., key] => self.set(key, value),
            [] => {}
        }
    }

    pub fn push(&mut self, key: &str, item: impl IntoValue) {
        match self.0.entry(key.into()).or_insert(Slot::List(Vec::new())) {
            Slot::List(items) => items.push(item.into_value()),
            other => *other = Slot::List(vec![item.into_value()]),
        }
    }

    pub fn insert(&mut self, key: &str, name: &str, value: impl IntoValue) {
        let entry = [(name.into(), value.into_value())];
        match self.0.entry(key.into()).or_insert_with(|| Slot::Named(Map::new())) {
            Slot::Named(map) => map.extend(entry),
            other => *other = Slot::Named(entry.into()),
        }
    }
}

impl IntoValue for Fields {
    fn into_value(self) -> Value {
        let close = |slot| match slot {
            Slot::One(value) => value,
            Slot::List(items) => items.into_value(),
            Slot::Named(map) => Value::Map(map.into()),
        };
        self.0.into_iter().map(|(key, slot)| (key, close(slot))).collect()
    }
}

/// Declares a builder, which has a kind if it is given a type parameter.
macro_rules! builder {
    ($(#[$doc:meta])* $name:ident $(<$kind:ident>)?) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct $name $(<$kind>)? {
            fields: Fields,
            $(kind: std::marker::PhantomData<$kind>,)?
        }

        impl $(<$kind>)? $name $(<$kind>)? {
            fn of(fields: Fields) -> Self {
                Self { fields, $(kind: std::marker::PhantomData::<$kind>,)? }
            }

            /// Sets any key, such as an `x-` note or one that has no method.
            pub fn set(mut self, key: &str, value: impl Into<super::Data>) -> Self {
                self.fields.set(key, value.into());
                self
            }
        }

        impl $(<$kind>)? super::fields::IntoValue for $name $(<$kind>)? {
            fn into_value(self) -> crate::document::Value {
                super::fields::IntoValue::into_value(self.fields)
            }
        }
    };
}

/// Methods that each set one key: their own name, or else the key or the two keys after `=`.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident $(= $($key:literal),+)?: $taken:ty $(as $kept:ty)?;)*) => {$(
        $(#[$doc])*
        pub fn $name(mut self, value: $taken) -> Self {
            $(let value: $kept = value.into();)?
            self.fields.set_at(&[stringify!($name) $($(, $key)+)?], value);
            self
        }
    )*};
}

/// Methods that each make one call on the builder's [`Fields`], such as `push` or `insert`.
macro_rules! writers {
    ($(
        $(#[$doc:meta])*
        $name:ident $(<$kind:ident>)? ($($parameter:ident: $type:ty),*) => $write:ident $arguments:tt;
    )*) => {$(
        $(#[$doc])*
        pub fn $name $(<$kind>)? (mut self, $($parameter: $type),*) -> Self {
            self.fields.$write $arguments;
            self
        }
    )*};
}

pub(super) use {builder, setters, writers};
