//! One runnable example for each concept.

pub mod puppet;
