//! What is known of a field to all the properties that drive it. Two sequences can drive one
//! resource, and two actors one material, and neither may take the other's value for the game's.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use bevy::asset::UntypedAssetId;
use bevy::prelude::*;
use bevy::reflect::{Access, PartialReflect};
use timeline_tracks::scene::PropertyValue;

/// The same for every way to one field.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub owner: Owner,
    pub steps: Vec<Access<'static>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Component(Entity, TypeId),
    Asset(UntypedAssetId),
}

#[derive(Default)]
pub(super) struct History {
    /// The field as it was last read or left.
    pub seen: Option<PropertyValue>,
    /// The game's own value, and the field as it was then, to be put back exactly.
    pub own: Option<(PropertyValue, Box<dyn PartialReflect>)>,
    /// How often the game, or any property, has written to it.
    pub writes: u64,
    /// Which of those writes was the game's last.
    pub own_write: u64,
}

#[derive(Resource, Default)]
pub(super) struct Histories(HashMap<Address, Weak<Mutex<History>>>);

impl Histories {
    pub fn of(&mut self, address: &Address) -> Arc<Mutex<History>> {
        self.0.get(address).and_then(Weak::upgrade).unwrap_or_else(|| {
            let history = Arc::default();
            if self.0.len() == self.0.capacity() {
                self.0.retain(|_, history| history.strong_count() > 0);
            }
            self.0.insert(address.clone(), Arc::downgrade(&history));
            history
        })
    }
}
