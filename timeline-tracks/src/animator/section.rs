//! Reads an actor's `animator` key into a controller.

use std::sync::Arc;

use super::spec::{ActorSpec, AnimatorSpec, BlendSpec, LayerSpec, StateSpec, TransitionSpec};
use super::{
    ConditionError, Controller, ControllerFault, ControllerPlace, Layer, Parameter, State,
    Transition,
};
use crate::document::{KeyPath, ListOr, MapOr, NoKeys, Problem, Value, is_keyword, number};
use crate::kind::{ActorAsset, Load, Outcome, Section};
use crate::tracks::animation::{
    AnimationClip, HasAnimator, KeysPlacement, find_animation, read_mask,
};

/// Owns the `animator` key of actors. It attaches a [`Controller`] to each actor that has one.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimatorSection;

impl Section for AnimatorSection {
    type File = NoKeys;
    type Actor = ActorSpec;

    fn read_actor(&self, load: &mut Load, actor: &ActorAsset, spec: ActorSpec) -> Outcome {
        let at = actor.path().key("animator");
        let controller = match spec.animator {
            None => return Ok(()),
            Some(MapOr::Short(name)) => {
                let state = State::clip(find_animation(load, actor, &name, &at)?);
                load.check(&at, Controller::builder(Layer::new("base").state(name, state)).build())?
            }
            Some(MapOr::Map(spec)) => {
                ControllerReader { load, actor, layers: Vec::new(), outcome: Ok(()) }
                    .controller(spec, &at)?
            }
        };
        let rig = actor.rig();
        let drives_placement = |clip: &Arc<AnimationClip>| {
            clip.bind_leniently(rig).drives_placement(rig).contains(&true)
        };
        if controller.clips().any(drives_placement) {
            load.attach(actor, Arc::new(KeysPlacement));
        }
        load.attach(actor, Arc::new(HasAnimator));
        load.attach(actor, controller);
        Ok(())
    }
}

/// It reads on past a bad part, with a stand-in for it, so that one run finds every error.
struct ControllerReader<'a, 'b> {
    load: &'a mut Load<'b>,
    actor: &'a ActorAsset,
    layers: Vec<LayerPaths>,
    outcome: Outcome,
}

/// Where one layer's parts are written.
struct LayerPaths {
    at: KeyPath,
    states: Vec<String>,
    /// One for each state that a transition leaves from.
    transitions: Vec<KeyPath>,
}

impl ControllerReader<'_, '_> {
    fn controller(mut self, spec: AnimatorSpec, at: &KeyPath) -> Outcome<Arc<Controller>> {
        let AnimatorSpec { parameters, initial, states, transitions, layers } = spec;
        let name = Some("base".to_owned());
        let base = LayerSpec { name, initial, states, transitions, ..LayerSpec::default() };
        let mut builder = Controller::builder(self.layer(base, at.clone()));
        for (index, layer) in layers.into_iter().enumerate() {
            builder = builder.layer(self.layer(layer, at.key("layers").index(index)));
        }
        for (name, value) in &parameters {
            let value =
                parameter(value).map_err(|it| self.load.error(&at.key("parameters").key(name), it));
            builder = builder.parameter(name, self.keep(value).unwrap_or(Parameter::Float(0.0)));
        }
        let error = match builder.build() {
            Ok(controller) => return self.outcome.map(|()| controller),
            Err(error) => error,
        };
        let faults = error.faults().iter().map(|(place, fault)| {
            let (at, states) = self.locate(place, at);
            let problem = match fault {
                ControllerFault::UnknownState { name } => Problem::unknown("state", name, states),
                ControllerFault::UnknownParameter { name }
                | ControllerFault::Condition(ConditionError::UnknownParameter { name }) => {
                    Problem::unknown("parameter", name, parameters.keys())
                }
                other => Problem::new(other.to_string()),
            };
            (at, problem)
        });
        let faults: Vec<_> = faults.collect();
        let reported = faults.into_iter().map(|(at, problem)| self.load.error(&at, problem)).last();
        Err(reported.expect("an error holds at least one fault"))
    }

    /// Where a part is written, and the states of its layer.
    fn locate(&self, place: &ControllerPlace, top: &KeyPath) -> (KeyPath, &[String]) {
        let (layer, at) = match place {
            ControllerPlace::Parameter { name } => (0, top.key("parameters").key(name)),
            &ControllerPlace::Layer { layer, key } => (layer, self.layers[layer].at.key(key)),
            ControllerPlace::State { layer, name, key } => {
                (*layer, self.layers[*layer].at.key("states").key(name).key(key))
            }
            &ControllerPlace::Transition { layer, index, key } => {
                (layer, self.layers[layer].transitions[index].key(key))
            }
        };
        (at, &self.layers[layer].states)
    }

