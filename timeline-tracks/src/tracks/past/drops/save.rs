//! Drops in a stage's save. They are history: the holder's animator cannot be asked again.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use timeline_core::{PlayableGraph, Time};

use super::{Drop, Drops, Landing, Sighting};
use crate::scene::{ActorId, Transform};

#[derive(Serialize, Deserialize)]
struct SavedDrop {
    /// Its place among the drops at the ends of clips or, if it is `by_leap`, among those at leaps.
    index: usize,
    #[serde(default)]
    by_leap: bool,
    /// A joint that was kept. Drops of joints are counted apart from those of actors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    joint: Option<usize>,
    /// Whether it had yet to happen.
    #[serde(default)]
    is_coming: bool,
    /// It is text, as some readers of JSON round large numbers.
    pass: Option<String>,
    sought_at: Option<Time>,
    /// The place of the actor's output in the graph, which outlasts the actor's id.
    output: usize,
    place: Numbers,
    beneath: Numbers,
    /// Without it, it is taken to be `beneath`.
    base: Option<Numbers>,
}

type Numbers = ([f32; 3], [f32; 4], [f32; 3]);

/// Which of the four lists a drop is counted in.
fn class(by_leap: bool, is_joint: bool) -> usize {
    usize::from(by_leap) + 2 * usize::from(is_joint)
}

impl Drop {
    fn class(&self) -> usize {
        class(!self.exit.is_at_the_end(), self.slot.is_some())
    }
}

impl Drops {
    pub fn save(&self, graph: &PlayableGraph) -> Option<Value> {
        let numbers = |it: Transform| (it.position.into(), it.rotation.into(), it.scale.into());
        let (mut counts, mut saved) = ([0; 4], Vec::new());
        for drop in &self.drops {
            let by_leap = !drop.exit.is_at_the_end();
            let index = counts[drop.class()];
            counts[drop.class()] += 1;
            let sightings = [(drop.known, false), (drop.coming, true)].into_iter();
            saved.extend(sightings.filter_map(|(sighting, is_coming)| {
                let Sighting { pass, landing, sought_at } = sighting?;
                let Landing { actor, joint, place, beneath, base } = landing?;
                let output =
                    graph.outputs().position(|output| output.target() == Some(actor.into()))?;
                let (pass, place, beneath) =
                    (pass.map(|it| it.to_string()), numbers(place), numbers(beneath));
                Some(SavedDrop {
                    index,
                    by_leap,
                    joint,
                    is_coming,
                    pass,
                    sought_at,
                    output,
                    place,
                    beneath,
                    base: Some(numbers(base)),
                })
            }));
        }
        serde_json::to_value(saved).ok()
    }

    /// A drop that is missing or damaged is left to be replayed.
    pub fn restore(&mut self, graph: &PlayableGraph, saved: &Value) {
        let transform = |(position, rotation, scale): Numbers| {
            Some(Transform::new(
                Vec3::from(position),
                Quat::from_array(rotation),
                Vec3::from(scale),
            ))
            .filter(|it| it.is_finite() && it.rotation.is_normalized())
        };
        let mut classes: [Vec<usize>; 4] = Default::default();
        self.drops.iter().enumerate().for_each(|(index, drop)| classes[drop.class()].push(index));
        for saved in Vec::<SavedDrop>::deserialize(saved).unwrap_or_default() {
            let actor = graph.outputs().nth(saved.output).and_then(|output| output.target());
            if let Some(&index) =
                classes[class(saved.by_leap, saved.joint.is_some())].get(saved.index)
                && let Some(actor) = actor.map(ActorId::from)
                && let Some((place, beneath)) = transform(saved.place).zip(transform(saved.beneath))
            {
                let base = saved.base.and_then(transform).unwrap_or(beneath);
                let (drop, landing) = (
                    &mut self.drops[index],
                    Some(Landing { actor, joint: saved.joint, place, beneath, base }),
                );
                let (pass, sought_at) =
                    (saved.pass.and_then(|pass| pass.parse().ok()), saved.sought_at);
                *if saved.is_coming { &mut drop.coming } else { &mut drop.known } =
                    Some(Sighting { pass, landing, sought_at });
            }
        }
    }
}
