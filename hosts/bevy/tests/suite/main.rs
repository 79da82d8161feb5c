//! The plugin in a whole Bevy app with no window. All but `likeness` need no renderer either.

mod abilities;
mod actors;
mod assets;
mod blending;
mod door;
mod fields;
#[path = "../../examples/door/game/mod.rs"]
mod game;
mod harness;
mod likeness;
mod models;
mod players;
mod sound;
mod story;
