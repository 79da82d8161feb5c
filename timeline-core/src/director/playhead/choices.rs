//! The choices that have been made along a route, which conditions can ask about.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{PlaybackInfo, Playhead};
use crate::timeline::{Condition, Cue, Marker, Operand, ParameterValue};

/// Where a choice was made: the lap, the count of leaps, and a place among the cues going forward.
pub(super) type Position = (i64, u64, usize);

/// In the order made. A choice that repeats the last at its wait changes nothing, and is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::director) struct Choices(Vec<Choice>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Choice {
    position: Position,
    wait: Arc<str>,
    value: ParameterValue,
}

impl Choices {
    /// An empty list, with capacity so that a loop need not allocate.
    pub(super) fn new(info: &PlaybackInfo) -> Self {
        let has_any = !info.cues.branches().is_empty();
        Self(Vec::with_capacity(if has_any { Self::limit(info).min(256) } else { 0 }))
    }

    /// Past this many, the oldest that a later one has replaced is forgotten.
    fn limit(info: &PlaybackInfo) -> usize {
        16 + 2 * info.cues.branches().len()
    }

    pub(in crate::director) fn last_at(&self, wait: &str) -> Option<&ParameterValue> {
        self.0.iter().rfind(|choice| *choice.wait == *wait).map(|choice| &choice.value)
    }

    /// Notes that a wait was left by the choice with this index.
    pub(super) fn note(
        &mut self,
        position: Position,
        wait: &Marker,
        index: usize,
        info: &PlaybackInfo,
    ) {
        let value = ParameterValue::Text(wait.choices()[index].0.clone());
        if self.last_at(wait.name()) == Some(&value) {
            return;
        }
        if self.0.len() >= Self::limit(info) {
            let is_replaced =
                |&old: &usize| self.0[old + 1..].iter().any(|it| it.wait == self.0[old].wait);
            (0..self.0.len()).find(is_replaced).map(|old| self.0.remove(old));
        }
        self.0.push(Choice { position, wait: wait.name().clone(), value });
    }

    /// Takes back those made at a position and beyond it.
    pub(super) fn undo_from(&mut self, position: Position) {
        self.0.retain(|choice| choice.position < position);
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Becomes a copy of another, and keeps its capacity.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.0.clear();
        self.0.extend_from_slice(&other.0);
    }

    /// Takes those of `old` that an edited timeline still offers. `moved` gives the new cue for an old place.
    pub(super) fn take_over(
        &mut self,
        old: &Self,
        info: &PlaybackInfo,
        moved: impl Fn(usize) -> Option<Cue>,
    ) {
        self.0.extend(old.0.iter().filter_map(|choice| {
            let (lap, depth, place) = choice.position;
            let cue = moved(place)?;
            let wait = info.cues.marker(cue);
            wait.choices().iter().find(|it| ParameterValue::Text(it.0.clone()) == choice.value)?;
            let position = (lap, depth, info.cues.place_of_branch(cue)?);
            Some(Choice { position, ..choice.clone() })
        }));
    }
}

impl Playhead {
    /// The position of a place among the cues, on the leg that the playhead is on.
    pub(super) fn position(&self, place: usize) -> Position {
        (self.lap, self.route.depth(), place)
    }

    pub(in crate::director) fn value_of<'a>(&'a self, operand: &'a Operand) -> &'a ParameterValue {
        self.value_given(operand, |wait| self.choices.last_at(wait))
    }

    /// What an operand stands for, with `chosen` in place of the choices that have been made.
    pub(super) fn value_given<'a>(
        &'a self,
        operand: &'a Operand,
        chosen: impl FnOnce(&str) -> Option<&'a ParameterValue>,
    ) -> &'a ParameterValue {
        let Operand::Named(name, default) = operand else { return operand.default_value() };
        let fits = |value: &&ParameterValue| value.is_same_sort(default);
        chosen(name).filter(fits).or(self.values.get(name).filter(fits)).unwrap_or(default)
    }

    pub(in crate::director) fn holds(&self, condition: &Condition) -> bool {
        condition.holds(&|operand| self.value_of(operand))
    }

    /// Whether a marker's condition holds, if it has one.
    #[inline]
    pub(super) fn allows(&self, marker: &Marker) -> bool {
        marker.guard().is_none_or(|guard| self.holds(guard))
    }
}
