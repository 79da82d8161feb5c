//! An animator's mutable state, and how it moves through time. It knows no graph.

mod carry;
mod cycle;
mod layer;
mod markers;
mod mix;

pub(crate) use cycle::{Cycle, Phase};
pub use layer::LayerMachine;
pub use markers::Reached;
use serde::{Deserialize, Serialize};
use timeline_core::Time;

use super::controller::{StateChart, Weight};
use super::{Controller, Outline, Parameter};

/// The most markers that are kept from one step.
const MAX_MARKERS: usize = 1_000_000;
/// How far ahead the next marker is looked for.
const MARKER_HORIZON: Time = Time::from_secs(60);
/// After this many transition times in one step, layers are watched for a cycle that can be skipped.
const LONG_STEP: u64 = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub now: Time,
    pub parameters: Vec<Parameter>,
    pub layers: Vec<LayerMachine>,
    /// The triggers that transitions have named in this round.
    #[serde(skip)]
    consumed: Vec<usize>,
}

impl Machine {
    pub fn new(controller: &Controller, parameters: Vec<Parameter>) -> Self {
        let layers =
            controller.layers.iter().map(|it| LayerMachine::new(it, &parameters)).collect();
        Self { now: Time::ZERO, parameters, layers, consumed: Vec::new() }
    }

    /// Whether it could be the machine of a controller with this outline.
    pub fn fits(&self, outline: &Outline) -> bool {
        let same_kind = |((_, kind), &value): (&(_, Parameter), &Parameter)| {
            kind.replaced_by(value) == Some(value)
        };
        let mut layers = self.layers.iter().zip(&outline.layers);
        self.parameters.len() == outline.parameters.len()
            && outline.parameters.iter().zip(&self.parameters).all(same_kind)
            && self.layers.len() == outline.layers.len()
            && layers.all(|(layer, outline)| layer.fits(outline, self.now))
    }

    /// Takes the state of another that has as many layers, and keeps its own memory and blend trees.
    pub fn copy_from(&mut self, other: &Self) {
        self.now = other.now;
        self.parameters.clone_from(&other.parameters);
        self.layers.iter_mut().zip(&other.layers).for_each(|(layer, other)| layer.copy_from(other));
    }

    /// Goes on from a saved machine that [fits](Self::fits) its controller.
    pub fn restore(&mut self, saved: &Self, controller: &Controller) {
        let has_other_trees = self.parameters != saved.parameters;
        self.copy_from(saved);
        if has_other_trees {
            for (layer, chart) in self.layers.iter_mut().zip(&controller.layers) {
                layer.update_trees(chart, &self.parameters);
            }
        }
    }

    /// A copy without the blend trees, which follow from the parameters.
    pub fn saved(&self) -> Self {
        let mut saved = self.clone();
        saved.layers.iter_mut().for_each(|layer| layer.trees = Vec::new());
        saved
    }

    /// Sets a parameter. Transitions are looked for at the next advance, as of now, so that
    /// several set at one instant count together.
    pub fn set(&mut self, controller: &Controller, index: usize, value: Parameter) {
        if std::mem::replace(&mut self.parameters[index], value) != value {
            for (layer, chart) in self.layers.iter_mut().zip(&controller.layers) {
                layer.changed(chart, &self.parameters, index, self.now);
            }
        }
    }

    pub fn layer_weight(&self, chart: &StateChart) -> f32 {
        match chart.weight {
            Weight::Fixed(weight) => weight,
            Weight::Parameter(index) => self.parameters[index].number().clamp(0.0, 1.0),
        }
    }

    /// The next time at which any layer may change state.
    #[inline]
    pub fn due(&self) -> Option<Time> {
        self.layers.iter().filter_map(|layer| layer.due).min()
    }

    /// A time before which nothing happens but clips playing at their present weights.
    pub fn steady_until(&self, controller: &Controller) -> Time {
        if self.layers.iter().any(|layer| layer.mix.fade_end().is_some()) {
            return self.now;
        }
        let due = self.due().unwrap_or(Time::MAX);
        if !controller.has_markers() {
            return due;
        }
        let horizon = due.min(self.now + MARKER_HORIZON);
        self.first_marker(controller, horizon).unwrap_or(horizon)
    }

