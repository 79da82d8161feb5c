//! A director's parameters, flags and choices, and the variant of its timeline that they select.

use std::sync::Arc;

use super::{Director, ExitReason};
use crate::timeline::{Condition, Operand, ParameterValue, TimelineRoot};

impl Director {
    /// Gives a parameter or a flag a value, for conditions to read. It lasts through a restart.
    pub fn set_parameter(&mut self, name: &str, value: impl Into<ParameterValue>) {
        let value = value.into();
        if self.parameter(name) == Some(&value) {
            return;
        }
        let (playhead, mut cx) = self.playhead_mut();
        let values = Arc::make_mut(&mut playhead.values);
        match values.get_mut(name) {
            Some(known) => *known = value,
            None => drop(values.insert(name.into(), value)),
        }
        playhead.follow_windows(ExitReason::Condition, playhead.time, &mut cx);
        self.follow_conditions();
    }

    /// Sets or clears a flag, which is a parameter that is false until it is set.
    pub fn set_flag(&mut self, name: &str, value: bool) {
        self.set_parameter(name, value);
    }

    /// The value that the host has given a parameter or a flag, if any.
    pub fn parameter(&self, name: &str) -> Option<&ParameterValue> {
        self.playhead.values.get(name)
    }

    /// Whether the host has set a flag.
    pub fn flag(&self, name: &str) -> bool {
        self.parameter(name) == Some(&ParameterValue::Bool(true))
    }

    /// The choice last made on its [route](Self::route) at a wait of this name.
    pub fn choice(&self, wait: &str) -> Option<&str> {
        let ParameterValue::Text(choice) = self.playhead.choices.last_at(wait)? else {
            return None;
        };
        Some(choice)
    }

    /// What an operand stands for now.
    pub fn value_of<'a>(&'a self, operand: &'a Operand) -> &'a ParameterValue {
        self.playhead.value_of(operand)
    }

    /// Whether a condition holds now.
    pub fn holds(&self, condition: &Condition) -> bool {
        self.playhead.holds(condition)
    }

    /// Whether any track or clip has a condition, so that a command or a choice can change its
    /// [timeline](Self::timeline).
    #[inline]
    pub fn has_conditions(&self) -> bool {
        self.variant.is_some()
    }

    /// Goes over to the variant in which the conditions are as they now are.
    pub(super) fn follow_conditions(&mut self) {
        let Some(timeline) = self.info.timeline.as_ref().filter(|it| !it.guards().is_empty())
        else {
            return;
        };
        let variant = timeline.variant(&|condition| self.playhead.holds(condition));
        if self.variant.as_ref().is_none_or(|last| !last.is(&variant)) {
            if let Some(root) = self.graph.downcast_mut::<TimelineRoot>(self.root) {
                root.switch_to(variant.clone());
            }
            self.graph.invalidate(self.root);
            self.variant = Some(variant);
        }
    }
}
