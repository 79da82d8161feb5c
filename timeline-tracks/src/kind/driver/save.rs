//! What a driver adds to a stage's save.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// One driver's part of the save of one director: a value of any serde type, or nothing.
///
/// The value keeps its type until the save is serialised, so that a rollback converts nothing.
#[derive(Debug, Default)]
pub struct DriverSave {
    /// It outlasts [`clear`](Self::clear), for its memory.
    value: Option<Box<dyn Saved>>,
    is_written: bool,
}

trait Saved: Any + Debug + Send + Sync {
    fn to_json(&self) -> Value;
    fn copy(&self) -> Box<dyn Saved>;
}

impl<T: Serialize + Clone + Debug + Send + Sync + 'static> Saved for T {
    fn to_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    fn copy(&self) -> Box<dyn Saved> {
        Box::new(self.clone())
    }
}

impl DriverSave {
    /// The value to save, which the driver must overwrite in whole. It is the default at first, and
    /// later one from an earlier save, so that its memory is used again.
    pub fn write<T>(&mut self) -> &mut T
    where
        T: Serialize + Default + Clone + Debug + Send + Sync + 'static,
    {
        self.is_written = true;
        self.value.take_if(|value| !(&**value as &dyn Any).is::<T>());
        let value = self.value.get_or_insert_with(|| Box::new(T::default()));
        (&mut **value as &mut dyn Any).downcast_mut().expect("any other type was just taken out")
    }

    /// The value that was saved. `None` if it is not of this type, as in a damaged save.
    pub fn read<T: DeserializeOwned + Clone + 'static>(&self) -> Option<Cow<'_, T>> {
        let value: &dyn Any = self.value.as_deref().filter(|_| self.is_written)?;
        match value.downcast_ref() {
            Some(value) => Some(Cow::Borrowed(value)),
            None => T::deserialize(value.downcast_ref::<Value>()?).ok().map(Cow::Owned),
        }
    }

    pub(crate) fn is_written(&self) -> bool {
        self.is_written
    }

    pub(crate) fn clear(&mut self) {
        self.is_written = false;
    }

    fn to_json(&self) -> Value {
        self.value.as_deref().filter(|_| self.is_written).map_or(Value::Null, Saved::to_json)
    }
}

impl Clone for DriverSave {
    fn clone(&self) -> Self {
        Self { value: self.value.as_deref().map(Saved::copy), is_written: self.is_written }
    }
}

impl PartialEq for DriverSave {
    fn eq(&self, other: &Self) -> bool {
        self.to_json() == other.to_json()
    }
}

impl Serialize for DriverSave {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for DriverSave {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { value: Some(Box::new(Value::deserialize(deserializer)?)), is_written: true })
    }
}