    /// Runs to any time without markers. An earlier one is reached from the start.
    pub fn seek(&mut self, controller: &Controller, to: Time) {
        if to < self.now {
            *self = Self::new(controller, std::mem::take(&mut self.parameters));
        }
        // What lies at the very start has yet to be reached.
        if to > self.now {
            self.advance(controller, to, None);
        }
    }

    /// Runs forward to `to`, appending the markers passed in time order.
    pub fn advance(
        &mut self,
        controller: &Controller,
        to: Time,
        mut passed: Option<&mut Vec<Reached>>,
    ) {
        let mut earlier = Vec::new();
        let mut decisions = 0u64;
        while let Some(due) = self.due().filter(|&due| due <= to) {
            self.move_to(controller, due, passed.as_deref_mut());
            self.settle(controller);
            if let Some(passed) = passed.as_deref_mut() {
                let here = passed.partition_point(|it| it.time < due);
                passed
                    .extract_if(here.., |it| {
                        self.layers[it.layer].has_cut_off(&controller.layers[it.layer], it)
                    })
                    .for_each(drop);
            }
            decisions += 1;
            if decisions >= LONG_STEP && decisions.is_power_of_two() {
                earlier.clone_from(&self.layers);
            }
            let is_reporting = passed.as_ref().is_some_and(|passed| passed.len() < MAX_MARKERS);
            // With no parameter changing, a layer that has come round once will keep doing so.
            for ((layer, earlier), chart) in
                self.layers.iter_mut().zip(&earlier).zip(&controller.layers)
            {
                if !(is_reporting && chart.has_markers)
                    && let Some(lap) = layer.repeats(earlier)
                    && let Some(next) = layer.due.filter(|&next| next < to)
                {
                    layer.delay(lap * (to - next).laps(lap));
                }
            }
        }
        self.move_to(controller, to, passed);
    }

    /// When the first marker is reached on the way to `to`, before which nothing is due.
    pub fn first_marker(&self, controller: &Controller, to: Time) -> Option<Time> {
        let mut first: Option<Time> = None;
        self.markers(controller, to, |reached| {
            first = Some(first.map_or(reached.time, |first| first.min(reached.time)));
            false
        });
        first
    }

    fn markers(&self, controller: &Controller, to: Time, mut visit: impl FnMut(Reached) -> bool) {
        for (index, (layer, chart)) in self.layers.iter().zip(&controller.layers).enumerate() {
            if chart.has_markers && self.layer_weight(chart) > 0.0 {
                layer.markers((index, chart), (self.now, to), &mut visit);
            }
        }
    }

    /// Moves to `to`, before which nothing is due.
    #[inline]
    fn move_to(&mut self, controller: &Controller, to: Time, passed: Option<&mut Vec<Reached>>) {
        if let Some(passed) = passed.filter(|passed| passed.len() < MAX_MARKERS) {
            let known = passed.len();
            self.markers(controller, to, |reached| {
                passed.push(reached);
                passed.len() < MAX_MARKERS
            });
            passed[known..].sort_unstable();
        }
        for layer in &mut self.layers {
            layer.mix.voices.iter_mut().for_each(|voice| voice.fresh = false);
        }
        self.now = to;
    }

    /// Takes transitions in rounds until none is open. Every layer sees a trigger before it is consumed.
    fn settle(&mut self, controller: &Controller) {
        let Self { now, parameters, layers, consumed } = self;
        let is_due = |(layer, _): &(&mut LayerMachine, &StateChart)| layer.due == Some(*now);
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for (layer, chart) in layers.iter_mut().zip(&controller.layers).filter(is_due) {
                if let Some(edge) = layer.take(chart, parameters, *now) {
                    edge.condition.triggers(&mut |trigger| consumed.push(trigger));
                    moved = true;
                }
            }
            consumed.drain(..).for_each(|trigger| parameters[trigger] = Parameter::Trigger(false));
        }
        for (layer, chart) in layers.iter_mut().zip(&controller.layers).filter(is_due) {
            layer.schedule(chart, parameters, *now);
        }
    }
}
