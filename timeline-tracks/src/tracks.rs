//! The built-in track kinds, one module for each.

pub mod animation;
