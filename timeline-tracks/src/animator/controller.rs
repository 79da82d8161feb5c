//! An animator's checked, immutable definition.

mod build;
mod builder;
mod error;
mod outline;

use std::sync::{Arc, OnceLock};

pub use builder::{ControllerBuilder, Layer, State, Transition};
pub use error::{ControllerError, ControllerFault, ControllerPlace};
use indexmap::IndexMap;
pub(crate) use outline::{LayerOutline, Outline};
use timeline_core::Time;

use super::Parameter;
use super::condition::Condition;
use super::machine::Phase;
use crate::tracks::animation::AnimationClip;

/// Parameters, and layers of states and transitions. Any number of animators can share one.
#[derive(Debug)]
pub struct Controller {
    /// By canonical name, with their initial values.
    pub(super) parameters: IndexMap<String, Parameter>,
    /// The first is the base.
    pub(super) layers: Vec<StateChart>,
    outline: OnceLock<Arc<Outline>>,
}

impl Controller {
    /// Starts a controller from its base layer.
    pub fn builder(base: Layer) -> ControllerBuilder {
        ControllerBuilder { parameters: Vec::new(), layers: vec![base] }
    }

    /// One looping state, named after the clip.
    pub fn looping(clip: Arc<AnimationClip>) -> Arc<Self> {
        let base = Layer::new("base").state(clip.name().to_owned(), State::clip(clip));
        Self::builder(base).build().expect("one clip breaks no rule")
    }

    /// Each parameter's name and initial value.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, Parameter)> {
        self.parameters.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// Whether any of its clips has a marker.
    pub(crate) fn has_markers(&self) -> bool {
        self.layers.iter().any(|chart| chart.has_markers)
    }

    /// The clips of every state.
    pub fn clips(&self) -> impl Iterator<Item = &Arc<AnimationClip>> {
        self.layers.iter().flat_map(|layer| &layer.states).flat_map(|state| &state.clips)
    }

    /// The name of the state that one port of a layer's mixer belongs to.
    pub(crate) fn state_at_port(&self, layer: usize, port: usize) -> Option<&str> {
        let states = &self.layers.get(layer)?.states;
        states.iter().rfind(|state| state.first_port <= port).map(|state| &*state.name)
    }
}

/// One layer, with every name resolved to an index.
#[derive(Debug)]
pub(super) struct StateChart {
    pub name: String,
    pub mask: Option<Vec<String>>,
    pub additive: bool,
    pub weight: Weight,
    pub initial: usize,
    pub states: Vec<Motion>,
    /// In file order.
    pub edges: Vec<Edge>,
    pub has_markers: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Weight {
    Fixed(f32),
    Parameter(usize),
}

/// What one state plays.
#[derive(Debug)]
pub(super) struct Motion {
    pub name: String,
    pub clips: Vec<Arc<AnimationClip>>,
    /// The parameters of a blend tree: none, one or two.
    pub axes: Vec<usize>,
    /// Each clip's place along those.
    pub points: Vec<[f32; 2]>,
    pub looping: bool,
    pub speed: f64,
    /// How many times over it can be in the mix, having been entered again while fading out.
    pub voices: usize,
    /// The layer's mixer has a port for each voice and clip, from this one on.
    pub first_port: usize,
}

/// One transition.
#[derive(Debug)]
pub(super) struct Edge {
    /// `None` for any state but `to`.
    pub from: Option<usize>,
    pub to: usize,
    pub condition: Condition,
    pub exit: Option<Phase>,
    pub duration: Time,
}

impl StateChart {
    /// The edges that can leave a state, in file order.
    pub fn edges_from(&self, state: usize) -> impl Iterator<Item = &Edge> {
        self.edges
            .iter()
            .filter(move |edge| edge.from.map_or(edge.to != state, |from| from == state))
    }
}
