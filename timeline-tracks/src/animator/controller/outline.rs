//! What a save keeps of a controller, so that its animator can go on in an edited version of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use timeline_core::Time;

use super::Controller;
use crate::animator::Parameter;

/// The names that a machine's indices stand for, and enough else to tell that there has been an edit.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// With their initial values.
    pub parameters: Vec<(String, Parameter)>,
    pub layers: Vec<LayerOutline>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LayerOutline {
    pub name: String,
    /// Each with how often it can be in the mix, and the lengths of its clips.
    pub states: Vec<(String, usize, Vec<Time>)>,
    /// The states that each transition leads from and to.
    transitions: Vec<(Option<usize>, usize)>,
}

impl Controller {
    pub(crate) fn outline(&self) -> &Arc<Outline> {
        self.outline.get_or_init(|| {
            let layers = self.layers.iter().map(|chart| {
                let states = chart.states.iter().map(|state| {
                    let lengths = state.clips.iter().map(|clip| clip.duration());
                    (state.name.clone(), state.voices, lengths.collect())
                });
                let transitions = chart.edges.iter().map(|edge| (edge.from, edge.to)).collect();
                LayerOutline { name: chart.name.clone(), states: states.collect(), transitions }
            });
            let parameters =
                self.parameters().map(|(name, initial)| (name.to_owned(), initial)).collect();
            Arc::new(Outline { parameters, layers: layers.collect() })
        })
    }
}
