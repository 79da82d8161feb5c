//! Drops in a stage's save. They are history: the holder's animator cannot be asked again.

use std::num::ParseIntError;

use glam::Quat;
use serde::{Deserialize, Serialize};
use timeline_core::{PlayableGraph, Time};

use super::{Drop, Dropped, Drops, Record};
use crate::scene::{ActorId, Transform};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedDrop {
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
    pass: Option<PassId>,
    sought_at: Option<Time>,
    /// The place of the actor's output in the graph, which outlasts the actor's id.
    output: usize,
    place: Numbers,
    beneath: Numbers,
    /// Without it, it is taken to be `beneath`.
    base: Option<Numbers>,
}

type Numbers = ([f32; 3], [f32; 4], [f32; 3]);

/// The number of a pass. It is stored as text, as some readers of JSON round large numbers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct PassId(u64);

impl From<PassId> for String {
    fn from(pass: PassId) -> Self {
        pass.0.to_string()
    }
}

impl TryFrom<String> for PassId {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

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
    /// Appends those that have been seen.
    pub fn save(&self, graph: &PlayableGraph, saved: &mut Vec<SavedDrop>) {
        let numbers = |it: Transform| (it.position.into(), it.rotation.into(), it.scale.into());
        let mut counts = [0; 4];
        for drop in &self.drops {
            let index = counts[drop.class()];
            counts[drop.class()] += 1;
            let records = [(drop.known, false), (drop.coming, true)].into_iter();
            saved.extend(records.filter_map(|(record, is_coming)| {
                let Record { pass, dropped, sought_at } = record?;
                let Dropped { actor, joint, place, beneath, base } = dropped?;
                Some(SavedDrop {
                    index,
                    by_leap: !drop.exit.is_at_the_end(),
                    joint,
                    is_coming,
                    pass: pass.map(PassId),
                    sought_at,
                    output: graph.outputs().position(|it| it.target() == Some(actor.into()))?,
                    place: numbers(place),
                    beneath: numbers(beneath),
                    base: Some(numbers(base)),
                })
            }));
        }
    }

    /// A drop that is missing or damaged is left to be replayed.
    pub fn restore(&mut self, graph: &PlayableGraph, saved: &[SavedDrop]) {
        let transform = |(position, rotation, scale): Numbers| {
            let it = Transform::new(position.into(), Quat::from_array(rotation), scale.into());
            (it.is_finite() && it.rotation.is_normalized()).then_some(it)
        };
        for list in 0..4 {
            let drops = self.drops.iter_mut().filter(|drop| drop.class() == list);
            let mut drops = drops.enumerate().peekable();
            // Each list was written in order.
            for saved in saved.iter().filter(|it| class(it.by_leap, it.joint.is_some()) == list) {
                while drops.next_if(|(index, _)| *index < saved.index).is_some() {}
                let actor = graph.outputs().nth(saved.output).and_then(|output| output.target());
                if let Some((_, drop)) = drops.peek_mut().filter(|it| it.0 == saved.index)
                    && let Some(actor) = actor.map(ActorId::from)
                    && let Some(place) = transform(saved.place)
                    && let Some(beneath) = transform(saved.beneath)
                {
                    let base = saved.base.and_then(transform).unwrap_or(beneath);
                    let dropped = Some(Dropped { actor, joint: saved.joint, place, beneath, base });
                    let (pass, sought_at) = (saved.pass.map(|pass| pass.0), saved.sought_at);
                    *if saved.is_coming { &mut drop.coming } else { &mut drop.known } =
                        Some(Record { pass, dropped, sought_at });
                }
            }
        }
    }
}
