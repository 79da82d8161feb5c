//! The state machine that plays an actor's own animations, which sequences blend with.
//!
//! ```
//! use timeline_core::Time;
//! use timeline_tracks::animator::{self, Animator, Controller, Layer, State, Transition};
//! use timeline_tracks::scene::{Actor, Scene};
//!
//! # let glb = std::fs::read(timeline_fixtures::path("assets/character.glb"))?;
//! # let model = timeline_tracks::files::gltf::read(&glb, |buffer| std::fs::read(buffer))?;
//! let clip = |name| model.animation(name).unwrap().clone();
//! let base = Layer::new("base")
//!     .state("idle", State::clip(clip("idle")))
//!     .state("move", State::blend("speed", [(1.2, clip("walk")), (3.0, clip("run"))]))
//!     .transition(Transition::new("idle", "move").when("speed > 0.1").duration(Time::SECOND));
//! let controller = Controller::builder(base).parameter("speed", 0.0).build()?;
//!
//! let hero = Scene::new().add(Actor::new("hero", model.rig().clone()));
//! let (mut graph, node) = animator::play(&controller, hero)?;
//! graph.behaviour_mut::<Animator>(node)?.set("speed", 2.0)?;
//! graph.evaluate(Time::from_millis(250))?;
//!
//! let states = graph.behaviour::<Animator>(node)?.states();
//! let states: Vec<_> = states.map(|state| (state.name(), state.weight())).collect();
//! assert_eq!(states, [("idle", 0.75), ("move", 0.25)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod behaviour;
mod blend;
mod condition;
mod controller;
mod machine;
mod nodes;
mod parameter;
mod report;
mod section;
mod spec;
#[cfg(test)]
mod test;

pub use behaviour::{Animator, AnimatorError, AnimatorSave, play};
pub use condition::ConditionError;
pub(crate) use controller::Outline;
pub use controller::{
    Controller, ControllerBuilder, ControllerError, ControllerFault, ControllerPlace, Layer, State,
    Transition,
};
pub use parameter::Parameter;
pub use report::{ActiveState, ReachedMarker};
pub(crate) use section::AnimatorSection;
