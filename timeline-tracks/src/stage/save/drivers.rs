//! What the drivers have saved of one director.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use crate::kind::{DriverSave, Player};
use crate::scene::Scene;
use crate::stage::drivers::Drivers;

/// By the name of each driver's kind of output. Entries that are not written are kept for their memory.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct DriverSaves(BTreeMap<String, DriverSave>);

impl DriverSaves {
    pub(super) fn write(&mut self, drivers: &Drivers, player: &Player) {
        self.0.values_mut().for_each(DriverSave::clear);
        for driver in drivers.all() {
            let known = if self.0.is_empty() { None } else { self.0.get_mut(driver.kind().name()) };
            if let Some(saved) = known {
                driver.save(player, saved);
            } else {
                let mut saved = DriverSave::default();
                driver.save(player, &mut saved);
                if saved.is_written() {
                    self.0.insert(driver.kind().name().to_owned(), saved);
                }
            }
        }
    }

    pub(super) fn restore(&self, drivers: &mut Drivers, scene: &Scene, player: &Player) {
        drivers.begin(scene, player);
        for (name, saved) in self.written() {
            let own = drivers.all_mut().iter_mut().filter(|driver| driver.kind().name() == name);
            own.for_each(|driver| driver.restore(player, saved));
        }
    }

    fn written(&self) -> impl Iterator<Item = (&String, &DriverSave)> {
        self.0.iter().filter(|(_, saved)| saved.is_written())
    }
}

impl PartialEq for DriverSaves {
    fn eq(&self, other: &Self) -> bool {
        self.written().eq(other.written())
    }
}

impl Serialize for DriverSaves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Some formats need the length first.
        BTreeMap::from_iter(self.written()).serialize(serializer)
    }
}
