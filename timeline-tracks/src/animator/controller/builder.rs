use std::sync::Arc;

use timeline_core::Time;

use crate::animator::Parameter;
use crate::tracks::animation::AnimationClip;

/// Collects parameters and layers, and checks them once in [`build`](Self::build).
#[derive(Clone, Debug)]
#[must_use]
pub struct ControllerBuilder {
    pub(super) parameters: Vec<(String, Parameter)>,
    pub(super) layers: Vec<Layer>,
}

impl ControllerBuilder {
    /// Declares a parameter. Its initial value gives its kind.
    pub fn parameter(mut self, name: impl Into<String>, initial: impl Into<Parameter>) -> Self {
        self.parameters.push((name.into(), initial.into()));
        self
    }

    /// Declares a trigger.
    pub fn trigger(self, name: impl Into<String>) -> Self {
        self.parameter(name, Parameter::Trigger(false))
    }

    /// Lays a layer over those before it.
    pub fn layer(mut self, layer: Layer) -> Self {
        self.layers.push(layer);
        self
    }
}

/// A state machine, and how its pose lies over the layers beneath.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    pub(super) name: String,
    pub(super) mask: Option<Vec<String>>,
    pub(super) additive: bool,
    pub(super) weight: f32,
    pub(super) weight_parameter: Option<String>,
    pub(super) initial: Option<String>,
    pub(super) states: Vec<(String, State)>,
    pub(super) transitions: Vec<Transition>,
}

impl Layer {
    /// A layer with no states yet, at full weight on every node.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            mask: None,
            additive: false,
            weight: 1.0,
            weight_parameter: None,
            initial: None,
            states: Vec::new(),
            transitions: Vec::new(),
        }
    }

    /// Adds a state.
    pub fn state(mut self, name: impl Into<String>, state: State) -> Self {
        self.states.push((name.into(), state));
        self
    }

    /// Adds a transition. Of several that match, the first added is taken.
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }

    /// Names the state to start in. The default is the first.
    pub fn initial(self, state: impl Into<String>) -> Self {
        Self { initial: Some(state.into()), ..self }
    }

    /// Confines the layer to these nodes or humanoid roles, each with its descendants.
    pub fn mask(self, nodes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { mask: Some(nodes.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets whether the layer adds its clips' differences from their first frames.
    pub fn additive(self, additive: bool) -> Self {
        Self { additive, ..self }
    }

    /// Sets the weight, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, weight_parameter: None, ..self }
    }

    /// Takes the weight from a number parameter, kept within 0 to 1.
    pub fn weight_from(self, parameter: impl Into<String>) -> Self {
        Self { weight_parameter: Some(parameter.into()), ..self }
    }
}

/// What a layer plays while it is in one state. It loops unless told otherwise.
#[derive(Clone, Debug)]
#[must_use]
pub struct State {
    pub(super) axes: Vec<String>,
    pub(super) points: Vec<([f32; 2], Arc<AnimationClip>)>,
    pub(super) looping: bool,
    pub(super) speed: f64,
}

impl State {
    /// Plays nothing, so that what lies beneath shows.
    pub fn empty() -> Self {
        Self { axes: Vec::new(), points: Vec::new(), looping: true, speed: 1.0 }
    }

    /// Plays one clip.
    pub fn clip(clip: Arc<AnimationClip>) -> Self {
        Self { points: vec![([0.0; 2], clip)], ..Self::empty() }
    }

    /// Blends the two clips that lie on either side of a parameter's value, with their cycles in phase.
    pub fn blend(
        parameter: impl Into<String>,
        points: impl IntoIterator<Item = (f32, Arc<AnimationClip>)>,
    ) -> Self {
        let points = points.into_iter().map(|(at, clip)| ([at, 0.0], clip)).collect();
        Self { axes: vec![parameter.into()], points, ..Self::empty() }
    }

    /// Blends the clips that lie around the values of two parameters, with their cycles in phase.
    pub fn blend_2d(
        parameters: [impl Into<String>; 2],
        points: impl IntoIterator<Item = ([f32; 2], Arc<AnimationClip>)>,
    ) -> Self {
        let axes = parameters.map(Into::into).into();
        Self { axes, points: points.into_iter().collect(), ..Self::empty() }
    }

    /// Sets whether it loops, or holds its last pose.
    pub fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Sets how fast it plays, from 0.001 to 1000.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }
}

/// A way from one state to another. With no condition and no exit time it is taken at once.
#[derive(Clone, Debug)]
#[must_use]
pub struct Transition {
    pub(super) from: Option<String>,
    pub(super) to: String,
    pub(super) when: Option<String>,
    pub(super) exit_time: Option<f64>,
    pub(super) duration: Time,
}

impl Transition {
    /// A cut from one state to another, or to the same one again.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: Some(from.into()), ..Self::from_any(to) }
    }

    /// A cut from every state but `to` itself.
    pub fn from_any(to: impl Into<String>) -> Self {
        Self { from: None, to: to.into(), when: None, exit_time: None, duration: Time::ZERO }
    }

    /// Sets the condition, such as `speed > 0.1 and not armed`.
    pub fn when(self, condition: impl Into<String>) -> Self {
        Self { when: Some(condition.into()), ..self }
    }

    /// Waits for this fraction of the state's length. Up to 1 in a looping state, the chance comes
    /// once a lap; otherwise it stays open from then on.
    pub fn exit_time(self, fraction: f64) -> Self {
        Self { exit_time: Some(fraction), ..self }
    }

    /// Makes it a linear cross-fade of this length.
    pub fn duration(self, duration: Time) -> Self {
        Self { duration, ..self }
    }
}
