//! The actors and animations that one timeline's tracks call for.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use crate::files::import::draft::{Fields, Names, number};

#[derive(Default)]
pub(super) struct Cast {
    /// Put before the names of the actors that no scene has named.
    pub(super) prefix: String,
    pub(super) actors: IndexSet<String>,
    /// Each animation's name, by a description of all that decides its keys.
    pub(super) known: HashMap<String, String>,
    animation_names: Names,
    animations: IndexMap<String, Fields>,
    /// The length that each placeholder must have to serve all its clips, and what it stands for.
    pub(super) placeholders: IndexMap<String, (f64, Fields)>,
}

impl Cast {
    pub(super) fn new(prefix: &str) -> Self {
        Self { prefix: prefix.to_owned(), ..Self::default() }
    }

    /// Adds an animation, and returns the name that it got.
    pub(super) fn add_animation(
        &mut self,
        description: String,
        wanted: &str,
        animation: Fields,
    ) -> String {
        let name = self.animation_names.take(wanted, "animation");
        self.known.insert(description, name.clone());
        self.animations.insert(name.clone(), animation);
        name
    }

    /// The value of `animations`.
    pub(super) fn animations(mut self) -> Fields {
        let mut animations = Fields::default();
        for (name, mut animation) in self.animations {
            if let Some((length, source)) = self.placeholders.swap_remove(&name) {
                animation
                    .set("duration", number((length * 1000.0 - 1e-3).ceil().max(0.0) / 1000.0))
                    .append(source);
            }
            animations.set(&name, animation);
        }
        animations
    }
}
