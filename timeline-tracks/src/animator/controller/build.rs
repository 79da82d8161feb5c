//! Checks a builder's contents and resolves their names.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use timeline_core::Time;

use super::{
    Controller, ControllerBuilder, ControllerError, ControllerFault as Fault,
    ControllerPlace as Place, Edge, Layer, Motion, State, StateChart, Transition, Weight,
};
use crate::animator::Parameter;
use crate::animator::condition::Condition;
use crate::animator::machine::Phase;
use crate::scene::canonical_name;

/// The most times that one state can be in the mix.
const VOICES: usize = 3;
/// The cost of blending in a plane grows with the square of this.
const MAX_POINTS: usize = 256;

impl ControllerBuilder {
    /// Checks everything, and reports every fault at once.
    pub fn build(self) -> Result<Arc<Controller>, ControllerError> {
        let mut check = Validator { parameters: IndexMap::new(), faults: Vec::new() };
        for (name, value) in self.parameters {
            let place = Place::Parameter { name: name.clone() };
            check.range(value.number().is_finite(), &place, "a number", "finite");
            if check.parameters.insert(canonical_name(&name).into_owned(), value).is_some() {
                check.faults.push((place, Fault::Repeated { name }));
            }
        }
        let layers =
            self.layers.into_iter().enumerate().map(|(at, it)| check.layer(at, it)).collect();
        let Validator { parameters, faults } = check;
        if faults.is_empty() {
            Ok(Arc::new(Controller { parameters, layers, outline: std::sync::OnceLock::new() }))
        } else {
            Err(ControllerError { faults })
        }
    }
}

/// After a fault it carries on with a stand-in, and what it builds is thrown away.
struct Validator {
    parameters: IndexMap<String, Parameter>,
    faults: Vec<(Place, Fault)>,
}

impl Validator {
    fn layer(&mut self, layer: usize, given: Layer) -> StateChart {
        let place = |key| Place::Layer { layer, key };
        let mut names = IndexSet::new();
        for (name, _) in &given.states {
            if !names.insert(canonical_name(name).into_owned()) {
                self.faults.push((place("states"), Fault::Repeated { name: name.clone() }));
            }
        }
        if names.is_empty() {
            self.faults.push((place("states"), Fault::NoStates));
        }
        let is_weight = (0.0..=1.0).contains(&given.weight);
        self.range(is_weight, &place("weight"), "a weight", "from 0 to 1");
        let weight = match &given.weight_parameter {
            Some(name) => Weight::Parameter(self.number(name, place("weight"))),
            None => Weight::Fixed(given.weight),
        };
        let initial = given.initial.map_or(0, |name| self.state(&names, name, place("initial")));
        let edges: Vec<Edge> = (given.transitions.into_iter().enumerate())
            .map(|(index, it)| self.edge(&names, it, |key| Place::Transition { layer, index, key }))
            .collect();
        let mut states: Vec<Motion> =
            given.states.into_iter().map(|(name, state)| self.motion(layer, name, state)).collect();
        for edge in &edges {
            if let Some(entered) = states.get_mut(edge.to) {
                entered.voices = VOICES;
            }
        }
        let mut ports = 0;
        for state in &mut states {
            state.first_port = ports;
            ports += state.voices * state.clips.len();
        }
        let has_markers =
            states.iter().flat_map(|state| &state.clips).any(|it| !it.markers().is_empty());
        let Layer { name, mask, additive, .. } = given;
        StateChart { name, mask, additive, weight, initial, states, edges, has_markers }
    }

    fn motion(&mut self, layer: usize, name: String, state: State) -> Motion {
        let place = |key| Place::State { layer, name: name.clone(), key };
        let State { axes, points, looping, speed } = state;
        let axes: Vec<usize> = axes.iter().map(|axis| self.number(axis, place("blend"))).collect();
        let (points, clips): (Vec<[f32; 2]>, Vec<_>) = points.into_iter().unzip();
        let is_speed = (0.001..=1000.0).contains(&speed);
        self.range(is_speed, &place("speed"), "a speed", "from 0.001 to 1000");
        let finite = points.as_flattened().iter().all(|number| number.is_finite());
        self.range(finite, &place("blend"), "a point's place", "finite");
        let counted = axes.is_empty() || (1..=MAX_POINTS).contains(&points.len());
        self.range(counted, &place("blend"), "the number of points", "from 1 to 256");
        if counted && (1..points.len()).any(|at| points[..at].contains(&points[at])) {
            self.faults.push((place("blend"), Fault::CoincidentPoints));
        }
        Motion { name, clips, axes, points, looping, speed, voices: 1, first_port: 0 }
    }

    fn edge(
        &mut self,
        names: &IndexSet<String>,
        Transition { from, to, when, exit_time, duration }: Transition,
        place: impl Fn(&'static str) -> Place,
    ) -> Edge {
        let from = from.map(|name| self.state(names, name, place("from")));
        let to = self.state(names, to, place("to"));
        let condition =
            when.map_or(Ok(Condition::ALWAYS), |it| Condition::parse(&it, &self.parameters));
        let condition = condition.unwrap_or_else(|error| {
            self.faults.push((place("when"), error.into()));
            Condition::ALWAYS
        });
        let exits = exit_time.is_none_or(|laps| (0.0..=1e6).contains(&laps));
        self.range(exits, &place("exit_time"), "an exit time", "from 0 to a million");
        let lasts = (Time::ZERO..=Time::LIMIT).contains(&duration);
        self.range(lasts, &place("duration"), "a duration", "from zero to 10 years");
        Edge { from, to, condition, exit: exit_time.map(Phase::from_laps), duration }
    }

    fn state(&mut self, names: &IndexSet<String>, name: String, place: Place) -> usize {
        names.get_index_of(canonical_name(&name).as_ref()).unwrap_or_else(|| {
            self.faults.push((place, Fault::UnknownState { name }));
            0
        })
    }

    fn number(&mut self, name: &str, place: Place) -> usize {
        let fault = match self.parameters.get_full(canonical_name(name).as_ref()) {
            Some((index, _, Parameter::Float(_))) => return index,
            Some(_) => Fault::NotANumber { name: name.to_owned() },
            None => Fault::UnknownParameter { name: name.to_owned() },
        };
        self.faults.push((place, fault));
        0
    }

    fn range(&mut self, within: bool, place: &Place, what: &'static str, range: &'static str) {
        if !within {
            self.faults.push((place.clone(), Fault::OutOfRange { what, range }));
        }
    }
}
