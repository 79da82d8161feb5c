//! Drops in a stage's save. They are history: the holder's animator cannot be asked again.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use timeline_core::PlayableGraph;

use super::{Drops, Landing};
use crate::scene::{ActorId, Transform};

#[derive(Serialize, Deserialize)]
struct SavedDrop {
    index: usize,
    /// The place of the actor's output in the graph, which outlasts the actor's id.
    output: usize,
    place: Numbers,
    beneath: Numbers,
}

type Numbers = ([f32; 3], [f32; 4], [f32; 3]);

impl Drops {
    pub fn save(&self, graph: &PlayableGraph) -> Option<Value> {
        let numbers = |it: Transform| (it.position.into(), it.rotation.into(), it.scale.into());
        let saved = self.drops.iter().enumerate().filter_map(|(index, drop)| {
            let Landing { actor, place, beneath } = drop.landing?;
            let output =
                graph.outputs().position(|output| output.target() == Some(actor.into()))?;
            Some(SavedDrop { index, output, place: numbers(place), beneath: numbers(beneath) })
        });
        serde_json::to_value(saved.collect::<Vec<_>>()).ok()
    }

    /// A drop that is missing or damaged is left to be rehearsed.
    pub fn restore(&mut self, graph: &PlayableGraph, saved: &Value) {
        let transform = |(position, rotation, scale): Numbers| {
            Some(Transform::new(
                Vec3::from(position),
                Quat::from_array(rotation),
                Vec3::from(scale),
            ))
            .filter(|it| it.is_finite() && it.rotation.is_normalized())
        };
        for saved in Vec::<SavedDrop>::deserialize(saved).unwrap_or_default() {
            let actor = graph.outputs().nth(saved.output).and_then(|output| output.target());
            if let Some(drop) = self.drops.get_mut(saved.index)
                && let Some(actor) = actor.map(ActorId::from)
                && let Some((place, beneath)) = transform(saved.place).zip(transform(saved.beneath))
            {
                (drop.is_known, drop.landing) = (true, Some(Landing { actor, place, beneath }));
            }
        }
    }
}
