//! Blocking and shooting a scene: conditions, marks and moves, cameras, faces, parts and lights.

mod conditions;
mod parameters;
