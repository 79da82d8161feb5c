//! The actors and animations that one timeline's tracks call for.

use indexmap::{IndexMap, IndexSet};

use crate::document::Value;
use crate::files::import::draft::{Fields, Names, number};

#[derive(Default)]
pub(super) struct Cast {
    /// Put before the names of the actors that no scene has named.
    pub(super) prefix: String,
    pub(super) actors: IndexSet<String>,
    /// The value of `animator`, by actor.
    pub(super) animators: std::collections::HashMap<String, Value>,
    /// By a description of all that decides their keys.
    pub(super) animations: IndexMap<String, Animation>,
    animation_names: Names,
}

pub(super) struct Animation {
    pub(super) name: String,
    fields: Fields,
    /// For a placeholder, the length that it must have to serve all its clips.
    pub(super) reach: Option<f64>,
}

impl Cast {
    pub(super) fn new(prefix: &str) -> Self {
        Self { prefix: prefix.to_owned(), ..Self::default() }
    }

    /// The animation with this description, which is added under the name `wanted` if need be.
    pub(super) fn animation(
        &mut self,
        description: String,
        wanted: &str,
        fields: Fields,
    ) -> &mut Animation {
        self.animations.entry(description).or_insert_with(|| Animation {
            name: self.animation_names.take(wanted, "animation"),
            fields,
            reach: None,
        })
    }

    pub(super) fn loops(&self, animation: &str) -> bool {
        self.animations.values().any(|it| it.name == animation && it.fields.has("loop"))
    }

    /// The value of `animations`.
    pub(super) fn into_animations(self) -> Fields {
        let mut animations = Fields::default();
        for Animation { name, fields, reach } in self.animations.into_values() {
            let length = reach.map(|it| number((it * 1000.0 - 1e-3).ceil().max(0.0) / 1000.0));
            let mut animation = Fields::default().with_some("duration", length);
            animation.append(fields);
            animations.set(&name, animation);
        }
        animations
    }
}