    fn layer(&mut self, spec: LayerSpec, at: KeyPath) -> Layer {
        let name = spec.name.unwrap_or_else(|| format!("layer {}", self.layers.len()));
        let mut layer = Layer::new(name).additive(spec.additive);
        if let Some(names) = spec.mask {
            let checked = read_mask(self.load, self.actor, &names, &at.key("mask"));
            self.keep(checked);
            layer = layer.mask(names);
        }
        if let Some(weight) = spec.weight {
            layer = match (weight.as_f64(), weight.spelling()) {
                (Some(weight), _) => layer.weight(weight as f32),
                (None, name) => {
                    layer.weight_from(name.map_or_else(|| weight.describe(), str::to_owned))
                }
            };
        }
        if let Some(initial) = spec.initial {
            layer = layer.initial(initial);
        }
        let mut written = LayerPaths {
            states: spec.states.keys().cloned().collect(),
            transitions: Vec::new(),
            at,
        };
        for (name, state) in spec.states {
            let state = self.state(state, &written.at.key("states").key(&name));
            layer = layer.state(name, self.keep(state).unwrap_or_else(State::empty));
        }
        for (index, transition) in spec.transitions.iter().enumerate() {
            let at = written.at.key("transitions").index(index);
            for transition in self.transitions(transition, &written.states, &at) {
                layer = layer.transition(transition);
                written.transitions.push(at.clone());
            }
        }
        self.layers.push(written);
        layer
    }

    fn state(&mut self, spec: Option<MapOr<String, StateSpec>>, at: &KeyPath) -> Outcome<State> {
        let spec = match spec {
            Some(MapOr::Short(name)) => {
                return find_animation(self.load, self.actor, &name, at).map(State::clip);
            }
            Some(MapOr::Map(spec)) => spec,
            None => StateSpec::default(),
        };
        let state = match (spec.animation, spec.blend) {
            (Some(_), Some(_)) => {
                let problem = "a state has an `animation` or a `blend`, not both";
                return Err(self.load.error(at, problem));
            }
            (Some(name), None) => {
                State::clip(find_animation(self.load, self.actor, &name, &at.key("animation"))?)
            }
            (None, Some(blend)) => self.blend(blend, &at.key("blend"))?,
            (None, None) => State::empty(),
        };
        Ok(state.looping(spec.looping.unwrap_or(true)).speed(spec.speed.unwrap_or(1.0)))
    }

    fn blend(&mut self, spec: BlendSpec, at: &KeyPath) -> Outcome<State> {
        let axes: Vec<String> =
            spec.parameter.into_iter().chain(spec.parameters).flatten().collect();
        if !(1..=2).contains(&axes.len()) {
            let problem = format!("a blend has one `parameter` or two, not {}", axes.len());
            let hint = "write `parameter: speed` or `parameters: [x, y]`";
            return Err(self.load.error(at, Problem::new(problem).with_hint(hint)));
        }
        let mut points = Vec::new();
        for (index, point) in spec.points.into_iter().enumerate() {
            let at = at.key("points").index(index);
            let place = match point.at {
                ListOr::Short(one) => vec![one],
                ListOr::List(several) => several,
            };
            let place = match place[..] {
                [x] if axes.len() == 1 => Ok([x, 0.0]),
                [x, y] if axes.len() == 2 => Ok([x, y]),
                _ => Err("a point needs one number for each of the blend's parameters"),
            };
            let place = self.load.check(&at.key("at"), place);
            let clip =
                find_animation(self.load, self.actor, &point.animation, &at.key("animation"));
            points.push(place.and_then(|place| Ok((place, clip?))));
        }
        let points = points.into_iter().collect::<Outcome<Vec<_>>>()?;
        Ok(match &axes[..] {
            [x, y] => State::blend_2d([x, y], points),
            _ => State::blend(&axes[0], points.into_iter().map(|([x, _], clip)| (x, clip))),
        })
    }

    fn transitions(
        &mut self,
        spec: &TransitionSpec,
        states: &[String],
        at: &KeyPath,
    ) -> Vec<Transition> {
        let duration = spec.duration.as_ref().and_then(|duration| {
            let duration = self.load.length(duration, &at.key("duration"));
            self.keep(duration)
        });
        let when = match &spec.when[..] {
            [] => None,
            [one] => Some(one.clone()),
            all => Some(format!("({})", all.join(") and ("))),
        };
        let from_one = |from: &String| {
            let transition = match is_keyword(from, "any") && !states.contains(from) {
                true => Transition::from_any(&spec.to),
                false => Transition::new(from, &spec.to),
            };
            let transition = when.iter().fold(transition, Transition::when);
            let transition = spec.exit_time.into_iter().fold(transition, Transition::exit_time);
            transition.duration(duration.unwrap_or_default())
        };
        spec.from.iter().map(from_one).collect()
    }

    fn keep<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|reported| self.outcome = Err(reported)).ok()
    }
}

/// An empty value is the number 0.
fn parameter(value: &Value) -> Result<Parameter, Problem> {
    match (value.as_bool(), value.spelling()) {
        _ if value.is_null() => Ok(Parameter::Float(0.0)),
        // `0` and `1` are also spellings of booleans, and here they are numbers.
        (Some(on), _) if value.as_f64().is_none() => Ok(Parameter::Bool(on)),
        (_, Some(word)) if is_keyword(word, "trigger") => Ok(Parameter::Trigger(false)),
        (_, Some(word)) if word.contains(|c: char| c.is_ascii_digit()) => {
            number(word).map(|it| Parameter::Float(it as f32))
        }
        _ => Err(Problem::new(format!("a parameter cannot be {}", value.describe()))
            .with_hint("write a number, `true`, `false` or `trigger`")),
    }
}
