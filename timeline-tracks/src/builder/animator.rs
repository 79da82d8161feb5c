//! An actor's state machine.

use super::fields::{Fields, builder, setters, writers};
use super::values::{Data, When, names};

builder! {
    /// States, and the transitions between them.
    #[derive(Default)]
    Animator
}

builder! {
    /// More states, which lie over an animator's own.
    AnimatorLayer
}

macro_rules! state_methods {
    () => {
        setters! {
            /// The state that it begins in, in place of the first.
            initial: impl Into<String> as String;
        }

        writers! {
            /// Adds a state.
            state(name: &str, state: State) => insert("states", name, state);
            /// Adds a transition. The first that matches is taken.
            transition(transition: Transition) => push("transitions", transition);
        }
    };
}

impl Animator {
    /// One with no states yet.
    pub fn new() -> Self {
        Self::of(Fields::default())
    }

    /// One that loops a single animation.
    pub fn looping(animation: &str) -> Self {
        Self::new().state(animation, State::animation(animation))
    }

    state_methods!();

    writers! {
        /// Declares a number or a boolean that the host sets, with its first value.
        parameter(name: &str, value: impl Into<Data>) => insert("parameters", name, value.into());
        /// Adds a layer.
        layer(layer: AnimatorLayer) => push("layers", layer);
    }

    /// Declares a parameter that a transition uses up.
    pub fn trigger(self, name: &str) -> Self {
        self.parameter(name, "trigger")
    }
}

impl AnimatorLayer {
    /// One with no states yet.
    pub fn new(name: &str) -> Self {
        Self::of(Fields::default().with("name", name))
    }

    state_methods!();

    setters! {
        /// Whether it adds to what is beneath.
        additive: bool;
        /// A number, or the name of a parameter.
        weight: impl Into<Data> as Data;
    }

    /// Limits it to these nodes and their descendants.
    pub fn mask(mut self, nodes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.fields.set("mask", names(nodes));
        self
    }
}

builder! {
    /// What an animator plays while it is in one state.
    State
}

impl State {
    /// One animation.
    pub fn animation(name: &str) -> Self {
        Self::of(Fields::default().with("animation", name))
    }

    /// Animations that lie along one parameter.
    pub fn blend<'a>(parameter: &str, points: impl IntoIterator<Item = (f32, &'a str)>) -> Self {
        let points = points.into_iter().map(|(at, animation)| (at.into(), animation));
        Self::mixing(Fields::default().with("parameter", parameter), points)
    }

    /// Animations that lie in the plane of two parameters.
    pub fn blend_2d<'a>(
        parameters: [&str; 2],
        points: impl IntoIterator<Item = ([f32; 2], &'a str)>,
    ) -> Self {
        let points = points.into_iter().map(|(at, animation)| (at.into(), animation));
        Self::mixing(Fields::default().with("parameters", parameters), points)
    }

    setters! {
        /// Whether it loops, as it does unless told otherwise.
        looping = "loop": bool;
        /// How fast it plays.
        speed: impl Into<f64> as f64;
    }

    fn mixing<'a>(mut blend: Fields, points: impl Iterator<Item = (Data, &'a str)>) -> Self {
        for (at, animation) in points {
            blend.push("points", Fields::default().with("at", at).with("animation", animation));
        }
        Self::of(Fields::default().with("blend", blend))
    }
}

builder! {
    /// A cross-fade from one state to another.
    Transition
}

impl Transition {
    /// `from` may be `any`.
    pub fn new(from: &str, to: &str) -> Self {
        Self::of(Fields::default().with("from", from).with("to", to))
    }

    /// Adds a condition that must hold, such as `speed > 0.1`.
    pub fn when(mut self, condition: &str) -> Self {
        self.fields.push("when", condition);
        self
    }

    setters! {
        /// The fraction of the state's length at which it is taken.
        exit_time: impl Into<f64> as f64;
        /// How long the cross-fade takes.
        duration: impl Into<When> as When;
    }
}
