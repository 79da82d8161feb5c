//! Carrying a machine over to an edited controller.

use super::{LayerMachine, Machine};
use crate::animator::{Controller, Outline};

impl Machine {
    /// The same machine for `new`, with parameters, layers and states matched by name. A parameter
    /// whose initial value was edited takes that, and a layer whose state has gone begins again.
    pub fn carried(&self, old: &Outline, new: &Controller) -> Self {
        let parameters = new.parameters.iter().map(|(name, initial)| {
            let same =
                old.parameters.iter().position(|before| (&before.0, &before.1) == (name, initial));
            same.map_or(*initial, |index| self.parameters[index])
        });
        let parameters: Vec<_> = parameters.collect();
        let layers = new.layers.iter().map(|chart| {
            let mut layer = LayerMachine::new(chart, &parameters);
            layer.delay(self.now);
            if let Some(index) = old.layers.iter().position(|old| old.name == chart.name) {
                layer.take_over(chart, &self.layers[index], &old.layers[index], self.now);
            }
            layer
        });
        Self { now: self.now, layers: layers.collect(), parameters, consumed: Vec::new() }
    }
}
