use std::cell::RefCell;

use crate::scene::Rig;

/// A value worked out from a rig, kept until another rig asks. A host may bind an actor to a
/// model other than the one that the sequence was loaded with.
#[derive(Debug, Default)]
pub struct PerRig<T>(RefCell<Option<(u64, T)>>);

impl<T: Clone> PerRig<T> {
    pub fn get(&self, rig: &Rig, make: impl FnOnce() -> T) -> T {
        match &mut *self.0.borrow_mut() {
            Some((id, value)) if *id == rig.id() => value.clone(),
            other => other.insert((rig.id(), make())).1.clone(),
        }
    }
}
