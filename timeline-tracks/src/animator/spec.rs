//! An actor's `animator` key, as written. The doc comments are what editors show.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::{ListOr, MapOr, TimeExpr, Value};

#[derive(Deserialize, JsonSchema)]
pub struct ActorSpec {
    /// What the actor plays beneath every sequence: one looping animation, or a state machine.
    pub(super) animator: Option<MapOr<String, AnimatorSpec>>,
}

pub(super) type States = IndexMap<String, Option<MapOr<String, StateSpec>>>;

#[derive(Deserialize, JsonSchema)]
pub(super) struct AnimatorSpec {
    /// What the game can set, with initial values: a number, `true` or `false`, or `trigger`.
    #[serde(default)]
    pub parameters: IndexMap<String, Value>,
    /// The state to start in. Default: the first.
    pub initial: Option<String>,
    /// What each state plays.
    pub states: States,
    /// The ways between states. The first that matches is taken.
    #[serde(default)]
    pub transitions: Vec<TransitionSpec>,
    /// More state machines, each over those before it.
    #[serde(default)]
    pub layers: Vec<LayerSpec>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[schemars(rename = "AnimatorLayer")]
pub(super) struct LayerSpec {
    /// Shown in frames. Default: `layer 1` and so on.
    pub name: Option<String>,
    /// The nodes or humanoid roles that it moves, each with its descendants. Default: all.
    pub mask: Option<Vec<String>>,
    /// Whether it adds its animations' differences from their first frames. Default: false.
    #[serde(default)]
    pub additive: bool,
    /// From 0 to 1, or the name of a parameter. Default: 1.
    pub weight: Option<Value>,
    /// The state to start in. Default: the first.
    pub initial: Option<String>,
    /// What each state plays. An empty one lets the layers beneath show.
    pub states: States,
    /// The ways between states. The first that matches is taken.
    #[serde(default)]
    pub transitions: Vec<TransitionSpec>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct StateSpec {
    /// The animation to play.
    pub animation: Option<String>,
    /// Several animations, blended by parameters with their cycles in phase.
    pub blend: Option<BlendSpec>,
    /// Whether it repeats, or holds its last pose. Default: true.
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    /// From 0.001 to 1000. Default: 1.
    pub speed: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct BlendSpec {
    /// The parameter to blend along, or a list of two to blend across a plane.
    pub parameter: Option<Vec<String>>,
    /// The same as `parameter`.
    pub parameters: Option<Vec<String>>,
    /// The animations, and where each has all the weight.
    pub points: Vec<PointSpec>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PointSpec {
    /// A value of the parameter, or one for each of two.
    pub at: ListOr<f32, Vec<f32>>,
    /// The animation to play.
    pub animation: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TransitionSpec {
    /// A state, a list of states, or `any` for every state but `to`.
    pub from: Vec<String>,
    /// The state to enter.
    pub to: String,
    /// A condition such as `speed > 0.1 and not armed`, or a list that must all hold.
    #[serde(default)]
    pub when: Vec<String>,
    /// Waits for this fraction of the state's length.
    pub exit_time: Option<f64>,
    /// The length of the linear cross-fade. Default: 0.
    pub duration: Option<TimeExpr>,
}
